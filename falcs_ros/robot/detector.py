"""The T-maze's five bits, from a Khepera's infrared and light readings."""

import math
from collections.abc import Sequence

from falcs_ros.robot.profile import RobotProfile

CELL = 0.11  # m across
_LIT = 300.0  # lx
_FACING = 15  # degrees. A sensor this near to a side's direction looks at that side.


class Detector:
    """Whether front, left, behind and right are open, and whether there is light."""

    def __init__(self, robot: RobotProfile) -> None:
        self._sides = [
            [
                index
                for index, sensor in enumerate(robot.sensors)
                if abs(math.remainder(sensor.angle - side, 360)) <= _FACING
            ]
            for side in (0, 90, 180, 270)
        ]
        # Halfway between a wall, as seen from the middle of a cell, and no echo.
        self._open = (CELL / 2 - robot.radius + robot.max_range) / 2

    def bits(self, ranges: Sequence[float], light: float) -> list[bool]:
        sides = [all(ranges[index] > self._open for index in side) for side in self._sides]
        return [*sides, light > _LIT]
