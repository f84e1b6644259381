"""A task with the flaws of real hardware. Collisions are still judged by the true ranges."""

from collections import deque
from dataclasses import dataclass
from typing import Any

import gymnasium as gym
import numpy as np

from falcs_ros.base.settings import setting
from falcs_ros.envs.navigation import NavigationEnv
from falcs_ros.fuzzy.schema import Array
from falcs_ros.robot.perception import advanced


@dataclass(frozen=True)
class Flaws:
    dropped: float = setting(
        0.05, "The share of readings that are lost, so that the last one stands", 0, 1
    )
    wild: float = setting(0.05, "The share of readings that are any value at all", 0, 1)
    delay: int = setting(1, "From a command to the wheels", 0, 20, "steps")
    slip: float = setting(
        0.1, "The most that a step's motion falls short of odometry's, as a share", 0, 1
    )


class Unreliable(gym.Wrapper[Array, Array, Array, Array]):
    def __init__(self, env: gym.Env[Array, Array], flaws: Flaws | None = None) -> None:
        super().__init__(env)
        assert isinstance(env.unwrapped, NavigationEnv)
        self._task, self._flaws = env.unwrapped, flaws or Flaws()

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Array, dict[str, Any]]:
        self._last, info = self.env.reset(seed=seed, options=options)
        if (options or {}).get("start", ()) is not None:
            self.odometry = self._task.odometry
            self._queue = deque([np.array([-1.0, 0.0])] * self._flaws.delay)
        return self._last, info

    def step(self, action: Array) -> tuple[Array, Any, bool, bool, dict[str, Any]]:
        task, flaws, rng = self._task, self._flaws, self.np_random
        self._queue.append(np.asarray(action))
        grip, rest = 1 - flaws.slip * rng.random(2), np.array([-1.0, 0.0])
        task.may_reverse = True
        outcome = self.env.step(rest + (self._queue.popleft() - rest) * grip)
        observation = outcome[0]
        turned = (
            np.array([task.simulator.speed, task.simulator.turn_rate]) / grip * task.robot.period
        )
        self.odometry = advanced(self.odometry, *turned.tolist())
        count = len(task.robot.sensors)
        draws, ranges = rng.random(count), observation[:count]
        ranges[draws < flaws.dropped] = self._last[:count][draws < flaws.dropped]
        wild = draws > 1 - flaws.wild
        ranges[wild] = rng.random(wild.sum())
        self._last = observation
        return outcome
