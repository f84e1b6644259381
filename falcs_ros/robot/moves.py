"""Left, right and forward among square cells, steered by odometry and the infrared readings."""

import cmath
import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from falcs_ros.robot.detector import CELL, Detector
from falcs_ros.robot.perception import Pose
from falcs_ros.robot.profile import RobotProfile

_NEAR_ENOUGH, _STRAIGHT_ENOUGH = 0.002, 0.03  # m, rad
_LOOK_AHEAD = 0.04  # m to the point on the centre line that the robot steers for
_MOST_SECONDS = 15.0
# How far odometry is doubted after a move (m, m, rad), and a reading against the cell's walls (m).
_DOUBT, _READING_DOUBT = np.array([0.003, 0.003, 0.08]), 0.001
_WILD = 0.012  # m. A reading this far from what is expected is of something else.
_NUDGE = 0.01
_NUDGES = np.vstack([np.zeros(3), np.diag(_DOUBT) * _NUDGE])
_NORMALS = np.array([1, 1j, -1, -1j])


class Sensed(NamedTuple):
    ranges: Sequence[float]
    light: float
    odometry: Pose


class MoveError(RuntimeError):
    """A move did not end in time."""


class Moves:
    """`drive` follows a speed and a turn rate for one period, and says what is then sensed.

    The robot keeps only its pose relative to the middle of the cell that it is bound for, facing
    the way that it should. It has no map.
    """

    def __init__(self, robot: RobotProfile, drive: Callable[[float, float], Sensed]) -> None:
        self._robot, self._drive, self._detector = robot, drive, Detector(robot)
        self._mounts = np.array([[complex(sensor.x, sensor.y)] for sensor in robot.sensors])
        self._facings = np.exp(1j * np.radians([[sensor.angle] for sensor in robot.sensors]))

    def begin(self, sensed: Sensed) -> list[bool]:
        """The robot has been put down in a cell, roughly square to it. Each move gives the bits."""
        self._sensed, self._offset, self._askew = sensed, 0j, 0.0
        return self._look()

    def turn(self, quarters: int) -> list[bool]:
        """To the left, or to the right if negative."""
        self._offset /= 1j**quarters
        self._askew -= quarters * math.pi / 2
        return self._arrive(travelling=False)

    def forward(self) -> list[bool]:
        """Into the next cell. Before a wall, the robot stays."""
        if not self._bits[0]:
            return self._bits
        self._offset -= CELL
        return self._arrive(travelling=True)

    def _arrive(self, travelling: bool) -> list[bool]:
        period = self._robot.period
        for _ in range(round(_MOST_SECONDS / period)):
            if travelling and self._offset.real < -_NEAR_ENOUGH:
                course = math.atan2(-self._offset.imag, _LOOK_AHEAD)
                # The last step straightens up.
                last = -self._offset.real <= self._robot.max_speed * period
                self._step(
                    -self._offset.real / period, (course * (not last) - self._askew) / period
                )
            elif abs(self._askew) > _STRAIGHT_ENOUGH:
                self._step(0.0, -self._askew / period)
            else:
                return self._look()
        raise MoveError(f"a move has not ended after {_MOST_SECONDS:g} s: is the robot held up?")

    def _step(self, speed: float, turn_rate: float) -> None:
        robot, (x, y, heading) = self._robot, self._sensed.odometry
        self._sensed = self._drive(
            min(speed, robot.max_speed),
            min(max(turn_rate, -robot.max_turn_rate), robot.max_turn_rate),
        )
        new_x, new_y, new_heading = self._sensed.odometry
        self._offset += complex(new_x - x, new_y - y) * cmath.rect(1, self._askew - heading)
        self._askew += math.remainder(new_heading - heading, math.tau)

    def _look(self) -> list[bool]:
        """Detect the cell's walls, and correct the pose by one least-squares step against them."""
        self._bits = self._detector.bits(self._sensed.ranges, self._sensed.light)
        normals = _NORMALS[np.logical_not(self._bits[:4])]
        poses = (_NUDGES + (self._offset.real, self._offset.imag, self._askew)).T[..., None, None]
        # Indexed [pose, sensor, wall]. An echo comes from the part of a cone nearest the normal.
        turned = np.exp(1j * poses[2]) / normals
        gaps = CELL / 2 - ((poses[0] + 1j * poses[1]) / normals + self._mounts * turned).real
        slant = np.abs(np.angle(self._facings * turned)) - math.radians(self._robot.cone) / 2
        echoes = gaps / np.cos(slant.clip(0, 1.5))
        expected = echoes.min(axis=2, initial=1.0)
        # Into a corner, a reading shortens whichever way the robot is askew.
        one_wall = (echoes[0] < expected[0, :, None] + _WILD).sum(axis=1) == 1

        ranges = np.asarray(self._sensed.ranges)
        errors = ranges - expected[0]
        usable = one_wall & (np.abs(errors) < _WILD) & (ranges < 0.95 * self._robot.max_range)
        slopes = (expected[1:] - expected[0])[:, usable] / _NUDGE
        change = np.linalg.solve(
            slopes @ slopes.T + _READING_DOUBT**2 * np.eye(3), slopes @ errors[usable]
        )
        ahead, left, turn = (change * _DOUBT).tolist()
        self._offset += complex(ahead, left)
        self._askew += turn
        return self._bits
