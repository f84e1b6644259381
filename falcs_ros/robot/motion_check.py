"""Whether the robot moves as it is told to."""

import math

from falcs_ros.robot.profile import RobotProfile

# In seconds. They are long enough for a base that lags, or takes a second to brake.
_SMOOTHING = 1.0
_MEMORY = 2.0
_CONTRADICTION = 0.75
_STALL = 2.0


class _Axis:
    """Speed or turn rate, as shares of the most that the profile allows."""

    def __init__(self, name: str) -> None:
        self._name = name
        self._sent = self._measured = self.lately = self._wrong_for = 0.0

    def update(self, sent: float, measured: float, seconds: float) -> str:
        share = 1 - math.exp(-seconds / _SMOOTHING)
        self._sent += share * (sent - self._sent)
        self._measured += share * (measured - self._measured)
        self.lately = max(abs(sent), self.lately - seconds / _MEMORY)
        opposed = (
            self._sent * self._measured < 0 and min(abs(self._sent), abs(self._measured)) > 0.2
        )
        # A robot that was told nothing lately is being pushed or driven by someone else.
        excessive = self.lately > 0 and abs(measured) > self.lately + 0.5
        self._wrong_for = self._wrong_for + seconds if opposed or excessive else 0.0
        if self._wrong_for < _CONTRADICTION:
            return ""
        return (
            f"the measured {self._name} is {'opposite to' if opposed else 'far above'} the command"
        )


class MotionCheck:
    """`contradiction` latches. `stalled` holds while commands bring no motion."""

    def __init__(self, robot: RobotProfile) -> None:
        self._limits = robot.max_speed, robot.max_turn_rate
        self._axes = _Axis("speed"), _Axis("turn rate")
        self._still_for = 0.0
        self.contradiction = ""

    @property
    def stalled(self) -> bool:
        return self._still_for >= _STALL

    def update(
        self, sent: tuple[float, float], measured: tuple[float, float], seconds: float
    ) -> None:
        if not math.isfinite(sum(measured)):
            return
        # Capped, because one spike must not decide: Gazebo's odometry has one in every revolution.
        told, made = (
            [
                max(-3, min(value / limit, 3))
                for value, limit in zip(each, self._limits, strict=True)
            ]
            for each in (sent, measured)
        )
        for axis, one, other in zip(self._axes, told, made, strict=True):
            self.contradiction = self.contradiction or axis.update(one, other, seconds)
        if max(map(abs, made)) > 0.03:
            self._still_for = 0.0
        elif max(map(abs, told)) > 0.1:
            self._still_for += seconds
