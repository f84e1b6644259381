"""Grid mazes: eight moves, and a perception of the eight neighbouring cells."""

import os
from collections import deque
from pathlib import Path
from typing import Any

import gymnasium as gym
import numpy as np

from falcs_ros.acs.alphabet import Alphabet
from falcs_ros.base.errors import InputError, blamed_on, unknown
from falcs_ros.base.files import plain_key, read_bytes
from falcs_ros.fuzzy.schema import Array

MAZES = {
    "Woods1": "...../.##F./.###./.###./.....",
    "MazeF1": "####/#.F#/#.##/#..#/#.##/####",
    "MazeF2": "#####/#..F#/#.###/#..##/#.###/#####",
    "MazeF3": "######/#...F#/#.####/#...##/#.####/######",
    "MazeF4": "#######/#....F#/#.#####/#....##/#.#####/#######",
    "Maze4": "########/#..#..F#/##..#..#/##.#..##/#......#/##.#...#/#....#.#/########",
    "Maze5": "#########/#......F#/#..#.##.#/#.#.....#/#...##..#/#.#.#..##/#.#..#..#/#.....#.#/#########",
    "Maze6": "#########/#.....#F#/#..#.##.#/#.#.....#/#...##..#/#.#.#..##/#.#.....#/#.....#.#/#########",
}
MOVES = {
    "N": (-1, 0),
    "NE": (-1, 1),
    "E": (0, 1),
    "SE": (1, 1),
    "S": (1, 0),
    "SW": (1, -1),
    "W": (0, -1),
    "NW": (-1, -1),
}
MAX_CELLS = 10_000
FOOD_REWARD = 1000.0
_KINDS = ".#F"

Cell = tuple[int, int]


def _checked_rows(lines: list[str]) -> list[str]:
    numbered = [
        (number, "".join(line.upper().split()))
        for number, line in enumerate(lines, start=1)
        if line.strip()
    ]
    if not numbered:
        raise InputError("is empty")
    width = len(numbered[0][1])
    for number, row in numbered:
        if strange := set(row) - set(_KINDS):
            raise InputError(
                f"line {number}: {min(strange)!r} is not '#' (wall), '.' (free) or 'F' (food)"
            )
        if len(row) != width:
            raise InputError(
                f"is ragged: line {number} has {len(row)} cells, and the first has {width}"
            )
    if width * len(numbered) > MAX_CELLS:
        raise InputError(f"has more than the limit of {MAX_CELLS} cells")
    return [row for _, row in numbered]


def maze_rows(maze: str | Path) -> list[str]:
    builtin = {plain_key(name): rows for name, rows in MAZES.items()}
    if plain_key(maze) in builtin:
        return builtin[plain_key(maze)].split("/")
    if not Path(maze).suffix and not os.path.isfile(maze):
        raise unknown("maze", maze, builtin)
    with blamed_on(maze):
        content = read_bytes(Path(maze), 10 * MAX_CELLS)
        return _checked_rows(content.decode("utf-8-sig", errors="replace").splitlines())


class MazeEnv(gym.Env[Array, Any]):
    """A neighbour is 0 (blank), 1 (tree) or 2 (food), clockwise from north. Open edges wrap round.

    `reset(options={"cell": (row, column)})` fixes the start.
    """

    alphabet = Alphabet((3,) * 8, tuple(MOVES), "btf")

    def __init__(self, maze: str | Path = "Maze4") -> None:
        self.rows = rows = maze_rows(maze)
        height, width = len(rows), len(rows[0])
        kinds = {
            (r, c): _KINDS.index(kind) for r, row in enumerate(rows) for c, kind in enumerate(row)
        }
        self.perceptions: dict[Cell, Array] = {}
        self.moves: dict[Cell, list[Cell]] = {}
        for row, column in (cell for cell, kind in kinds.items() if kind != 1):
            around = [
                ((row + down) % height, (column + right) % width) for down, right in MOVES.values()
            ]
            self.perceptions[row, column] = np.array([kinds[each] for each in around])
            self.moves[row, column] = [
                (row, column) if kinds[each] == 1 else each for each in around
            ]
        self.free = [cell for cell, kind in kinds.items() if kind == 0]
        self.distances = self._distances([cell for cell, kind in kinds.items() if kind == 2])
        with blamed_on(maze):
            if not self.distances or not self.free:
                raise InputError(
                    "has no food: mark a cell with 'F'" if self.free else "has no free cell"
                )
            for row, column in (cell for cell in self.free if cell not in self.distances):
                raise InputError(f"the food is unreachable from row {row + 1}, column {column + 1}")
        self.step_limit = max(50, 3 * max(self.distances.values()))
        self.observation_space = gym.spaces.MultiDiscrete([3] * 8)
        self.action_space = gym.spaces.Discrete(8)
        self.cell, self._steps = self.free[0], 0

    def _distances(self, food: list[Cell]) -> dict[Cell, int]:
        distances, queue = dict.fromkeys(food, 0), deque(food)
        while queue:
            cell = queue.popleft()
            for neighbour in self.moves[cell]:
                if neighbour not in distances:
                    distances[neighbour] = distances[cell] + 1
                    queue.append(neighbour)
        return distances

    @property
    def optimum(self) -> float:
        """The mean of the fewest steps to food."""
        return sum(self.distances[cell] for cell in self.free) / len(self.free)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Array, dict[str, Any]]:
        super().reset(seed=seed)
        cell = (
            tuple(options["cell"])
            if options
            else self.free[self.np_random.integers(len(self.free))]
        )
        if not self.distances.get(cell):
            raise InputError(f"the cell {cell} is not free")
        self.cell, self._steps = cell, 0
        return self.perceptions[cell].copy(), {}

    def step(self, action: int) -> tuple[Array, float, bool, bool, dict[str, Any]]:
        self.cell, self._steps = self.moves[self.cell][action], self._steps + 1
        fed = not self.distances[self.cell]
        return (
            self.perceptions[self.cell].copy(),
            FOOD_REWARD * fed,
            fed,
            not fed and self._steps >= self.step_limit,
            {},
        )
