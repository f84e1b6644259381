"""When the learner steps: by the clock on a robot, or in lockstep with our simulator."""

import math
import time
from typing import TYPE_CHECKING

from falcs_ros.nodes.continuity import CLOCK_STALLED, WatchedClock, teleported
from falcs_ros.nodes.messages import EPISODE, REWARD

if TYPE_CHECKING:
    from falcs_ros.nodes.learner import LearnerNode

_DISABLED = "Stopped: waiting for falcs/enable"
_PATIENCE = 20.0  # s before a wait is reported; a first start compiles the simulator
_ZEROS_AFTER_DISABLE = 1.0  # s; after that, cmd_vel is left to teleoperation


class RealTime:
    """Steps on the first full sweep of each period, and never waits for a reward."""

    def __init__(self, node: "LearnerNode") -> None:
        self._node = node
        self._period = round(node.robot.period * 1e9)
        self._stamp = self._due = 0
        self._place = (math.nan, math.nan)
        self._ended = False
        self._quiet_from = 0.0
        self._clock = WatchedClock(node, node.settings.sensor_timeout)

    def on_sweep(self) -> None:
        node, senses = self._node, self._node.senses
        now = self._now()
        if self._must_stop() or now < self._due - self._period // 10:
            return
        if self._ended and senses.episode_ends:
            return
        elapsed = (now - self._stamp) / 1e9
        overdue = elapsed > 2 * node.robot.period + node.settings.sensor_timeout
        senses.broken |= overdue or teleported(node.robot, self._place, senses.pose[:2], elapsed)
        self._stamp, self._place = now, senses.pose[:2]
        self._due = max(self._due + self._period, now + self._period // 2)
        node.perceive(now)
        self._ended = senses.episode_ends
        if not (node.errand_ends() or self._ended or node.done):
            node.decide()
            return
        self._stop()

    def on_reward(self, stamp: int) -> None:
        """It has been credited; nothing here waits for it."""

    def on_motion(self) -> None:
        """It has been added up; nothing here waits for it."""

    def on_tick(self) -> None:
        node = self._node
        node.ledger.give_up(until=self._now() - 2 * self._period)
        if node.enabled:
            self._quiet_from = time.monotonic() + _ZEROS_AFTER_DISABLE
        if not self._must_stop():
            node.wheels.repeat()
        node.finished |= node.done and not node.ledger.owed

    def _now(self) -> int:
        now = self._clock.now()
        if self._clock.jumped:
            self._clock.jumped = False
            self._node.ledger.give_up()
            self._node.senses.broken, self._due = True, now
        return now

    def _must_stop(self) -> bool:
        node = self._node
        if not node.enabled:
            node.say(_DISABLED, trouble=False)
        elif self._clock.stalled:
            node.say(f"Stopped: {CLOCK_STALLED}")
        elif trouble := node.senses.trouble(needs_odometry=node.ledger.wants_rewards):
            node.say(f"Stopped: {trouble}")
        elif not node.done:
            return False
        self._stop()
        return True

    def _stop(self) -> None:
        self._node.senses.broken = True
        if time.monotonic() < self._quiet_from:
            self._node.wheels.send(0.0, 0.0)


class Lockstep:
    """Sends one command for each sweep, after its reward, so that timing changes nothing."""

    def __init__(self, node: "LearnerNode") -> None:
        self._node = node
        self._swept = self._introduced = False
        self._awaited: int | None = None
        self._asked = self._deadline = time.monotonic()

    def on_sweep(self) -> None:
        node = self._node
        unreported = self._introduced and node.motion is not None and not node.motion.reported
        self._swept = unreported or not node.enabled
        if not node.enabled:
            node.say(_DISABLED, trouble=False)
        if self._swept:
            return
        self._awaited, self._asked = node.senses.stamps[EPISODE], time.monotonic()
        self._deadline = self._asked + node.settings.lockstep_timeout
        node.perceive(self._awaited)
        if not node.ledger.wants_rewards or (self._introduced and not node.ledger.owed):
            self._go_on()

    def on_reward(self, stamp: int) -> None:
        if stamp == self._awaited:
            self._go_on()

    def on_motion(self) -> None:
        if self._swept:
            self.on_sweep()

    def on_tick(self) -> None:
        node, now = self._node, time.monotonic()
        if self._swept:
            self.on_sweep()
        elif self._awaited is None:
            if now > self._asked + _PATIENCE:
                node.say("Waiting for a simulator with the same lockstep, sensor, task and robot")
        elif not node.ledger.has_reward_node:
            self._deadline = now + node.settings.lockstep_timeout
            if now > self._asked + _PATIENCE:
                node.say(f"Waiting for a node that publishes {REWARD}")
        elif now > self._deadline:
            self._go_on()
        elif not self._introduced:
            # The first step earns nothing; an answer shows that the reward node is connected.
            node.ledger.repeat()

    def _go_on(self) -> None:
        node = self._node
        node.ledger.give_up()
        self._awaited, self._asked, self._introduced = None, time.monotonic(), True
        node.errand_ends()
        if node.done:
            node.finished = True
        elif node.senses.episode_ends:
            node.wheels.send(0.0, 0.0)
        else:
            node.decide()
