"""The shortest path over a grid, by A*, which visits little of a large map."""

import heapq
import math

import numpy as np
from numba import njit

from falcs_ros.fuzzy.schema import Array

# With knight's moves, a path over the grid is at most 3% longer than the straight line.
_MOVES = np.array(
    [(up, across) for up in range(-2, 3) for across in range(-2, 3) if math.gcd(up, across) == 1]
)


@njit(cache=True)
def path_length(passable: Array, source: tuple[int, int], target: tuple[int, int]) -> float:
    """In cells, between two (row, column) pairs; infinite if there is no path."""
    rows, columns = passable.shape
    lengths = np.full(passable.shape, np.inf)
    lengths[source] = 0.0
    queue = [(0.0, 0.0, source[0], source[1])]
    while queue:
        _, length, row, column = heapq.heappop(queue)
        if (row, column) == target:
            return length
        if length > lengths[row, column]:
            continue
        for move in range(len(_MOVES)):
            up, across = _MOVES[move, 0], _MOVES[move, 1]
            y, x = row + up, column + across
            if 0 <= y < rows and 0 <= x < columns and passable[y, x]:
                further = length + math.sqrt(up * up + across * across)
                if further < lengths[y, x] - 1e-9:
                    lengths[y, x] = further
                    rest = math.sqrt((y - target[0]) ** 2 + (x - target[1]) ** 2)
                    heapq.heappush(queue, (further + rest, further, y, x))
    return math.inf
