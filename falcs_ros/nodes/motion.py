"""The learner's side of `falcs/motion`: the motion that was really made during a step."""

from collections.abc import Callable

import numpy as np
from rclpy.node import Node
from sensor_msgs.msg import JointState

from falcs_ros.nodes.messages import LATCHED, MOTION, QUEUED, unpack
from falcs_ros.robot.control import ControlStep
from falcs_ros.robot.perception import to_action
from falcs_ros.robot.profile import RobotProfile

_AVERAGED = ("speed", "turn_rate", "intervention")


class MadeMotion:
    """Each report holds until the next. In lockstep there is one for each step.

    Odometry's speeds stand for the guard's where there are any, since wheels lag and slip.
    """

    def __init__(
        self,
        node: Node,
        robot: RobotProfile,
        lockstep: bool,
        on_report: Callable[[], None],
        measured: Callable[[], tuple[float, float]],
    ) -> None:
        self._measured = measured
        self._clock, self._robot, self._on_report = node.get_clock(), robot, on_report
        self._lockstep = lockstep
        self._newest, self._sum = np.zeros(3), np.zeros(3)
        self._since = self._nanoseconds = 0
        self.reported = self._overridden = False
        node.create_subscription(JointState, MOTION, self._take, LATCHED if lockstep else QUEUED)

    def settle(self, control: ControlStep) -> None:
        """End a step: the learner learns from the motion that was made, or not at all."""
        self._add_up()
        if self._overridden or not self.reported:
            control.interrupt()
        else:
            mean = self._sum / self._nanoseconds if self._nanoseconds else self._newest
            speed, turn_rate, intervention = mean.tolist()
            control.amend(to_action(self._robot, speed, turn_rate), intervention)
        self._sum, self._nanoseconds = np.zeros(3), 0
        self.reported = self._overridden = False

    def _take(self, message: JointState) -> None:
        self._add_up()
        values = unpack(message)
        self._newest = np.array([values[name] for name in _AVERAGED])
        self._overridden |= bool(values["overridden"])
        self.reported = True
        self._on_report()

    def _add_up(self) -> None:
        now = self._clock.now().nanoseconds
        elapsed = 0 if self._lockstep else max(now - self._since, 0)
        if np.isfinite(measured := self._measured()).all():
            self._newest[:2] = measured
        self._sum += self._newest * elapsed
        self._nanoseconds, self._since = self._nanoseconds + elapsed, now
