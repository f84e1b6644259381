"""Chaining place rules into a route. A passage costs its length over its quality."""

from functools import lru_cache

import numpy as np
from scipy import sparse
from scipy.sparse import csgraph

from falcs_ros.fuzzy.schema import Array
from falcs_ros.robot.places.evidence import CELLS_A_PLACE
from falcs_ros.robot.places.memory import WAYS, PlaceMemory

# In places. The last is farther than most buildings are wide.
_REACHES = (24, 120)
_POOR = 2.0


@lru_cache(4)
def _neighbours(rows: int, columns: int) -> tuple[Array, Array]:
    """The index arrays of a sparse matrix with a row for each place and an entry for each way."""
    count, strides = rows * columns, [up * columns + across for up, across in WAYS]
    targets = np.minimum(np.add.outer(np.arange(count), strides), count - 1)
    return targets.astype(np.int32).ravel(), np.arange(
        0, targets.size + 1, len(WAYS), dtype=np.int32
    )


def _graph(memory: PlaceMemory, window: tuple[slice, slice]) -> sparse.csr_matrix:
    costs = np.divide(memory.lengths[window], memory.quality[window], dtype=float)
    # No way leads out over the edge.
    costs[-1], costs[:, -1, ::3], costs[:, 0, 1] = np.inf, np.inf, np.inf
    count = costs.shape[0] * costs.shape[1]
    return sparse.csr_matrix((costs.ravel(), *_neighbours(*costs.shape[:2])), shape=(count, count))


def _followed(previous: Array, end: int) -> list[int]:
    path = [end]
    while previous[path[-1]] >= 0:
        path.append(int(previous[path[-1]]))
    return path[::-1]


def _origins(memory: PlaceMemory, spot: complex) -> tuple[int, int]:
    """The place that is best reached from a spot: its own may lie beyond a wall."""
    row, column = memory.place(spot)
    spots = memory.spots[row - 1 : row + 2, column - 1 : column + 2].ravel()
    room = narrowest(memory, spot, spots)
    best = int((np.abs(spots - spot) + 30 * (2.5 - room).clip(0)).argmin())
    return row + best // 3 - 1, column + best % 3 - 1


def narrowest(memory: PlaceMemory, start: complex, ends: Array) -> Array:
    """The least room along the straight way to each end, in cells."""
    points = start + np.linspace(0.1, 1, 16)[:, None] * (ends - start)
    return np.asarray(memory.room[points.imag.astype(int), points.real.astype(int)].min(axis=0))


def _cheapest(
    memory: PlaceMemory, start: complex, end: complex, window: tuple[slice, slice]
) -> tuple[Array, float]:
    spots = memory.spots[window]
    corner = np.array([each.start or 0 for each in window])
    source, target = (
        int(np.ravel_multi_index(tuple(_origins(memory, each) - corner), spots.shape))
        for each in (start, end)
    )
    costs, previous = csgraph.dijkstra(
        _graph(memory, window), directed=False, indices=source, return_predecessors=True
    )
    return spots.ravel()[_followed(previous, target)], float(costs[target])


def _around(memory: PlaceMemory, spot: complex, reach: int) -> tuple[slice, slice]:
    row, column = memory.place(spot)
    return np.s_[max(row - reach, 0) : row + reach + 1, max(column - reach, 0) : column + reach + 1]


def route(memory: PlaceMemory, start: complex, goal: complex, old: Array | None = None) -> Array:
    """The spots on the cheapest way, ending at `goal`. It may lead through the unknown.

    Only what is near can have changed since an `old` route to the same goal. So a new way is sought
    to a later part of that, and farther afield only while the way found is a poor one.
    """
    memory.refresh()
    if old is None:
        return np.append(_cheapest(memory, start, goal, np.s_[:, :])[0], goal)
    for reach in _REACHES:
        outside = np.abs(old - start) > (reach - 4) * CELLS_A_PLACE
        rejoin = int(outside.argmax()) if outside.any() else len(old) - 1
        way, cost = _cheapest(memory, start, old[rejoin], _around(memory, start, reach))
        if cost <= _POOR * np.abs(np.diff(way)).sum():
            break
    return np.concatenate([way, old[rejoin + 1 : -1], [goal]])


def frontier(memory: PlaceMemory, start: complex, heading: float) -> complex:
    """Where to wander: the nearest place not yet seen, or else the one least lately visited."""
    memory.refresh()
    source = int(np.ravel_multi_index(_origins(memory, start), memory.seen.shape))
    costs = csgraph.dijkstra(_graph(memory, np.s_[:, :]), directed=False, indices=source)
    spots = memory.spots.ravel()
    cells = spots.imag.astype(int), spots.real.astype(int)
    roomy = memory.room[cells] >= 4
    turning = 6 * np.abs(np.angle((spots - start) * np.exp(-1j * heading)))
    edge = np.ones(memory.seen.shape, bool)
    edge[2:-2, 2:-2] = False
    wanted = ~memory.seen.ravel() & roomy & ~edge.ravel() & (costs < 3000)
    if not wanted.any():
        wanted = memory.seen.ravel() & roomy & (costs < 3000) & (np.abs(spots - start) > 15)
        costs = costs + memory.visited.ravel()
    return (
        complex(spots[np.where(wanted, costs + turning, np.inf).argmin()])
        if wanted.any()
        else start
    )
