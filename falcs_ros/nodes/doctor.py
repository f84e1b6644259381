"""`falcs doctor`: why there is no data, or no motion. It publishes no command."""

import math
import os
import time
from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import rclpy
from rclpy.duration import Infinite
from rclpy.exceptions import InvalidNamespaceException
from rclpy.executors import SingleThreadedExecutor
from rclpy.node import Node
from rclpy.qos import QoSCompatibility, QoSProfile, qos_check_compatible

from falcs_ros.base.errors import InputError
from falcs_ros.nodes.drivers import InputSettings, advice_for
from falcs_ros.nodes.graph import WHEELS
from falcs_ros.nodes.messages import from_stamp
from falcs_ros.nodes.senses import NEWEST, subscribe
from falcs_ros.nodes.transport import joining
from falcs_ros.robot.inputs import (
    ODOMETRY_TYPE,
    STAMPED_TWIST_TYPE,
    TWIST_TYPE,
    Source,
    odometry_pose,
    sources,
    twist_of,
)
from falcs_ros.robot.profile import load_robot
from falcs_ros.robot.readings import Readings

_CLOCK, _MOTORS = "/clock", "motors_state"
_SKEW = 2.0  # s between a stamp and the clock
_STALL = 1.0  # s of commands that the wheels must answer
_CREEP = 0.02  # A smaller share of the top speed may not turn a wheel.
# As the graph shows a default publisher: it gives unset durations as infinite.
_OUR_COMMANDS = QoSProfile(depth=1, deadline=Infinite, liveliness_lease_duration=Infinite)

_DISCOVERY = 5.0  # s; longer than Fast DDS waits between announcements


class Finding(NamedTuple):
    """An `error` keeps the robot from driving; a `warning` does not."""

    level: str
    check: str
    problem: str
    fix: str


def examine(settings: InputSettings, seconds: float) -> list[Finding]:
    output = os.dup(1)
    os.dup2(2, 1)  # Fast DDS logs to standard output, which would spoil the report.
    try:
        with joining([]):
            node = Node(f"falcs_doctor_{os.getpid()}", namespace=settings.namespace)
        doctor, executor = Doctor(node, settings), SingleThreadedExecutor()
        executor.add_node(node)
        # Discovery may be slow, so the time runs from the first message if one comes.
        began = time.monotonic()
        while time.monotonic() < (doctor.first_heard or began + _DISCOVERY) + seconds:
            executor.spin_once(0.05)
        return doctor.findings()
    except InvalidNamespaceException:
        raise InputError(f"'{settings.namespace}' is not a valid namespace") from None
    finally:
        rclpy.try_shutdown()
        os.dup2(output, 1)
        os.close(output)


