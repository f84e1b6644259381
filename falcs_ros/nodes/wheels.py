"""A node's `cmd_vel`."""

from typing import Any

from geometry_msgs.msg import Twist, TwistStamped
from rclpy.duration import Duration
from rclpy.node import Node
from rclpy.qos import QoSProfile

from falcs_ros.nodes.messages import LATCHED
from falcs_ros.nodes.settings import WHEELS, LinkSettings


def command_type(settings: LinkSettings) -> Any:
    return TwistStamped if settings.stamped_cmd_vel else Twist


def command_in(message: Twist | TwistStamped) -> tuple[float, float]:
    twist = message.twist if isinstance(message, TwistStamped) else message
    return twist.linear.x, twist.angular.z


def type_mismatch(topic: str, kind: type, endpoints: list[Any]) -> str:
    """Names a node that has `topic` in another type only. DDS would just not connect the two."""
    types: dict[str, set[str]] = {}
    for each in endpoints:
        name = f"{each.node_namespace.rstrip('/')}/{each.node_name}"
        types.setdefault(name, set()).add(each.topic_type.rpartition("/")[2])
    for name, theirs in types.items():
        if kind.__name__ not in theirs:
            return (
                f"{name} takes {topic} for a {min(theirs)}, but here it is a {kind.__name__}: "
                f"set stamped_cmd_vel to {str(kind is Twist).lower()}, or change that node"
            )
    return ""


class Wheels:
    def __init__(self, node: Node, settings: LinkSettings) -> None:
        self._node, self._kind = node, command_type(settings)
        self._publisher = node.create_publisher(
            self._kind, WHEELS, LATCHED if settings.lockstep else QoSProfile(depth=1)
        )
        self.topic: str = self._publisher.topic_name
        self._twist = Twist()

    def send(self, speed: float, turn_rate: float) -> None:
        self._twist.linear.x, self._twist.angular.z = float(speed), float(turn_rate)
        self.repeat()

    def repeat(self) -> None:
        message = self._twist
        if self._kind is TwistStamped:
            message = TwistStamped(twist=self._twist)
            message.header.stamp = self._node.get_clock().now().to_msg()
            message.header.frame_id = "base_link"
        self._publisher.publish(message)

    @property
    def listeners(self) -> int:
        return int(self._publisher.get_subscription_count())

    def halt(self) -> bool:
        """Send zero, and wait for it to arrive. False if it has not."""
        self.send(0.0, 0.0)
        return bool(self._publisher.wait_for_all_acked(Duration(seconds=0.5)))

    def mismatch(self) -> str:
        listeners = self._node.get_subscriptions_info_by_topic(self.topic)
        return type_mismatch(self.topic, self._kind, listeners)
