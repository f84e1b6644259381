"""Topic names, QoS and message layouts that more than one node relies on."""

from collections.abc import Mapping

from builtin_interfaces.msg import Time
from rclpy.qos import DurabilityPolicy, QoSProfile
from sensor_msgs.msg import JointState

STEP = "falcs/step"
REWARD = "falcs/reward"
MOTION = "falcs/motion"
EPISODE = "falcs/episode"
RANGE = "sonar/range_{}"

QUEUED = QoSProfile(depth=10)
# In lockstep nothing is sent twice, so a node that starts late must still get the last message.
LATCHED = QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)


def to_stamp(nanoseconds: int) -> Time:
    return Time(sec=nanoseconds // 10**9, nanosec=nanoseconds % 10**9)


def from_stamp(stamp: Time) -> int:
    return int(stamp.sec * 10**9 + stamp.nanosec)


def pack(stamp: Time, values: Mapping[str, float]) -> JointState:
    """A stamped vector of named values."""
    message = JointState(name=list(values), position=[float(value) for value in values.values()])
    message.header.stamp = stamp
    return message


def unpack(message: JointState) -> dict[str, float]:
    return dict(zip(message.name, message.position, strict=False))
