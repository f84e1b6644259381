"""A goal's life: exploring first, progress, arrival, failure and `falcs/cancel`."""

import json
import math
import time
from typing import TYPE_CHECKING

from std_msgs.msg import String
from std_srvs.srv import Trigger

from falcs_ros.nodes.messages import LATCHED

if TYPE_CHECKING:
    from falcs_ros.nodes.learner import LearnerNode

_REPORT_TIME = 0.5  # s between reports of progress
_PATCH_RADII = 4  # Entering a patch of floor this wide for the first time is progress.


class Errand:
    def __init__(self, node: "LearnerNode") -> None:
        self._node, self._senses = node, node.senses
        self._to_explore = node.settings.explore
        node.senses.wandering = bool(self._to_explore)
        self._patches: set[tuple[float, float]] = set()
        self._goals = self._idle_steps = 0
        self._state, self._reported_at = "", -math.inf
        self._publisher = node.publisher(String, "falcs/goal_status", LATCHED)
        node.create_service(Trigger, "falcs/cancel", self._cancel)
        self._report("exploring" if self._to_explore else "idle")

    def ends(self) -> bool:
        """Once a step, before the command: true if the robot is to stop."""
        node, senses = self._node, self._senses
        if senses.wandering:
            if not self._to_explore:
                senses.wandering = False
                self._end("idle", "Explored")
                return True
            self._to_explore -= 1
            return False
        if self._distance < node.robot.goal_tolerance:
            self._drop("reached", "Reached the goal")
        elif not node.settings.lockstep and (reason := self._hopeless()):
            self._drop("failed", f"Gave up the goal: {reason}")
        else:
            return False
        return True

    def report_progress(self) -> None:
        state = "exploring" if self._senses.wandering else "active"
        if state != self._state or time.monotonic() - self._reported_at >= _REPORT_TIME:
            self._report(state)

    @property
    def _distance(self) -> float:
        goal = self._senses.goal
        return math.dist(self._senses.pose[:2], goal) if goal else math.nan

    def _hopeless(self) -> str:
        node, senses = self._node, self._senses
        if senses.goals != self._goals:
            self._goals, self._patches = senses.goals, set()
        width = _PATCH_RADII * node.robot.radius
        patch = senses.pose[0] // width, senses.pose[1] // width
        self._idle_steps = self._idle_steps + 1 if patch in self._patches else 0
        self._patches.add(patch)
        if self._idle_steps * node.robot.period > node.settings.goal_patience:
            return f"no progress for {node.settings.goal_patience:g} s"
        if node.guide and node.guide.navigator.failures >= node.settings.goal_failures:
            return f"{node.guide.navigator.failures} passages failed"
        return ""

    def _drop(self, state: str, reason: str) -> None:
        self._end(state, reason)
        if not self._node.settings.lockstep:  # There, the simulator ends the episode.
            self._senses.drop_goal()

    def _end(self, state: str, reason: str) -> None:
        self._senses.broken |= not self._node.settings.lockstep
        self._node.say(reason, trouble=state == "failed")
        self._report(state, reason)

    def _report(self, state: str, reason: str = "") -> None:
        self._state, self._reported_at = state, time.monotonic()
        guide, distance = self._node.guide, self._distance
        remaining = max(distance, guide.navigator.remaining) if guide else distance
        status = {
            "state": state,
            "reason": reason,
            "distance": round(distance, 3) if math.isfinite(distance) else None,
            "remaining": round(remaining, 3) if state == "active" else None,
            "failures": guide.navigator.failures if guide else 0,
            "steps_to_explore": self._to_explore,
        }
        self._publisher.publish(String(data=json.dumps(status)))

    def _cancel(self, _: Trigger.Request, response: Trigger.Response) -> Trigger.Response:
        senses = self._senses
        if self._node.settings.lockstep:
            response.message = "In lockstep the simulator sets the goals; use falcs/enable"
        elif not (senses.goal or senses.wandering):
            response.success, response.message = True, "There was no goal"
        else:
            self._to_explore, senses.wandering = 0, False
            self._drop("cancelled", "Cancelled")
            self._node.pace.on_tick()  # Stop now.
            response.success, response.message = True, "Cancelled"
        return response
