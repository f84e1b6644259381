"""Times the real nodes over DDS: `ros_timing.py stops|kills|latency MODEL`. See docs/safety.md.

MODEL is an avoid model for the p2dx, with a full memory. Only a copy of it is changed.
"""

import argparse
import cmath
import math
import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import numpy as np
import rclpy
import yaml
from geometry_msgs.msg import Twist
from nav_msgs.msg import Odometry
from rclpy.executors import SingleThreadedExecutor
from rosgraph_msgs.msg import Clock
from sensor_msgs.msg import JointState, LaserScan, Range

from falcs_ros.base.files import read_yaml, shipped
from falcs_ros.fuzzy.model_file import load_model
from falcs_ros.nodes.graph import PARENT_VARIABLE, confined, graph_settings, robot_graph
from falcs_ros.nodes.settings import RealRobotSettings

PERIOD = 0.1  # s; shorter than the Pioneer's, for more steps in the time
P2DX = read_yaml(shipped("config") / "robots/p2dx.yaml")
rng = np.random.default_rng(0)


class Rig:
    """An obedient base in open space, and the nodes of robot.launch.py."""

    def __init__(self, folder, model, sensor, robot=P2DX, **parameters):
        self.model, namespace = Path(shutil.copy(model, folder)), f"timing_{os.getpid()}"
        files = {
            "robot": robot | {"period": PERIOD},
            "settings": {"exploration": 0.8, "hold": 1, "refit_interval": 100},
            "params_file": {"/**": {"ros__parameters": parameters | {"turn_up_time": 0.01}}},
        }
        given = {"model": self.model, "sensor": sensor, "namespace": namespace, "autostart": True}
        for name, values in files.items():
            given[name] = str(Path(folder, f"{name}.yaml"))
            Path(given[name]).write_text(yaml.safe_dump(values))
        settings = graph_settings(RealRobotSettings, given)
        self.graph, self.processes = {node.name: node for node in robot_graph(settings)}, {}

        node = rclpy.create_node("base", namespace=namespace)
        self.executor = SingleThreadedExecutor()
        self.executor.add_node(node)
        self.command, self.changed_at, self.stepped_at = Twist(), 0.0, 0.0
        self.sensing, self.ticking = True, settings.use_sim_time
        self.place, self.heading, self.swept_at, self.turned_at = 0j, 0.0, 0.0, None
        node.create_subscription(Twist, "cmd_vel", self._take_command, 10)
        node.create_subscription(JointState, "falcs/step", self._take_step, 10)
        self.node, self._clock = node, node.create_publisher(Clock, "clock", 1)
        self._odometry = node.create_publisher(Odometry, "odom", 1)
        self._scan = node.create_publisher(LaserScan, "scan", 1) if sensor == "scan" else None
        sonars = range(0 if self._scan else len(robot["sensors"]))
        self._sonars = [node.create_publisher(Range, f"sonar/range_{n}", 1) for n in sonars]
        for name in self.graph:
            self.start(name)

    def start(self, name):
        program = [sys.executable, "-m", f"falcs_ros.nodes.{name}", "--ros-args"]
        quiet = ["--log-level", "fatal", "-r", "/clock:=clock"]
        self.processes[name] = subprocess.Popen(
            [*program, *quiet, *self.graph[name].ros_arguments], preexec_fn=os.setpgrp
        )

    def kill(self, name, with_children=False):
        process = self.processes[name]
        (os.killpg if with_children else os.kill)(process.pid, signal.SIGKILL)

    def restart(self, name):
        self.processes[name].wait()
        self.start(name)

    def close(self):
        for process in self.processes.values():
            process.terminate()
            process.wait()
        self.executor.shutdown()
        self.node.destroy_node()

    def sweep(self):
        speed, turn_rate = self.command.linear.x, self.command.angular.z
        self.heading += turn_rate * PERIOD
        self.place += cmath.rect(speed * PERIOD, self.heading)
        if self.ticking:
            self._clock.publish(Clock(clock=self.node.get_clock().now().to_msg()))
        if self.sensing:
            odometry = Odometry()
            pose, odometry.twist.twist = odometry.pose.pose, self.command
            pose.position.x, pose.position.y = self.place.real, self.place.imag
            pose.orientation.z = math.sin(self.heading / 2)
            pose.orientation.w = math.cos(self.heading / 2)
            self._odometry.publish(odometry)
            readings = [(s, Range(range=rng.uniform(2, 5), max_range=5.0)) for s in self._sonars]
            if self._scan:
                beams = rng.uniform(2, 5, 360).tolist()
                scan = LaserScan(angle_increment=math.tau / 360, range_max=8.0, ranges=beams)
                readings = [(self._scan, scan)]
            for publisher, message in readings:
                self.swept_at = time.monotonic()
                publisher.publish(message)
        else:
            self.swept_at = time.monotonic()
        self.turned_at = None

    def until(self, condition, sweeping=True):
        deadline = time.monotonic() + 120
        while not condition():
            if time.monotonic() > deadline:
                raise TimeoutError
            if sweeping and time.monotonic() > self.swept_at + PERIOD:
                self.sweep()
            self.executor.spin_once(0.005)

    def drive(self, seconds):
        self.until(lambda: self.command.linear.x > 0)
        end = time.monotonic() + seconds
        self.until(lambda: time.monotonic() > end and self.command.linear.x > 0)

    def seconds_to_zero(self, cause):
        started = time.monotonic()
        cause()
        self.until(lambda: self.command == Twist())
        return self.changed_at - started

    def _take_command(self, command):
        if command.angular.z != self.command.angular.z and self.turned_at is None:
            self.turned_at = time.monotonic()
        if command != self.command:
            self.command, self.changed_at = command, time.monotonic()

    def _take_step(self, _):
        self.stepped_at = time.monotonic()


