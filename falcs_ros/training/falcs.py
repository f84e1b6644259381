"""`FALCS`: the learner for any Gymnasium task, in the shape of Stable-Baselines3."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import gymnasium as gym
from numpy.typing import ArrayLike

from falcs_ros.base.errors import blamed_on
from falcs_ros.fuzzy.advice_text import parse_advice
from falcs_ros.fuzzy.agent import Agent
from falcs_ros.fuzzy.chaining import Chain, chain_forward, search_backward
from falcs_ros.fuzzy.explanation import explain
from falcs_ros.fuzzy.merging import merged
from falcs_ros.fuzzy.model_file import load_model, save_model
from falcs_ros.fuzzy.profiles import new_agent
from falcs_ros.fuzzy.rules import Rules
from falcs_ros.fuzzy.schema import Array
from falcs_ros.fuzzy.wishes import desired_perception
from falcs_ros.robot.profile import RobotProfile
from falcs_ros.training.history import StepRecord
from falcs_ros.training.loop import Loop
from falcs_ros.training.spaces import Translator, schema_of
from falcs_ros.training.start import fitted

Robot = str | Path | RobotProfile | None


class FALCS:
    """A fuzzy anticipatory learning classifier system.

    `env` needs a bounded Box observation, and a Box or Discrete action. `robot` says that they
    are laid out as in our tasks, and brings that profile's names, units, symmetry and granules.
    Other keywords are the settings of `profile`.
    """

    def __init__(
        self,
        env: gym.Env[Any, Any],
        seed: int | None = 0,
        robot: Robot = None,
        profile: str = "default",
        **settings: Any,
    ) -> None:
        self._wrap(new_agent(schema_of(env, robot), profile, settings, seed), env, seed)

    def _wrap(self, agent: Agent, env: gym.Env[Any, Any] | None, seed: int | None) -> None:
        self.agent = agent
        self._translator = Translator(agent.schema)
        self._loop = None if env is None else Loop(env, agent, seed, self._translator)

    @classmethod
    def load(
        cls,
        path: str | Path,
        env: gym.Env[Any, Any] | None = None,
        robot: Robot = None,
        **settings: Any,
    ) -> "FALCS":
        """Give `env` to go on learning. Keywords replace saved settings."""
        agent = load_model(path, settings)
        if env is not None:
            with blamed_on(path):
                agent = fitted(agent, schema_of(env, robot, agent.schema), any_task=True)
        return cls._around(agent, env)

    @classmethod
    def merge(
        cls,
        *models: "FALCS | str | Path",
        env: gym.Env[Any, Any] | None = None,
        robot: Robot = None,
    ) -> "FALCS":
        """Join behaviours, matching inputs by name. Give `env` to go on learning."""
        joined = merged(
            [each.agent if isinstance(each, FALCS) else load_model(each) for each in models]
        )
        if env is not None:
            joined = fitted(joined, schema_of(env, robot, joined.schema), any_task=True)
        return cls._around(joined, env)

    @classmethod
    def _around(cls, agent: Agent, env: gym.Env[Any, Any] | None) -> "FALCS":
        model = cls.__new__(cls)
        model._wrap(agent, env, agent.steps)
        return model

    def learn(
        self, total_timesteps: int, callback: Callable[[StepRecord], object] | None = None
    ) -> "FALCS":
        """Take this many more steps. `callback` sees each one, and stops the run by returning False."""
        Loop.run(self._loop, total_timesteps, callback)
        return self

    def predict(
        self,
        observation: ArrayLike,
        state: None = None,
        episode_start: Array | None = None,
        deterministic: bool = True,
    ) -> tuple[Any, None]:
        """The best known action for an observation, or for each of a batch. Nothing is learnt."""
        perception = self._translator.perception(observation)
        return self._translator.action(self.agent.act(perception, explore=False)), None

    def set_reward(
        self, reward: Callable[[Array, Any, Array], float | tuple[float, bool]]
    ) -> "FALCS":
        """Serve a new reward with no new steps.

        `reward(observation, action, next_observation)` returns it, or it and `terminated`.
        """
        translator = self._translator

        def scaled(before: Array, action: Array, after: Array) -> tuple[float, bool]:
            given = reward(
                translator.observation(before),
                translator.action(action),
                translator.observation(after),
            )
            return given if isinstance(given, tuple) else (given, False)

        self.agent.take_reward(scaled)
        return self

    def anticipate(self, observation: ArrayLike, action: ArrayLike) -> Array:
        """The observation that the rules expect after an action, or after each of a batch."""
        translator = self._translator
        perception = self.agent.schema.checked(translator.perception(observation))
        return translator.observation(
            self.agent.anticipate(perception, translator.own_action(action))
        )

    def chain(
        self,
        observation: ArrayLike,
        desired: Mapping[str, float],
        depth: int = 40,
        tolerance: float = 0.02,
    ) -> Chain:
        """Actions that are expected to bring these inputs, in their own units, to these values.

        `tolerance` is a share of an input's range.
        """
        schema = self.agent.schema
        start = schema.checked(self._translator.perception(observation))
        return self._translated(
            chain_forward(self.agent, start, desired_perception(desired, schema), depth, tolerance)
        )

    def causes(
        self, observation: ArrayLike, depth: int = 1, tolerance: float = 0.02
    ) -> list[Chain]:
        """Each action that can lead to this observation, and from where."""
        outcome = self.agent.schema.checked(self._translator.perception(observation))
        return [
            self._translated(each)
            for each in search_backward(self.agent, outcome, depth, tolerance)
        ]

    def _translated(self, chain: Chain) -> Chain:
        translator = self._translator
        return Chain(
            translator.observation(chain.perceptions),
            translator.action(chain.actions),
            chain.reached,
        )

    def explain(self, observation: ArrayLike) -> dict[str, Any]:
        """The rules behind `predict`, each with its share, as `falcs explain --json` gives them."""
        return explain(self.agent, self._translator.perception(observation))

    def advise(self, rules: str) -> "FALCS":
        """Take expert rules, as the text of a rules file."""
        self.agent.advise(parse_advice(rules, self.agent.schema))
        return self

    def prune(self, conditions: int) -> "FALCS":
        self.agent.prune(max(conditions, 2))
        return self

    def save(self, path: str | Path) -> None:
        save_model(self.agent, path)

    @property
    def rules(self) -> Rules:
        """The classifiers, most influential first."""
        return Rules(self.agent)

    @property
    def num_timesteps(self) -> int:
        return self.agent.steps
