"""guard_node: between the learner and the wheels. The geometry is in `falcs_ros.robot.guard`."""

import math
import time

from sensor_msgs.msg import JointState
from std_msgs.msg import String
from std_srvs.srv import Trigger

from falcs_ros.nodes.continuity import CLOCK_STALLED, WatchedClock, teleported
from falcs_ros.nodes.diagnostics import ERROR, OK, WARN, Diagnostics, Finding
from falcs_ros.nodes.last_resort import LastResort
from falcs_ros.nodes.messages import LATCHED, MOTION, pack, to_stamp
from falcs_ros.nodes.orders import Commands, EmergencyStop
from falcs_ros.nodes.process import FalcsNode, run
from falcs_ros.nodes.senses import Senses
from falcs_ros.nodes.settings import WISH, WatchdogSettings
from falcs_ros.nodes.wheels import Wheels
from falcs_ros.robot.guard import Guard, GuardSettings, Verdict
from falcs_ros.robot.profile import load_robot
from falcs_ros.robot.readings import Readings, SensorSettings

_TICK = 0.04  # s between commands, and between checks of the watchdogs
_LOG_AGAIN = 10.0  # s before the same reason is logged again
_STALLED = "commands give no motion, so learning is paused; are the motors on?"
_NOT_FINITE = "the command is not finite"
_STILL = (0.0, 0.0)


