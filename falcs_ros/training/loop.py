"""The loop over a Gymnasium environment."""

from collections.abc import Callable
from typing import Any, Protocol

import gymnasium as gym
import numpy as np

from falcs_ros.base.errors import InputError
from falcs_ros.envs.navigation import NavigationEnv
from falcs_ros.fuzzy.schema import Array
from falcs_ros.robot.control import ControlStep, Learner
from falcs_ros.training.history import StepRecord
from falcs_ros.training.trace import Experience


class Translation(Protocol):
    def perception(self, observation: Any) -> Array: ...

    def action(self, action: Array) -> Any: ...


class Loop:
    """Drives the control step through one environment, resetting it when an episode ends."""

    experience: Experience  # Of the latest step.

    def __init__(
        self, env: gym.Env[Any, Any], agent: Learner, seed: int | None, translator: Translation
    ) -> None:
        self._env = env
        self._steps = agent.steps
        self._control = ControlStep(agent)
        self._translator = translator
        task = env.unwrapped
        self._pose = task.simulator.pose if isinstance(task, NavigationEnv) else np.empty(0)
        self._seed = seed
        self._ended = True

    def step(self) -> StepRecord:
        control, translator = self._control, self._translator
        begins, self._ended = self._ended, True  # An error below ends the episode.
        if begins:
            observation, _ = self._env.reset(seed=self._seed)
            self._perception = translator.perception(observation)
            control.perceive(None, self._perception, begins=True)
            self._seed = None
        action = control.decide()
        observation, reward, terminated, truncated, info = self._env.step(translator.action(action))
        if "intervention" in info:
            action = info["action_made"]
            control.amend(action, info["intervention"])
        if info.get("recovering"):
            control.interrupt()
        before, self._perception = self._perception, translator.perception(observation)
        self.experience = Experience(before, action, self._perception)
        control.perceive(None, self._perception)
        control.credit(None, float(reward), terminated)
        self._ended, self._steps = terminated or truncated, self._steps + 1
        return StepRecord(
            self._steps,
            float(reward),
            info.get("speed", 0.0),
            info.get("collision", False),
            info.get("reached", False),
            begins,
            *self._pose.tolist(),
        )

    def restart(self) -> None:
        """Begin a new episode at the next step."""
        self._ended = True

    @staticmethod
    def run(
        loop: "Loop | None", steps: int, callback: Callable[[StepRecord], object] | None
    ) -> None:
        if loop is None:
            raise InputError("to go on learning, load the model with env=...")
        if steps < 0:
            raise InputError(f"cannot learn for {steps} steps")
        for _ in range(int(steps)):
            record = loop.step()
            if callback is not None and callback(record) is False:
                break
