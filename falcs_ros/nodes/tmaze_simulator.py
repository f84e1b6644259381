"""tmaze_simulator_node: the Khepera in the T-maze, behind a robot's topics."""

import math
from typing import Any

import numpy as np
from geometry_msgs.msg import PoseWithCovarianceStamped
from nav_msgs.msg import Odometry
from rclpy.event_handler import PublisherEventCallbacks
from rosgraph_msgs.msg import Clock
from sensor_msgs.msg import Illuminance, JointState, Range

from falcs_ros.envs.khepera_maze import SimulatedKhepera
from falcs_ros.envs.tmaze import CELLS
from falcs_ros.nodes.messages import EPISODE, LATCHED, QUEUED, pack, to_stamp
from falcs_ros.nodes.process import FalcsNode, run
from falcs_ros.nodes.settings import WHEELS
from falcs_ros.nodes.tmaze_graph import INFRARED, LIGHT, PLACING, KheperaSettings
from falcs_ros.nodes.wheels import command_in, command_type
from falcs_ros.robot.detector import CELL
from falcs_ros.robot.inputs import odometry_pose
from falcs_ros.robot.moves import Sensed
from falcs_ros.robot.perception import Pose

_STILL = (0.0, 0.0)


class TMazeSimulatorNode(FalcsNode):
    """A command lasts one period. A pose on `initialpose` takes the place of the next step."""

    def __init__(self) -> None:
        super().__init__("tmaze_simulator_node")
        (self._settings,) = self.read_settings(KheperaSettings)
        self._body = SimulatedKhepera(np.random.default_rng(self._settings.seed))
        robot, lockstep = self._body.robot, self._settings.lockstep
        self._now = self._episode = 0
        self._command = _STILL
        self._placing: Pose | None = (1.5 * CELL, 0.5 * CELL, math.pi / 2)

        self._odometry, self._light = Odometry(child_frame_id="base_link"), Illuminance()
        self._odometry.header.frame_id, self._light.header.frame_id = "odom", "base_link"
        self._ranges = [
            Range(
                radiation_type=Range.INFRARED,
                field_of_view=math.radians(robot.cone),
                max_range=float(robot.max_range),
            )
            for _ in robot.sensors
        ]
        readings = {"odom": self._odometry, LIGHT: self._light}
        for index, message in enumerate(self._ranges):
            message.header.frame_id, readings[INFRARED.format(index)] = f"ir_{index}", message
        self._readings = [(self._publisher(type(m), topic), m) for topic, m in readings.items()]
        self._episode_out = self._publisher(JointState, EPISODE)
        self.create_subscription(
            command_type(self._settings),
            WHEELS,
            self._take_command,
            LATCHED if lockstep else QUEUED,
        )
        self.create_subscription(PoseWithCovarianceStamped, PLACING, self._take_placing, LATCHED)
        if not lockstep:
            self._clock_out = self._publisher(Clock, "/clock")
            self.every(robot.period, self._step)
        self._step()

    def _publisher(self, kind: type, topic: str) -> Any:
        events = PublisherEventCallbacks(use_default_callbacks=False)
        return self.create_publisher(kind, topic, LATCHED, event_callbacks=events)

    def _take_placing(self, message: PoseWithCovarianceStamped) -> None:
        x, y, heading = odometry_pose(message)
        if 0 < x < 3 * CELL and 0 < y < 2 * CELL and math.isfinite(heading):
            self._placing = x, y, heading
        else:
            self.get_logger().warning(f"Ignored a pose on {PLACING} that is outside the maze")

    def _take_command(self, message: Any) -> None:
        robot, command = self._body.robot, np.array(command_in(message))
        limits = np.array([robot.max_speed, robot.max_turn_rate])
        speed, turn_rate = command.clip(-limits, limits).tolist()
        self._command = (speed, turn_rate) if np.isfinite(command).all() else _STILL
        if self._settings.lockstep:
            self._step()

    def _step(self) -> None:
        self._now += round(self._body.robot.period * 1e9)
        if self._placing:
            self._episode += 1
            self._publish(self._body.place(self._placing), *_STILL)
        else:
            self._publish(self._body.drive(*self._command), *self._command)
        self._command, self._placing = _STILL, None

    def _publish(self, sensed: Sensed, speed: float, turn_rate: float) -> None:
        stamp, body = to_stamp(self._now), self._body
        if not self._settings.lockstep:
            self._clock_out.publish(Clock(clock=stamp))
        truth = {
            "episode": self._episode,
            "contact": body.simulator.contact,
            "cell": list(CELLS).index(body.cell),
            "touches": body.touches,
        }
        self._episode_out.publish(pack(stamp, truth))
        pose, twist = self._odometry.pose.pose, self._odometry.twist.twist
        pose.position.x, pose.position.y, heading = sensed.odometry
        pose.orientation.z, pose.orientation.w = math.sin(heading / 2), math.cos(heading / 2)
        twist.linear.x, twist.angular.z = speed, turn_rate
        self._light.illuminance = float(sensed.light)
        for message, reading in zip(self._ranges, sensed.ranges, strict=True):
            message.range = reading
        for publisher, message in self._readings:
            message.header.stamp = stamp
            publisher.publish(message)


def main() -> None:
    run(TMazeSimulatorNode)


if __name__ == "__main__":
    main()
