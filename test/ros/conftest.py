"""Real nodes in real processes, on loopback, each test in a namespace of its own."""

import json
import os
import subprocess
import sys
import time
from importlib.util import find_spec
from uuid import uuid4

import pytest


@pytest.fixture(scope="module", autouse=True)
def ros(tmp_path_factory):
    if find_spec("rclpy") is None:
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)("rclpy is not installed")
    from falcs_ros.nodes.graph import confined

    with pytest.MonkeyPatch.context() as patch:
        environment = confined(os.environ) | {
            "ROS_PYTHON_CHECK_FIELDS": "1",
            "PYTHONWARNINGS": "always:failed to send response",
            "ROS_HOME": str(tmp_path_factory.mktemp("ros")),
            "ROS_DOMAIN_ID": str(1 + os.getpid() % 100),
            "OMP_NUM_THREADS": "1",
        }
        for name in set(os.environ) - set(environment):
            patch.delenv(name)
        for name, value in environment.items():
            patch.setenv(name, value)
        import rclpy
        from rclpy.signals import SignalHandlerOptions

        rclpy.init(args=[], signal_handler_options=SignalHandlerOptions.NO)
        yield
        rclpy.shutdown()


class Lab:
    """The test's own node, and the processes that it has started."""

    def __init__(self, folder, executor=None):
        from rclpy.executors import SingleThreadedExecutor
        from rclpy.node import Node

        self.folder, self.namespace = folder, f"lab_{uuid4().hex[:8]}"
        self.node = Node("lab", namespace=self.namespace)
        self.executor = executor or SingleThreadedExecutor()
        self.executor.add_node(self.node)
        self.processes = []

    def python(self, *arguments, **environment):
        log = self.folder / f"{len(self.processes)}.log"
        with log.open("w") as errors:
            process = subprocess.Popen(
                [sys.executable, *map(str, arguments)],
                env=os.environ | environment,
                stdout=subprocess.PIPE,
                stderr=errors,
            )
        process.log = log.read_text
        self.processes.append(process)
        return process

    def start(self, name, **parameters):
        arguments = ["--ros-args", "-r", f"__ns:=/{self.namespace}"]
        for key, value in parameters.items():
            arguments += ["-p", f"{key}:={json.dumps(value, default=str)}"]
        return self.python("-m", f"falcs_ros.nodes.{name}", *arguments)

    def start_robot(self, **given):
        """The nodes of robot.launch.py: the learner, the guard and the reward node."""
        from falcs_ros.nodes.graph import graph_settings, robot_graph
        from falcs_ros.nodes.settings import RealRobotSettings

        settings = graph_settings(RealRobotSettings, {"namespace": self.namespace, **given})
        return [
            self.python("-m", f"falcs_ros.nodes.{node.name}", "--ros-args", *node.ros_arguments)
            for node in robot_graph(settings)
        ]

    def sim(self, *arguments, **environment):
        command = ["-m", "falcs_ros", "sim", "--json", "--namespace", self.namespace]
        return self.python(*command, *arguments, **environment)

    def listen(self, kind, topic):
        messages = []
        self.node.create_subscription(kind, topic, messages.append, 1000)
        return messages

    def until(self, condition, seconds=90):
        deadline = time.monotonic() + seconds
        while not condition():
            assert time.monotonic() < deadline, [process.log() for process in self.processes]
            self.executor.spin_once(0.02)

    def wait(self, seconds):
        end = time.monotonic() + seconds
        self.until(lambda: time.monotonic() > end)

    def finish(self, process, status=0):
        self.until(lambda: process.poll() is not None)
        assert process.returncode == status and "Traceback" not in process.log(), process.log()
        return process.stdout.read()

    def call(self, name, data=None):
        from std_srvs.srv import SetBool, Trigger

        kind = Trigger if data is None else SetBool
        client = self.node.create_client(kind, name)
        self.until(client.service_is_ready)
        request = Trigger.Request() if data is None else kind.Request(data=data)
        return self.answer(lambda: client.call_async(request))

    def answer(self, ask):
        """rmw_fastrtps drops a reply if the server has not found a new client within 0.1 s."""
        drops, future = self._dropped_replies(), ask()
        self.until(lambda: future.done() or self._dropped_replies() > drops)
        return future.result() if future.done() else self.answer(ask)

    def _dropped_replies(self):
        return sum(process.log().count("failed to send response") for process in self.processes)

    def close(self):
        for process in self.processes:
            process.kill()
            process.wait()
            process.stdout.close()
        self.executor.shutdown()
        self.node.destroy_node()


@pytest.fixture
def lab(tmp_path):
    lab = Lab(tmp_path)
    yield lab
    lab.close()


@pytest.fixture
def neighbour(lab):
    """A second robot, with its `base`, in another namespace."""
    (lab.folder / "neighbour").mkdir()
    neighbour = Lab(lab.folder / "neighbour", lab.executor)
    neighbour.base = stand_in_base(neighbour)
    yield neighbour
    neighbour.close()


@pytest.fixture
def base(lab):
    return stand_in_base(lab)


def stand_in_base(lab):
    """A robot's driver: best-effort sensors at 20 Hz while `on`, and the commands that it got.

    If `obeys` is not 0, odometry reports that multiple of the last command.
    """
    from types import SimpleNamespace

    from geometry_msgs.msg import Twist
    from nav_msgs.msg import Odometry
    from rclpy.qos import qos_profile_sensor_data as best_effort
    from sensor_msgs.msg import LaserScan

    base = SimpleNamespace(
        on=True, obeys=0, commands=lab.listen(Twist, "cmd_vel"), odometry=Odometry()
    )
    base.odometry.header.frame_id = "odom"
    base.scan = LaserScan(angle_min=-1.57, angle_increment=0.01, range_min=0.1, range_max=8.0)
    base.scan.ranges = [2.0] * 315
    base.moving = lambda: bool(base.commands) and base.commands[-1].linear.x > 0
    base.stopped = lambda: bool(base.commands) and base.commands[-1] == Twist()
    scans = lab.node.create_publisher(LaserScan, "scan", best_effort)
    odometry = lab.node.create_publisher(Odometry, "odom", best_effort)

    def publish():
        if base.obeys and base.commands:
            command, twist = base.commands[-1], base.odometry.twist.twist
            twist.linear.x = base.obeys * command.linear.x
            twist.angular.z = base.obeys * command.angular.z
        if base.on:
            odometry.publish(base.odometry)
            scans.publish(base.scan)

    lab.node.create_timer(0.05, publish)
    return base
