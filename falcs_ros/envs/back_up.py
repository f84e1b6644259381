"""The thesis's way to go on after a collision."""

from collections import deque
from typing import Any

import gymnasium as gym

from falcs_ros.envs.navigation import GoalEnv, NavigationEnv
from falcs_ros.fuzzy.schema import Array

# Long enough that collisions in a row can go on backing up.
_TRAIL = 1000


class BackUp(gym.Wrapper[Array, Array, Array, Array]):
    """A collision still ends the episode, but the next begins `steps` back along the path.

    A trial ends at the goal or after `limit` steps, and the next begins as `options` say.
    """

    def __init__(
        self,
        env: gym.Env[Array, Array],
        steps: int = 10,
        limit: float = float("inf"),
        options: dict[str, Any] | None = None,
    ) -> None:
        super().__init__(env)
        assert isinstance(env.unwrapped, NavigationEnv)
        self._task = env.unwrapped
        self._trail: deque[list[float]] = deque(maxlen=_TRAIL)
        self._steps, self._limit, self._options = steps, limit, options
        self._taken, self._collided = 0, False

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Array, dict[str, Any]]:
        if self._collided and self._taken < self._limit and seed is None and options is None:
            for _ in range(min(self._steps, len(self._trail) - 1)):
                self._trail.pop()
            options = {"start": self._trail.pop()}
            if isinstance(self._task, GoalEnv):
                options["goal"] = self._task.goal
        else:
            self._taken = 0
            self._trail.clear()
        result = self.env.reset(seed=seed, options=options or self._options)
        self._collided = False
        self._trail.append(self._task.simulator.pose.tolist())
        return result

    def step(self, action: Array) -> tuple[Array, Any, bool, bool, dict[str, Any]]:
        observation, reward, terminated, _, info = self.env.step(action)
        self._taken += 1
        self._collided = info["collision"]
        self._trail.append(self._task.simulator.pose.tolist())
        return observation, reward, terminated, not terminated and self._taken >= self._limit, info
