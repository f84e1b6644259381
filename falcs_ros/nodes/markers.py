"""What RViz draws of the learner. All is in odometry's frame, so none of it needs /tf."""

import math
import textwrap
from collections import deque
from collections.abc import Iterable

import numpy as np
from geometry_msgs.msg import Point
from std_msgs.msg import ColorRGBA
from visualization_msgs.msg import Marker, MarkerArray

from falcs_ros.fuzzy.schema import Array
from falcs_ros.robot.perception import Pose
from falcs_ros.robot.profile import RobotProfile

MARKERS = "falcs/markers"
FIXED_FRAME = "odom"

_TRAIL_POINTS = 400
_TEXT_COLUMNS = 44
_COLOURS = {
    "world": (0.8, 0.8, 0.8, 1.0),
    "robot": (0.85, 0.2, 0.2, 1.0),
    "heading": (1.0, 1.0, 1.0, 1.0),
    "cones": (0.3, 0.6, 1.0, 0.2),
    "real": (0.3, 0.6, 1.0, 1.0),
    "anticipated": (1.0, 0.65, 0.0, 1.0),
    "trail": (0.7, 0.5, 0.9, 1.0),
    "goal": (0.2, 0.8, 0.3, 0.6),
    "places": (0.3, 0.8, 0.8, 0.8),
    "passages": (0.3, 0.8, 0.8, 0.35),
    "doubtful": (0.9, 0.4, 0.3, 0.35),
    "rule": (1.0, 1.0, 1.0, 1.0),
}


def points(places: Iterable[Iterable[float]]) -> list[Point]:
    return [Point(x=float(x), y=float(y)) for x, y in places]


def marker(
    name: str, kind: int, size: tuple[float, float, float], pose: Pose = (0, 0, 0), z: float = 0
) -> Marker:
    """Its stamp stays zero, for which RViz takes the newest transform, whatever the clock."""
    red, green, blue, alpha = _COLOURS[name]
    made = Marker(ns=name, type=kind, color=ColorRGBA(r=red, g=green, b=blue, a=alpha))
    made.header.frame_id = FIXED_FRAME
    made.scale.x, made.scale.y, made.scale.z = map(float, size)
    at, turn = made.pose.position, made.pose.orientation
    at.x, at.y, at.z = float(pose[0]), float(pose[1]), float(z)
    turn.z, turn.w = math.sin(pose[2] / 2), math.cos(pose[2] / 2)
    return made


def with_points(made: Marker, places: list[Point], least: int = 1) -> Marker:
    """RViz takes a marker with too few points for an error, so such a one is withdrawn."""
    made.points, made.action = places, Marker.ADD if len(places) >= least else Marker.DELETE
    return made


class Picture:
    def __init__(self, robot: RobotProfile) -> None:
        self._robot = robot
        self._mounts = np.array([(sensor.x, sensor.y) for sensor in robot.sensors])
        self._angles = np.radians([sensor.angle for sensor in robot.sensors])
        self._trail: deque[Point] = deque(maxlen=_TRAIL_POINTS)

    def visit(self, pose: Pose) -> None:
        """Lengthen the trail, or start it afresh where the robot cannot have driven."""
        if not math.isfinite(sum(pose)):
            return
        robot, last = self._robot, self._trail[-1] if self._trail else None
        moved = math.dist(pose[:2], (last.x, last.y)) if last else math.inf
        if moved > robot.radius + 2 * robot.max_speed * robot.period:
            self._trail.clear()
        if moved > robot.dead_band:
            self._trail.extend(points([pose[:2]]))

    def draw(
        self,
        frame: str,
        pose: Pose,
        ranges: Array,
        anticipated: Array | None,
        goal: tuple[float, float] | None,
        text: str,
    ) -> MarkerArray:
        """A range that is NaN is left out. A robot with no odometry stands at the origin."""
        pose = pose if math.isfinite(sum(pose)) else (0.0, 0.0, 0.0)
        robot, known = self._robot, np.isfinite(ranges)
        radius, half_cone = robot.radius, math.radians(robot.cone) / 2
        edges = [self._ends(ranges, side) for side in (-half_cone, half_cone)]
        corners = np.stack([self._mounts, *edges], axis=1)[known].reshape(-1, 2)
        expected = () if anticipated is None else self._ends(anticipated)[known]

        def dots(name: str, places: Iterable[Array], size: float, z: float) -> Marker:
            made = marker(name, Marker.SPHERE_LIST, (size, size, size), pose, z)
            return with_points(made, points(places))

        width = 2 * robot.goal_tolerance
        x, y = goal or (0.0, 0.0)
        target = marker("goal", Marker.CYLINDER, (width, width, radius / 10), (x, y, 0))
        target.action = Marker.ADD if goal else Marker.DELETE
        above = (pose[0], pose[1] + 4 * radius, 0.0)
        # For text, x is the width of a space.
        words = marker("rule", Marker.TEXT_VIEW_FACING, (radius / 3, 0, radius), above, 3 * radius)
        words.text = textwrap.fill(text, _TEXT_COLUMNS, break_on_hyphens=False)
        drawn = [
            marker("robot", Marker.CYLINDER, (2 * radius, 2 * radius, radius), pose, radius / 2),
            marker("heading", Marker.ARROW, (radius, radius / 5, radius / 5), pose, 1.1 * radius),
            with_points(marker("cones", Marker.TRIANGLE_LIST, (1, 1, 1), pose), points(corners)),
            dots("real", self._ends(ranges)[known], radius / 2, 0),
            dots("anticipated", expected, radius / 3, radius / 2),
            with_points(marker("trail", Marker.LINE_STRIP, (radius / 8, 0, 0)), [*self._trail], 2),
            target,
            words,
        ]
        for each in drawn:
            each.header.frame_id = frame or FIXED_FRAME
        return MarkerArray(markers=drawn)

    def _ends(self, ranges: Array, off_axis: float = 0.0) -> Array:
        angles = self._angles + off_axis
        directions = np.column_stack([np.cos(angles), np.sin(angles)])
        return np.asarray(self._mounts + ranges[:, None] * directions)
