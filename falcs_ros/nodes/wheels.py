"""The learner's `cmd_vel`."""

from geometry_msgs.msg import Twist, TwistStamped
from rclpy.duration import Duration
from rclpy.node import Node
from rclpy.qos import QoSProfile

from falcs_ros.nodes.messages import LATCHED
from falcs_ros.nodes.settings import LinkSettings


class Wheels:
    def __init__(self, node: Node, settings: LinkSettings) -> None:
        self._clock, self._stamped = node.get_clock(), settings.stamped_cmd_vel
        self._publisher = node.create_publisher(
            TwistStamped if self._stamped else Twist,
            "cmd_vel",
            LATCHED if settings.lockstep else QoSProfile(depth=1),
        )
        self._twist = Twist()

    def send(self, speed: float, turn_rate: float) -> None:
        self._twist.linear.x, self._twist.angular.z = float(speed), float(turn_rate)
        self.repeat()

    def repeat(self) -> None:
        message = self._twist
        if self._stamped:
            message = TwistStamped(twist=self._twist)
            message.header.stamp = self._clock.now().to_msg()
            message.header.frame_id = "base_link"
        self._publisher.publish(message)

    def halt(self) -> None:
        """Send zero, and wait for it to arrive."""
        self.send(0.0, 0.0)
        self._publisher.wait_for_all_acked(Duration(seconds=0.5))
