"""Ranges, laser beams and echo points, as drivers really send them, become the profile's sectors."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from falcs_ros.base.settings import setting
from falcs_ros.fuzzy.schema import Array
from falcs_ros.robot.perception import Pose, wrapped
from falcs_ros.robot.profile import RobotProfile

_AHEAD = 20  # degrees either side
_TURNED_AWAY = math.radians(45)
_LEAST_SLACK = 10  # degrees that an echo point may lie off its sensor's axis


@dataclass(frozen=True)
class SensorSettings:
    """How the robot's driver sends its readings. The kind of input is the parameter `sensor`."""

    sensor_topic: str = setting("", "The sensors' topic, with {} where several topics differ")
    first_sensor_number: int = setting(0, "What stands for {} in the first topic", 0, 1000)
    odom_topic: str = setting("odom", "The odometry's topic")
    rear_ring: bool = setting(True, "If false, the sensors behind the axle are not fitted")
    zero_beam: str = setting(
        "invalid", "What a beam of 0 in a lidar's scan means", choices=("invalid", "clear")
    )
    zero_range: str = setting(
        "too_close", "What a Range of 0 means", choices=("too_close", "invalid", "clear")
    )
    scan_x: float = setting(0.0, "The lidar's place ahead of the axle", -5, 5, "m")
    scan_y: float = setting(0.0, "Its place left of the centre line", -5, 5, "m")
    scan_angle: float = setting(0.0, "Where its zero points, left of ahead", -360, 360, "degrees")
    scan_upside_down: bool = setting(False, "It is mounted upside down")


