"""learner_node: sensors in, `cmd_vel` out, and learning from `falcs/reward`."""

from std_srvs.srv import SetBool

from falcs_ros.fuzzy.schema import Array
from falcs_ros.nodes.atlas import Atlas
from falcs_ros.nodes.errand import Errand
from falcs_ros.nodes.graph import task_of, uses_places
from falcs_ros.nodes.guide import Guide
from falcs_ros.nodes.keeper import ModelKeeper
from falcs_ros.nodes.ledger import Ledger
from falcs_ros.nodes.motion import MadeMotion
from falcs_ros.nodes.pace import Lockstep, RealTime
from falcs_ros.nodes.process import FalcsNode, run
from falcs_ros.nodes.senses import Senses
from falcs_ros.nodes.settings import LearnerSettings
from falcs_ros.nodes.watch import Watch
from falcs_ros.nodes.wheels import Wheels
from falcs_ros.robot.control import ControlStep
from falcs_ros.robot.perception import goal_polar, perceive, to_command
from falcs_ros.robot.profile import GOAL_INPUTS, load_robot
from falcs_ros.robot.readings import Readings, SensorSettings

_TICK = 0.04  # s between repeats of the command, and between checks of the watchdogs


class LearnerNode(FalcsNode):
    """A step is `perceive`, then `decide`. The `pace` says when."""

    def __init__(self) -> None:
        super().__init__("learner_node")
        self.settings, sensors = self.read_settings(LearnerSettings, SensorSettings)
        self.robot = load_robot(self.settings.robot)
        guided = uses_places(self.settings, task_of(self.settings))
        self.keeper = ModelKeeper(self, self.settings, self.robot)
        agent = self.keeper.agent
        self.control = ControlStep(agent, self.settings.learning)
        self.wheels = Wheels(self, self.settings)
        self.enabled = self.settings.autostart
        self.pace = Lockstep(self) if self.settings.lockstep else RealTime(self)
        self.motion = (
            MadeMotion(
                self,
                self.robot,
                self.settings.lockstep,
                self.pace.on_motion,
                lambda: (self.senses.speed, self.senses.turn_rate),
            )
            if self.settings.guard
            else None
        )
        self.ledger = Ledger(
            self, self.control, self.settings.history, agent.steps, self.pace.on_reward
        )
        readings, seeks_goal = Readings(self.robot, sensors), agent.schema.task == "goal"
        self.senses: Senses = Senses(self, self.settings, readings, seeks_goal, self.pace.on_sweep)
        self.guide: Guide | None = Guide(self) if guided else None
        self._atlas = Atlas(self, self.guide, self.senses) if self.guide else None
        self._errand = Errand(self) if seeks_goal else None
        self._shown: tuple[float, float] | None = None
        self._guarded = False
        self.create_service(SetBool, "falcs/enable", self._enable)
        self.create_service(SetBool, "falcs/set_learning", self._set_learning)
        self._watch = Watch(self)
        self.every(_TICK, self._on_tick)
        self.every(1.0, self._tell_news)
        if self.ledger.history is not None:
            self.every(0.25, self.ledger.history.flush)
        self.status = self._mismatch = ""

    @property
    def done(self) -> bool:
        return bool(0 < self.settings.steps <= self.ledger.steps)

    def perceive(self, stamp: int) -> None:
        """Close a step, against the goal that was shown when its action was chosen."""
        senses = self.senses
        ranges = senses.readings.finite()
        if self.guide is None:
            self._shown = senses.goal
        elif senses.broken:
            self.guide.steer()  # What it chose before the break no longer holds.
            self._shown = self.guide.shown()
        polar = goal_polar(*senses.pose, *self._shown) if self._shown else None
        if self.motion is not None:
            self._guarded = self.motion.reported
            self.motion.settle(self.control)
        self._stamp = stamp
        self._perception, self._begins = perceive(self.robot, ranges, polar), senses.broken
        self.control.perceive(stamp, self._perception, self._begins)
        step = dict(zip(self.keeper.agent.schema.names, ranges.tolist(), strict=False))
        step.update(zip(GOAL_INPUTS, polar or (), strict=False))
        step.update(speed=senses.speed, turn_rate=senses.turn_rate, nearest=ranges.min())
        step.update(contact=senses.contact, begins=senses.broken)
        step.update(zip(("x", "y", "heading"), senses.pose, strict=True))
        senses.broken = False
        self.ledger.publish(stamp, step)

    def errand_ends(self) -> bool:
        return self._errand is not None and self._errand.ends()

    def decide(self) -> None:
        if self.guide is not None:
            self._perception = self._retarget(self.guide)
        action = self.control.decide()
        speed, turn_rate = to_command(self.robot, action)
        if self.senses.readings.blind_ahead:
            speed = 0.0
            self.control.interrupt()
            self.say("Turning only: the range ahead is unknown")
        else:
            self.say("Driving", trouble=False)
        self.wheels.send(speed, turn_rate)
        self._watch.after_command(self._perception, action, (speed, turn_rate), self._begins)
        if self.guide is not None and not self._begins:
            self.guide.steer()  # For the next step, so that planning delays no command.
        if self._errand is not None:
            self._errand.report_progress()
        if self._atlas is not None:
            self._atlas.show()

    def _retarget(self, guide: Guide) -> Array:
        """Open the next step, with the newest waypoint as its goal."""
        self._shown, ranges = guide.shown(), self.senses.readings.finite()
        polar = goal_polar(*self.senses.pose, *self._shown)
        # Rules must learn from the ranges as they are.
        if self._guarded and not self.control.learning:
            ranges = guide.emboldened(ranges)
        perception = perceive(self.robot, ranges, polar)
        self.control.perceive(self._stamp, perception)  # No action is pending, so it ends no step.
        self.ledger.retarget(dict(zip(GOAL_INPUTS, polar, strict=True)))
        return perception

    def say(self, status: str, trouble: bool = True) -> None:
        """Log a status once, when it changes."""
        if status != self.status and trouble:
            self.get_logger().warning(status)
        elif status != self.status:
            self.get_logger().info(status)
        self.status = status

    def close(self) -> None:
        try:
            if self.enabled:
                self.wheels.halt()
        finally:
            self.keeper.close()
            self._tell_news()
            if self.ledger.history is not None:
                self.ledger.history.close()

    def _on_tick(self) -> None:
        self.pace.on_tick()
        self._watch.on_tick()
        if self._atlas is not None and not self._watch.stepping:
            self._atlas.show()

    def _tell_news(self) -> None:
        notices, mismatch = self.keeper.agent.notices, self.wheels.mismatch()
        while notices:
            self._watch.notice(notices[0])
            self.get_logger().warning(f"Noticed: {notices.popleft()}")
        if mismatch and mismatch != self._mismatch:
            self.get_logger().warning(mismatch)
        self._mismatch = mismatch

    def _enable(self, request: SetBool.Request, response: SetBool.Response) -> SetBool.Response:
        self.enabled = request.data
        self.pace.on_tick()
        response.success = True
        return response

    def _set_learning(
        self, request: SetBool.Request, response: SetBool.Response
    ) -> SetBool.Response:
        if self.guide is not None and request.data != self.control.learning:
            self.control.interrupt()  # The open step may have begun with emboldened ranges.
        self.control.learning = request.data
        self.keeper.writable |= request.data
        response.success = True
        return response


def main() -> None:
    run(LearnerNode)


if __name__ == "__main__":
    main()
