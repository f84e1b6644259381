"""A world in characters, for a terminal."""

import numpy as np
import shapely

from falcs_ros.sim.world import World


def sketch(world: World, columns: int = 64) -> str:
    """A character is twice as tall as wide. One that touches a wall is `#`, so thin walls show."""
    left, bottom, right, top = world.bounds
    step = max(world.width, world.height) / columns
    xs, ys = np.meshgrid(
        np.arange(left - step, right + step / 2, step), np.arange(top, bottom - 3 * step, -2 * step)
    )
    inset = step / 1000
    free = shapely.covers(
        world.floor, shapely.box(xs + inset, ys + inset, xs + step - inset, ys + 2 * step - inset)
    )
    return "\n".join("".join(row) for row in np.where(free, " ", "#"))
