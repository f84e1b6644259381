"""A recording, cut into control steps: for a model to decide on, or to learn from."""

import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from falcs_ros.base.errors import InputError
from falcs_ros.fuzzy.agent import Agent
from falcs_ros.fuzzy.schema import Array
from falcs_ros.robot.control import ControlStep
from falcs_ros.robot.frames import Frames, frame_name
from falcs_ros.robot.inputs import (
    ODOMETRY_TYPE,
    SCAN_TYPE,
    SENSOR_KINDS,
    STAMPED_TWIST_TYPE,
    TWIST_TYPE,
    Source,
    odometry_pose,
    sources,
    twist_of,
)
from falcs_ros.robot.perception import Pose, goal_polar, perceive, to_action, to_command
from falcs_ros.robot.readings import Readings
from falcs_ros.robot.rewards import Rewards
from falcs_ros.robot.sweep import Sweep
from falcs_ros.training.recording import Recording

_COMMAND_LIFE = 0.6  # s; after that, it depends on the driver whether the robot still moves
_ACTION_SLACK = 1.05


class Step(NamedTuple):
    """`command` is the mean speed and turn rate since the step before, or NaN if unknown."""

    time: float
    ranges: Array
    goal: tuple[float, float] | None
    command: Array
    begins: bool
    blind_ahead: bool


def recorded_sensor(recording: Recording, readings: Readings) -> tuple[str, Readings]:
    """The kind of input that the recording has in full, or else its only lidar."""
    for kind in SENSOR_KINDS:
        try:
            if all(map(recording.has, sources(kind, readings))):
                return kind, readings
        except InputError:
            continue  # This kind does not fit the robot or the topic.
    lidars = [name for name, kind in recording.types.items() if kind == SCAN_TYPE]
    if len(lidars) != 1 or readings.settings.sensor_topic:
        raise recording.lacks("range sensors that fit; give --sensor and --sensor-topic")
    return "scan", Readings(readings.robot, replace(readings.settings, sensor_topic=lidars[0]))


class Playback:
    """Yields the steps that a live learner would have made. `skipped` counts why it would not."""

    def __init__(
        self,
        recording: Recording,
        sensor: str,
        readings: Readings,
        timeout: float,
        seeks_goal: bool,
        command_topic: str,
    ) -> None:
        self._recording, self._readings, self._timeout = recording, readings, timeout
        self._seeks_goal, self._frames = seeks_goal, Frames()
        self.skipped: Counter[str] = Counter()
        self._pose: Pose = (math.nan, math.nan, math.nan)
        self._goal: Any = None
        self._frame, self._broken = "", True
        self._now, self._commanded_at = 0.0, -math.inf
        self._command, self._travel = np.zeros(2), np.zeros(2)

        self._sensors = sources(sensor, readings)
        odometry = Source(readings.settings.odom_topic, ODOMETRY_TYPE, self._take_odometry)
        goals = Source("goal_pose", "geometry_msgs/msg/PoseStamped", self._take_goal)
        for source in (*self._sensors, *((odometry, goals) if seeks_goal else ())):
            if not recording.has(source):
                raise recording.lacks(f"{source.type} on {recording.name(source.topic)}")
        commands = [
            Source(command_topic, kind, self._take_command)
            for kind in (TWIST_TYPE, STAMPED_TWIST_TYPE)
        ]
        self.has_commands = any(map(recording.has, commands))
        self._watched = [each.topic for each in (*self._sensors, *[odometry] * seeks_goal)]
        self._sources = [*self._sensors, odometry, *commands]
        if seeks_goal:
            self._sources += [goals] + [
                Source(topic, "tf2_msgs/msg/TFMessage", lambda tf: self._frames.take(tf.transforms))
                for topic in ("/tf", "/tf_static")
            ]

    def __iter__(self) -> Iterator[Step]:
        robot, sensors = self._readings.robot, {each.topic for each in self._sensors}
        sweep, last, due, place = Sweep(sensors, robot.period / 2), -math.inf, 0.0, self._pose
        for source, now, message in self._recording.messages(self._sources):
            held = now - self._commanded_at <= _COMMAND_LIFE
            self._travel += (self._command if held else math.nan) * (now - self._now)
            self._now = now
            source.take(message)
            sweep.hear(source.topic, now)
            if source.topic not in sensors or not sweep.take(now) or now < due - robot.period / 10:
                continue
            elapsed, due = now - last, max(due + robot.period, now + robot.period / 2)
            command, self._travel = self._travel / elapsed, np.zeros(2)
            reach = 2 * robot.max_speed * elapsed + robot.radius
            jumped = elapsed > 2 * robot.period or math.dist(self._pose[:2], place[:2]) > reach
            last, place, goal = now, self._pose, self._polar_goal()
            silent = sweep.silent(self._watched, now - self._timeout)
            trouble = f"no data on {silent[0]}" if silent else self._readings.trouble
            if not trouble and self._seeks_goal and goal is None:
                trouble = "no goal in odometry's frame"
            if trouble:
                self.skipped[trouble] += 1
            else:
                ranges, blind = self._readings.finite(), self._readings.blind_ahead
                yield Step(now, ranges, goal, command, self._broken or jumped, blind)
            self._broken = bool(trouble)
            if goal and goal[0] < robot.goal_tolerance:
                self._goal = None

    def _polar_goal(self) -> tuple[float, float] | None:
        if self._goal is None:
            return None
        at, frame = self._goal.pose.position, frame_name(self._goal.header) or self._frame
        goal = self._frames.convert((at.x, at.y, at.z), frame, self._frame or frame)
        if goal is None or not math.isfinite(sum(goal) + sum(self._pose)):
            return None
        return goal_polar(*self._pose, *goal)

    def _take_odometry(self, message: Any) -> None:
        self._pose, self._frame = odometry_pose(message), frame_name(message.header)
        if math.isfinite(sum(self._pose)):
            self._readings.move_to(self._pose)

    def _take_goal(self, message: Any) -> None:
        self._broken |= self._goal is None or self._goal.pose != message.pose
        self._goal = message

    def _take_command(self, message: Any) -> None:
        self._command, self._commanded_at = np.array(twist_of(message)), self._now


def decisions(
    agent: Agent, rewards: Rewards, steps: Playback, learning: bool
) -> Iterator[tuple[Step, tuple[float, float]]]:
    """Each step with the model's command. In learning, the recorded one takes its place."""
    control, robot, before = ControlStep(agent, learning), rewards.robot, None
    for number, step in enumerate(steps):
        perception, made = perceive(robot, step.ranges, step.goal), to_action(robot, *step.command)
        # Reversing, or driving faster than the profile allows, is no action of the learner's.
        teaches = learning and np.abs(made).max() <= _ACTION_SLACK
        if teaches:
            control.amend(made, 0.0)
        else:
            control.interrupt()
        control.perceive(number, perception, step.begins)
        if teaches and before is not None:
            control.credit(number, *rewards.observed(before, made.clip(-1, 1), perception))
        speed, turn_rate = to_command(robot, control.decide())
        if step.blind_ahead:
            speed = 0.0
            control.interrupt()
        before = perception
        yield step, (speed, turn_rate)
