"""Many robots, each alone in its copy of one world, stepped by one compiled call.

The motion, sensing and rewards are the single task's own functions, compiled into one loop.
"""

import inspect
from collections import namedtuple
from collections.abc import Callable
from dataclasses import astuple, fields
from functools import wraps
from hashlib import sha256
from pathlib import Path
from typing import Any

import gymnasium as gym
import numpy as np
from numba import njit, types
from numba.extending import overload_method, register_jitable

from falcs_ros.base.errors import InputError
from falcs_ros.envs.navigation import AvoidEnv, GoalEnv, NavigationEnv
from falcs_ros.fuzzy.schema import Array
from falcs_ros.robot.perception import goal_polar, to_command
from falcs_ros.robot.profile import RobotProfile
from falcs_ros.robot.rewards import Rewards, RewardSettings
from falcs_ros.sim import kernels

MAX_ENVS = 100_000

# Compiled code takes named tuples where `Rewards` has dataclasses.
_NUMBERS = [each.name for each in fields(RobotProfile) if each.type is float]
_Robot = namedtuple("_Robot", _NUMBERS)  # type: ignore[misc]
_Settings = namedtuple("_Settings", [each.name for each in fields(RewardSettings)])  # type: ignore[misc]
_Rewards = namedtuple("_Rewards", ["robot", "settings"])


def _lend(method: Callable[..., Any]) -> None:
    overload_method(types.NamedTuple, method.__name__)(wraps(method)(lambda *_: method))


for _method in (Rewards.collided, Rewards.avoid, Rewards.goal):
    _lend(_method)
register_jitable(goal_polar)


def _compile() -> Callable[..., None]:
    # numba's cache watches only this file and the closure, so the borrowed code goes into that.
    sources = (Path(inspect.getfile(each)).read_bytes() for each in (kernels, Rewards, goal_polar))
    borrowed = sha256(b"".join(sources)).hexdigest()

    @njit(cache=True, error_model="numpy")
    def advance(scene: Any, rewards: Any, state: Any, commands: Array, out: Any) -> None:
        """`gaps` is what a reward compares: the goal's distance, or else the nearest reading."""
        _ = borrowed
        walls, first, rays = scene
        poses, goals, gaps, gains, resting = state
        values, earned, speeds, collisions, arrivals = out
        radius, period, count = rewards.robot.radius, rewards.robot.period, len(rays)
        for index in np.flatnonzero(~resting):
            pose, speed, turn_rate = poses[index], commands[index, 0], commands[index, 1]
            share = kernels.drive(walls, first, pose, radius, speed * period, turn_rate * period)
            gap = nearest = kernels.sense(walls, first, rays, pose, gains[index], values[index])
            speeds[index] = speed * share
            if values.shape[1] > count:
                gap, bearing = goal_polar(
                    pose[0], pose[1], pose[2], goals[index, 0], goals[index, 1]
                )
                values[index, count], values[index, count + 1] = gap, bearing
                outcome = rewards.goal(gaps[index], gap, nearest, share < 1)
            else:
                outcome = rewards.avoid(gaps[index], nearest, speeds[index], share < 1)
            earned[index], collisions[index], arrivals[index] = outcome
            gaps[index] = gap

    return advance


_advance = _compile()


