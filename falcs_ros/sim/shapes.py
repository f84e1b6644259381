"""The world file: a walled room and the obstacles in it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import shapely
from shapely import affinity

from falcs_ros.base.errors import InputError
from falcs_ros.base.settings import REQUIRED, setting
from falcs_ros.fuzzy.schema import Array

MAX_SIDE = 200.0
MAX_POINTS = 200
MAX_EDGES = 50_000
MAX_CROSSINGS = 20_000
MAX_OVERLAPS = 500_000
_THICKNESS = 0.05
_NEEDS = {
    "box": ("at", "size"),
    "circle": ("at", "radius"),
    "polygon": ("points",),
    "wall": ("points",),
}

Point = tuple[float, float]


@dataclass(frozen=True)
class Obstacle:
    shape: str = setting(REQUIRED, "The kind of obstacle", choices=tuple(_NEEDS))
    at: Point | None = setting(None, "Box, circle: the centre", 0, MAX_SIDE, "m")
    size: Point | None = setting(None, "Box: its length and width", 0.001, MAX_SIDE, "m")
    angle: float = setting(0.0, "Box: turned anticlockwise by this", -360, 360, "degrees")
    radius: float | None = setting(None, "Circle: its radius", 0.001, MAX_SIDE, "m")
    points: tuple[Point, ...] = setting(
        (), "Polygon: its corners. Wall: its path", 0, MAX_SIDE, "m"
    )
    thickness: float = setting(_THICKNESS, "Wall: its thickness", 0.001, MAX_SIDE, "m")

    def __post_init__(self) -> None:
        for name in ("at", "size", "radius", "points"):
            if bool(getattr(self, name)) != (name in _NEEDS[self.shape]):
                verb = "takes no" if getattr(self, name) else "needs"
                raise InputError(f"a {self.shape} {verb} '{name}'")
        if self.angle and self.shape != "box":
            raise InputError(f"a {self.shape} takes no 'angle'")
        if self.thickness != _THICKNESS and self.shape != "wall":
            raise InputError(f"a {self.shape} takes no 'thickness'")
        least = {"polygon": 3, "wall": 2}.get(self.shape, 0)
        if not least <= len(set(self.points)) <= len(self.points) <= MAX_POINTS:
            raise InputError(f"a {self.shape} needs {least} to {MAX_POINTS} different points")
        if self.shape == "polygon" and not self.outline().is_valid:
            raise InputError("the polygon is flat or crosses itself; list its corners in order")

    def outline(self) -> shapely.Polygon:
        if self.at and self.radius:
            return shapely.Point(self.at).buffer(self.radius, quad_segs=6)
        if self.at and self.size:
            (x, y), (length, width) = self.at, self.size
            upright = shapely.box(x - length / 2, y - width / 2, x + length / 2, y + width / 2)
            return affinity.rotate(upright, self.angle)
        if self.shape == "polygon":
            return shapely.Polygon(self.points)
        return self.path().buffer(self.thickness / 2, cap_style="flat", join_style="mitre")

    def path(self) -> shapely.LineString:
        return shapely.LineString(self.points)


@dataclass(frozen=True)
class Room:
    size: Point = setting(
        REQUIRED, "Width and height; (0, 0) is the lower left", 0.05, MAX_SIDE, "m"
    )
    name: str = setting("", "The file's name if not given")
    obstacles: tuple[Obstacle, ...] = setting((), "What stands in the room")
    start: Point | None = setting(None, "Where an export puts the robot", 0, MAX_SIDE, "m")
    heading: float = setting(0.0, "Its heading there, left of east", -360, 360, "degrees")

    def __post_init__(self) -> None:
        if self.heading and self.start is None:
            raise InputError("a 'heading' needs a 'start'")
        for number, obstacle in enumerate(self.obstacles, start=1):
            for x, y in [obstacle.at] if obstacle.at else obstacle.points:
                if x > self.size[0] or y > self.size[1]:
                    raise InputError(
                        f"obstacles: item {number}: ({x:g}, {y:g}) is outside the room"
                    )

    def floor(self) -> shapely.Geometry:
        _check_intricacy(_edges([o.path() for o in self.obstacles if o.shape == "wall"]))
        outlines = [obstacle.outline() for obstacle in self.obstacles]
        _check_intricacy(_edges(shapely.boundary(outlines)))
        return shapely.box(0, 0, *self.size).difference(shapely.union_all(outlines))


def _edges(lines: Sequence[shapely.Geometry]) -> Array:
    parts = shapely.get_parts(np.array(lines, dtype=object))
    points, line = shapely.get_coordinates(parts, return_index=True)
    return np.stack([points[:-1], points[1:]], axis=1)[line[:-1] == line[1:]]


def _check_intricacy(ends: Array) -> None:
    """Joining shapes takes time for each pair of edges whose boxes overlap, more if they meet."""
    if len(ends) > MAX_EDGES:
        raise InputError(f"the obstacles have {len(ends)} edges; the limit is {MAX_EDGES}")
    edges = shapely.linestrings(ends)
    tree, overlaps, crossings = shapely.STRtree(edges), 0, 0
    for first in range(0, len(edges), 16):
        pairs = tree.query(edges[first : first + 16]) + [[first], [0]]
        # An edge always meets itself and the next of its outline.
        pairs = pairs[:, pairs[1] > pairs[0] + 1]
        overlaps += pairs.shape[1]
        crossings += int(shapely.intersects(*edges[pairs]).sum())
        if crossings > MAX_CROSSINGS:
            raise InputError(
                f"the obstacles' edges meet more often than the limit of {MAX_CROSSINGS}"
            )
        if overlaps > MAX_OVERLAPS:
            raise InputError(
                f"the obstacles' edges are too crowded: more than the limit of {MAX_OVERLAPS}"
                " pairs have bounding boxes that overlap"
            )
