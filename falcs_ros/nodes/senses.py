"""A node's subscriptions: range sensors, odometry, the goal and a simulator's episodes."""

import math
import time
from collections.abc import Callable
from functools import partial
from importlib import import_module
from typing import Any

from geometry_msgs.msg import PoseStamped
from rclpy.event_handler import SubscriptionEventCallbacks
from rclpy.exceptions import InvalidTopicNameException
from rclpy.node import Node
from rclpy.qos import QoSProfile, ReliabilityPolicy
from rclpy.validate_topic_name import validate_topic_name

from falcs_ros.base.errors import InputError
from falcs_ros.nodes.messages import EPISODE, LATCHED, QUEUED, from_stamp, unpack
from falcs_ros.nodes.settings import SensingSettings
from falcs_ros.nodes.transforms import Transforms
from falcs_ros.robot.frames import frame_name
from falcs_ros.robot.inputs import ODOMETRY_TYPE, Source, odometry_pose, sources
from falcs_ros.robot.perception import Pose
from falcs_ros.robot.readings import Readings
from falcs_ros.robot.sweep import Sweep

# Best effort hears every kind of publisher, and only the newest reading matters.
NEWEST = QoSProfile(depth=1, reliability=ReliabilityPolicy.BEST_EFFORT)
_REPEAT_TIME = 2.0  # s within which the same message again is no new goal


def subscribe(node: Node, source: Source, qos: QoSProfile = NEWEST) -> Any:
    try:
        validate_topic_name(source.topic.replace("{", "?"))  # ROS would take {x} for a variable.
    except InvalidTopicNameException:
        raise InputError(f"'{source.topic}' is not a valid name for a topic") from None
    package, _, name = source.type.split("/")
    return node.create_subscription(
        getattr(import_module(f"{package}.msg"), name),
        source.topic,
        source.take,
        qos,
        # The default handlers would double what the executor waits on.
        event_callbacks=SubscriptionEventCallbacks(use_default_callbacks=False),
    )


