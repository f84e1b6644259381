"""Each driver's node, as far as we can see it: its parameters, topics, types, QoS and rates.

They stand in a scene where a wall is 0.6 m from the left sensor, another 1.5 m from the right
one, and nothing else echoes. The Khepera's scene is smaller.
"""

import math
from itertools import count

import numpy as np
from geometry_msgs.msg import Twist, TwistStamped
from nav_msgs.msg import Odometry
from rclpy.node import Node
from rclpy.qos import qos_profile_sensor_data
from sensor_msgs.msg import LaserScan, PointCloud2, PointField, Range
from std_msgs.msg import Bool, Float32MultiArray

from falcs_ros.base.files import shipped
from falcs_ros.robot.profile import load_robot

SONARS = load_robot("p2dx").sensors
ECHOES = [0.6, *[5.0] * 6, 1.5, *[5.0] * 8]


class StandIn(Node):
    """With `configured` false it runs as shipped, without our settings file."""

    def __init__(self, lab, driver, configured=True):
        name, start = DRIVERS[driver]
        file = shipped("config") / "drivers" / f"{driver}.yaml"
        arguments = ["--ros-args", "--params-file", str(file)] if configured else []
        super().__init__(name, namespace=lab.namespace, cli_args=arguments)
        self.on, self.commands = True, []
        self.send("odom", 0.1, lambda: Odometry(child_frame_id="base_link"))
        kind = TwistStamped if start(self) else Twist
        self.create_subscription(
            kind, "cmd_vel", lambda sent: self.commands.append(getattr(sent, "twist", sent)), 10
        )
        lab.executor.add_node(self)

    def setting(self, name, default):
        return self.declare_parameter(name, default).value

    def sender(self, topic, make, qos=10):
        publisher = self.create_publisher(type(make()), topic, qos)

        def publish():
            message = make()
            if hasattr(message, "header"):
                message.header.stamp = self.get_clock().now().to_msg()
            if self.on:
                publisher.publish(message)

        return publish

    def send(self, topic, period, make, qos=10):
        self.create_timer(period, self.sender(topic, make, qos))


def aria_cloud(sonars, size=0, point_step=12):
    """Echoes from the robot's centre. Sonar 2 has no reading, so the later ones move up."""
    heard = [n for n in range(sonars) if n != 2]
    points = np.zeros((size or len(heard), point_step // 4), "<f4")
    for row, n in enumerate(heard):
        sonar, angle = SONARS[n], math.radians(SONARS[n].angle)
        reach = ECHOES[n]
        points[row, :2] = sonar.x + reach * math.cos(angle), sonar.y + reach * math.sin(angle)
    fields = [
        PointField(name=name, offset=4 * n, datatype=PointField.FLOAT32, count=1)
        for n, name in enumerate("xyz")
    ]
    layout = {"height": 1, "width": len(points), "point_step": point_step}
    return PointCloud2(fields=fields, row_step=points.nbytes, data=points.tobytes(), **layout)


def rosaria2(node):
    sonars = 16 * node.setting("sonar_enabled", False)
    if node.setting("publish_sonar_pointcloud2", False):
        node.send("sonar_pointcloud2", 0.1, lambda: aria_cloud(sonars))
    else:
        node.create_publisher(PointCloud2, "sonar_pointcloud2", 50)
    node.motors = Bool(data=True)
    node.send("motors_state", 0.1, lambda: node.motors)


def ros2aria(node):
    sonars = node.setting("num_of_sonars", 0)
    if node.setting("use_sonar", True):
        node.send("sonar_pointcloud2", 0.1, lambda: aria_cloud(sonars))


def pioneer_ros2(node):
    if "sonar" in node.setting("module_plugins", ["charger", "drive"]):
        node.send(node.setting("sonar.sonar_topic", "sonar"), 0.1, lambda: aria_cloud(16, 16, 16))
    node.watchdog = node.setting("drive.velocity_timeout", 50_000) / 1000
    return node.setting("drive.enable_stamped_cmd_vel", True)


def range_of(n):
    return lambda: Range(min_range=0.15, max_range=5.0, field_of_view=0.5236, range=ECHOES[n])


def p2os2(node):
    node.watchdog = node.setting("cmd_vel_timeout", 0.2)
    if node.setting("use_sonar", False) and node.setting("sonar_publish_ranges", True):
        for n in range(16):
            node.send(f"sonar/range_{n}", 0.1, range_of(n))


def khepera4(node):
    tick = 1 / node.setting("poll_rate", 25.0)
    infrared = [20.0, 260.0, 20.0, 20.0, 20.0, 20.0, 20.0, 20.0, 750.0, 780.0, 770.0, 760.0]
    ultrasound = [0.0, 1000.0, 80.0, 2000.0, 40.0]
    node.send("ir_sensors", 2 * tick, lambda: Float32MultiArray(data=infrared))
    node.send("us_sensors", 5 * tick, lambda: Float32MultiArray(data=ultrasound))


def turtlebot3(node):
    beams = np.zeros(360)
    beams[85:96], beams[265:276] = 0.6, 1.5
    step = math.tau / 360
    layout = {"angle_max": math.tau - step, "angle_increment": step}
    scan = LaserScan(range_min=0.12, range_max=3.5, ranges=beams.tolist(), **layout)
    node.send("scan", 0.2, lambda: scan, qos_profile_sensor_data)
    return node.setting("enable_stamped_cmd_vel", True)


DRIVERS = {
    "rosaria2": ("pioneer_p3dx_driver", rosaria2),
    "ros2aria": ("ros2aria", ros2aria),
    "pioneer_ros2": ("aria", pioneer_ros2),
    "p2os2": ("p2os_driver", p2os2),
    "khepera4": ("khepera4_hardware_bridge", khepera4),
    "turtlebot3_jazzy": ("turtlebot3_node", turtlebot3),
    "turtlebot3_humble": ("turtlebot3_node", turtlebot3),
}


def fire_in_turn(node, sonars, rate):
    """Range topics of which each reports at `rate`, one after another."""
    senders = [node.sender(f"sonar/range_{n}", range_of(n)) for n in range(sonars)]
    turns = count()
    node.create_timer(1 / rate / sonars, lambda: senders[next(turns) % sonars]())
