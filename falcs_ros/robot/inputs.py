"""Each kind of input: its topics, and how their messages reach `Readings`.

Messages are read by their fields alone, so rclpy's and a recording's both serve.
"""

import math
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from falcs_ros.base.errors import InputError
from falcs_ros.fuzzy.schema import Array
from falcs_ros.robot.perception import Pose
from falcs_ros.robot.readings import Readings

RANGE_TYPE = "sensor_msgs/msg/Range"
SCAN_TYPE = "sensor_msgs/msg/LaserScan"
CLOUD_TYPE = "sensor_msgs/msg/PointCloud2"
ARRAY_TYPE = "std_msgs/msg/Float32MultiArray"
ODOMETRY_TYPE = "nav_msgs/msg/Odometry"
TWIST_TYPE = "geometry_msgs/msg/Twist"
STAMPED_TWIST_TYPE = "geometry_msgs/msg/TwistStamped"

DEFAULT_TOPICS = {
    "range": "sonar/range_{}",
    "scan": "scan",
    "scans": "sonar/scan_{}",
    "cloud": "sonar/cloud",
    "khepera": "{}_sensors",
}
SENSOR_KINDS = tuple(DEFAULT_TOPICS)

_FLOATS = {7: "f4", 8: "f8"}  # PointField's FLOAT32 and FLOAT64
_IR_AMBIENT, _IR_TOUCHING, _IR_MOST = 30, 950, 1023
_US_NOTHING, _US_OFF = 1000, 2000


class Source(NamedTuple):
    topic: str
    type: str
    take: Callable[[Any], None]


def sources(kind: str, readings: Readings) -> list[Source]:
    """The topics that must all report for one sweep of the robot's sensors."""
    settings = readings.settings
    topic = settings.sensor_topic or DEFAULT_TOPICS[kind]
    if ("{}" in topic) != ("{}" in DEFAULT_TOPICS[kind]):
        raise InputError(
            f"sensor_topic: '{topic}' will not do for sensor:={kind}, "
            f"which takes a name like '{DEFAULT_TOPICS[kind]}'"
        )
    if kind == "scan":
        return [Source(topic, SCAN_TYPE, partial(_take_scan, readings))]
    if kind == "cloud":
        return [Source(topic, CLOUD_TYPE, lambda cloud: readings.take_points(cloud_points(cloud)))]
    if kind == "khepera":
        return [_array_source(readings, topic, family) for family in ("ir", "us")]
    message_type, take = (RANGE_TYPE, _take_range) if kind == "range" else (SCAN_TYPE, _take_fan)
    return [
        Source(
            topic.replace("{}", str(sector + settings.first_sensor_number)),
            message_type,
            partial(take, readings, sector),
        )
        for sector in readings.fitted
    ]


def odometry_pose(message: Any) -> Pose:
    at, q = message.pose.pose.position, message.pose.pose.orientation
    return at.x, at.y, math.atan2(2 * (q.w * q.z + q.x * q.y), 1 - 2 * (q.y * q.y + q.z * q.z))


def twist_of(message: Any) -> tuple[float, float]:
    """The speed and turn rate of a Twist or a TwistStamped."""
    twist = getattr(message, "twist", message)
    return twist.linear.x, twist.angular.z


def cloud_points(cloud: Any) -> Array:
    """A PointCloud2's x and y, a row for each point. A malformed cloud has none."""
    fields, columns = {field.name: field for field in cloud.fields}, []
    shape = cloud.height, cloud.width
    strides = cloud.row_step, cloud.point_step
    try:
        for field in (fields["x"], fields["y"]):
            number = (">" if cloud.is_bigendian else "<") + _FLOATS[field.datatype]
            columns.append(np.ndarray(shape, number, cloud.data, field.offset, strides).ravel())
    except (KeyError, TypeError, ValueError):
        return np.empty((0, 2))
    return np.stack(columns, axis=1).astype(float)


def _take_range(readings: Readings, sector: int, message: Any) -> None:
    readings.take_range(sector, message.range, message.min_range, message.max_range)


def _take_scan(readings: Readings, scan: Any) -> None:
    readings.take_scan(
        scan.ranges, scan.angle_min, scan.angle_increment, scan.range_min, scan.range_max
    )


def _take_fan(readings: Readings, sector: int, scan: Any) -> None:
    """A simulated sonar is a few rays, of which the nearest is its echo."""
    valid = [float(ray) for ray in scan.ranges if ray > 0 or ray == -math.inf]
    readings.take_range(sector, min(valid, default=math.nan), scan.range_min, scan.range_max)


def _array_source(readings: Readings, topic: str, family: str) -> Source:
    robot = readings.robot
    sectors = [n for n, sensor in enumerate(robot.sensors) if sensor.name.startswith(f"{family}_")]
    if not sectors:
        raise InputError(
            f"sensor:=khepera needs sensors named {family}_..., as robot:=khepera4 has; "
            f"'{robot.name}' has none"
        )

    def take(message: Any) -> None:
        for place, sector in enumerate(sectors):  # The floor sensors come after these.
            raw = float(message.data[place]) if place < len(message.data) else math.nan
            reach = robot.limits(robot.sensors[sector])[1]
            metres = _infrared(raw, reach) if family == "ir" else _ultrasound(raw)
            readings.take_range(sector, metres, 0.0, reach)

    return Source(topic.replace("{}", family), ARRAY_TYPE, take)


def _infrared(raw: float, reach: float) -> float:
    """Uncalibrated: the reflection is taken to grow with the square of nearness."""
    if not 0 <= raw <= _IR_MOST:
        return math.nan
    if raw <= _IR_AMBIENT:
        return math.inf
    if raw >= _IR_TOUCHING:
        return -math.inf
    return reach * (1 - math.sqrt((raw - _IR_AMBIENT) / (_IR_TOUCHING - _IR_AMBIENT)))


def _ultrasound(centimetres: float) -> float:
    meanings: dict[float, float] = {0: -math.inf, _US_NOTHING: math.inf, _US_OFF: math.nan}
    return meanings.get(centimetres, centimetres / 100)
