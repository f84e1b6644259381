"""A node's `diagnostics`."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus, KeyValue

from falcs_ros.nodes.messages import QUEUED
from falcs_ros.nodes.process import FalcsNode

OK, WARN, ERROR = DiagnosticStatus.OK, DiagnosticStatus.WARN, DiagnosticStatus.ERROR


class Finding(NamedTuple):
    part: str
    level: bytes
    message: str
    values: Mapping[str, object]


class Diagnostics:
    def __init__(self, node: FalcsNode, robot: str, examine: Callable[[], list[Finding]]) -> None:
        self._node, self._robot, self._examine = node, robot, examine
        self._publisher = node.publisher(DiagnosticArray, "diagnostics", QUEUED)

    def publish(self) -> None:
        if not self._publisher.get_subscription_count():
            return
        report = DiagnosticArray(
            status=[
                DiagnosticStatus(
                    level=level,
                    name=f"{self._node.get_name()}: {part}",
                    message=message,
                    hardware_id=self._robot,
                    values=[KeyValue(key=key, value=str(value)) for key, value in values.items()],
                )
                for part, level, message, values in self._examine()
            ]
        )
        report.header.stamp = self._node.get_clock().now().to_msg()
        self._publisher.publish(report)