class GuardNode(FalcsNode):
    """In real time it answers every command and every tick. In lockstep, each command once."""

    def __init__(self) -> None:
        super().__init__("guard_node")
        self._settings, geometry, sensors = self.read_settings(
            WatchdogSettings, GuardSettings, SensorSettings
        )
        settings = self._settings
        self._robot = load_robot(settings.robot)
        self._guard = Guard(self._robot, geometry)
        self._wheels = Wheels(self, settings)
        self._time = WatchedClock(self, settings.sensor_timeout)
        self._senses = Senses(self, settings, Readings(self._robot, sensors), False, self._on_sweep)
        self._wishes = Commands(self, settings, WISH, self._on_wish)
        self._teleop = Commands(self, settings, "cmd_vel_teleop", self._on_order)
        self._emergency = EmergencyStop(self, "emergency_stop", self._on_order)
        self._motion_out = self.create_publisher(JointState, MOTION, LATCHED)
        self._status_out = self.create_publisher(String, "falcs/guard_status", LATCHED)
        self.create_service(Trigger, "falcs/reset_guard", self._reset)
        self._swept = self._wished = False
        self._sent_at = self._swept_at = 0
        self._place = (math.nan, math.nan)
        self._status: str | None = None
        self._mismatch, self._in_trouble = "", False
        self._diagnostics = Diagnostics(self, self._robot.name, self._examine)
        self._logged: dict[str, float] = {}
        self._last_resort = LastResort(self, settings, self._wheels.topic)
        self.every(_TICK, self._on_tick)
        self.every(1.0, self._check_up)

    def close(self) -> None:
        self._say("Stopped: the guard is shutting down", trouble=False)
        self._wheels.halt()
        self._last_resort.dismiss()

    def _on_sweep(self) -> None:
        senses, guard, now = self._senses, self._guard, self._time.now()
        lockstep, uses_odometry = self._settings.lockstep, self._settings.use_odometry
        seconds = self._robot.period if lockstep else max(now - self._swept_at, 0) / 1e9
        pose = senses.pose if uses_odometry else (math.nan, math.nan, math.nan)
        if senses.broken or teleported(self._robot, self._place, pose[:2], seconds):
            guard.reset()
        elif (
            uses_odometry
            and not self._teleoperated
            and math.isfinite(senses.speed + senses.turn_rate)
        ):
            guard.check_motion(senses.speed, senses.turn_rate, min(seconds, self._longest))
        senses.broken, self._swept_at, self._place = False, now, pose[:2]
        guard.sense(senses.readings.ranges, pose)
        if senses.contact:
            guard.back_off()
        self._swept = True
        self._step_if_due()

    def _on_wish(self) -> None:
        self._wished = True
        self._step_if_due()
        self._on_order()

    def _on_order(self) -> None:
        if not self._settings.lockstep:
            now = self._time.now()
            seconds, self._sent_at = max(now - self._sent_at, 0) / 1e9, now
            self._send(min(seconds, self._longest))

    def _on_tick(self) -> None:
        self._last_resort.beat(self._wheels.listeners)
        self._on_order()

    def _step_if_due(self) -> None:
        if self._settings.lockstep and self._swept and self._wished:
            self._swept = self._wished = False
            self._send(self._robot.period)

    @property
    def _longest(self) -> float:
        """A longer gap is a pause or a jump of the clock, not time spent driving."""
        return float(max(self._robot.period, self._settings.sensor_timeout))

    @property
    def _teleoperated(self) -> bool:
        return bool(self._teleop.age < self._settings.command_timeout + self._settings.teleop_hold)

    def _send(self, seconds: float) -> None:
        guard, stop = self._guard, self._reason_to_stop()
        yields = self._teleoperated and self._last_resort.connected and not self._emergency.engaged
        verdict = guard.filter(*(_STILL if stop or yields else self._wishes.newest), seconds)
        if yields:
            verdict = self._teleoperators_command()
        self._wheels.send(verdict.speed, verdict.turn_rate)

        overridden = True
        if yields:
            self._say(f"Yielding to teleoperation{verdict.reason}", trouble=bool(verdict.reason))
        elif stop:
            self._say(
                f"Stopped: {stop}",
                trouble=self._last_resort.connected and self._wishes.age < math.inf,
            )
        elif guard.stalled:
            self._say(f"Stalled: {self._mismatch or _STALLED}")
        elif guard.recovering or verdict.reason == "backing off":
            self._say("Backing off", trouble=False)
        else:
            overridden = False
            self._say(f"Limiting: {verdict.reason}" if verdict.reason else "Clear", trouble=False)
        report = {name: getattr(verdict, name) for name in ("speed", "turn_rate", "intervention")}
        stamp = to_stamp(self._time.now())
        self._motion_out.publish(pack(stamp, report | {"overridden": overridden}))

    def _reason_to_stop(self) -> str:
        settings = self._settings
        if self._emergency.engaged:
            return "the emergency stop is engaged"
        if self._guard.contradiction:
            return f"{self._guard.contradiction}; call falcs/reset_guard to go on"
        if not math.isfinite(sum(self._wishes.newest)):
            return _NOT_FINITE
        if settings.lockstep:  # Nothing moves while we wait, so nothing can be late.
            return ""
        if self._time.stalled:
            return CLOCK_STALLED
        if trouble := self._senses.trouble(needs_odometry=settings.use_odometry):
            return trouble
        if self._wishes.age > settings.command_timeout:
            return self._mismatch or f"the learner is silent on {WISH}"
        if not self._last_resort.connected:
            return self._mismatch or f"waiting for a base that listens on {self._wheels.topic}"
        return ""

    def _teleoperators_command(self) -> Verdict:
        """Only the speed limits apply: a person must be able to rescue a blind or boxed-in robot."""
        if self._teleop.age > self._settings.command_timeout:
            return Verdict(*_STILL)
        if not math.isfinite(sum(self._teleop.newest)):
            return Verdict(*_STILL, f", but {_NOT_FINITE}")
        limits = self._robot.max_speed, self._robot.max_turn_rate
        speed, turn_rate = (
            min(max(wanted, -most), most)
            for wanted, most in zip(self._teleop.newest, limits, strict=True)
        )
        return Verdict(speed, turn_rate)

    def _check_up(self) -> None:
        mismatch = self._wheels.mismatch() or self._wishes.mismatch()
        for text in (mismatch, self._teleop.mismatch()):
            if text:
                self._log(text, trouble=True)
        self._mismatch = mismatch
        self._diagnostics.publish()

    def _examine(self) -> list[Finding]:
        needs_a_person = self._emergency.engaged or self._guard.contradiction
        level = ERROR if needs_a_person else WARN if self._in_trouble else OK
        return [Finding("guard", level, self._status or "Waiting for a command", {})]

    def _say(self, status: str, trouble: bool = True) -> None:
        self._in_trouble = trouble
        if status != self._status:
            self._status = status
            self._status_out.publish(String(data=status))
            self._log(status, trouble)

    def _log(self, text: str, trouble: bool) -> None:
        now = time.monotonic()
        self._logged = {each: at for each, at in self._logged.items() if now - at < _LOG_AGAIN}
        if text in self._logged:
            return
        self._logged[text] = now
        if trouble:
            self.get_logger().warning(text)
        else:
            self.get_logger().info(text)

    def _reset(self, _: Trigger.Request, response: Trigger.Response) -> Trigger.Response:
        response.success, response.message = True, self._guard.contradiction
        if self._guard.contradiction:  # Otherwise keep the remembered echoes.
            self._guard.reset()
        return response


def main() -> None:
    run(GuardNode)


if __name__ == "__main__":
    main()
