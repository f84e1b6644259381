"""Place memory in learner_node: which memory applies, and the goal that the rules are shown."""

import math
from typing import TYPE_CHECKING

from falcs_ros.fuzzy.schema import Array
from falcs_ros.nodes.localiser import Localiser
from falcs_ros.robot.perception import goal_polar
from falcs_ros.robot.places.keeping import keep, recall
from falcs_ros.robot.places.memory import PlaceMemory
from falcs_ros.robot.places.navigator import Navigator, Point, emboldened

if TYPE_CHECKING:
    from falcs_ros.nodes.learner import LearnerNode

_WAYPOINT_RADII = 5.0  # How far off a waypoint usually is; it is shown farther.


class Guide:
    """`aim` is the goal to show at the next step, in odometry's frame.

    On odometry alone it uses a memory of its own, which is dropped when odometry jumps.
    """

    def __init__(self, node: "LearnerNode") -> None:
        self._node, self._senses, self._robot = node, node.senses, node.robot
        self._building = node.settings.building.strip()
        self.localiser = Localiser(node, node.settings, node.senses)
        self._memories: dict[str, PlaceMemory] = {}
        self._kept_steps: dict[str, int] = {}
        self.navigator = Navigator(PlaceMemory(node.robot), node.robot, guarded=False)
        self._errand: int | None = None
        self._jumps = 0
        self.aim: Point = (math.nan, math.nan)
        # Now, as a large one takes longer than a command may wait, and it may be damaged.
        self._likeliest = self._recall(node.settings.map_frame)
        node.keeper.store_places = self._store
        node.senses.goal_may_drift = True

    def steer(self) -> None:
        """Learn from this sweep, plan if that is due, and choose the next `aim`."""
        senses, localiser, robot = self._senses, self.localiser, self._robot
        localiser.consult_tf()
        goal = None if senses.wandering else senses.goal
        target = localiser.to_map((*goal, 0.0))[:2] if goal else None
        jumped, self._jumps = localiser.jumps != self._jumps, localiser.jumps
        if jumped:
            self._memories.pop("", None)
        memory, errand = self._memory(localiser.frame), senses.goals if goal else None
        if jumped or memory is not self.navigator.memory or errand != self._errand:
            self.navigator, self._errand = Navigator(memory, robot, guarded=False), errand
            self.navigator.head_for(target)
        self.navigator.goal = target
        _, aim = self.navigator.steer(senses.readings.ranges, localiser.to_map(senses.pose))
        place = localiser.to_odometry(complex(*aim))
        self.aim = place.real, place.imag

    def shown(self) -> Point:
        """The step that may arrive is measured against the real goal, and so earns its reward."""
        senses, robot = self._senses, self._robot
        reach = robot.goal_tolerance + robot.max_speed * robot.period
        if senses.goal and not senses.wandering and math.dist(senses.pose[:2], senses.goal) < reach:
            return senses.goal
        return self.aim

    def emboldened(self, ranges: Array) -> Array:
        """As a guarded navigator shows them, but for a sweep that it has not seen yet."""
        distance, bearing = goal_polar(*self._senses.pose, *self.shown())
        distance = min(distance, _WAYPOINT_RADII * self._robot.radius)
        return emboldened(self._robot, ranges, (distance, bearing))

    def _memory(self, frame: str) -> PlaceMemory:
        if frame not in self._memories:
            log, memory = self._node.get_logger(), PlaceMemory(self._robot)
            if frame and self._building:
                expected = frame == self._node.settings.map_frame
                memory = self._likeliest if expected else self._recall(frame)
                self._kept_steps[frame] = memory.steps
                log.info(f"Places of '{self._building}' in '{frame}': {memory.steps} steps known")
            else:
                why = "while there is only odometry" if self._building else "with no 'building'"
                log.warning(f"Places are neither recalled nor saved {why}", once=True)
            self._memories[frame] = memory
        return self._memories[frame]

    def _recall(self, frame: str) -> PlaceMemory:
        return recall(self._node.keeper.agent, self._robot, self._building, frame)

    def _store(self) -> int:
        """Put what may be saved in the agent. Returns the steps that it holds."""
        for frame, steps in self._kept_steps.items():
            if (memory := self._memories[frame]).steps != steps:
                keep(self._node.keeper.agent, memory, self._building, frame)
                self._kept_steps[frame] = memory.steps
        return sum(self._kept_steps.values())
