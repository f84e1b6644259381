"""The T-maze's Khepera at the other end of its topics."""

import math
from concurrent.futures import CancelledError
from functools import partial
from queue import SimpleQueue
from typing import Any

from geometry_msgs.msg import PoseWithCovarianceStamped
from rclpy.node import Node

from falcs_ros.envs.tmaze import CELLS
from falcs_ros.nodes.messages import EPISODE, LATCHED, from_stamp, unpack
from falcs_ros.nodes.senses import subscribe
from falcs_ros.nodes.tmaze_graph import INFRARED, LIGHT, PLACING, KheperaSettings
from falcs_ros.nodes.wheels import Wheels
from falcs_ros.robot.inputs import ODOMETRY_TYPE, Source, odometry_pose
from falcs_ros.robot.moves import Sensed
from falcs_ros.robot.perception import Pose
from falcs_ros.robot.profile import load_robot


class KheperaLink:
    """A `Body` whose calls wait for readings, so another thread must spin the node."""

    def __init__(self, node: Node, settings: KheperaSettings) -> None:
        self.cell, self.touches = "S", 0
        self.wheels = Wheels(node, settings)
        self._placing_out = node.create_publisher(PoseWithCovarianceStamped, PLACING, LATCHED)
        self._episode = 0.0
        self._stamp, self._heard = 0, dict[str, Any]()
        self._sweeps: SimpleQueue[dict[str, Any] | None] = SimpleQueue()
        self._infrared = [*map(INFRARED.format, range(len(load_robot(settings.robot).sensors)))]
        self._types = dict.fromkeys(self._infrared, "sensor_msgs/msg/Range") | {
            LIGHT: "sensor_msgs/msg/Illuminance",
            "odom": ODOMETRY_TYPE,
            EPISODE: "sensor_msgs/msg/JointState",
        }
        for topic, kind in self._types.items():
            subscribe(node, Source(topic, kind, partial(self._take, topic)), LATCHED)

    def place(self, pose: Pose) -> Sensed:
        if not self._episode:
            self._next()
        message, before = PoseWithCovarianceStamped(), self._episode
        at = message.pose.pose
        at.position.x, at.position.y = float(pose[0]), float(pose[1])
        at.orientation.z, at.orientation.w = math.sin(pose[2] / 2), math.cos(pose[2] / 2)
        self._placing_out.publish(message)
        while True:  # A command may overtake the pose.
            sensed = self.drive(0.0, 0.0)
            if self._episode != before:
                return sensed

    def drive(self, speed: float, turn_rate: float) -> Sensed:
        self.wheels.send(speed, turn_rate)
        return self._next()

    def cancel(self) -> None:
        """Make the waiting call, or the next one, raise `CancelledError`."""
        self._sweeps.put(None)

    def _take(self, topic: str, message: Any) -> None:
        stamp = from_stamp(message.header.stamp)
        if stamp > self._stamp:
            self._stamp, self._heard = stamp, {}
        if stamp == self._stamp:
            self._heard[topic] = message
            if len(self._heard) == len(self._types):
                self._sweeps.put(self._heard)

    def _next(self) -> Sensed:
        sweep = self._sweeps.get()
        while sweep and not self._sweeps.empty():  # In real time, only the newest will do.
            sweep = self._sweeps.get()
        if sweep is None:
            raise CancelledError
        truth = unpack(sweep[EPISODE])
        self._episode, self.touches = truth["episode"], int(truth["touches"])
        self.cell = list(CELLS)[int(truth["cell"])]
        ranges = [sweep[topic].range for topic in self._infrared]
        return Sensed(ranges, sweep[LIGHT].illuminance, odometry_pose(sweep["odom"]))
