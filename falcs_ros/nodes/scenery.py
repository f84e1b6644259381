"""What RViz needs from our simulator: the walls, and /tf where tf2_msgs is installed."""

import math
from functools import cached_property

from geometry_msgs.msg import TransformStamped
from nav_msgs.msg import Odometry
from visualization_msgs.msg import Marker, MarkerArray

from falcs_ros.nodes.markers import MARKERS, marker, points
from falcs_ros.nodes.messages import LATCHED, QUEUED
from falcs_ros.nodes.process import FalcsNode
from falcs_ros.nodes.transforms import TFMessage
from falcs_ros.robot.profile import RobotProfile
from falcs_ros.sim.world import World

BODY_FRAME = "base_link"
SENSOR_FRAME = "sonar_{}"


class Scenery:
    def __init__(self, node: FalcsNode, world: World, robot: RobotProfile) -> None:
        self._world, self._robot = world, robot
        self._markers = node.publisher(MarkerArray, MARKERS, QUEUED)
        self._tf = TFMessage and node.publisher(TFMessage, "/tf", QUEUED)
        if TFMessage:
            mounts = TFMessage(transforms=_mounts(robot))
            node.publisher(TFMessage, "/tf_static", LATCHED).publish(mounts)
        node.every(1.0, self._show_walls)  # Repeated, as RViz forgets markers when it is reset.

    def follow(self, odometry: Odometry) -> None:
        if self._tf and self._tf.get_subscription_count():
            moved = TransformStamped(header=odometry.header, child_frame_id=BODY_FRAME)
            pose, shift = odometry.pose.pose, moved.transform.translation
            shift.x, shift.y = pose.position.x, pose.position.y
            moved.transform.rotation = pose.orientation
            self._tf.publish(TFMessage(transforms=[moved]))

    def _show_walls(self) -> None:
        if self._markers.get_subscription_count():
            self._markers.publish(self._walls)

    @cached_property
    def _walls(self) -> MarkerArray:
        ends = self._world.segments.reshape(-1, 2, 2).cumsum(axis=1)  # From starts and offsets
        walls = marker("world", Marker.LINE_LIST, (self._robot.radius / 5, 0, 0))
        walls.points = points(ends.reshape(-1, 2))
        return MarkerArray(markers=[walls])


def _mounts(robot: RobotProfile) -> list[TransformStamped]:
    mounts = []
    for index, sensor in enumerate(robot.sensors):
        mount = TransformStamped(child_frame_id=SENSOR_FRAME.format(index))
        mount.header.frame_id = BODY_FRAME
        shift, turn = mount.transform.translation, mount.transform.rotation
        shift.x, shift.y = float(sensor.x), float(sensor.y)
        half = math.radians(sensor.angle) / 2
        turn.z, turn.w = math.sin(half), math.cos(half)
        mounts.append(mount)
    return mounts