class Readings:
    """`ranges` holds each sector's distance in metres from its sensor, or NaN if unknown."""

    def __init__(self, robot: RobotProfile, settings: SensorSettings | None = None) -> None:
        self.robot, self.settings = robot, settings or SensorSettings()
        self.ranges = np.full(len(robot.sensors), math.nan)
        self._x, self._y, degrees = np.array([(s.x, s.y, s.angle) for s in robot.sensors]).T
        self._angles = np.radians(degrees)
        off_course = np.abs((degrees + 180) % 360 - 180)
        self._ahead = off_course <= max(_AHEAD, off_course.min())
        self._reach = [robot.limits(sensor)[1] for sensor in robot.sensors]
        self.fitted = [n for n, x in enumerate(self._x) if self.settings.rear_ring or x >= 0]
        self._pinned = np.zeros(len(robot.sensors), bool)
        self._missed = [False] * len(robot.sensors)
        self._at_minimum = [False] * len(robot.sensors)
        self._pose: Pose = (0.0, 0.0, 0.0)
        self._blind_spots: dict[int, Pose] = {}

    @property
    def blind(self) -> bool:
        return bool(np.isnan(self.ranges).all())

    @property
    def blind_ahead(self) -> bool:
        return bool(np.isnan(self.ranges[self._ahead]).any())

    @property
    def trouble(self) -> str:
        """Why nothing can be made of the readings, if that is so."""
        if self.blind:
            return "no range reading is valid"
        if self._pinned[~np.isnan(self.ranges)].all():
            return "every range sensor reads too close, or its minimum"
        return ""

    def finite(self) -> Array:
        """For the rules, an unknown sector is empty. `blind_ahead` keeps the robot out of it."""
        return np.where(np.isnan(self.ranges), self.robot.max_range, self.ranges)

    def take_range(self, sector: int, value: float, low: float, high: float) -> None:
        """One Range message. `low` and `high` are its limits."""
        if value == 0:
            meanings = {"too_close": 0.0, "invalid": math.nan, "clear": math.inf}
            value = meanings[self.settings.zero_range]
        elif -math.inf < value < 0:
            value = math.nan
        elif value >= high > 0:
            value = math.inf
        self._take(sector, 0.0 if value < low else value, value, low)

    def take_scan(
        self, beams: ArrayLike, first_angle: float, increment: float, low: float, high: float
    ) -> None:
        """One LaserScan. Each sector reads what its own sensor would, from where that sits."""
        robot, mount = self.robot, self.settings
        beams = np.asarray(beams, dtype=float)
        if mount.zero_beam == "clear" and (beams > 0).any():  # A covered lidar sends only zeros.
            beams = np.where(beams == 0, math.inf, beams)
        increment = increment if math.isfinite(increment) else 0.0
        angles = first_angle + increment * np.arange(len(beams))
        angles = math.radians(mount.scan_angle) + (-angles if mount.scan_upside_down else angles)
        valid = np.isinf(beams) | ((beams > 0) & (beams >= low))
        beams, angles = beams[valid], angles[valid]
        if high > 0:
            beams[beams >= high] = math.inf

        half_cone = max(math.radians(robot.cone), abs(increment)) / 2
        half_cone = min(half_cone, math.pi / 3) + 1e-6
        facing = np.cos(angles - self._angles[:, None]) >= math.cos(half_cone)
        reach = beams.clip(0, 4 * robot.max_range)
        x, y = mount.scan_x + reach * np.cos(angles), mount.scan_y + reach * np.sin(angles)
        outside_body = np.hypot(x, y) > robot.radius
        east, north = x - self._x[:, None], y - self._y[:, None]
        gaps = np.hypot(east, north)
        along = east * np.cos(self._angles)[:, None] + north * np.sin(self._angles)[:, None]
        seen = (along >= gaps * math.cos(half_cone)) & outside_body
        # Close up, a cone may fall between beams: then take those that point the same way.
        seen = np.where(seen.any(axis=1, keepdims=True), seen, facing & outside_body)
        gaps[:, beams == math.inf] = math.inf
        distances = gaps.min(axis=1, where=seen, initial=math.inf)
        distances[~(facing & outside_body).any(axis=1)] = math.nan
        echoes = np.where(facing, beams, math.inf).min(axis=1, initial=math.inf)
        distances[echoes == -math.inf] = 0.0
        for sector, (distance, echo) in enumerate(
            zip(distances.tolist(), echoes.tolist(), strict=True)
        ):
            self._take(sector, distance, echo, low)

    def take_points(self, points: Array) -> None:
        """A ring's echoes as x, y from the axle. Each is the sensor's that points most nearly at it."""
        points = points[np.isfinite(points).all(axis=1) & points.any(axis=1)]
        east, north = points[:, 0] - self._x[:, None], points[:, 1] - self._y[:, None]
        aim = np.cos(np.arctan2(north, east) - self._angles[:, None])
        slack = math.radians(max(self.robot.cone / 2, _LEAST_SLACK))
        owned = (aim >= aim.max(axis=0) - 1e-12) & (aim >= math.cos(slack))
        distances = np.hypot(east, north).min(axis=1, where=owned, initial=math.inf)
        distances[~owned.any(axis=1)] = math.nan
        for sector in self.fitted:
            limits = self.robot.limits(self.robot.sensors[sector])
            self.take_range(sector, distances[sector], *limits)

    def move_to(self, pose: Pose) -> None:
        """An obstacle too near to echo is forgotten once the robot has left or turned from it."""
        self._pose = pose
        for sector, then in list(self._blind_spots.items()):
            left = math.dist(pose[:2], then[:2]) > self.robot.radius
            if left or abs(wrapped(pose[2] - then[2])) > _TURNED_AWAY:
                del self._blind_spots[sector]

    def _take(self, sector: int, distance: float, echo: float, low: float) -> None:
        """`echo` is the sensor's own nearest figure, which its minimum `low` applies to."""
        robot = self.robot
        if math.isfinite(echo):
            self._at_minimum[sector] = low > 0 and echo < low + robot.max_speed * robot.period
            self._blind_spots.pop(sector, None)
        elif echo == math.inf and self._at_minimum[sector]:
            # Many sensors report an obstacle inside their minimum as they do free space.
            self._at_minimum[sector] = False
            self._blind_spots[sector] = self._pose
        if sector in self._blind_spots:
            distance = 0.0
        if not math.isnan(distance):
            # A sensor with its own minimum reads that when too close, as in the simulator.
            least = robot.sensors[sector].min_range or 0.0
            clear = distance >= self._reach[sector]
            self.ranges[sector] = robot.max_range if clear else max(distance, least)
            self._pinned[sector] = distance == 0 or echo <= low + 1e-6
        elif self._missed[sector]:  # One bad reading is bridged by the one before.
            self.ranges[sector] = math.nan
        self._missed[sector] = math.isnan(distance)
