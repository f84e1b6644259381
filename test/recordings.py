"""Bags of a robot that drives at random in the simulator."""

import math

import numpy as np
from rosbags import rosbag1, rosbag2
from rosbags.typesys import Stores, get_typestore

from falcs_ros.envs.navigation import AvoidEnv
from falcs_ros.robot.perception import to_command

ANGLES = np.radians(np.arange(-180.0, 180.0))


class Recorder:
    def __init__(self, path, storage):
        self._ros1 = storage == "ros1"
        self._store = get_typestore(Stores.ROS1_NOETIC if self._ros1 else Stores.ROS2_JAZZY)
        self._connections = {}
        if self._ros1:
            self._writer = rosbag1.Writer(path)
        else:
            plugin = rosbag2.StoragePlugin[storage.upper()]
            self._writer = rosbag2.Writer(path, version=9, storage_plugin=plugin)

    def __enter__(self):
        self._writer.open()
        return self

    def __exit__(self, *_):
        self._writer.close()

    def blank(self, kind):
        values = {}
        for name, (form, detail) in self._store.fielddefs[kind][1]:
            if form.name == "NAME":
                values[name] = self.blank(detail)
            elif form.name == "BASE":
                values[name] = "" if detail[0] == "string" else 0
            else:
                values[name] = np.zeros(detail[1], detail[0][1][0])
        return self._store.types[kind](**values)

    def write(self, topic, seconds, message):
        kind, store = message.__msgtype__, self._store
        if topic not in self._connections:
            self._connections[topic] = self._writer.add_connection(topic, kind, typestore=store)
        data = (store.serialize_ros1 if self._ros1 else store.serialize_cdr)(message, kind)
        self._writer.write(self._connections[topic], round((1000 + seconds) * 1e9), data)

    def scan(self, seconds, beams, topic="/scan"):
        scan = self.blank("sensor_msgs/msg/LaserScan")
        scan.angle_min, scan.angle_increment, scan.range_max = -math.pi, math.tau / 360, 30
        scan.ranges = np.broadcast_to(beams, 360).astype("f4")
        self.write(topic, seconds, scan)

    def command(self, seconds, speed, turn_rate):
        twist = self.blank("geometry_msgs/msg/Twist")
        twist.linear.x, twist.angular.z = speed, turn_rate
        self.write("/cmd_vel", seconds, twist)


def record_wandering(path, storage, steps):
    """A scan and a command for each step, and a pause wherever the robot is put back."""
    env, rng, now = AvoidEnv("env3"), np.random.default_rng(0), 0.0
    env.reset(seed=0)
    with Recorder(path, storage) as bag:
        for step in range(steps):
            if step % 3 == 0:
                action = rng.uniform(-1, 1, 2)
            bag.scan(now, env.simulator.scan(ANGLES))
            bag.command(now + 0.001, *to_command(env.robot, action))
            now += 0.25
            if any(env.step(action)[2:4]):
                bag.scan(now, env.simulator.scan(ANGLES))
                env.reset()
                now += 2
