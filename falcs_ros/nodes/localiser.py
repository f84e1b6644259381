"""Where the robot is in its building: from `amcl_pose`, else from /tf, else unknown."""

import cmath
import math
import time
from collections import deque

from geometry_msgs.msg import PoseWithCovarianceStamped
from rclpy.node import Node

from falcs_ros.nodes.continuity import teleported
from falcs_ros.nodes.messages import from_stamp
from falcs_ros.nodes.senses import NEWEST, Senses
from falcs_ros.nodes.settings import LearnerSettings
from falcs_ros.robot.frames import frame_name
from falcs_ros.robot.inputs import odometry_pose
from falcs_ros.robot.perception import Pose, wrapped
from falcs_ros.robot.places.localising import SteadyPose

_HISTORY = 300  # Odometry messages; a localiser answers about a moment that is already past.
_LOST = 0.2  # m², a variance; AMCL starts at 0.25
_SETTLING = 2.0  # s after a jump of odometry, for which /tf may hold the old correction
_TURN_SLACK = 0.5  # rad


class Localiser:
    """`frame` is empty while there is only odometry. `jumps` counts the breaks in odometry."""

    def __init__(self, node: Node, settings: LearnerSettings, senses: Senses) -> None:
        self._settings, self._senses, self._robot = settings, senses, senses.readings.robot
        self._history: deque[tuple[int, Pose]] = deque(maxlen=_HISTORY)
        self._heard_at = self._jumped_at = -math.inf
        self._odometry_frame, self._has_topic, self.jumps = "", False, 0
        self._lose()
        senses.on_odometry, senses.localised = self._follow, self._placed
        if not settings.odom_is_map:
            node.create_subscription(PoseWithCovarianceStamped, "amcl_pose", self._take, NEWEST)

    def to_map(self, pose: Pose) -> Pose:
        return self._steady.at(pose)

    def to_odometry(self, place: complex) -> complex:
        x, y, turn = self._steady.at((0.0, 0.0, 0.0))
        return (place - complex(x, y)) * cmath.rect(1, -turn)

    def consult_tf(self) -> None:
        senses, frame = self._senses, self._settings.map_frame
        settling = time.monotonic() - self._jumped_at < _SETTLING
        if self._settings.odom_is_map or self._has_topic or settling or not senses.frame:
            return
        x, y, heading = senses.pose
        try:
            here, ahead = (
                complex(*senses.transforms.convert((at.real, at.imag, 0.0), senses.frame, frame))
                for at in (complex(x, y), complex(x, y) + cmath.rect(1, heading))
            )
        except LookupError:
            return
        self._fix((here.real, here.imag, cmath.phase(ahead - here)), senses.pose, frame)

    def _lose(self) -> None:
        self._steady = SteadyPose(2 * self._robot.radius)
        self.frame = self._settings.map_frame if self._settings.odom_is_map else ""

    def _fix(self, localised: Pose, odometry: Pose, frame: str) -> None:
        if frame != self.frame:
            self._lose()
        self._steady.fix(localised, odometry)
        self.frame = frame

    def _placed(self, place: complex, frame: str) -> complex | None:
        return self.to_odometry(place) if frame == self.frame else None

    def _follow(self, stamp: int) -> None:
        now, pose, robot = time.monotonic(), self._senses.pose, self._robot
        if self._history:
            stamp_before, before = self._history[-1]
            seconds = max((stamp - stamp_before) / 1e9, now - self._heard_at)
            if (
                self._senses.frame != self._odometry_frame
                or teleported(robot, before[:2], pose[:2], seconds)
                or abs(wrapped(pose[2] - before[2]))
                > 2 * robot.max_turn_rate * seconds + _TURN_SLACK
            ):
                self._history.clear()
                self._lose()
                self.jumps, self._jumped_at, self._senses.broken = self.jumps + 1, now, True
            elif stamp < stamp_before:
                self._history.clear()
        self._history.append((stamp, pose))
        self._heard_at, self._odometry_frame = now, self._senses.frame

    def _take(self, message: PoseWithCovarianceStamped) -> None:
        stamp, pose = from_stamp(message.header.stamp), odometry_pose(message)
        if not (self._history and self._history[0][0] <= stamp and math.isfinite(sum(pose))):
            return
        self._has_topic = True
        if max(message.pose.covariance[0], message.pose.covariance[7]) > _LOST:
            self._lose()
        else:
            _, odometry = min(reversed(self._history), key=lambda each: abs(each[0] - stamp))
            self._fix(pose, odometry, frame_name(message.header) or self._settings.map_frame)
