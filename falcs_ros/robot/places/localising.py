"""A steady pose from odometry, which drifts, and a localised pose, which is noisy and may jump."""

import cmath

from falcs_ros.robot.perception import Pose, wrapped

_PULL = 0.15


class SteadyPose:
    """With no fix, it is odometry itself."""

    def __init__(self, jump: float) -> None:
        self._jump = jump
        self._shift, self._turn, self._fixes = 0j, 0.0, 0

    def at(self, odometry: Pose) -> Pose:
        place = self._shift + complex(*odometry[:2]) * cmath.rect(1, self._turn)
        return place.real, place.imag, wrapped(odometry[2] + self._turn)

    def fix(self, localised: Pose, odometry: Pose) -> None:
        """Both poses are of one moment. A fix that is far from the estimate is a relocalisation."""
        x, y, heading = self.at(odometry)
        miss, twist = complex(*localised[:2]) - complex(x, y), wrapped(localised[2] - heading)
        self._fixes = 1 if abs(miss) > self._jump or abs(twist) > 0.3 else self._fixes + 1
        pull = max(_PULL, 1 / self._fixes)
        self._turn += pull * twist
        self._shift = (
            complex(x, y) + pull * miss - complex(*odometry[:2]) * cmath.rect(1, self._turn)
        )
