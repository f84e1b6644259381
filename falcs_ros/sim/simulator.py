"""A differential-drive disc with range sensors, in a world."""

from dataclasses import dataclass

import numpy as np

from falcs_ros.base.errors import InputError
from falcs_ros.base.settings import setting
from falcs_ros.fuzzy.schema import Array
from falcs_ros.robot.perception import Pose
from falcs_ros.robot.profile import RobotProfile
from falcs_ros.sim import kernels
from falcs_ros.sim.world import World

_NOISE_BLOCK = 64


@dataclass(frozen=True)
class Faults:
    """What is wrong with the simulated robot. The learner is never told."""

    swapped_motors: bool = setting(False, "The left and right motor leads are swapped")
    ring_turn: int = setting(
        0, "Each sensor reports from this many places further round", -128, 128
    )
    left_wheel: float = setting(1.0, "The left wheel's share of its commanded speed", 0, 2)
    dead_sensor: int = setting(-1, "This sensor hears no echo; -1 for none", -1, 127)


def rays_of(places: Array, directions: Array, *limits: Array | float) -> Array:
    """Rays as `kernels.sense` takes them, from each sensor's (x, y), its rays' angles and its limits."""
    columns = places[:, :1], places[:, 1:], np.cos(directions), np.sin(directions), *limits
    return np.stack(np.broadcast_arrays(*columns), axis=-1)


class Simulator:
    """`drive` sets `contact`, and `speed` and `turn_rate` as made. `sense` sets `ranges`."""

    def __init__(
        self,
        world: World,
        robot: RobotProfile,
        rng: np.random.Generator,
        faults: Faults | None = None,
    ) -> None:
        self.world = world
        self.robot = robot
        self.faults = faults or Faults()
        self.pose = np.zeros(3)
        self.ranges = np.empty(len(robot.sensors))
        self.speed = self.turn_rate = 0.0
        self.contact = False
        self.reseed(rng)

    @property
    def faults(self) -> Faults:
        return self._faults

    @faults.setter
    def faults(self, faults: Faults) -> None:
        self._faults = faults
        robot = self.robot
        mounted = [(each.x, each.y, each.angle, *robot.limits(each)) for each in robot.sensors]
        sensors = np.roll(mounted, -faults.ring_turn, axis=0)
        directions = np.radians(sensors[:, 2:3] + robot.cone * np.array([0, -0.5, 0.5]))
        self._rays = rays_of(
            sensors[:, :2], directions, sensors[:, 3:4], sensors[:, 4:], robot.max_range
        )
        if faults.dead_sensor >= len(sensors):
            raise InputError(
                f"dead_sensor: '{self.robot.name}' has sensors 0 to {len(sensors) - 1}"
            )
        if faults.dead_sensor >= 0:
            self._rays[faults.dead_sensor, :, 4] = self.robot.max_range  # its least reading

    def reseed(self, rng: np.random.Generator) -> None:
        self.rng = rng
        self._gains: list[Array] = []

    def place(self, pose: Pose) -> None:
        self.pose[:] = pose
        self.speed = self.turn_rate = 0.0
        self.contact = False

    def drive(self, speed: float, turn_rate: float, seconds: float) -> None:
        """Follow a command in m/s and rad/s, stopping short at a wall."""
        faults, world = self._faults, self.world
        if faults.swapped_motors:
            turn_rate = -turn_rate
        if faults.left_wheel != 1:
            half_track = 0.75 * self.robot.radius
            loss = (1 - faults.left_wheel) * (speed - turn_rate * half_track) / 2
            speed, turn_rate = speed - loss, turn_rate + loss / half_track
        share = kernels.drive(
            world.walls,
            world.first,
            self.pose,
            self.robot.radius,
            speed * seconds,
            turn_rate * seconds,
        )
        self.speed, self.turn_rate, self.contact = speed * share, turn_rate * share, share < 1

    def sense(self) -> float:
        """Take new readings, and return the nearest."""
        if not self._gains:
            self._gains = list(
                self.rng.normal(1, self.robot.noise, (_NOISE_BLOCK, len(self.ranges)))
            )
        world = self.world
        return kernels.sense(
            world.walls, world.first, self._rays, self.pose, self._gains.pop(), self.ranges
        )

    def scan(self, angles: Array) -> Array:
        """What a lidar at the robot's centre reads at these angles, in metres."""
        rays = rays_of(np.zeros((len(angles), 2)), angles[:, None], 0.0, np.inf, np.inf)
        gains, ranges = self.rng.normal(1, self.robot.noise, len(angles)), np.empty(len(angles))
        kernels.sense(self.world.walls, self.world.first, rays, self.pose, gains, ranges)
        return ranges
