"""The guard's geometry: what may be sent to the wheels. Only it knows the robot's shape."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from falcs_ros.base.settings import setting
from falcs_ros.fuzzy.schema import Array
from falcs_ros.robot.echoes import Echoes
from falcs_ros.robot.motion_check import MotionCheck
from falcs_ros.robot.perception import Pose
from falcs_ros.robot.profile import RobotProfile

# Shares of the wanted speed and turn rate, tried in order. Turning is kept longest: it is the way out.
_RETREATS = ((1, 1), (0.6, 1), (0.3, 1), (0.1, 1), (0, 1), (0, 0.3), (0.3, 0))
_MOMENTS = np.linspace(0.2, 1, 5)
_AHEAD, _BEHIND = 20, 150  # degrees
_BLOCKED_SECONDS = 2.0
_BACKING_SECONDS = 1.5
_TURNING_SECONDS = 1.2


@dataclass(frozen=True)
class GuardSettings:
    speed_up_time: float = setting(
        0.5, "From rest to full speed takes at least this", 0.01, 60, "s"
    )
    turn_up_time: float = setting(
        0.125, "From straight to the full turn rate takes at least this", 0.01, 60, "s"
    )
    braking_time: float = setting(
        0.5, "How long the base takes to stop from full speed", 0, 10, "s"
    )
    reaction_time: float = setting(
        0.5, "From an echo to the wheels' answer, at worst", 0.05, 5, "s"
    )
    margin: float = setting(0.15, "The gap kept round the body, as a share of its radius", 0, 5)
    stuck_time: float = setting(8.0, "Back off after getting nowhere for this long", 1, 3600, "s")


class Verdict(NamedTuple):
    """`reason` is empty if the command stands. `intervention` is the share refused for an obstacle."""

    speed: float
    turn_rate: float
    reason: str = ""
    intervention: float = 0.0


class Guard:
    """Call `sense` for each sweep, and `filter` for each command. A zero command is always zero."""

    def __init__(self, robot: RobotProfile, settings: GuardSettings | None = None) -> None:
        self.robot, self.settings = robot, settings or GuardSettings()
        margin = self.settings.margin * robot.radius
        # Discs, as centres and radii. Within a sensor's disc, a reading would count as a collision.
        body = [(0j, robot.radius + margin), (complex(-robot.tail), robot.radius + margin)]
        sensors = [
            (complex(s.x, s.y), robot.collision_distance + margin / 3) for s in robot.sensors
        ]
        self._centres, self._radii = map(np.array, zip(*body, *sensors, strict=True))
        self._body_discs = len(body)
        self._extent = float((np.abs(self._centres) + self._radii).max())
        self._echoes = Echoes(
            robot, self._extent + 1.3 * robot.max_speed * self._horizon(robot.max_speed)
        )
        self._angles = np.array([math.remainder(sensor.angle, 360) for sensor in robot.sensors])
        off_course = np.abs(self._angles)
        self._ahead, self._behind = (
            off_course <= max(_AHEAD, off_course.min()),
            off_course >= _BEHIND,
        )
        self.reset()

    def reset(self) -> None:
        self._echoes.forget()
        self._motion = MotionCheck(self.robot)
        self._ranges = np.full(len(self._angles), math.nan)
        self._sent = (0.0, 0.0)
        self._place = self._anchor = (math.nan, math.nan)
        self._was_too_near = np.zeros(len(self._angles), bool)
        self._blocked_for = self._stuck_for = self._recovery_left = self._way_out = 0.0

    @property
    def recovering(self) -> bool:
        return self._recovery_left > 0

    @property
    def contradiction(self) -> str:
        return self._motion.contradiction

    @property
    def stalled(self) -> bool:
        return self._motion.stalled

    def sense(self, ranges: Array, pose: Pose) -> None:
        """Ranges in metres, NaN where unknown. With no finite pose, only this sweep is known."""
        self._ranges, self._place = np.array(ranges, float), pose[:2]
        if not math.isfinite(sum(pose)):
            self._echoes.forget()
            pose = (0.0, 0.0, 0.0)
        self._echoes.hear(self._ranges, pose)
        # One such reading may be a wild one.
        too_near = self._ranges < self.robot.collision_distance
        if (too_near & self._was_too_near).any():
            self.back_off()
        self._was_too_near = too_near

    def check_motion(self, speed: float, turn_rate: float, seconds: float) -> None:
        """Hold the measured motion against what `filter` last sent."""
        self._motion.update(self._sent, (speed, turn_rate), seconds)

    def back_off(self) -> None:
        """Reverse a little if the way is known to be clear, then turn towards the more open side."""
        if not self.recovering:
            room = np.sqrt(np.nan_to_num(self._ranges)) * (np.abs(self._angles) < 100)
            self._way_out = 1.0 if room @ np.sign(self._angles) >= 0 else -1.0
            self._recovery_left = _BACKING_SECONDS + _TURNING_SECONDS / self.robot.max_turn_rate

    def filter(self, speed: float, turn_rate: float, seconds: float) -> Verdict:
        """`seconds` have passed since the last call."""
        if not math.isfinite(speed + turn_rate):
            verdict = Verdict(0.0, 0.0, "the command is not finite")
        elif self.contradiction:
            verdict = Verdict(0.0, 0.0, self.contradiction)
        elif not (speed or turn_rate):
            verdict = Verdict(0.0, 0.0)
            self._blocked_for = self._stuck_for = self._recovery_left = 0.0
        elif self.recovering:
            verdict = self._recover(seconds)
        else:
            verdict = self._safest(*self._limited(speed, turn_rate, seconds))
            self._watch_progress(verdict, seconds)
        self._sent = verdict.speed, verdict.turn_rate
        return verdict

    def _limited(self, speed: float, turn_rate: float, seconds: float) -> tuple[float, float]:
        """Within the profile's limits, and speeding up gently. Slowing down is never held back."""

        def limited(wanted: float, last: float, most: float, time_to_most: float) -> float:
            most = min(
                most, (abs(last) if wanted * last > 0 else 0) + most * seconds / time_to_most
            )
            return min(max(wanted, -most), most)

        robot, settings = self.robot, self.settings
        return (
            limited(speed, self._sent[0], robot.max_speed, settings.speed_up_time),
            limited(turn_rate, self._sent[1], robot.max_turn_rate, settings.turn_up_time),
        )

    def _can_see(self, speed: float) -> bool:
        facing = self._ahead if speed > 0 else self._behind
        return not speed or bool(facing.any() and np.isfinite(self._ranges[facing]).all())

    def _safest(self, speed: float, turn_rate: float) -> Verdict:
        if not self._can_see(speed):
            reason = f"the range {'ahead' if speed > 0 else 'behind'} is unknown"
            return self._safest(0.0, turn_rate)._replace(reason=reason)
        for speed_share, turn_share in _RETREATS:
            if self._is_clear(speed * speed_share, turn_rate * turn_share):
                break
        else:
            speed_share = turn_share = 0
        speeds = abs(speed) / self.robot.max_speed, abs(turn_rate) / self.robot.max_turn_rate
        refused = max(speeds[0] * (1 - speed_share), speeds[1] * (1 - turn_share))
        reason = "an obstacle is in the way" if refused else ""
        return Verdict(speed * speed_share, turn_rate * turn_share, reason, refused)

    def _horizon(self, speed: float) -> float:
        return (
            self.settings.reaction_time
            + self.settings.braking_time * abs(speed) / self.robot.max_speed / 2
        )

    def _gaps(self, speed: float, turn_rate: float) -> Array:
        """Indexed [disc, moment, echo], along the path that a command would sweep."""
        times = np.append(0, self._horizon(speed) * _MOMENTS)
        points = self._echoes.near
        points = points[np.abs(points) < self._extent + abs(speed) * times[-1]]
        half_turns = turn_rate * times / 2
        places = speed * times * np.sinc(half_turns / math.pi) * np.exp(1j * half_turns)
        seen = (points - places[:, None]) * np.exp(-2j * half_turns)[:, None]
        return np.asarray(np.abs(seen - self._centres[:, None, None]) - self._radii[:, None, None])

    def _is_clear(self, speed: float, turn_rate: float, spare_sensors: bool = True) -> bool:
        """Whether the swept path keeps clear of every echo, or leaves those that it is already on."""
        gaps = self._gaps(speed, turn_rate)
        # The body may close on no echo inside its margin. The sensors may slide along one.
        body = gaps[: self._body_discs].min(axis=0)
        sensors = gaps[self._body_discs :].min(axis=(0, 2), initial=0)
        closing = spare_sensors and sensors.min() < sensors[0] - 1e-9
        return not closing and bool((body >= np.minimum(body[0], 0) - 1e-9).all())

    def _watch_progress(self, verdict: Verdict, seconds: float) -> None:
        halted = verdict.intervention and abs(verdict.speed) < 0.06 * self.robot.max_speed
        self._blocked_for = self._blocked_for + seconds if halted else 0.0
        self._stuck_for += seconds
        if not math.dist(self._place, self._anchor) < self.robot.radius / 2:
            self._anchor, self._stuck_for = self._place, 0.0
        if self._blocked_for > _BLOCKED_SECONDS or self._stuck_for > self.settings.stuck_time:
            self.back_off()

    def _recover(self, seconds: float) -> Verdict:
        robot, turning_seconds = self.robot, _TURNING_SECONDS / self.robot.max_turn_rate
        self._blocked_for = self._stuck_for = 0.0
        crawl, turn = min(0.4 * robot.max_speed, robot.radius), self._way_out * robot.max_turn_rate
        moves = [
            (0.0, turn),
            (crawl, turn),
            (crawl, 0.0),
            (0.0, -turn),
            (crawl, -turn),
            (-crawl, 0.0),
        ]
        if self._recovery_left > turning_seconds:
            moves.insert(0, moves.pop())
        moves += [(speed / 4, turn_rate / 4) for speed, turn_rate in moves]
        moves = [self._limited(*move, seconds) for move in moves if self._can_see(move[0])]
        move = next((each for each in moves if self._is_clear(*each)), None)
        if move is None:
            # Wedged: spare only the body, and take what leaves the most room.
            moves = [each for each in moves if self._is_clear(*each, spare_sensors=False)]
            move = max(
                moves, key=lambda each: self._gaps(*each)[:, -1].min(initial=1), default=(0.0, 0.0)
            )
        if move[0] >= 0:
            self._recovery_left = min(self._recovery_left, turning_seconds)
        if move[1] * turn < 0:
            self._way_out = -self._way_out
        self._recovery_left -= seconds
        return Verdict(*move, "backing off")
