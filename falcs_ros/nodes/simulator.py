"""simulator_node: the Gymnasium tasks' robot and episodes, behind a robot's topics."""

import math
import time
from collections import deque
from dataclasses import asdict
from typing import Any

import numpy as np
from geometry_msgs.msg import PoseStamped
from nav_msgs.msg import Odometry
from rosgraph_msgs.msg import Clock
from sensor_msgs.msg import JointState, LaserScan, Range

from falcs_ros.envs.navigation import AvoidEnv, GoalEnv
from falcs_ros.nodes.messages import EPISODE, LATCHED, QUEUED, RANGE, pack, to_stamp
from falcs_ros.nodes.process import FalcsNode, run
from falcs_ros.nodes.scenery import BODY_FRAME, SENSOR_FRAME, Scenery
from falcs_ros.nodes.settings import WHEELS, SimulatorSettings
from falcs_ros.nodes.wheels import command_in, command_type
from falcs_ros.sim.simulator import Faults

_FRAME = "odom"
_BEAMS = np.radians(np.arange(-180.0, 180.0))
_TICKS_A_PERIOD = 3
_PERIODS_HELD = 2  # An episode's last moment lasts long enough for a learner to see it.
_WATCHDOG = 0.5  # s without a command, after which the base stops


class SimulatorNode(FalcsNode):
    def __init__(self) -> None:
        super().__init__("simulator_node")
        self._settings, faults = self.read_settings(SimulatorSettings, Faults)
        settings = self._settings
        task = GoalEnv if settings.task == "goal" else AvoidEnv
        self._env = task(settings.world, settings.robot, asdict(faults))
        self._robot, self._simulator = self._env.robot, self._env.simulator
        self._now = self._ticks = self._episode = 0
        self._ended = self._contact = False
        self._command, self._commanded_at = (0.0, 0.0), -math.inf
        self._goal = PoseStamped()
        self._own_goals: deque[PoseStamped] = deque(maxlen=QUEUED.depth)

        self._clock_out = self._publisher(Clock, "/clock")
        self._episode_out = self._publisher(JointState, EPISODE)
        self._odometry_out = self._publisher(Odometry, "odom")
        self._goal_out = self._publisher(PoseStamped, "goal_pose")
        self._scenery = Scenery(self, self._env.world, self._robot)
        self._odometry = Odometry(child_frame_id=BODY_FRAME)
        self._odometry.header.frame_id = _FRAME
        if settings.sensor == "scan":
            self._sensors = [(self._publisher(LaserScan, "scan"), self._empty_scan())]
        else:
            self._sensors = [
                (self._publisher(Range, RANGE.format(index)), self._empty_range(index))
                for index in range(len(self._robot.sensors))
            ]
        qos = LATCHED if settings.lockstep else QUEUED
        self.create_subscription(command_type(settings), WHEELS, self._take_command, qos)
        self._begin(settings.seed)
        self._simulator.drive(0.0, 0.0, 0.0)  # Compile now, not in the first step.
        self._publish()
        if not settings.lockstep:
            self.every(self._robot.period / _TICKS_A_PERIOD, self._tick)
            self.create_subscription(PoseStamped, "goal_pose", self._take_goal, QUEUED)

    def _publisher(self, kind: type, topic: str) -> Any:
        return self.publisher(kind, topic, LATCHED)

    def _take_command(self, message: Any) -> None:
        command = np.array(command_in(message))
        limits = np.array([self._robot.max_speed, self._robot.max_turn_rate])
        speed, turn_rate = command.clip(-limits, limits).tolist()
        self._command = (speed, turn_rate) if np.isfinite(command).all() else (0.0, 0.0)
        self._commanded_at = time.monotonic()
        if self._settings.lockstep:
            self._now += round(self._robot.period * 1e9)
            if self._ended:
                self._begin()
            else:
                self._drive(self._robot.period)
                self._conclude()
            self._publish()

    def _tick(self) -> None:
        seconds = self._robot.period / _TICKS_A_PERIOD
        self._now += round(seconds * 1e9)
        self._ticks += 1
        if time.monotonic() - self._commanded_at > _WATCHDOG:
            self._command = (0.0, 0.0)
        if not self._ended:
            self._drive(seconds)
            if self._ticks == _TICKS_A_PERIOD or self._simulator.contact:
                self._conclude()
            else:
                self._simulator.sense()
        elif self._ticks == _PERIODS_HELD * _TICKS_A_PERIOD:
            self._begin()
        if not self._ticks and not self._ended and isinstance(self._env, GoalEnv):
            self._goal_out.publish(self._goal)  # For a learner that has started since.
        self._publish()

    def _drive(self, seconds: float) -> None:
        self._simulator.drive(*self._command, seconds)

    def _conclude(self) -> None:
        _, _, terminated, truncated, info = self._env.conclude_step()
        self._ended, self._ticks = terminated or truncated, 0
        # The task judges by the profile's sensors; a lidar may just miss what they saw.
        lidar = self._settings.sensor == "scan"
        self._contact = info["collision"] if lidar else self._simulator.contact

    def _begin(self, seed: int | None = None) -> None:
        self._env.reset(seed=seed)
        self._episode += 1
        self._ended = self._contact = False
        self._ticks = 0
        if isinstance(self._env, GoalEnv):
            self._goal = goal = PoseStamped()
            goal.header.stamp, goal.header.frame_id = to_stamp(self._now), _FRAME
            goal.pose.position.x, goal.pose.position.y = map(float, self._env.goal)
            self._own_goals.append(goal)
            self._goal_out.publish(goal)

    def _take_goal(self, message: PoseStamped) -> None:
        """A user's goal, as from RViz, takes the place of the episode's."""
        goal = message.pose.position.x, message.pose.position.y
        usable = math.isfinite(sum(goal)) and message.header.frame_id in ("", _FRAME)
        if isinstance(self._env, GoalEnv) and usable and message not in self._own_goals:
            self._env.goal, self._goal = goal, message
            self._own_goals.append(message)

    def _publish(self) -> None:
        stamp, simulator, odometry = to_stamp(self._now), self._simulator, self._odometry
        self._clock_out.publish(Clock(clock=stamp))
        episode = {"episode": self._episode, "contact": self._contact, "ends": self._ended}
        self._episode_out.publish(pack(stamp, episode))
        x, y, heading = simulator.pose.tolist()
        pose, twist = odometry.pose.pose, odometry.twist.twist
        odometry.header.stamp, pose.position.x, pose.position.y = stamp, x, y
        pose.orientation.z, pose.orientation.w = math.sin(heading / 2), math.cos(heading / 2)
        twist.linear.x, twist.angular.z = float(simulator.speed), float(simulator.turn_rate)
        self._odometry_out.publish(odometry)
        for (publisher, message), reading in zip(
            self._sensors, simulator.ranges.tolist(), strict=False
        ):
            if isinstance(message, Range):
                message.range = reading
            else:
                beams = simulator.scan(_BEAMS)
                message.ranges = np.where(beams < message.range_max, beams, math.inf).tolist()
            message.header.stamp = stamp
            publisher.publish(message)
        self._scenery.follow(odometry)

    def _empty_range(self, index: int) -> Range:
        robot = self._robot
        message = Range(
            radiation_type=Range.ULTRASOUND,
            field_of_view=math.radians(robot.cone),
            min_range=float(robot.min_range),
            max_range=float(robot.max_range),
        )
        message.header.frame_id = SENSOR_FRAME.format(index)
        return message

    def _empty_scan(self) -> LaserScan:
        message = LaserScan(
            angle_min=float(_BEAMS[0]),
            angle_max=float(_BEAMS[-1]),
            angle_increment=float(_BEAMS[1] - _BEAMS[0]),
            range_max=float(self._robot.max_range + self._robot.radius),
        )
        message.header.frame_id = BODY_FRAME
        return message


def main() -> None:
    run(SimulatorNode)


if __name__ == "__main__":
    main()
