"""The goal task with place memory: the learner is shown the next waypoint in place of the goal."""

import math
from collections.abc import Callable, Iterator
from copy import deepcopy
from dataclasses import dataclass
from typing import Any

import gymnasium as gym

from falcs_ros.base.settings import setting
from falcs_ros.envs.navigation import GoalEnv
from falcs_ros.fuzzy.schema import Array
from falcs_ros.robot.perception import advanced, goal_polar, perceive
from falcs_ros.robot.places.localising import SteadyPose
from falcs_ros.robot.places.memory import PlaceMemory
from falcs_ros.robot.places.navigator import Navigator

FRAME = "map"


@dataclass(frozen=True)
class PoseErrors:
    localised: bool = setting(True, "There is a localised pose, and not only odometry")
    place_noise: float = setting(0.05, "The localised pose's error in x and in y", 0, 10, "m")
    heading_noise: float = setting(2.0, "The error of its heading", 0, 180, "degrees")
    drift: float = setting(0.02, "Odometry's error, as a share of the distance driven", 0, 1)


class Routed(gym.Wrapper[Array, Array, Array, Array]):
    """Each episode starts from `memory`, unchanged, unless the robot is `wandering` with no goal.

    The simulator's true pose reaches the navigator only with `errors` added. `env` must be `Guarded`.
    """

    def __init__(
        self, env: gym.Env[Array, Array], memory: PlaceMemory, errors: PoseErrors | None = None
    ) -> None:
        super().__init__(env)
        assert isinstance(env.unwrapped, GoalEnv)
        self._task, self._errors = env.unwrapped, errors or PoseErrors()
        self.memory, self.wandering = memory, False

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Array, dict[str, Any]]:
        observation, info = self.env.reset(seed=seed, options=options)
        task = self._task
        self.navigator = Navigator(
            self.memory if self.wandering else deepcopy(self.memory), task.robot, guarded=True
        )
        self.navigator.head_for(None if self.wandering else task.goal)
        self._odometry, self._pose = task.odometry, SteadyPose(2 * task.robot.radius)
        self._scale_error = self._errors.drift * self.np_random.choice([-1, 1])
        return self._shown(observation), info

    def step(self, action: Array) -> tuple[Array, Any, bool, bool, dict[str, Any]]:
        observation, reward, terminated, truncated, info = self.env.step(action)
        simulator, robot = self._task.simulator, self._task.robot
        distance, turn = simulator.speed * robot.period, simulator.turn_rate * robot.period
        # After a room's length, it is off by about the drift, both along the way and across it.
        twist = (
            self._errors.drift
            * math.sqrt(3 * abs(distance) / robot.goal_range)
            * self.np_random.normal()
        )
        self._odometry = advanced(self._odometry, distance * (1 + self._scale_error), turn + twist)
        return self._shown(observation), reward, terminated, truncated, info

    def _shown(self, observation: Array) -> Array:
        robot, errors = self._task.robot, self._errors
        if errors.localised:
            spread = errors.place_noise, errors.place_noise, math.radians(errors.heading_noise)
            x, y, heading = self.np_random.normal(self._task.odometry, spread).tolist()
            self._pose.fix((x, y, heading), self._odometry)
        pose, ranges = (
            self._pose.at(self._odometry),
            observation[: len(robot.sensors)] * robot.max_range,
        )
        ranges, waypoint = self.navigator.steer(ranges, pose)
        return perceive(robot, ranges, goal_polar(*pose, *waypoint))


def wander(
    env: Routed, policy: Callable[[Array], Any], steps: int, seed: int
) -> Iterator[dict[str, Any]]:
    """Explore with no goal, and yield after each step. Nothing ends it, and nothing teleports the robot."""
    env.wandering = True
    try:
        observation, _ = env.reset(seed=seed)
        for _ in range(steps):
            observation, _, _, _, info = env.step(policy(observation))
            yield info
    finally:
        env.wandering = False