class Senses:
    """Calls `on_sweep` each time that the range sensors have reported anew.

    `broken` is set when what comes next does not follow from what came before.
    `goals` counts the goals given. `localised` places a point of a localiser's frame in odometry's.
    """

    def __init__(
        self,
        node: Node,
        settings: SensingSettings,
        readings: Readings,
        seeks_goal: bool,
        on_sweep: Callable[[], None],
    ) -> None:
        self._node, self._settings, self._on_sweep = node, settings, on_sweep
        self.readings, self.seeks_goal = readings, seeks_goal
        self.pose: Pose = (math.nan, math.nan, math.nan)
        self.speed = self.turn_rate = math.nan
        self.goal: tuple[float, float] | None = None
        self.contact = self.episode_ends = self.broken = False
        self.goals, self._goal_heard_at = 0, -math.inf
        self.wandering = self.goal_may_drift = False
        self.on_odometry: Callable[[int], None] = lambda stamp: None
        self.localised: Callable[[complex, str], complex | None] = lambda place, frame: None
        self.stamps: dict[str, int] = {}
        self._episode: float | None = None
        self._goal_message = PoseStamped()
        self._goal_stamp: int | None = None
        self.frame = self._goal_refusal = ""
        self.transforms = Transforms(node)

        sensors, self._odom = sources(settings.sensor, readings), readings.settings.odom_topic
        self._sensors = [source.topic for source in sensors]
        if settings.lockstep:
            self._sweep = Sweep([*self._sensors, self._odom, EPISODE], math.inf)
        else:
            self._sweep = Sweep(self._sensors, readings.robot.period / 2)
        for source in (
            *sensors,
            Source(self._odom, ODOMETRY_TYPE, self._take_odometry),
            Source(EPISODE, "sensor_msgs/msg/JointState", self._take_episode),
        ):
            receiver = source._replace(take=partial(self._receive, source))
            subscribe(node, receiver, LATCHED if settings.lockstep else NEWEST)
        if seeks_goal:
            qos = LATCHED if settings.lockstep else QUEUED
            node.create_subscription(PoseStamped, "goal_pose", self._take_goal, qos)

    def trouble(self, needs_odometry: bool) -> str:
        """Why the robot cannot go on now, if it cannot."""
        needs_odometry = needs_odometry or self.seeks_goal
        topics = [*self._sensors, self._odom] if needs_odometry else self._sensors
        if silent := self._sweep.silent(topics, time.monotonic() - self._settings.sensor_timeout):
            return f"no data on {silent[0]}" + (" and other topics" if silent[1:] else "")
        if needs_odometry and not math.isfinite(sum(self.pose) + self.speed + self.turn_rate):
            return f"{self._odom} is not finite"
        if trouble := self.readings.trouble:
            return trouble
        if self.wandering:
            return ""
        if self.seeks_goal and self.goal is None:
            return "waiting for a goal on goal_pose"
        return self._goal_refusal

    def drop_goal(self) -> None:
        self.goal, self._goal_refusal = None, ""

    def _receive(self, source: Source, message: Any) -> None:
        if hasattr(message, "header"):
            stamp = from_stamp(message.header.stamp)
            self.broken |= stamp < self.stamps.get(source.topic, stamp)
            self.stamps[source.topic] = stamp
        source.take(message)
        self._sweep.hear(source.topic, time.monotonic())
        if self._settings.lockstep or source.topic in self._sensors:
            self._finish_sweep()

    def _finish_sweep(self) -> None:
        awaits_goal = self._settings.lockstep and self.seeks_goal and self.broken
        if awaits_goal and self._goal_stamp != self.stamps.get(EPISODE):
            return
        if self._sweep.take(time.monotonic()):
            if self.goal is not None:
                self._place_goal()
            self._on_sweep()

    def _take_odometry(self, message: Any) -> None:
        self.pose, self.frame = odometry_pose(message), frame_name(message.header)
        self.speed, self.turn_rate = message.twist.twist.linear.x, message.twist.twist.angular.z
        if math.isfinite(sum(self.pose)):
            self.readings.move_to(self.pose)
            self.on_odometry(from_stamp(message.header.stamp))

    def _take_episode(self, message: Any) -> None:
        values = unpack(message)
        self.contact, self.episode_ends = bool(values.get("contact")), bool(values.get("ends"))
        if values.get("episode") != self._episode:
            self._episode, self.broken = values.get("episode"), True
            if not self._settings.lockstep:
                self._sweep.restart()

    def _take_goal(self, message: PoseStamped) -> None:
        at = message.pose.position
        if not math.isfinite(at.x + at.y + at.z):
            self._node.get_logger().warning("Ignored a goal that is not finite", once=True)
            return
        before, now = self._goal_message, time.monotonic()
        repeated = message == before and now - self._goal_heard_at < _REPEAT_TIME
        self._goal_heard_at = now
        if repeated and self.goal is None:
            return  # It has been reached, given up or cancelled.
        moved = (at, message.header.frame_id) != (before.pose.position, before.header.frame_id)
        if moved or self.goal is None:
            self.goals += 1
            self.broken |= self.goal_may_drift and not self.wandering
        self._goal_message, self._goal_stamp = message, from_stamp(message.header.stamp)
        self._place_goal()
        if self._settings.lockstep:
            self._finish_sweep()

    def _place_goal(self) -> None:
        """Put the goal in odometry's frame. A localiser keeps correcting where that lies."""
        at, frame = self._goal_message.pose.position, frame_name(self._goal_message.header)
        goal, self._goal_refusal = (at.x, at.y), ""
        foreign = bool(frame and self.frame and frame != self.frame)
        if foreign and (place := self.localised(complex(*goal), frame)) is not None:
            goal = place.real, place.imag
        elif foreign:
            try:
                goal = self.transforms.convert((at.x, at.y, at.z), frame, self.frame)
            except LookupError as reason:
                self._goal_refusal = (
                    f"the goal is in the frame '{frame}', but odom is in '{self.frame}', {reason}"
                )
        drift = self.readings.robot.dead_band
        if not self.goal_may_drift:
            self.broken |= self.goal is None or math.dist(goal, self.goal) > drift
        self.goal = goal
