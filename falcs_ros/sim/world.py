"""A world is its free floor, with the walls indexed for the simulator."""

import math
import os
from hashlib import sha256
from pathlib import Path

import numpy as np
import shapely

from falcs_ros.base.errors import InputError, blamed_on, unknown
from falcs_ros.base.files import plain_key, read_yaml, shipped
from falcs_ros.base.settings import parse
from falcs_ros.fuzzy.schema import Array
from falcs_ros.robot.perception import Pose
from falcs_ros.sim import generate, kernels, occupancy
from falcs_ros.sim.shapes import Room

GENERATORS = {"random": generate.clutter, "deadends": generate.dead_ends}


class World:
    def __init__(
        self,
        name: str,
        floor: shapely.Geometry,
        bounds: tuple[float, float, float, float],
        start: Pose | None = None,
    ) -> None:
        if floor.is_empty:
            raise InputError("the world has no free floor")
        self.name = name
        self.floor = floor
        self.bounds = bounds
        self.start = start
        self.width, self.height = bounds[2] - bounds[0], bounds[3] - bounds[1]
        self.segments = _segments(floor)
        self.walls, self.first = _index(self.segments, floor.bounds)
        shapely.prepare(floor)

    @classmethod
    def of_room(cls, room: Room) -> "World":
        start = (*room.start, math.radians(room.heading)) if room.start else None
        return cls(room.name, room.floor(), (0.0, 0.0, *room.size), start)

    @property
    def identity(self) -> str:
        """The same for the same floor, whatever the file is called."""
        return f"world {sha256(self.segments.round(4).tobytes()).hexdigest()[:12]}"

    @property
    def free_area(self) -> float:
        return float(self.floor.area)

    def clearance(self, xs: Array, ys: Array, limit: float) -> Array:
        """The distance from each point to the nearest wall, up to `limit`; 0 off the floor."""
        free = shapely.contains_xy(self.floor, xs, ys)
        distances = np.zeros(free.shape)
        distances[free] = kernels.clearances(self.walls, self.first, xs[free], ys[free], limit)
        return distances


def _segments(floor: shapely.Geometry) -> Array:
    """Each with the floor on its right, as in shapely's normal form."""
    rings = shapely.get_rings(shapely.get_parts(shapely.normalize(floor)))
    points, ring = shapely.get_coordinates(rings, return_index=True)
    segments = np.hstack([points[:-1], np.diff(points, axis=0)])[ring[:-1] == ring[1:]]
    return np.asarray(segments[np.abs(segments[:, 2:]).sum(axis=1) > 1e-12])


def _index(segments: Array, bounds: tuple[float, float, float, float]) -> tuple[Array, Array]:
    """The grid that `kernels` describes, with about one segment to a cell."""
    width, height = bounds[2] - bounds[0], bounds[3] - bounds[1]
    side = math.sqrt(width * height / len(segments))
    left, bottom = bounds[0] - 1.01 * side, bounds[1] - 1.01 * side
    columns, rows = int(width / side) + 3, int(height / side) + 3
    pairs = kernels.cells_crossed(segments, left, bottom, side, columns, rows)
    cells, members = pairs[np.argsort(pairs[:, 0], kind="stable")].T
    first = 1 + np.searchsorted(cells, np.arange(columns * rows + 1))
    return np.vstack([[left, bottom, side, columns], segments[members]]), first


def builtin_worlds() -> list[str]:
    return sorted(path.stem for path in shipped("worlds").glob("*.yaml"))


def load_world(world: str | Path | World) -> World:
    """A built-in world by name, `random:SEED`, `deadends:SEED`, a world file or a ROS map."""
    if isinstance(world, World):
        return world
    kind, colon, seed = plain_key(world).partition(":")
    if colon and kind in GENERATORS:
        seed = str(world).partition(":")[2].strip()
        if not (seed.isdecimal() and len(seed) < 20):
            raise InputError(f"world '{world}': the seed must be a whole number, as in {kind}:7")
        return World.of_room(GENERATORS[kind](int(seed)))
    path = Path(os.path.expanduser(world))
    if plain_key(world) in builtin_worlds():
        path = shipped("worlds") / f"{plain_key(world)}.yaml"
    elif not path.suffix and not os.path.isfile(path):
        raise unknown("world", world, [*builtin_worlds(), *(f"{kind}:SEED" for kind in GENERATORS)])
    with blamed_on(path):
        if path.suffix.lower() in (".pgm", ".png", ".bmp"):
            raise InputError("is a map's image; give the YAML file that goes with it")
        values = {plain_key(key): value for key, value in read_yaml(path).items()}
        if occupancy.is_map(values):
            return World(path.stem, *occupancy.read_map(values, path.parent))
        return World.of_room(parse(Room, {"name": path.stem, **values}))