class Doctor:
    def __init__(self, node: Node, settings: InputSettings) -> None:
        self._node, self._settings, self._advice = node, settings, advice_for(settings.driver)
        self._readings = Readings(load_robot(settings.robot), settings)
        self._arrivals: dict[str, list[float]] = defaultdict(list)
        self._skews: dict[str, float] = {}
        self._clock: list[int] = []
        self._poses: list[tuple[float, ...]] = []
        self._motors_on, self.first_heard = True, 0.0
        self._urged_since, self._urged_at, self._stalled = math.inf, 0, False

        self._sensors = sources(settings.sensor, self._readings)
        self._odometry = Source(settings.odom_topic, ODOMETRY_TYPE, self._take_odometry)
        command_type = STAMPED_TWIST_TYPE if settings.stamped_cmd_vel else TWIST_TYPE
        self._commands = Source(WHEELS, command_type, self._take_command)
        self._names = {}
        for source in (
            *self._sensors,
            self._odometry,
            self._commands,
            Source(_CLOCK, "rosgraph_msgs/msg/Clock", self._take_clock),
            Source(_MOTORS, "std_msgs/msg/Bool", self._take_motors),
        ):
            subscription = subscribe(node, source._replace(take=partial(self._receive, source)))
            self._names[source.topic] = subscription.topic_name

    def findings(self) -> list[Finding]:
        found = [*self._check_sensors(), *self._check_wheels(), *self._check_clock()]
        if self._advice.watchdog:
            problem = "the driver's watchdog cannot be set to 0.6 s or less"
            found.append(Finding("warning", "watchdog", problem, self._advice.watchdog))
        return found

    def _receive(self, source: Source, message: Any) -> None:
        self._arrivals[source.topic].append(time.monotonic())
        self.first_heard = self.first_heard or time.monotonic()
        now = time.time_ns()
        if self._settings.use_sim_time:
            now = self._clock[-1] if self._clock else 0
        if now and hasattr(message, "header") and source is not self._commands:
            self._skews[source.topic] = (from_stamp(message.header.stamp) - now) / 1e9
        source.take(message)

    def _take_clock(self, message: Any) -> None:
        self._clock.append(from_stamp(message.clock))

    def _take_motors(self, message: Any) -> None:
        self._motors_on = message.data

    def _take_odometry(self, message: Any) -> None:
        self._poses.append(odometry_pose(message))
        if time.monotonic() - self._urged_since > _STALL:
            self._stalled = bool(np.ptp(self._poses[self._urged_at :], axis=0).max() < 1e-3)

    def _take_command(self, message: Any) -> None:
        robot, (speed, turn_rate) = self._readings.robot, twist_of(message)
        if max(abs(speed) / robot.max_speed, abs(turn_rate) / robot.max_turn_rate) < _CREEP:
            self._urged_since = math.inf
        elif self._urged_since == math.inf:
            self._urged_since, self._urged_at = time.monotonic(), len(self._poses)

    def _check_sensors(self) -> Iterator[Finding]:
        faults: dict[str, list[Finding]] = defaultdict(list)
        for source in self._sensors:
            for finding in self._check_input(source, self._advice.sensors):
                faults[finding.check].append(finding)
        for first, *others in faults.values():
            more = f", and likewise {len(others)} more of the sensors' topics" if others else ""
            yield first._replace(problem=first.problem + more)
        unheard = [n for n, source in enumerate(self._sensors) if not self._arrivals[source.topic]]
        rear = [n for n, sensor in enumerate(self._readings.robot.sensors) if sensor.x < 0]
        if self._settings.sensor in ("range", "scans") and unheard and unheard == rear:
            fix = "Use a profile without them, such as robot:=p2dx8, or set rear_ring:=false."
            yield Finding("error", "rear_ring", "only the rear sensors are silent", fix)
        if not unheard and self._readings.trouble:
            yield Finding("error", "readings", self._readings.trouble, self._advice.sensors)
        elif not unheard and self._readings.blind_ahead:
            problem = "the range ahead is unknown, so the robot will only turn"
            yield Finding("error", "readings", problem, "Check scan_angle, zero_beam and robot.")
        yield from self._check_input(self._odometry, "Start the driver, and check odom_topic.")

    def _check_input(self, source: Source, fix: str) -> Iterator[Finding]:
        name, arrivals = self._names[source.topic], self._arrivals[source.topic]
        publishers = self._node.get_publishers_info_by_topic(name)
        types = sorted({each.topic_type for each in publishers})
        timeout = self._settings.sensor_timeout
        if not publishers:
            yield Finding("error", "missing", f"nothing publishes {name}", self._hint(source, fix))
        elif source.type not in types:
            problem = f"{name} is a {types[0]}, not a {source.type}"
            yield Finding("error", "type", problem, "Give the right driver, sensor and topic.")
        elif not arrivals:
            clash = _clash(publishers[0].qos_profile, NEWEST)
            check, reason = ("qos", f": {clash}") if clash else ("silent", "")
            yield Finding("error", check, f"{name} has a publisher, but no data{reason}", fix)
        elif time.monotonic() - arrivals[-1] > max(_STALL, timeout):
            yield Finding("error", "silent", f"{name} has fallen silent", fix)
        elif arrivals[1:] and (gap := np.median(np.diff(arrivals))) > timeout:
            problem = f"{name} comes every {gap:.2f} s, and sensor_timeout is {timeout:g} s"
            yield Finding("error", "slow", problem, "Raise its rate, or else sensor_timeout.")

    def _hint(self, source: Source, fix: str) -> str:
        """The fix, and where else the same kind of data is published."""
        published = {
            name: types
            for name, types in self._node.get_topic_names_and_types()
            if self._node.count_publishers(name) and name not in ("/rosout", "/parameter_events")
        }
        alike = sorted(
            name
            for name, types in published.items()
            if source.type in types and name not in self._names.values()
        )
        if alike:
            return f"{fix} That type is published on {', '.join(alike[:3])}."
        return fix if published else f"{fix} No topic is seen at all: check ROS_DOMAIN_ID."

    def _check_wheels(self) -> Iterator[Finding]:
        name, wanted = self._names[WHEELS], self._commands.type
        bases = [
            each
            for each in self._node.get_subscriptions_info_by_topic(name)
            if not each.node_name.startswith("falcs_doctor")
        ]
        if not bases:
            fix = "Start the driver in this namespace, or remap cmd_vel."
            yield Finding("error", "missing", f"nothing listens to {name}", fix)
        for base in bases:
            listener = f"{base.node_name} listens to {name}"
            if base.topic_type != wanted and not any(
                (other.node_name, other.topic_type) == (base.node_name, wanted) for other in bases
            ):
                problem = f"{listener} for {base.topic_type}, but would be sent {wanted}"
                stamped = str(base.topic_type == STAMPED_TWIST_TYPE).lower()
                yield Finding("error", "type", problem, f"Set stamped_cmd_vel:={stamped}.")
            elif clash := _clash(_OUR_COMMANDS, base.qos_profile):
                fix = "Have it accept a reliable, volatile publisher with no deadline."
                yield Finding("error", "qos", f"{listener} with a QoS that clashes: {clash}", fix)
        if not self._motors_on:
            problem = f"{self._names[_MOTORS]} says that the motors are off"
            yield Finding("error", "motors", problem, self._advice.motors)
        elif self._stalled:
            problem = f"commands flow on {name}, but odometry stays still"
            yield Finding("error", "motors", problem, self._advice.motors)

    def _check_clock(self) -> Iterator[Finding]:
        advancing = len(set(self._clock)) > 1
        if self._settings.use_sim_time and not advancing:
            fix = "Start or unpause the simulator, or set use_sim_time:=false."
            yield Finding("error", "clock", "use_sim_time is set, but /clock is not advancing", fix)
        elif self._settings.use_sim_time and (np.diff(self._clock) < 0).any():
            fix = "Leave one simulator or recording to publish it."
            yield Finding("error", "clock", "/clock goes backwards", fix)
        elif self._skews:
            topic, skew = max(self._skews.items(), key=lambda item: abs(item[1]))
            if abs(skew) > _SKEW:
                problem = f"the stamps on {self._names[topic]} are {skew:+.1f} s from the clock"
                fix = "Synchronise the computers' clocks, as chrony does."
                if advancing:
                    fix = "/clock is published: give every node the same use_sim_time."
                yield Finding("warning", "clock", problem, fix)


def _clash(offered: QoSProfile, asked: QoSProfile) -> str:
    compatibility, reason = qos_check_compatible(offered, asked)
    return reason.removeprefix("ERROR: ") if compatibility == QoSCompatibility.ERROR else ""
