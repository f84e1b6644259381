"""A world as a ROS map_server map."""

import io
import math

import numpy as np
import yaml
from PIL import Image

from falcs_ros.base.errors import blamed_on
from falcs_ros.base.settings import parse
from falcs_ros.sim.export.layout import identifier
from falcs_ros.sim.occupancy import MapFile, check_size
from falcs_ros.sim.world import World

_FREE = 254


def map_files(world: World, resolution: float) -> dict[str, bytes]:
    """Each file's name and content. All that is not floor is occupied, with a border of a pixel."""
    # Not the world's bare name, which its own file has.
    name = f"{identifier(world.name)}_map"
    left, bottom = (round(low - resolution, 9) for low in world.bounds[:2])
    values = {
        "image": f"{name}.pgm",
        "mode": "trinary",
        "resolution": resolution,
        "origin": [left, bottom, 0.0],
        "negate": 0,
        "occupied_thresh": 0.65,
        "free_thresh": 0.196,
    }
    parse(MapFile, values)  # Refuses a resolution that could not be loaded again.
    columns, rows = (
        math.ceil(side / resolution - 1e-6) + 2 for side in (world.width, world.height)
    )
    with blamed_on("the map"):
        check_size(columns, rows, resolution)
    xs = left + (np.arange(columns) + 0.5) * resolution
    ys = bottom + (np.arange(rows)[::-1] + 0.5) * resolution
    # Half a pixel of room about each centre, so that a wall thinner than a pixel has no gap.
    room = resolution / 2 * (1 - 1e-6)
    free = np.array([world.clearance(xs, np.full(columns, y), room) >= room for y in ys])
    image = io.BytesIO()
    Image.fromarray(free.astype(np.uint8) * _FREE).save(image, "PPM")
    text = yaml.safe_dump(values, sort_keys=False, default_flow_style=None)
    return {f"{name}.yaml": text.encode(), f"{name}.pgm": image.getvalue()}
