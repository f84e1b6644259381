"""Where obstacles were heard, remembered after they have slipped between the beams."""

import math

import numpy as np

from falcs_ros.fuzzy.schema import Array
from falcs_ros.robot.perception import Pose
from falcs_ros.robot.profile import RobotProfile

_MOST_ECHOES = 400
# A thin obstacle can hide even inside a beam, so one clear reading does not dismiss an echo.
_LIVES = 2


class Echoes:
    """Points are complex numbers, x + iy. `near` holds them in the robot's frame."""

    def __init__(self, robot: RobotProfile, reach: float) -> None:
        self._places = np.array([complex(sensor.x, sensor.y) for sensor in robot.sensors])
        self._facings = np.exp(1j * np.radians([sensor.angle for sensor in robot.sensors]))
        # A reading just under the maximum is no echo, with noise on it.
        self._limits = 0.95 * np.array([robot.limits(sensor)[1] for sensor in robot.sensors])
        half_cone = math.radians(robot.cone) / 2
        self._within_cone = math.cos(half_cone)
        self._fan = np.exp(1j * np.linspace(-half_cone, half_cone, max(3, int(robot.cone / 8) + 2)))
        self._reach, self._grain = reach, robot.radius / 15
        self._support = robot.radius / 2
        self.forget()

    def forget(self) -> None:
        self.near = self._points = np.empty(0, complex)
        self._lives = np.empty(0, int)

    def hear(self, ranges: Array, pose: Pose) -> None:
        """One sweep. An echo may have come from anywhere across its cone."""
        place, facing = complex(*pose[:2]), complex(math.cos(pose[2]), math.sin(pose[2]))
        old = (self._points - place) / facing
        seen_from = (old[:, None] - self._places) / self._facings
        gaps = np.abs(seen_from)
        clear = np.minimum(ranges, self._limits) - self._grain
        lives = self._lives - ((seen_from.real >= gaps * self._within_cone) & (gaps < clear)).any(
            axis=1
        )
        kept = (lives > 0) & (np.abs(old) < self._reach)

        heard = ranges < np.minimum(self._limits, self._reach)
        new = (
            self._places[heard, None] + (ranges * self._facings)[heard, None] * self._fan
        ).ravel()
        # An echo with none near it from before may be a wild reading: heed it now, but do not keep it.
        confirmed = (np.abs(new[:, None] - old) < self._support).any(axis=1)
        near = np.concatenate([new, old[kept]])
        lives = np.concatenate([np.where(confirmed, _LIVES, 0), lives[kept]])
        points = place + near * facing
        _, firsts = np.unique(np.round(points / self._grain), return_index=True)
        firsts = firsts[np.argsort(np.abs(near[firsts]))[:_MOST_ECHOES]]
        self.near, self._points, self._lives = near[firsts], points[firsts], lives[firsts]