def show(name, seconds):
    median, p99, worst = np.percentile(seconds, [50, 99, 100]) * 1000
    print(f"{name}: {len(seconds)} times, median {median:.1f}, p99 {p99:.1f}, worst {worst:.1f} ms")
    print(f"  {sum(each > 0.5 for each in seconds)} took over 0.5 s")


def stops(rig, count):
    for name, flag in (("sensors stop", "sensing"), ("clock stops", "ticking")):
        times = []
        for _ in range(count):
            rig.drive(rng.uniform(0.2, 0.5))
            rig.sweep()  # The worst moment is straight after a reading.
            times.append(rig.seconds_to_zero(lambda flag=flag: setattr(rig, flag, False)))
            setattr(rig, flag, True)
        show(name, times)
    times = []
    for _ in range(count):
        rig.drive(rng.uniform(0.2, 0.5))
        times.append(rig.seconds_to_zero(lambda: rig.kill("guard")))
        rig.restart("guard")
    show("guard killed", times)


def kills(rig, count):
    """Every other kill takes the process that saves as well."""
    times, steps = [], set()
    for number in range(count):
        rig.drive(rng.uniform(0.2, 1.2))
        times.append(rig.seconds_to_zero(lambda whole=number % 2: rig.kill("learner", whole)))
        steps.add(load_model(rig.model).steps)
        rig.restart("learner")
    show("learner killed", times)
    print(f"the model loaded every time, at {len(steps)} different steps")


def latency(rig, count):
    """A step that changes the turn rate shows on `cmd_vel`. Every step shows on `falcs/step`."""
    rig.drive(3)
    commands, steps, before = [], [], load_model(rig.model)
    for _ in range(count):
        rig.sweep()
        rig.until(lambda: time.monotonic() > rig.swept_at + PERIOD, sweeping=False)
        steps.append(rig.stepped_at - rig.swept_at)
        if rig.turned_at:
            commands.append(rig.turned_at - rig.swept_at)
    show("last reading to cmd_vel", commands)
    after = load_model(rig.model)
    print(f"{sum(each < 0 for each in steps)} sweeps had no step within the period")
    print(f"memory {len(before.memory)}, {after.steps - before.steps} steps learnt and saved")


def join(discovery_range="LOCALHOST"):
    """This process is an ordinary node with no Fast DDS profile, as a robot's driver is."""
    environment = confined(os.environ) | {"OMP_NUM_THREADS": "1", PARENT_VARIABLE: str(os.getpid())}
    os.environ.clear()
    os.environ.update({name: text for name, text in environment.items() if "PROFILES" not in name})
    os.environ["ROS_AUTOMATIC_DISCOVERY_RANGE"] = discovery_range
    rclpy.init(args=[])


def main():
    measures = {
        "stops": (stops, 20, {"use_sim_time": True}),
        "kills": (kills, 100, {"autosave": 0.1}),
        "latency": (latency, 600, {"autosave": 5.0}),
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measure", choices=measures)
    parser.add_argument("model")
    parser.add_argument("--sensor", choices=("range", "scan"), default="range")
    parser.add_argument("--count", type=int)
    parser.add_argument("--range", choices=("LOCALHOST", "SUBNET"), default="LOCALHOST")
    arguments = parser.parse_args()
    if arguments.range == "SUBNET" and len(socket.if_nameindex()) > 1:
        parser.error("SUBNET would reach the network; run this through .ci/on-loopback")
    join(arguments.range)
    measure, count, parameters = measures[arguments.measure]
    with tempfile.TemporaryDirectory() as folder:
        rig = Rig(folder, arguments.model, arguments.sensor, **parameters)
        try:
            with suppress(KeyboardInterrupt):
                measure(rig, arguments.count or count)
        finally:
            rig.close()


if __name__ == "__main__":
    main()
