"""The learner as others see it: markers, plots, diagnostics and `falcs/explain`.

The work is done just after a command has gone, or while none is due, and only for a listener.
"""

import json
import math
import time
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from rclpy.callback_groups import ReentrantCallbackGroup
from rclpy.task import Future
from std_msgs.msg import Float64
from std_srvs.srv import Trigger
from visualization_msgs.msg import MarkerArray

from falcs_ros.fuzzy.explanation import explain, leading_rule
from falcs_ros.fuzzy.schema import Array
from falcs_ros.nodes.diagnostics import ERROR, OK, WARN, Diagnostics, Finding
from falcs_ros.nodes.markers import MARKERS, Picture
from falcs_ros.nodes.messages import QUEUED, REWARD

if TYPE_CHECKING:
    from falcs_ros.nodes.learner import LearnerNode

PLOTS = ("reward", "rules", "anticipation_error", "collisions")

_FRAME_TIME = 0.1  # s, the least between two pictures or two points of a plot
_REPORT_TIME = 1.0  # s between diagnostics, and between counts of the subscribers
_NOTICE_TIME = 60.0  # s for which a noticed change stays a warning


class Decision(NamedTuple):
    perception: Array
    action: Array
    command: tuple[float, float]
    time: float


class Watch:
    def __init__(self, node: "LearnerNode") -> None:
        self._node, self._agent, self._picture = node, node.keeper.agent, Picture(node.robot)
        self._markers = node.publisher(MarkerArray, MARKERS, QUEUED)
        self._plots = {
            name: node.publisher(Float64, f"falcs/plot/{name}", QUEUED) for name in PLOTS
        }
        self._diagnostics = Diagnostics(node, node.robot.name, self._examine)
        self._drawing = self._plotting = False
        self._shown_at = self._reported_at = self._noticed_at = -math.inf
        self._notice = ""
        self._decision: Decision | None = None
        self._anticipated: Array | None = None
        self._askers: list[Future] = []
        node.create_service(
            Trigger, "falcs/explain", self._explain, callback_group=ReentrantCallbackGroup()
        )

    def after_command(
        self, perception: Array, action: Array, command: tuple[float, float], begins: bool
    ) -> None:
        self._decision = Decision(perception, action, command, time.monotonic())
        expected, self._anticipated = None if begins else self._anticipated, None
        if self._drawing or self._plotting:
            robot = self._node.robot
            ranges = self._agent.anticipate(perception, action)[: len(robot.sensors)]
            self._anticipated = ranges * robot.max_range
        self._serve(expected, perception)

    def on_tick(self) -> None:
        """A robot that stands is shown too, with the reason in place of a rule."""
        if not self.stepping:
            self._serve(None, None)

    def notice(self, text: str) -> None:
        self._notice, self._noticed_at = text, time.monotonic()

    @property
    def stepping(self) -> bool:
        return self._age <= 2 * self._node.robot.period

    @property
    def _age(self) -> float:
        return time.monotonic() - self._decision.time if self._decision else math.inf

    def _serve(self, expected: Array | None, perception: Array | None) -> None:
        now = time.monotonic()
        if self._askers:
            # Taken now, before a refit can change the rules that made the decision.
            moment = self._agent.snapshot(), self._decision, self._age
            while self._askers:
                self._askers.pop().set_result(moment)
        if now - self._reported_at >= _REPORT_TIME:
            self._reported_at = now
            self._drawing = bool(self._markers.get_subscription_count())
            self._plotting = any(each.get_subscription_count() for each in self._plots.values())
            self._diagnostics.publish()
        if self._drawing:
            self._picture.visit(self._node.senses.pose)
        if now - self._shown_at >= _FRAME_TIME:
            self._shown_at = now
            if self._drawing:
                self._draw(expected, perception)
            if self._plotting and perception is not None:
                self._plot(expected)

    def _draw(self, expected: Array | None, perception: Array | None) -> None:
        node, senses = self._node, self._node.senses
        text = node.status or "Waiting for the sensors"
        if perception is not None:
            text = leading_rule(self._agent, perception)
        self._markers.publish(
            self._picture.draw(
                senses.frame, senses.pose, senses.readings.ranges, expected, senses.goal, text
            )
        )

    def _plot(self, expected: Array | None) -> None:
        ledger, ranges = self._node.ledger, self._node.senses.readings.ranges
        error = math.nan if expected is None else np.nanmean(np.abs(expected - ranges))
        values = ledger.reward, len(self._agent.population), error, ledger.collisions
        for publisher, value in zip(self._plots.values(), values, strict=True):
            if math.isfinite(value):
                publisher.publish(Float64(data=float(value)))

    def _examine(self) -> list[Finding]:
        node, senses, ledger = self._node, self._node.senses, self._node.ledger
        names, ranges = self._agent.schema.names, senses.readings.ranges.tolist()
        readings = {name: f"{value:.2f} m" for name, value in zip(names, ranges, strict=False)}
        sensors = OK, "Reading"
        if trouble := senses.trouble(needs_odometry=ledger.wants_rewards):
            # Having no goal yet is no fault of the sensors.
            sensors = OK if trouble.startswith("waiting") else ERROR, trouble
        elif senses.readings.blind_ahead:
            sensors = WARN, "the range ahead is unknown"

        learning = OK, "Learning" if node.control.learning else "Not learning"
        if node.control.learning and not ledger.has_reward_node:
            learning = WARN, f"no node publishes {REWARD}"
        elif time.monotonic() - self._noticed_at < _NOTICE_TIME:
            learning = WARN, self._notice
        figures = {
            "status": node.status,
            "steps": self._agent.steps,
            "rules": len(self._agent.population),
            "collisions": ledger.collisions,
            "model": node.keeper.path,
        }
        return [Finding("sensors", *sensors, readings), Finding("learning", *learning, figures)]

    async def _explain(self, _: Trigger.Request, response: Trigger.Response) -> Trigger.Response:
        self._askers.append(asked := Future(executor=self._node.executor))
        agent, decision, age = await asked
        answer: dict[str, Any] = {"error": f"no decision has been made yet. {self._node.status}"}
        if decision is not None:
            answer = await self._node.keeper.in_worker(
                explain, agent, decision.perception, decision.action
            )
            sent = dict(zip(("speed", "turn"), decision.command, strict=True))
            answer |= {"sent": sent, "age": age}
        response.success, response.message = decision is not None, json.dumps(answer)
        return response
