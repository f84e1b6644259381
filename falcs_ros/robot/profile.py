"""A robot is a YAML profile: its size, speeds, range sensors and thresholds."""

import os
from dataclasses import dataclass
from pathlib import Path

from falcs_ros.base.errors import InputError, blamed_on, unknown
from falcs_ros.base.files import plain_key, read_yaml, shipped
from falcs_ros.base.settings import REQUIRED, parse, setting

MAX_SENSORS = 128
GOAL_INPUTS = ("goal_distance", "goal_bearing")

# A Pioneer's thresholds. A profile that gives none gets these in proportion to its radius.
_PIONEER_RADIUS = 0.22
_PIONEER_THRESHOLDS = {
    "collision_distance": 0.15,
    "near_distance": 0.5,
    "dead_band": 0.01,
    "goal_tolerance": 0.35,
    "goal_range": 10.0,
}


@dataclass(frozen=True)
class Sensor:
    name: str = setting(REQUIRED, "What rules call it")
    angle: float = setting(REQUIRED, "Where it points, left of ahead", -360, 360, "degrees")
    x: float = setting(0.0, "Its place ahead of the axle", -5, 5, "m")
    y: float = setting(0.0, "Its place left of the centre line", -5, 5, "m")
    min_range: float | None = setting(None, "Its own, if not the profile's", 0, 10, "m")
    max_range: float | None = setting(None, "Its own, if less than the profile's", 0.01, 100, "m")


@dataclass(frozen=True)
class RobotProfile:
    name: str = setting(REQUIRED, "A model records this, and runs on no other robot")
    radius: float = setting(REQUIRED, "The body, as a disc about the axle's middle", 0.01, 2, "m")
    max_speed: float = setting(REQUIRED, "The fastest that the learner drives", 0.001, 3, "m/s")
    max_turn_rate: float = setting(REQUIRED, "The fastest that it turns", 0.01, 10, "rad/s")
    max_range: float = setting(REQUIRED, "The farthest that a sensor reads", 0.01, 100, "m")
    sensors: tuple[Sensor, ...] = setting(
        REQUIRED, "The range sensors, in the order of their topics"
    )
    tail: float = setting(
        0.0, "How far the body reaches behind that disc, for the guard", 0, 2, "m"
    )
    min_range: float = setting(0.0, "The nearest that a sensor reads", 0, 10, "m")
    cone: float = setting(15.0, "The width of a sensor's beam", 0, 120, "degrees")
    noise: float = setting(0.01, "Simulated noise, as a share of the reading", 0, 0.5)
    period: float = setting(0.25, "The length of a control step", 0.02, 2, "s")
    collision_distance: float = setting(
        0.0, "A nearer reading is a collision; 0 follows the radius", 0, 5, "m"
    )
    near_distance: float = setting(
        0.0, "Closing in within this is penalised; 0 follows the radius", 0, 20, "m"
    )
    dead_band: float = setting(
        0.0, "A smaller change of range is noise; 0 follows the radius", 0, 1, "m"
    )
    goal_tolerance: float = setting(
        0.0, "A goal this near is reached; 0 follows the radius", 0, 5, "m"
    )
    goal_range: float = setting(
        0.0, "Farther goals all look this far; 0 follows the radius", 0, 1000, "m"
    )

    def __post_init__(self) -> None:
        for name, length in _PIONEER_THRESHOLDS.items():
            if not getattr(self, name):
                object.__setattr__(self, name, round(length * self.radius / _PIONEER_RADIUS, 6))
        if not self.name:
            raise InputError("name: it is empty")
        if not 0 < len(self.sensors) <= MAX_SENSORS:
            raise InputError(f"sensors: a robot needs 1 to {MAX_SENSORS}, not {len(self.sensors)}")
        names = [*GOAL_INPUTS, *(plain_key(sensor.name) for sensor in self.sensors)]
        for name in names:
            if not name or names.count(name) > 1:
                raise InputError(f"sensors: the name '{name}' is empty or already taken")
        for name in ("min_range", "collision_distance"):
            if getattr(self, name) >= self.max_range:
                raise InputError(f"{name} must be under max_range, {self.max_range:g} m")
        for sensor in self.sensors:
            least, most = self.limits(sensor)
            if not least < most <= self.max_range:
                raise InputError(
                    f"sensors: '{sensor.name}' needs min_range < max_range <= {self.max_range:g} m"
                )

    def limits(self, sensor: Sensor) -> tuple[float, float]:
        """A sensor's least and greatest reading. With no echo, any is perceived as `max_range`."""
        least = self.min_range if sensor.min_range is None else sensor.min_range
        return least, sensor.max_range or self.max_range


def builtin_robots() -> list[str]:
    return sorted(path.stem for path in (shipped("config") / "robots").glob("*.yaml"))


def load_robot(robot: str | Path | RobotProfile) -> RobotProfile:
    """A built-in robot by name, or a profile file."""
    if isinstance(robot, RobotProfile):
        return robot
    path = Path(os.path.expanduser(robot))
    if plain_key(robot) in builtin_robots():
        path = shipped("config") / "robots" / f"{plain_key(robot)}.yaml"
    elif not path.suffix and not os.path.isfile(path):
        raise unknown("robot", robot, builtin_robots())
    with blamed_on(path):
        values = {plain_key(key): value for key, value in read_yaml(path).items()}
        return parse(RobotProfile, {"name": path.stem, **values})
