"""The thesis's way to go on after a collision."""

from collections import deque
from typing import Any

import gymnasium as gym

from falcs_ros.envs.navigation import GoalEnv, NavigationEnv
from falcs_ros.fuzzy.schema import Array

# Long enough that collisions in a row can go on backing up.
_TRAIL = 1000
_FARTHEST = 80


class BackUp(gym.Wrapper[Array, Array, Array, Array]):
    """A collision still ends the episode, but the next begins `steps` back along the path.

    One that soon follows the last goes back twice as far, or the robot would repeat it for ever.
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
        self._taken = self._backed = self._since_backing = 0
        self._collided = False

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Array, dict[str, Any]]:
        if self._collided and self._taken < self._limit and seed is None and options is None:
            in_a_rut = self._since_backing <= 2 * self._backed
            self._backed = min(2 * self._backed, _FARTHEST) if in_a_rut else self._steps
            for _ in range(min(self._backed, len(self._trail) - 1)):
                self._trail.pop()
            options = {"start": self._trail.pop()}
            if isinstance(self._task, GoalEnv):
                options["goal"] = self._task.goal
        else:
            self._taken = self._backed = 0
            self._trail.clear()
        result = self.env.reset(seed=seed, options=options or self._options)
        self._collided, self._since_backing = False, 0
        self._trail.append(self._task.simulator.pose.tolist())
        return result

    def step(self, action: Array) -> tuple[Array, Any, bool, bool, dict[str, Any]]:
        observation, reward, terminated, _, info = self.env.step(action)
        self._taken += 1
        self._since_backing += 1
        self._collided = info["collision"]
        self._trail.append(self._task.simulator.pose.tolist())
        return observation, reward, terminated, not terminated and self._taken >= self._limit, info
