"""Where one robot can be in one world: starts, goals, shortest paths and coverage."""

import math
from functools import cached_property

import numpy as np
from scipy import ndimage, sparse
from scipy.sparse import csgraph

from falcs_ros.base.errors import InputError
from falcs_ros.fuzzy.schema import Array
from falcs_ros.robot.perception import Pose
from falcs_ros.robot.profile import RobotProfile
from falcs_ros.sim.shapes import Point
from falcs_ros.sim.world import World

MAX_CELLS = 4_000_000
# With knight's moves, a path over the grid is at most 3% longer than the straight line.
_MOVES = ((0, 1), (1, 0), (1, 1), (1, -1), (1, 2), (2, 1), (1, -2), (2, -1))


class Floor:
    """The largest connected part of a world through which the robot passes without a collision."""

    def __init__(self, world: World, robot: RobotProfile) -> None:
        self.world = world
        left, bottom, right, top = world.floor.bounds
        self.side = max(robot.radius / 2.2, math.sqrt((right - left) * (top - bottom) / MAX_CELLS))
        self._xs = np.arange(left + self.side / 2, right, self.side)
        self._ys = np.arange(bottom + self.side / 2, top, self.side)
        # A goal is over 3 m from the start, and coverage counts 1 m cells, for a Pioneer.
        self.journey = 0.3 * robot.goal_range
        self._tile = robot.goal_range / 10

        flank = max(abs(sensor.y) for sensor in robot.sensors)
        # Over half the longest move, so that no move jumps a wall where the grid is coarse.
        passable = max(robot.radius, flank + robot.collision_distance, 1.12 * self.side)
        reach = max(robot.radius, *(math.hypot(sensor.x, sensor.y) for sensor in robot.sensors))
        roomy = max(reach + 5 / 3 * robot.collision_distance, passable)
        xs, ys = np.meshgrid(self._xs, self._ys)
        clearance = world.clearance(xs, ys, roomy)
        regions, _ = ndimage.label(clearance >= passable)
        sizes = np.bincount(regions[clearance >= roomy])
        if not sizes.size:
            raise InputError(
                f"the world '{world.name}' has no spot with the {roomy:.2f} m of room"
                f" that '{robot.name}' needs to start"
            )
        self._open = regions == sizes.argmax()
        self.spots = self._centres(self._open & (clearance >= roomy))

    def _centres(self, cells: Array) -> Array:
        rows, columns = np.nonzero(cells)
        return np.column_stack([self._xs[columns], self._ys[rows]])

    def start(self, rng: np.random.Generator) -> Pose:
        x, y = self.spots[rng.integers(len(self.spots))].tolist()
        return x, y, rng.uniform(-math.pi, math.pi)

    def goal(self, rng: np.random.Generator, start: Point) -> Point:
        """A spot over a journey's length from `start`, or a far one in too small a world."""
        spots = self.spots[rng.integers(len(self.spots), size=64)]
        distances = np.hypot(*(spots - start).T)
        far = distances > self.journey
        x, y = spots[far.argmax() if far.any() else distances.argmax()].tolist()
        return x, y

    @cached_property
    def _graph(self) -> sparse.csr_matrix:
        nodes = np.pad(
            np.where(self._open, self._open.cumsum().reshape(self._open.shape) - 1, -1),
            2,
            constant_values=-1,
        )
        rows, columns = np.nonzero(nodes >= 0)
        sources, targets, lengths = [], [], []
        for up, across in _MOVES:
            reached = nodes[rows + up, columns + across]
            sources.append(np.flatnonzero(reached >= 0))
            targets.append(reached[reached >= 0])
            lengths.append(np.full(len(targets[-1]), self.side * math.hypot(up, across)))
        edges = np.concatenate(lengths), (np.concatenate(sources), np.concatenate(targets))
        one_way = sparse.csr_matrix(edges, shape=(len(rows), len(rows)))
        return one_way + one_way.T

    @cached_property
    def _nodes(self) -> Array:
        return self._centres(self._open)

    def shortest_path(self, start: Point, goal: Point) -> float:
        """Its length in metres."""
        source, target = (
            ((self._nodes - point) ** 2).sum(axis=1).argmin() for point in (start, goal)
        )
        return float(csgraph.dijkstra(self._graph, indices=source)[target])

    def _tiles(self, points: Array) -> Array:
        columns, rows = ((points - self.world.bounds[:2]) // self._tile).T
        return np.unique(columns + 1j * rows)

    def coverage(self, path: Array) -> float:
        """The share of the floor's tiles that a path of (x, y) rows enters."""
        return float(np.isin(self._tiles(self._nodes), self._tiles(path)).mean())
