"""Between the robot's metres and radians and the learner's perceptions and actions."""

import math

import numpy as np

from falcs_ros.base.errors import InputError, unknown
from falcs_ros.base.files import plain_key
from falcs_ros.fuzzy.schema import Array, Input, Output, Schema
from falcs_ros.robot.profile import GOAL_INPUTS, RobotProfile, Sensor

ROBOT_TASKS = ("avoid", "goal")

# Standing still teaches nothing, so the slowest granule creeps.
SPEED_GRANULES = (-0.97, 0.1, 1.0)
TURN_GRANULES = (-1.0, -0.5, 0.0, 0.5, 1.0)

Pose = tuple[float, float, float]


def robot_schema(robot: RobotProfile, task: str) -> Schema:
    if task not in ROBOT_TASKS:
        raise unknown("task", task, ROBOT_TASKS)
    inputs = [
        Input(plain_key(sensor.name), 0.0, robot.max_range, "m", _twin(sensor, robot))
        for sensor in robot.sensors
    ]
    if task == "goal":
        distance, bearing = GOAL_INPUTS
        inputs.append(Input(distance, 0.0, robot.goal_range, "m", distance))
        inputs.append(Input(bearing, -math.pi, math.pi, "rad", bearing, flips=True, wraps=True))
    turn = robot.max_turn_rate
    outputs = (
        Output("speed", SPEED_GRANULES, 0.0, robot.max_speed, "m/s"),
        Output("turn", TURN_GRANULES, -turn, turn, "rad/s", flips=True),
    )
    return Schema(tuple(inputs), outputs, robot=robot.name, task=task, roams=task == "avoid")


def _twin(sensor: Sensor, robot: RobotProfile) -> str:
    """The name of the sensor that is this one's mirror image, if there is one."""
    for other in robot.sensors:
        offset = math.hypot(other.x - sensor.x, other.y + sensor.y)
        if abs(math.remainder(other.angle + sensor.angle, 360)) < 1 and offset < robot.radius / 20:
            return plain_key(other.name)
    return ""


def wrapped(angle: float) -> float:
    return (angle + math.pi) % math.tau - math.pi


def goal_polar(
    x: float, y: float, heading: float, goal_x: float, goal_y: float
) -> tuple[float, float]:
    """The goal's distance, and its bearing to the left of ahead."""
    east, north = goal_x - x, goal_y - y
    return math.hypot(east, north), (
        math.atan2(north, east) - heading + math.pi
    ) % math.tau - math.pi


def advanced(pose: Pose, distance: float, turn: float) -> Pose:
    """The pose after driving along an arc."""
    x, y, heading = pose
    chord = distance * (math.sin(turn / 2) / (turn / 2) if turn else 1)
    return (
        x + chord * math.cos(heading + turn / 2),
        y + chord * math.sin(heading + turn / 2),
        wrapped(heading + turn),
    )


def perceive(robot: RobotProfile, ranges: Array, goal: tuple[float, float] | None = None) -> Array:
    """The perception of finite ranges in metres and, for the goal task, of `goal_polar`."""
    count = len(ranges)
    perception = np.empty(count if goal is None else count + 2, np.float32)
    np.divide(ranges, robot.max_range, out=perception[:count])
    if goal is not None:
        perception[count] = min(goal[0] / robot.goal_range, 1.0)
        perception[count + 1] = goal[1] / math.tau + 0.5
    return perception


def to_command(
    robot: RobotProfile, action: Array, may_reverse: bool = False
) -> tuple[float, float]:
    """Speed in m/s and turn rate in rad/s, within the profile's limits."""
    speed, turn = action.tolist()
    if not math.isfinite(speed + turn):
        raise InputError(f"the action {[speed, turn]} is not finite")
    least = -3.0 if may_reverse else -1.0
    speed = least if speed < least else 1.0 if speed > 1 else speed
    turn = -1.0 if turn < -1 else 1.0 if turn > 1 else turn
    return (speed + 1) / 2 * robot.max_speed, turn * robot.max_turn_rate


def to_action(robot: RobotProfile, speed: float, turn_rate: float) -> Array:
    """The inverse of `to_command`."""
    return np.array([2 * speed / robot.max_speed - 1, turn_rate / robot.max_turn_rate])
