"""What every export shares: names, numbers, the walls, the start and the robot's proportions."""

import math
import re
from typing import NamedTuple

import numpy as np
import shapely

from falcs_ros.base.errors import InputError
from falcs_ros.fuzzy.schema import Array
from falcs_ros.robot.perception import Pose
from falcs_ros.robot.profile import RobotProfile
from falcs_ros.sim.floor import Floor
from falcs_ros.sim.world import World

MAX_WALLS = 50_000
RAYS = 3  # across a sensor's cone, as in our simulator
NARROWEST_CONE = 0.2  # degrees; a fan of rays needs some width
SWEEPS = 2  # in a control step

# In radii of the robot. The sensors sit above the body, which would hide the walls from them.
BODY_BOTTOM, BODY_TOP, SENSOR_HEIGHT, WALL_HEIGHT = 0.1, 0.9, 1.1, 2.2
WALL_THICKNESS = 0.02


def identifier(name: str) -> str:
    """A user's name, cut down to what is safe in a file name, a topic and Stage's strings."""
    return re.sub(r"[^A-Za-z0-9]+", "_", name)[:64].strip("_") or "unnamed"


def numbers(*values: float) -> str:
    """Stage reads no exponent."""
    return " ".join(f"{round(value, 6) + 0.0:f}".rstrip("0").rstrip(".") for value in values)


class Slab(NamedTuple):
    """A thin upright box behind one edge of the floor."""

    corners: Array
    length: float
    heading: float


def slabs(world: World, robot: RobotProfile) -> list[Slab]:
    if len(world.segments) > MAX_WALLS:
        raise InputError(
            f"the world has {len(world.segments)} edges; the limit for an export is {MAX_WALLS}"
        )
    # In normal form the floor is to the right of every edge, whichever GEOS cut it.
    rings = shapely.get_rings(shapely.get_parts(shapely.normalize(world.floor)))
    found = []
    for points in map(shapely.get_coordinates, rings):
        for start, end in zip(points[:-1], points[1:], strict=True):
            (east, north), length = (end - start).round(9) + 0.0, math.dist(start, end)
            if length > 1e-5:
                back = np.array([-north, east]) * WALL_THICKNESS * robot.radius / length
                corners = np.array([start, end, end + back, start + back])
                found.append(Slab(corners, length, math.atan2(north, east)))
    return found


def start_pose(world: World, robot: RobotProfile) -> Pose:
    """The world's own start, or the roomiest spot."""
    if world.start is None:
        spots = Floor(world, robot).spots
        room = world.clearance(spots[:, 0], spots[:, 1], 10 * robot.radius)
        x, y = spots[room.round(6).argmax()].tolist()
        return x, y, 0.0
    x, y, _ = world.start
    if world.clearance(np.array([x]), np.array([y]), robot.radius)[0] < robot.radius:
        raise InputError(f"'{robot.name}' does not fit at the world's start, ({x:g}, {y:g})")
    return world.start
