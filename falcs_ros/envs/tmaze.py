"""The T-maze as a grid. North is up, and the light is in F.

+---+---+---+
| 2   1   3 |
+   +   +   +
| F | S | E |
+---+---+---+
"""

from typing import Any

import gymnasium as gym
import numpy as np

from falcs_ros.acs.alphabet import Alphabet
from falcs_ros.envs.maze import FOOD_REWARD
from falcs_ros.fuzzy.schema import Array

CELLS = {"F": (0, 0), "S": (1, 0), "E": (2, 0), "2": (0, 1), "1": (1, 1), "3": (2, 1)}
NORTH, WEST, SOUTH, EAST = range(4)
LEFT, RIGHT, FORWARD = range(3)
_WAYS = ((0, 1), (-1, 0), (0, -1), (1, 0))
_NAMES = {place: name for name, place in CELLS.items()}


def beyond(cell: str, heading: int) -> str | None:
    """The next cell that way, or None behind a wall."""
    (column, row), (across, up) = CELLS[cell], _WAYS[heading % 4]
    return None if across and not row else _NAMES.get((column + across, row + up))


class TMazeEnv(gym.Env[Array, Any]):
    """The five bits say whether front, left, behind and right are open, and whether there is light.

    Entering the box that `food` names ends the episode. `info["cell"]` is for scoring only.
    """

    alphabet = Alphabet((2,) * 5, ("l", "r", "f"))

    def __init__(self, food: str | None = None) -> None:
        self.food, self.cell, self._heading = food, "S", NORTH
        self.observation_space = gym.spaces.MultiBinary(5)
        self.action_space = gym.spaces.Discrete(3)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Array, dict[str, Any]]:
        super().reset(seed=seed)
        bits = self._place(options["cell"], SOUTH) if options else self._place("S", NORTH)
        return np.array(bits, np.int8), {"cell": self.cell}

    def step(self, action: int) -> tuple[Array, float, bool, bool, dict[str, Any]]:
        was, bits = self.cell, self._move(int(action))
        fed = was != self.cell == self.food
        return np.array(bits, np.int8), FOOD_REWARD * fed, fed, False, {"cell": self.cell}

    def _place(self, cell: str, heading: int) -> Any:
        self.cell, self._heading = cell, heading % 4
        return [*(beyond(cell, heading + turn) is not None for turn in range(4)), cell == "F"]

    def _move(self, action: int) -> Any:
        if action == FORWARD:
            return self._place(beyond(self.cell, self._heading) or self.cell, self._heading)
        return self._place(self.cell, self._heading + (1 if action == LEFT else -1))
