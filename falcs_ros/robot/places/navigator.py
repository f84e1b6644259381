"""Following a route: the next waypoint becomes the goal that the learnt rules drive to."""

import cmath
import math

import numpy as np
from scipy import ndimage

from falcs_ros.fuzzy.schema import Array
from falcs_ros.robot.perception import Pose, goal_polar
from falcs_ros.robot.places.memory import PlaceMemory
from falcs_ros.robot.places.routes import frontier, narrowest, route
from falcs_ros.robot.profile import RobotProfile

Point = tuple[float, float]

# In cells, of which the robot's radius is 2.2, and in steps.
_FARTHEST_WAYPOINT, _NEAREST_WAYPOINT = 16.0, 4.0
_ROOM_TO_CUT_A_CORNER = 4.0
_REPLANNING_STEPS = 6
_SHORTEST_AIM, _WANTED_ROOM, _STIFFNESS = 5.0, 5.0, 1.0
_SWINGS = np.linspace(-0.8, 0.8, 33)
_SHOWN_AT = 25.0
_PATIENCE = 40
_PROGRESS = 8.0
_BOLDNESS, _EDGE = 3.0, 1.0


def emboldened(robot: RobotProfile, ranges: Array, waypoint: tuple[float, float]) -> Array:
    """The ranges, with echoes that are clear of the straight way to the waypoint put farther off.

    Rules learnt among clutter keep more room than a door has. The route has allowed for these
    echoes, and the guard still heeds them, so use this only behind the guard.
    """
    distance, bearing = waypoint
    echoes = np.array(
        [
            complex(each.x, each.y) + cmath.rect(reading, math.radians(each.angle))
            for each, reading in zip(robot.sensors, ranges.tolist(), strict=True)
        ]
    )
    along = echoes * cmath.rect(1, -bearing)
    gaps = np.abs(along - along.real.clip(0, distance)) / robot.radius
    return np.minimum(
        ranges + _BOLDNESS * robot.radius * ((gaps - _EDGE) / 0.4).clip(0, 1), robot.max_range
    )


def _centred(memory: PlaceMemory, here: complex, waypoint: complex) -> complex:
    """The waypoint, swung a little about the robot so as to pass through the middle of a gap."""
    reach = max(abs(waypoint - here), _SHORTEST_AIM)
    directions = np.exp(1j * (cmath.phase(waypoint - here) + _SWINGS))
    points = here - 0.5 - 0.5j + np.linspace(1, _SHORTEST_AIM, 8)[:, None] * directions
    room = ndimage.map_coordinates(memory.room, [points.imag, points.real], order=1, mode="nearest")
    costs = ((_WANTED_ROOM - room).clip(0) ** 2).mean(axis=0) + _STIFFNESS * _SWINGS**2
    return complex(here + reach * directions[costs.argmin()])


class Navigator:
    """`route` holds the points still to pass, as x + iy in metres. `failures` counts those of this goal."""

    def __init__(self, memory: PlaceMemory, robot: RobotProfile, guarded: bool) -> None:
        self.memory, self._robot, self._guarded = memory, robot, guarded
        self.head_for(None)

    def head_for(self, goal: Point | None) -> None:
        """With no goal, it wanders to places not yet seen."""
        self.goal, self.failures = goal, 0
        self.route: Array = np.empty(0, complex)
        self._curious_about: complex | None = None
        self._unseen = False
        self._anchor = complex(math.inf)
        self._waited = self._since_plan = 0

    @property
    def remaining(self) -> float:
        """The length of the route, in metres."""
        return float(np.abs(np.diff(self.route)).sum())

    def steer(self, ranges: Array, pose: Pose) -> tuple[Array, Point]:
        """Once a step: the ranges and the goal to show the rules. Ranges are in metres, NaN if unknown."""
        waypoint = self._waypoint(ranges, pose)
        polar = goal_polar(*pose, *waypoint)
        ranges = np.nan_to_num(ranges, nan=self._robot.max_range)
        if waypoint != self.goal:
            # Shown far off, or the rules would slow down to arrive at every waypoint.
            aim = complex(*pose[:2]) + cmath.rect(
                max(polar[0], _SHOWN_AT * self.memory.cell), pose[2] + polar[1]
            )
            waypoint = aim.real, aim.imag
        return emboldened(self._robot, ranges, polar) if self._guarded else ranges, waypoint

    def _waypoint(self, ranges: Array, pose: Pose) -> Point:
        memory = self.memory
        memory.observe(ranges, pose)
        if not (memory.cover(*pose[:2]) and memory.cover(*self.goal or pose[:2])):
            return self.goal or pose[:2]
        here = memory.spot(*pose[:2])
        self._watch_progress(here)
        self._since_plan += 1
        if not len(self.route) or self._since_plan >= _REPLANNING_STEPS:
            self._plan(here, pose[2])
        ahead = self.route / memory.cell - memory.corner
        passed = int(np.abs(ahead[:4] - here).argmin())
        self.route, ahead = self.route[passed:], ahead[passed : passed + 7]

        gaps = np.abs(ahead - here)
        room = min(_ROOM_TO_CUT_A_CORNER, memory.room[int(here.imag), int(here.real)])
        direct = (gaps < _FARTHEST_WAYPOINT) & (narrowest(memory, here, ahead) >= room)
        least = (
            int((gaps > _NEAREST_WAYPOINT).argmax())
            if gaps.max() > _NEAREST_WAYPOINT
            else len(gaps) - 1
        )
        index = max(least, np.flatnonzero(direct).max(initial=0))
        if self.goal is not None and index == len(self.route) - 1:
            return self.goal
        chosen = memory.metres(_centred(memory, here, ahead[index]))
        return float(chosen.real), float(chosen.imag)

    def _plan(self, here: complex, heading: float) -> None:
        memory = self.memory
        target = memory.spot(*self.goal) if self.goal else self._wandering_target(here, heading)
        old = self.route / memory.cell - memory.corner
        same_way = (
            len(old) and abs(old[-1] - target) < 1 and abs(old[0] - here) < _FARTHEST_WAYPOINT
        )
        self.route = memory.metres(route(memory, here, target, old if same_way else None))
        self._since_plan = 0

    def _wandering_target(self, here: complex, heading: float) -> complex:
        """It keeps to one until it is near, seen, or found to be a wall."""
        memory = self.memory
        memory.refresh()
        if self._curious_about is not None:
            target = self._curious_about / memory.cell - memory.corner
            answered = self._unseen and memory.seen[memory.place(target)]
            if (
                abs(target - here) > 2 * _NEAREST_WAYPOINT
                and not answered
                and memory.room[int(target.imag), int(target.real)] >= 3
            ):
                return target
        target = frontier(memory, here, heading)
        self._curious_about, self._unseen = (
            memory.metres(target),
            not memory.seen[memory.place(target)],
        )
        return target

    def _watch_progress(self, here: complex) -> None:
        """A passage in front of which the robot gets nowhere loses quality."""
        memory, self._waited = self.memory, self._waited + 1
        if abs(memory.metres(here) - self._anchor) > _PROGRESS * memory.cell:
            self._anchor, self._waited = memory.metres(here), 0
        elif self._waited > _PATIENCE and len(self.route):
            spots = self.route[:4] / memory.cell - memory.corner
            rooms = memory.room[spots.imag.astype(int), spots.real.astype(int)]
            for spot in spots[1:][rooms[1:] <= rooms[1:].min(initial=np.inf) + 0.5]:
                memory.fail(spot)
            self._since_plan, self._waited, self._curious_about = _REPLANNING_STEPS, 0, None
            self.failures += 1
