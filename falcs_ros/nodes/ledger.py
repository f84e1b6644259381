"""The learner's side of `falcs/step` and `falcs/reward`, and the history that they make."""

import math
from collections.abc import Callable
from pathlib import Path
from typing import cast

import numpy as np
from rclpy.node import Node
from sensor_msgs.msg import JointState

from falcs_ros.fuzzy.agent import Agent
from falcs_ros.nodes.messages import QUEUED, REWARD, STEP, from_stamp, pack, to_stamp, unpack
from falcs_ros.robot.control import ControlStep
from falcs_ros.training.history import History, StepRecord
from falcs_ros.training.trace import Experience


class Ledger:
    """`steps` counts those that are outcomes of an action; `owed` holds the unrewarded ones."""

    def __init__(
        self,
        node: Node,
        control: ControlStep,
        history: str,
        steps_before: int,
        on_reward: Callable[[int], None],
    ) -> None:
        self._node, self._control, self._on_reward = node, control, on_reward
        self.history = History(Path(history).expanduser()) if history else None
        self.steps, self._steps_before = 0, steps_before
        self.owed: dict[int, StepRecord] = {}
        self._measured: dict[int, tuple[dict[str, float], dict[str, float]]] = {}
        self._last: dict[str, float] = {}
        self.reward, self.collisions = math.nan, 0
        self._message = JointState()
        self._publisher = node.create_publisher(JointState, STEP, QUEUED)
        self._rewards = node.create_subscription(JointState, REWARD, self._take_reward, QUEUED)

    @property
    def wants_rewards(self) -> bool:
        return self._control.learning or self.history is not None

    @property
    def has_reward_node(self) -> bool:
        return bool(self._node.count_publishers(self._rewards.topic_name))

    def publish(self, stamp: int, step: dict[str, float]) -> None:
        before = step if step["begins"] else self._last
        past = {
            f"{name}_before": before[name] for name in ("nearest", "goal_distance") if name in step
        }
        if not step["begins"]:
            self.steps += 1
            self._measured[stamp] = before, step
            self.owed[stamp] = StepRecord(
                self._steps_before + self.steps,
                math.nan,
                step["speed"],
                begins=bool(before["begins"]),
                x=step["x"],
                y=step["y"],
                heading=step["heading"],
            )
        self._last, self._message = step, pack(to_stamp(stamp), step | past)
        self.repeat()

    def retarget(self, goal: dict[str, float]) -> None:
        """The next step starts from these values of the goal, and not from those published."""
        self._last = self._last | goal

    def repeat(self) -> None:
        self._publisher.publish(self._message)

    def give_up(self, until: float = math.inf) -> None:
        """Stop waiting for the rewards of steps stamped `until` or earlier."""
        for stamp in [stamp for stamp in self.owed if stamp <= until]:
            del self.owed[stamp], self._measured[stamp]
            self._control.give_up(stamp)
            if self._control.learning:
                self._node.get_logger().warning(
                    f"No reward came on {REWARD} in time; such steps are not learnt from",
                    throttle_duration_sec=30,
                )

    def _experience(self, before: dict[str, float], after: dict[str, float]) -> Experience:
        """The action is the motion that odometry measured, whatever the guard made of the command."""
        schema = cast(Agent, self._control.agent).schema
        first, second = np.clip(
            [[each.scaled(step[each.name]) for each in schema.inputs] for step in (before, after)],
            0,
            1,
        )
        speed, turn = schema.outputs
        action = np.array([speed.scaled(after["speed"]), turn.scaled(after["turn_rate"])])
        return Experience(first, action, second)

    def _take_reward(self, message: JointState) -> None:
        stamp, values = from_stamp(message.header.stamp), unpack(message)
        reward = values.get("reward", math.nan)
        if not math.isfinite(reward):
            self._node.get_logger().warning(
                f"Ignored a {REWARD} with no finite value named 'reward'", throttle_duration_sec=30
            )
            return
        record = self.owed.pop(stamp, None)
        if record is not None:
            before, after = self._measured.pop(stamp)
            collision, reached = bool(values.get("collision")), bool(values.get("reached"))
            self.reward, self.collisions = reward, self.collisions + collision
            self._control.credit(stamp, reward, collision or reached)
            if self.history is not None:
                self.history.record(
                    record._replace(reward=reward, collision=collision, reached=reached),
                    self._experience(before, after),
                )
        self._on_reward(stamp)