class NavigationVectorEnv(gym.vector.VectorEnv[Array, Array, Array]):
    """Takes the single task's keywords and `reset` options. One seed serves all the robots.

    The step after an episode's end ignores that robot's action, and begins its next episode.
    """

    metadata = {"autoreset_mode": gym.vector.AutoresetMode.NEXT_STEP}
    single: type[NavigationEnv]

    def __init__(
        self, num_envs: int = 1, max_episode_steps: int | None = None, **options: Any
    ) -> None:
        if not 1 <= num_envs <= MAX_ENVS:
            raise InputError(f"num_envs must be from 1 to {MAX_ENVS}, not {num_envs}")
        self._task = task = self.single(**options)
        self.num_envs, self._most_steps = num_envs, max_episode_steps or np.inf
        self.single_observation_space = task.observation_space
        self.single_action_space = task.action_space
        self.observation_space = gym.vector.utils.batch_space(task.observation_space, num_envs)
        self.action_space = gym.vector.utils.batch_space(task.action_space, num_envs)
        self.poses, self.goals = np.zeros((num_envs, 3)), np.zeros((num_envs, 2))
        self._gaps, self._steps_left = np.zeros(num_envs), np.zeros(num_envs)
        self._ended: Array | None = None

        robot, simulator = task.robot, task.simulator
        self._scene = task.world.walls, task.world.first, simulator._rays
        self._rewards = _Rewards(
            _Robot(*(float(getattr(robot, name)) for name in _NUMBERS)),
            _Settings(*map(float, astuple(task.rewards.settings))),
        )
        self._low = np.array([each.low for each in task.schema.inputs])
        self._span = np.array([each.high for each in task.schema.inputs]) - self._low
        # From action to motion is affine, faults included, so three actions tell all of it.
        task.reset()
        motions = []
        for action in np.array([[0.0, 0.0], [1.0, 0.0], [0.0, 1.0]]):
            simulator.drive(*to_command(robot, action), 0.0)
            motions.append((simulator.speed, simulator.turn_rate))
        self._middle, self._slopes = np.array(motions[0]), np.subtract(motions[1:], motions[0])

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Array, dict[str, Any]]:
        super().reset(seed=seed)
        self._task.np_random = self.np_random
        observations = np.array([self._begin(index, options) for index in range(self.num_envs)])
        self._ended = np.zeros(self.num_envs, bool)
        return observations, {}

    def _begin(self, index: int, options: dict[str, Any] | None = None) -> Array:
        task = self._task
        if options:
            task.simulator.pose[:] = self.poses[index]  # For a start of None.
        observation, _ = task.reset(options=options)
        self.poses[index] = task.simulator.pose
        self._steps_left[index] = min(task.step_limit, self._most_steps)
        if isinstance(task, GoalEnv):
            self.goals[index], self._gaps[index] = (
                task.goal,
                goal_polar(*task.odometry, *task.goal)[0],
            )
        else:
            self._gaps[index] = task.simulator.ranges.min()
        return observation

    def step(self, actions: Array) -> tuple[Array, Array, Array, Array, dict[str, Any]]:
        if self._ended is None:
            raise gym.error.ResetNeeded("call reset before step")
        count, robot, resting = self.num_envs, self._task.robot, self._ended
        actions = np.asarray(actions, float)
        if actions.shape != (count, 2) or not np.isfinite(actions).all():
            raise InputError(f"the actions must be {count} pairs of finite numbers")
        commands = actions.clip(-1, 1) @ self._slopes + self._middle
        gains = self.np_random.normal(1, robot.noise, (count, len(robot.sensors)))
        values, (rewards, speeds) = np.zeros((count, len(self._low))), np.zeros((2, count))
        collisions, arrivals = np.zeros((2, count), bool)
        state = self.poses, self.goals, self._gaps, gains, resting
        out = values, rewards, speeds, collisions, arrivals
        _advance(self._scene, self._rewards, state, commands, out)

        observations = np.minimum((values - self._low) / self._span, 1).astype(np.float32)
        self._steps_left -= 1
        for index in np.flatnonzero(resting).tolist():
            observations[index] = self._begin(index)
        terminated = collisions | arrivals
        truncated = ~terminated & (self._steps_left <= 0)
        self._ended = terminated | truncated
        info = {"speed": speeds, "collision": collisions, "reached": arrivals}
        info |= {f"_{name}": ~resting for name in info}
        return observations, rewards, terminated, truncated, info


class AvoidVectorEnv(NavigationVectorEnv):
    single = AvoidEnv


class GoalVectorEnv(NavigationVectorEnv):
    single = GoalEnv
