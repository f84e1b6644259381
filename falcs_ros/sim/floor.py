"""Where one robot can be in one world: starts, goals, shortest paths and coverage."""

import math
from functools import cached_property

import numpy as np
import shapely
from scipy import ndimage

from falcs_ros.base.errors import InputError
from falcs_ros.fuzzy.schema import Array
from falcs_ros.robot.perception import Pose
from falcs_ros.robot.profile import RobotProfile
from falcs_ros.sim import kernels
from falcs_ros.sim.paths import path_length
from falcs_ros.sim.shapes import Point
from falcs_ros.sim.world import World

MAX_CELLS = 4_000_000
# In radii: what a way between a start and a goal has to spare on each side, 0.08 m for a Pioneer.
_LEEWAY = 0.08 / 0.22


class Floor:
    """The largest connected part of a world through which the robot passes with some leeway."""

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
        easy = passable + _LEEWAY * robot.radius
        roomy = max(reach + 5 / 3 * robot.collision_distance, easy)
        clearance = self._clearance(passable, roomy)
        regions, _ = ndimage.label(clearance >= easy)
        sizes = np.bincount(regions[clearance >= roomy])
        if not sizes.size:
            raise InputError(
                f"the world '{world.name}' has no spot with the {roomy:.2f} m of room"
                f" that '{robot.name}' needs to start"
            )
        largest = regions == sizes.argmax()
        self.spots = self._centres(largest & (clearance >= roomy))
        # A shortest path may still squeeze through a gap with no leeway.
        regions, _ = ndimage.label(clearance >= passable)
        self._open = regions == regions.flat[largest.argmax()]

    def _clearance(self, least: float, limit: float) -> Array:
        """Each cell's distance to a wall, up to `limit`; 0 if under `least` or off the floor."""
        xs, ys = (grid.ravel() for grid in np.meshgrid(self._xs, self._ys))
        distances = kernels.clearances(self.world.walls, self.world.first, xs, ys, limit)
        distances = distances.reshape(len(self._ys), len(self._xs))
        regions, count = ndimage.label(distances >= least)
        # No wall crosses a region, so any one cell tells whether all of it is floor.
        samples = np.zeros(count + 1, int)
        samples[regions.ravel()] = np.arange(regions.size)
        on_floor = np.zeros(count + 1, bool)
        on_floor[1:] = shapely.contains_xy(self.world.floor, xs[samples[1:]], ys[samples[1:]])
        return np.asarray(distances * on_floor[regions])

    def _centres(self, cells: Array) -> Array:
        rows, columns = np.nonzero(cells)
        return np.column_stack([self._xs[columns], self._ys[rows]])

    @property
    def area(self) -> float:
        """In square metres, of where the robot's centre can be."""
        return float(self._open.sum() * self.side**2)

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
    def _nodes(self) -> Array:
        return self._centres(self._open)

    def shortest_path(self, start: Point, goal: Point) -> float:
        """Its length in metres."""
        return self.side * path_length(self._open, self._nearest(start), self._nearest(goal))

    def _nearest(self, point: Point) -> tuple[int, int]:
        """The row and column of the nearest cell that the robot can reach."""
        row, column = self._cell(*point)
        if self._open[row, column]:
            return row, column
        return self._cell(*self._nodes[((self._nodes - point) ** 2).sum(axis=1).argmin()])

    def _cell(self, x: float, y: float) -> tuple[int, int]:
        return int(np.abs(self._ys - y).argmin()), int(np.abs(self._xs - x).argmin())

    def _tiles(self, points: Array) -> Array:
        columns, rows = ((points - self.world.bounds[:2]) // self._tile).T
        return np.unique(columns + 1j * rows)

    def coverage(self, path: Array) -> float:
        """The share of the floor's tiles that a path of (x, y) rows enters."""
        return float(np.isin(self._tiles(self._nodes), self._tiles(path)).mean())
