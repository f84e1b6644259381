"""A ROS map_server map: which pixels Nav2's loader calls free, and their exact outline."""

import io
import math
import warnings
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import shapely
from PIL import Image, UnidentifiedImageError
from shapely import affinity

from falcs_ros.base.errors import InputError, blamed_on
from falcs_ros.base.files import read_bytes
from falcs_ros.base.settings import REQUIRED, declarations, parse, setting
from falcs_ros.fuzzy.schema import Array

MAX_IMAGE_BYTES = 100_000_000
MAX_PIXELS = 25_000_000
MAX_SIDE = 1000.0
MAX_EDGES = 200_000
_FORMATS = ("PPM", "PNG", "BMP", "JPEG", "GIF", "TIFF")


@dataclass(frozen=True)
class MapFile:
    image: str = setting(REQUIRED, "The image's path, from this file's folder")
    resolution: float = setting(REQUIRED, "The side of a pixel", 0.0001, 10, "m")
    origin: tuple[float, float, float] = setting(
        REQUIRED, "x, y and yaw in radians of the image's lower left corner", -1e7, 1e7
    )
    negate: bool = setting(REQUIRED, "1 if black is free, 0 if white is")
    occupied_thresh: float = setting(REQUIRED, "The occupancy from which a pixel is a wall", 0, 1)
    free_thresh: float = setting(REQUIRED, "The occupancy up to which a pixel is free", 0, 1)
    mode: str = setting("trinary", "How shades are read", choices=("trinary", "scale", "raw"))

    def __post_init__(self) -> None:
        if not self.image or "\0" in self.image:
            raise InputError("image: expected a file's path")
        if self.mode != "raw" and self.free_thresh > self.occupied_thresh:
            raise InputError("free_thresh must not be above occupied_thresh")

    def free_shades(self) -> Array:
        """For each of the 256 greys, whether its cell is 0 in the occupancy grid."""
        shades = np.arange(256, dtype=np.float32)
        if self.mode == "raw":
            return np.asarray(shades == 0)
        # Single precision, as in Nav2, decides a grey that is right on the threshold.
        occupancy = shades / 255 if self.negate else 1 - shades / 255
        free = occupancy <= np.float32(self.free_thresh)
        if self.mode == "scale":
            span = self.occupied_thresh - self.free_thresh
            free |= 100 * (occupancy - self.free_thresh) < span / 2
        return np.asarray(free)

    def placed(self, pixels: shapely.Geometry) -> shapely.Geometry:
        """From columns and rows, counted from the lower left, to the map's frame."""
        x, y, yaw = self.origin
        cos, sin = self.resolution * math.cos(yaw), self.resolution * math.sin(yaw)
        return affinity.affine_transform(pixels, [cos, -sin, sin, cos, x, y])


def is_map(values: dict[str, Any]) -> bool:
    return not values.keys().isdisjoint(declarations(MapFile))


def read_map(
    values: dict[str, Any], folder: Path
) -> tuple[shapely.Geometry, tuple[float, float, float, float]]:
    """The free floor and the image's bounds. Keys that map_server ignores are ignored."""
    known = declarations(MapFile)
    spec = parse(MapFile, {key: value for key, value in values.items() if key in known})
    path = folder / spec.image
    with blamed_on(f"image {path}"):
        grey, opaque = _pixels(path, spec.resolution)
        free = spec.free_shades()[grey] & (opaque | (spec.mode == "raw"))
        floor = outline(free[::-1])
    return spec.placed(floor), spec.placed(shapely.box(0, 0, *free.shape[::-1])).bounds


def check_size(columns: int, rows: int, resolution: float) -> None:
    if columns * rows > MAX_PIXELS:
        raise InputError(f"has {columns} x {rows} pixels; the limit is {MAX_PIXELS:,} in all")
    if (side := max(columns, rows) * resolution) > MAX_SIDE:
        raise InputError(f"is {side:g} m across at this resolution; the limit is {MAX_SIDE:g} m")


def _pixels(path: Path, resolution: float) -> tuple[Array, Array]:
    """Each pixel's 8-bit grey, and whether it is opaque."""
    content = io.BytesIO(read_bytes(path, MAX_IMAGE_BYTES))
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", Image.DecompressionBombWarning)
            image = Image.open(content, formats=_FORMATS)
        check_size(*image.size, resolution)
        if image.mode.startswith("I"):
            # Pillow would clip 16-bit greys to 255.
            deep = np.asarray(image).clip(0, 65535)
            return (deep / 257).round().astype(np.uint8), deep != image.info.get("transparency", -1)
        colours = image.convert("RGBA")
        return np.asarray(colours.convert("L")), np.asarray(colours.getchannel("A")) == 255
    except InputError:
        raise
    except Image.DecompressionBombError:
        raise InputError(f"has more pixels than the limit of {MAX_PIXELS:,}") from None
    except UnidentifiedImageError:
        raise InputError("is not a PGM, PNG, BMP, JPEG, GIF or TIFF image") from None
    except (OSError, ValueError, SyntaxError) as error:
        raise InputError(f"is damaged or cut short: {error}") from None


def outline(free: Array) -> shapely.Geometry:
    """The union of the true pixels, where `free[row, column]` is a unit square at (column, row)."""
    padded = np.pad(free, 1).view(np.int8)
    # Not zero where the boundary turns, and 2 or -2 where two pixels meet only at their corners.
    turns = np.abs(np.diff(np.diff(padded, axis=0), axis=1))
    if (count := int(turns.sum())) > MAX_EDGES:
        raise InputError(
            f"its free floor has {count:,} edges; the limit is {MAX_EDGES:,}."
            " Clean it of speckle, or crop it"
        )
    rows, columns = np.nonzero(turns)
    corners = np.column_stack([columns, rows]).repeat(turns[rows, columns], axis=0)
    # Along a row or a column, corners pair off into edges.
    ends = np.vstack([corners, corners[np.lexsort(corners.T[::-1])]]).reshape(-1, 2, 2)
    faces = shapely.get_parts(shapely.polygonize(shapely.linestrings(ends)))
    columns, rows = shapely.get_coordinates(shapely.point_on_surface(faces)).astype(int).T
    return shapely.MultiPolygon(list(faces[free[rows, columns]]))
