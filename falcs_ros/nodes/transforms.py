"""/tf and /tf_static, listened to only once a goal needs them: /tf can be a busy topic."""

from typing import Any

from rclpy.node import Node
from rclpy.qos import DurabilityPolicy, QoSProfile

from falcs_ros.robot.frames import Frames, Point

try:
    from tf2_msgs.msg import TFMessage
except ImportError:  # ROS 2's wheels come without it.
    TFMessage = None

_TOPICS = {"/tf": DurabilityPolicy.VOLATILE, "/tf_static": DurabilityPolicy.TRANSIENT_LOCAL}


class Transforms:
    def __init__(self, node: Node) -> None:
        self._node, self._frames, self._listening = node, Frames(), False

    def convert(self, point: Point, source: str, target: str) -> tuple[float, float]:
        """Raises LookupError with a clause that gives the reason."""
        if TFMessage is None:
            raise LookupError("and transforming it needs the package tf2_msgs")
        if not self._listening:
            self._listening = True
            for topic, durability in _TOPICS.items():
                self._node.create_subscription(
                    TFMessage,
                    topic,
                    self._take,
                    QoSProfile(depth=100, durability=durability),
                )
        converted = self._frames.convert(point, source, target)
        if converted is None:
            raise LookupError("and no transform on /tf or /tf_static joins the two")
        return converted

    def _take(self, message: Any) -> None:
        self._frames.take(message.transforms)
