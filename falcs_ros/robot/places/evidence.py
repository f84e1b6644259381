"""What the range sensors have shown of the floor, on a fine grid that grows as the robot travels."""

import math

import numpy as np

from falcs_ros.fuzzy.schema import Array
from falcs_ros.robot.profile import RobotProfile

CELLS_A_PLACE = 5
_CELLS_A_RADIUS = 2.2
# Farther off, a cone is wider than a door.
_HEARING = 28
_SUREST = 24
_CLEARED = 2


class Sonars:
    """Turns a sweep into cells found clear, and cells that may have echoed. Lengths are in cells."""

    def __init__(self, robot: RobotProfile) -> None:
        self.cell = robot.radius / _CELLS_A_RADIUS
        limits = np.array([0.95 * robot.limits(each)[1] for each in robot.sensors]) / self.cell
        self._limits = limits.clip(max=_HEARING)
        self._places = (
            np.array([complex(each.x, each.y) for each in robot.sensors])[:, None] / self.cell
        )
        fan = robot.cone * np.linspace(-0.5, 0.5, int(robot.cone / 3) + 2)
        self._rays = np.exp(
            1j * np.radians(np.array([each.angle for each in robot.sensors])[:, None] + fan)
        )
        self._along = np.arange(0, self._limits.max(), 0.8)
        self._cones = self._places[..., None] + self._rays[..., None] * self._along
        self.reach = math.ceil(self._limits.max() + np.abs(self._places).max()) + 1

    def read(self, ranges: Array, heading: float) -> tuple[Array, Array, Array]:
        """As offsets from the robot, x + iy: what is clear, what echoed, and the weight of each echo."""
        facing, cells = complex(math.cos(heading), math.sin(heading)), ranges / self.cell
        clear = np.broadcast_to(
            (self._along < np.minimum(cells - 1, self._limits)[:, None])[:, None], self._cones.shape
        )
        heard = cells < self._limits
        echoes = self._places[heard] + self._rays[heard] * (cells[heard, None] + 0.3)
        # The nearer an echo, the less doubt where in its cone it came from.
        weights = np.broadcast_to((36 / (cells[heard, None] + 1)).clip(1, 6).round(), echoes.shape)
        return self._cones[clear] * facing, echoes.ravel() * facing, weights.ravel().astype(np.int8)


def weigh(solid: Array, centre: complex, clear: Array, echoes: Array, weights: Array) -> None:
    """Add a sweep to `solid[row, column]`, which is positive for a wall, negative for floor and 0 if unseen."""
    flat, columns = solid.reshape(-1), solid.shape[1]
    for offsets, change, sign in ((clear, -_CLEARED, -1), (echoes, weights, 1)):
        points = centre + offsets
        cells = points.imag.astype(int) * columns + points.real.astype(int)
        sums = (flat[cells] + change).clip(-_SUREST // 2, _SUREST)
        flat[cells] = np.where(sums == 0, sign, sums)
