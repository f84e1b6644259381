"""The rewards of the avoid and goal tasks, for the Gymnasium tasks and the reward node alike."""

from dataclasses import dataclass
from typing import NamedTuple

from falcs_ros.base.settings import setting
from falcs_ros.fuzzy.schema import Array
from falcs_ros.robot.perception import to_command
from falcs_ros.robot.profile import RobotProfile


@dataclass(frozen=True)
class RewardSettings:
    collision_reward: float = setting(-100.0, "For a collision, in both tasks", -1e6, 1e6)
    approach_reward: float = setting(-50.0, "Avoid: for closing on a near obstacle", -1e6, 1e6)
    retreat_reward: float = setting(10.0, "Avoid: for leaving a near obstacle", -1e6, 1e6)
    retreat_gain: float = setting(25.0, "Avoid: added for each metre of that retreat", -1e6, 1e6)
    speed_gain: float = setting(5.0, "Avoid: for each m/s of forward speed", -1e6, 1e6)
    idle_reward: float = setting(-5.0, "Avoid: for not moving forward", -1e6, 1e6)
    idle_speed: float = setting(0.01, "Avoid: this speed or less is not moving", 0, 10, "m/s")
    reached_reward: float = setting(100.0, "Goal: for reaching it", -1e6, 1e6)
    progress_gain: float = setting(20.0, "Goal: for each metre gained", -1e6, 1e6)
    step_reward: float = setting(-0.2, "Goal: added to every other step", -1e6, 1e6)


class Outcome(NamedTuple):
    reward: float
    collision: bool
    reached: bool


@dataclass(frozen=True)
class Rewards:
    """Distances are in metres: `nearest` is the least reading, `distance` that to the goal."""

    robot: RobotProfile
    settings: RewardSettings = RewardSettings()

    def collided(self, nearest: float, contact: bool) -> bool:
        return contact or nearest < self.robot.collision_distance

    def avoid(self, nearest_before: float, nearest: float, speed: float, contact: bool) -> Outcome:
        """Formula 4.2 of the thesis: the first case that holds applies."""
        robot, settings, change = self.robot, self.settings, nearest - nearest_before
        if self.collided(nearest, contact):
            return Outcome(settings.collision_reward, True, False)
        if nearest < robot.near_distance and change < -robot.dead_band:
            reward = settings.approach_reward + change
        elif nearest_before < robot.near_distance and change > robot.dead_band:
            reward = settings.retreat_reward + settings.retreat_gain * change
        elif speed > settings.idle_speed:
            reward = settings.speed_gain * speed
        else:
            reward = settings.idle_reward + speed
        return Outcome(reward, False, False)

    def goal(
        self, distance_before: float, distance: float, nearest: float, contact: bool
    ) -> Outcome:
        settings = self.settings
        if self.collided(nearest, contact):
            return Outcome(settings.collision_reward, True, False)
        if distance < self.robot.goal_tolerance:
            return Outcome(settings.reached_reward, False, True)
        progress = settings.progress_gain * (distance_before - distance)
        return Outcome(progress + settings.step_reward, False, False)

    def observed(self, before: Array, action: Array, after: Array) -> tuple[float, bool]:
        """The reward, and whether it ends the episode, from perceptions alone.

        They show neither contact nor the speed really made, so the command stands for that.
        """
        robot, count = self.robot, len(self.robot.sensors)
        was, nearest = (float(each[:count].min()) * robot.max_range for each in (before, after))
        if len(after) == count:
            outcome = self.avoid(was, nearest, to_command(robot, action)[0], False)
        else:
            distances = (float(each[count]) * robot.goal_range for each in (before, after))
            outcome = self.goal(next(distances), next(distances), nearest, False)
        return outcome.reward, outcome.collision or outcome.reached
