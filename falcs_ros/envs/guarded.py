"""A task with the guard between the learner and the wheels, as on a robot."""

from typing import Any

import gymnasium as gym

from falcs_ros.envs.navigation import NavigationEnv
from falcs_ros.fuzzy.schema import Array
from falcs_ros.robot.guard import Guard, GuardSettings
from falcs_ros.robot.perception import to_action, to_command


class Guarded(gym.Wrapper[Array, Array, Array, Array]):
    """`info` gains `action_made`, `intervention`, `recovering` and `contact`.

    With `teleport` false, each episode begins where the last one ended, as it must on a real robot.
    """

    def __init__(
        self,
        env: gym.Env[Array, Array],
        settings: GuardSettings | None = None,
        teleport: bool = True,
    ) -> None:
        super().__init__(env)
        assert isinstance(env.unwrapped, NavigationEnv)
        self._task, self._teleport, self._begun = env.unwrapped, teleport, False
        self.guard = Guard(self._task.robot, settings)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Array, dict[str, Any]]:
        if self._teleport or not self._begun or seed is not None:
            self.guard.reset()
        else:
            options = {"start": None, **(options or {})}
        self._begun = True
        observation, info = self.env.reset(seed=seed, options=options)
        self._sense(observation)
        return observation, info

    def step(self, action: Array) -> tuple[Array, Any, bool, bool, dict[str, Any]]:
        robot, simulator, guard = self._task.robot, self._task.simulator, self.guard
        recovering = guard.recovering
        verdict = guard.filter(*to_command(robot, action), robot.period)
        self._task.may_reverse = recovering
        observation, reward, terminated, truncated, info = self.env.step(
            to_action(robot, verdict.speed, verdict.turn_rate)
        )
        guard.check_motion(simulator.speed, simulator.turn_rate, robot.period)
        self._sense(observation)
        if simulator.contact:
            guard.back_off()
        info["action_made"] = to_action(robot, simulator.speed, simulator.turn_rate)
        info.update(
            intervention=verdict.intervention, recovering=recovering, contact=simulator.contact
        )
        return observation, reward, terminated, truncated, info

    def _sense(self, observation: Array) -> None:
        robot = self._task.robot
        self.guard.sense(
            observation[: len(robot.sensors)] * robot.max_range,
            self.env.get_wrapper_attr("odometry"),
        )
