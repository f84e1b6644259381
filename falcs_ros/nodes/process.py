"""What every node does at its start and its end: read its parameters, and stop cleanly."""

import gc
import os
import signal
import sys
from collections.abc import Callable
from dataclasses import asdict
from difflib import get_close_matches
from typing import Any

import rclpy
from rcl_interfaces.msg import ParameterDescriptor
from rclpy.clock import Clock, ClockType
from rclpy.event_handler import PublisherEventCallbacks
from rclpy.executors import SingleThreadedExecutor
from rclpy.node import Node
from rclpy.qos import QoSProfile

from falcs_ros.base.errors import InputError, unknown
from falcs_ros.base.files import plain_key
from falcs_ros.base.settings import declarations, parse
from falcs_ros.nodes.graph import PARENT_VARIABLE, STOP_SIGNALS
from falcs_ros.nodes.transport import joining


class FalcsNode(Node):
    def __init__(self, name: str) -> None:
        with joining():
            super().__init__(name, automatically_declare_parameters_from_overrides=True)
        self.finished = False

    def read_settings(self, *kinds: type) -> list[Any]:
        """Declare each dataclass's fields as read-only parameters, and return one of each."""
        known = [name for kind in kinds for name in declarations(kind)]
        given = {}
        for name in self.get_parameters_by_prefix(""):
            if plain_key(name) in known:
                given[plain_key(name)] = self.get_parameter(name).value
                self.undeclare_parameter(name)
            elif get_close_matches(plain_key(name), known, cutoff=0.8):
                # Only a near miss is refused, as a parameter file may serve other nodes too.
                raise unknown("parameter", name, known)
        results: list[Any] = []
        for kind in kinds:
            declared = declarations(kind)
            results.append(parse(kind, {name: given[name] for name in declared if name in given}))
            for name, value in asdict(results[-1]).items():
                descriptor = ParameterDescriptor(description=declared[name].help, read_only=True)
                shown = "" if value is None else value
                self.declare_parameter(name, shown, descriptor, ignore_override=True)
        return results

    def publisher(self, kind: type, topic: str, qos: QoSProfile) -> Any:
        # The default handlers would give the executor one more thing to wait on for each topic.
        events = PublisherEventCallbacks(use_default_callbacks=False)
        return self.create_publisher(kind, topic, qos, event_callbacks=events)

    def every(self, seconds: float, callback: Callable[[], None]) -> None:
        """A timer on the steady clock, which a stalled /clock cannot freeze."""
        self.create_timer(seconds, callback, clock=Clock(clock_type=ClockType.STEADY_TIME))

    def close(self) -> None:
        """Called last, however the node ends, while it can still publish."""


def run(node_type: Callable[[], FalcsNode]) -> None:
    signals: list[int] = []
    for number in STOP_SIGNALS:
        signal.signal(number, lambda number, _: signals.append(number))
    try:
        _spin(node_type(), signals)
    except InputError as error:
        print(f"Error: {error}", file=sys.stderr)
        sys.exit(2)
    finally:
        rclpy.try_shutdown()


def _spin(node: FalcsNode, signals: list[int]) -> None:
    def end_with_parent() -> None:
        parent = os.environ.get(PARENT_VARIABLE)
        if parent and int(parent) != os.getppid():
            node.finished = True

    node.every(0.1, end_with_parent)  # This also wakes the loop to look at the signals.
    executor = SingleThreadedExecutor()
    executor.add_node(node)
    gc.freeze()  # A full collection of all that was imported would hold up a command.
    try:
        while not signals and not node.finished:
            executor.spin_once()
    finally:
        node.close()
        node.destroy_node()
