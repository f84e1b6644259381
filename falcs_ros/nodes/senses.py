"""The learner's subscriptions: range sensors, odometry, the goal and a simulator's episodes."""

import math
import time
from collections.abc import Callable
from functools import partial
from typing import Any

from geometry_msgs.msg import PoseStamped
from nav_msgs.msg import Odometry
from rclpy.event_handler import SubscriptionEventCallbacks
from rclpy.node import Node
from rclpy.qos import QoSProfile, ReliabilityPolicy
from sensor_msgs.msg import JointState, LaserScan, Range

from falcs_ros.nodes.messages import EPISODE, LATCHED, QUEUED, RANGE, from_stamp, unpack
from falcs_ros.nodes.settings import LearnerSettings
from falcs_ros.robot.perception import Pose
from falcs_ros.robot.readings import Readings

# Best effort hears every kind of publisher, and only the newest reading matters.
_NEWEST = QoSProfile(depth=1, reliability=ReliabilityPolicy.BEST_EFFORT)


class Senses:
    """Calls `on_sweep` each time that every range sensor has reported anew.

    `broken` is set when what comes next does not follow from what came before.
    """

    def __init__(
        self,
        node: Node,
        settings: LearnerSettings,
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
        self.stamps: dict[str, int] = {}
        self._heard: dict[str, float] = {}
        self._fresh: set[str] = set()
        self._episode: float | None = None
        self._goal_message = PoseStamped()
        self._goal_stamp: int | None = None
        self._frame = ""

        if settings.sensor == "scan":
            sensors = [("scan", LaserScan, self._take_scan)]
        else:
            sensors = [
                (RANGE.format(sector), Range, partial(self._take_range, sector))
                for sector in range(len(readings.ranges))
            ]
        self._sensors = [topic for topic, _, _ in sensors]
        self._sweep = {*self._sensors, *(("odom", EPISODE) if settings.lockstep else ())}
        others = [
            ("odom", Odometry, self._take_odometry),
            (EPISODE, JointState, self._take_episode),
        ]
        for topic, kind, take in (*sensors, *others):
            node.create_subscription(
                kind,
                topic,
                partial(self._receive, topic, take),
                LATCHED if settings.lockstep else _NEWEST,
                # The default handlers would double what the executor waits on.
                event_callbacks=SubscriptionEventCallbacks(use_default_callbacks=False),
            )
        if seeks_goal:
            qos = LATCHED if settings.lockstep else QUEUED
            node.create_subscription(PoseStamped, "goal_pose", self._take_goal, qos)

    def trouble(self, needs_odometry: bool) -> str:
        """Why the robot cannot go on now, if it cannot."""
        oldest = time.monotonic() - self._settings.sensor_timeout
        topics = [*self._sensors, "odom"] if needs_odometry or self.seeks_goal else self._sensors
        silent = [topic for topic in topics if self._heard.get(topic, -math.inf) < oldest]
        if silent:
            return f"no data on {silent[0]}" + (" and other topics" if silent[1:] else "")
        if "odom" in topics and not math.isfinite(sum(self.pose) + self.speed + self.turn_rate):
            return "odom is not finite"
        if self.readings.blind:
            return "no range reading is valid"
        if not self.readings.finite().any():
            return "every range sensor reads too close"
        if self.seeks_goal and self.goal is None:
            return "waiting for a goal on goal_pose"
        goal_frame = self._goal_message.header.frame_id.lstrip("/")
        if goal_frame and self._frame and goal_frame != self._frame:
            return f"the goal is in the frame '{goal_frame}', but odom is in '{self._frame}'"
        return ""

    def _receive(self, topic: str, take: Callable[[Any], None], message: Any) -> None:
        stamp = from_stamp(message.header.stamp)
        self.broken |= stamp < self.stamps.get(topic, stamp)
        self.stamps[topic], self._heard[topic] = stamp, time.monotonic()
        take(message)
        self._fresh.add(topic)
        self._finish_sweep()

    def _finish_sweep(self) -> None:
        if not self._sweep <= self._fresh:
            return
        awaits_goal = self._settings.lockstep and self.seeks_goal and self.broken
        if not awaits_goal or self._goal_stamp == self.stamps[EPISODE]:
            self._fresh.clear()
            self._on_sweep()

    def _take_range(self, sector: int, message: Range) -> None:
        self.readings.take_range(sector, message.range, message.min_range, message.max_range)

    def _take_scan(self, scan: LaserScan) -> None:
        self.readings.take_scan(
            scan.ranges, scan.angle_min, scan.angle_increment, scan.range_min, scan.range_max
        )

    def _take_odometry(self, message: Odometry) -> None:
        at, q = message.pose.pose.position, message.pose.pose.orientation
        heading = math.atan2(2 * (q.w * q.z + q.x * q.y), 1 - 2 * (q.y * q.y + q.z * q.z))
        self.pose, self._frame = (at.x, at.y, heading), message.header.frame_id.lstrip("/")
        self.speed, self.turn_rate = message.twist.twist.linear.x, message.twist.twist.angular.z
        if math.isfinite(sum(self.pose)):
            self.readings.move_to(self.pose)

    def _take_episode(self, message: JointState) -> None:
        values = unpack(message)
        self.contact, self.episode_ends = bool(values.get("contact")), bool(values.get("ends"))
        if values.get("episode") != self._episode:
            self._episode, self.broken = values.get("episode"), True
            if not self._settings.lockstep:
                self._fresh.clear()  # Some of these readings are from the old place.

    def _take_goal(self, message: PoseStamped) -> None:
        goal = message.pose.position.x, message.pose.position.y
        if not math.isfinite(sum(goal)):
            self._node.get_logger().warning("Ignored a goal that is not finite", once=True)
            return
        self.broken |= goal != self.goal
        self.goal, self._goal_message = goal, message
        self._goal_stamp = from_stamp(message.header.stamp)
        self._finish_sweep()
