"""What the guard is asked to do: by the learner, by a teleoperator and by an emergency stop."""

import math
import time
from collections.abc import Callable
from typing import Any

from rclpy.event_handler import SubscriptionEventCallbacks
from rclpy.node import Node
from rclpy.qos import QoSProfile
from std_msgs.msg import Bool

from falcs_ros.nodes.messages import LATCHED
from falcs_ros.nodes.senses import NEWEST
from falcs_ros.nodes.settings import WatchdogSettings
from falcs_ros.nodes.wheels import command_in, command_type, type_mismatch


def _subscribe(node: Node, kind: type, topic: str, take: Callable[[Any], None], qos: Any) -> Any:
    events = SubscriptionEventCallbacks(use_default_callbacks=False)
    return node.create_subscription(kind, topic, take, qos, event_callbacks=events)


class Commands:
    """The newest command on a topic, and its age by the steady clock."""

    def __init__(
        self, node: Node, settings: WatchdogSettings, topic: str, on_command: Callable[[], None]
    ) -> None:
        self._node, self._kind, self._on_command = node, command_type(settings), on_command
        self.newest, self._heard = (0.0, 0.0), -math.inf
        qos = LATCHED if settings.lockstep else NEWEST
        self._topic = _subscribe(node, self._kind, topic, self._take, qos).topic_name

    @property
    def age(self) -> float:
        return time.monotonic() - self._heard

    def mismatch(self) -> str:
        senders = self._node.get_publishers_info_by_topic(self._topic)
        return type_mismatch(self._topic, self._kind, senders)

    def _take(self, message: Any) -> None:
        self.newest, self._heard = command_in(message), time.monotonic()
        self._on_command()


class EmergencyStop:
    """True engages it, and only false releases it."""

    def __init__(self, node: Node, topic: str, on_change: Callable[[], None]) -> None:
        self.engaged, self._on_change = False, on_change
        # No one QoS hears a best-effort sender, never loses a single message, and gets a latched one.
        for qos in (NEWEST, QoSProfile(depth=1), LATCHED):
            _subscribe(node, Bool, topic, self._take, qos)

    def _take(self, message: Bool) -> None:
        if message.data != self.engaged:
            self.engaged = message.data
            self._on_change()
