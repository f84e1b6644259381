"""A headless Gazebo on this machine, and a small stand-in for ros_gz_bridge.

FALCS_GAZEBO is the folder that .ci/install-gazebo fills.
"""

import json
import math
import os
import signal
import subprocess
from dataclasses import replace
from pathlib import Path
from threading import Thread
from uuid import uuid4

import numpy as np
import yaml
from geometry_msgs.msg import Twist
from nav_msgs.msg import Odometry
from rosgraph_msgs.msg import Clock
from sensor_msgs.msg import LaserScan

from falcs_ros.sim.simulator import Simulator


class Gazebo:
    """Runs an exported world, and bridges what the settings beside it list, except for /tf."""

    def __init__(self, node, sdf, log):
        self.name, self.log = sdf.stem, log
        self.seconds, self.pose, self.speed, self.ranges = 0.0, None, None, {}
        self._node, self._outlets = node, {}
        home = Path(os.environ["FALCS_GAZEBO"]).resolve()
        server = home / "harmonic"
        environment = {
            "HOME": str(log.parent),
            "PATH": f"{server}/bin:{os.defpath}",
            "GZ_IP": "127.0.0.1",
            "GZ_PARTITION": uuid4().hex,
            "OGRE2_RESOURCE_PATH": str(server / "lib/OGRE-Next"),
            "LP_NUM_THREADS": "0",  # Threads only slow the software rendering of tiny images.
        }
        heard = []
        for link in yaml.safe_load(sdf.with_suffix(".bridge.yml").read_text()):
            ros_topic, topic = link["ros_topic_name"], link["gz_topic_name"]
            kind = link["ros_type_name"].rpartition("/")[2]
            if link["direction"] == "ROS_TO_GZ":
                self._wheels = topic, link["gz_type_name"]
                node.create_subscription(Twist, ros_topic, self._take_command, 1)
            elif kind != "TFMessage":
                message, convert = {
                    "Clock": (Clock, self._clock),
                    "Odometry": (Odometry, self._odometry),
                    "LaserScan": (LaserScan, self._scan),
                }[kind]
                self._outlets[topic] = node.create_publisher(message, ros_topic, 10), convert
                heard.append(f"{topic}@{link['gz_type_name']}")
        with log.open("w") as errors:
            common = {"env": environment, "stderr": errors, "start_new_session": True}
            self.server = subprocess.Popen(
                ["gz", "sim", "-s", "-r", "--headless-rendering", sdf], stdout=errors, **common
            )
            self._relay = subprocess.Popen(
                [home / "bindings/bin/python", Path(__file__).with_name("gazebo_relay.py"), *heard],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                text=True,
                **common,
            )
        self._reader = Thread(target=self._forward)
        self._reader.start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for process in (self.server, self._relay):
            if process.poll() is None:
                os.killpg(process.pid, signal.SIGKILL)
        self._reader.join()
        self.server.wait()
        self._relay.communicate()

    def drive(self, speed, turn_rate):
        self._send(*self._wheels, {"linear": {"x": speed}, "angular": {"z": turn_rate}})

    def place(self, x, y, heading):
        turn = {"z": math.sin(heading / 2), "w": math.cos(heading / 2)}
        pose = {"name": "robot", "position": {"x": x, "y": y}, "orientation": turn}
        self._send(f"/world/{self.name}/set_pose", "gz.msgs.Pose", pose)

    def range_errors(self, world, robot):
        """How far each sensor is from our simulator's, with the robot at rest."""
        ours = Simulator(world, replace(robot, noise=0.0), np.random.default_rng(0))
        ours.place(self.pose)
        ours.sense()
        theirs = [self.ranges[f"sonar_{number}"] for number in range(len(robot.sensors))]
        return np.abs(theirs - ours.ranges)

    def _send(self, *line):
        print(json.dumps(line), file=self._relay.stdin, flush=True)

    def _take_command(self, twist):
        self.drive(twist.linear.x, twist.angular.z)

    def _forward(self):
        for line in self._relay.stdout:
            if line.startswith('["') and line.endswith("\n"):
                topic, values = json.loads(line)
                publisher, convert = self._outlets[topic]
                publisher.publish(convert(values))

    def _clock(self, values):
        message = Clock()
        _stamp(message.clock, values["sim"])
        self.seconds = message.clock.sec + message.clock.nanosec / 1e9
        return message

    def _odometry(self, values):
        message = _headed(Odometry(), values)
        pose, twist = message.pose.pose, message.twist.twist
        for part, fields in (
            (pose.position, values["pose"]["position"]),
            (pose.orientation, values["pose"]["orientation"]),
            (twist.linear, values["twist"]["linear"]),
            (twist.angular, values["twist"]["angular"]),
        ):
            for axis, value in fields.items():
                setattr(part, axis, float(value))
        heading = 2 * math.atan2(pose.orientation.z, pose.orientation.w)
        self.pose = pose.position.x, pose.position.y, heading
        self.speed = twist.linear.x, twist.angular.z
        return message

    def _scan(self, values):
        limits = ("angle_min", "angle_max", "range_min", "range_max")
        message = _headed(LaserScan(**{name: float(values[name]) for name in limits}), values)
        message.angle_increment = float(values["angle_step"])
        message.ranges = list(map(float, values["ranges"]))
        self.ranges[values["frame"]] = min(*message.ranges, message.range_max)
        return message


def _stamp(time, values):
    time.sec, time.nanosec = int(values["sec"]), values["nsec"]


def _headed(message, values):
    _stamp(message.header.stamp, values["header"]["stamp"])
    data = {pair["key"]: pair["value"] for pair in values["header"]["data"]}
    message.header.frame_id = data["frame_id"][0]
    return message
