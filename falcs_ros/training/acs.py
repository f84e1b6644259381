"""`ACS`: the discrete system for any Gymnasium task, in the shape of `FALCS`."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

import gymnasium as gym
import numpy as np

from falcs_ros.acs.agent import AcsAgent
from falcs_ros.acs.alphabet import Alphabet
from falcs_ros.acs.model import REWARD
from falcs_ros.acs.model_file import load_acs, save_acs
from falcs_ros.acs.rules import AcsRule, rules_of
from falcs_ros.acs.settings import AcsSettings
from falcs_ros.base.errors import InputError
from falcs_ros.base.settings import parse
from falcs_ros.fuzzy.schema import Array
from falcs_ros.training.history import StepRecord
from falcs_ros.training.loop import Loop

MAX_ACTIONS = 1000


def _attributes(space: gym.Space[Any]) -> list[tuple[int, int]]:
    """The lowest value, and the number of values, of each."""
    if isinstance(space, gym.spaces.Tuple):
        return [each for part in space for each in _attributes(part)]
    if isinstance(space, gym.spaces.Discrete):
        return [(int(space.start), int(space.n))]
    if isinstance(space, gym.spaces.MultiBinary):
        return [(0, 2)] * int(np.prod(space.shape))
    if isinstance(space, gym.spaces.MultiDiscrete):
        return list(zip(space.start.ravel().tolist(), space.nvec.ravel().tolist(), strict=True))
    if isinstance(space, gym.spaces.Box) and np.issubdtype(space.dtype, np.integer):
        return [
            (low, high - low + 1)
            for low, high in zip(
                space.low.ravel().tolist(), space.high.ravel().tolist(), strict=True
            )
        ]
    raise InputError(f"ACS needs discrete observations, not {space}; FALCS takes continuous ones")


def alphabet_of(env: gym.Env[Any, Any]) -> Alphabet:
    actions = env.action_space
    if not isinstance(actions, gym.spaces.Discrete) or actions.n > MAX_ACTIONS:
        raise InputError(f"ACS needs a Discrete action of up to {MAX_ACTIONS}, not {actions}")
    lowest, sizes = zip(*_attributes(env.observation_space), strict=True)
    own = getattr(env.unwrapped, "alphabet", None)
    if not (isinstance(own, Alphabet) and (own.sizes, len(own.actions)) == (sizes, actions.n)):
        own = Alphabet(sizes, tuple(str(actions.start + each) for each in range(actions.n)))
    return replace(own, lowest=lowest, first_action=int(actions.start))


class Translator:
    def __init__(self, alphabet: Alphabet) -> None:
        self._lowest, self._first_action = np.array(alphabet.lowest), alphabet.first_action

    def perception(self, observation: Any) -> Array:
        values = (
            np.hstack(observation) if isinstance(observation, tuple) else np.asarray(observation)
        )
        if values.size != len(self._lowest) or (
            values.dtype.kind == "f" and (values % 1 != 0).any()
        ):
            raise InputError(f"expected {len(self._lowest)} whole numbers, not {observation}")
        return np.subtract(values.ravel(), self._lowest, dtype=np.int64, casting="unsafe")

    def action(self, action: Array) -> int:
        return int(action[0]) + self._first_action


class ACS:
    """An anticipatory classifier system with planning. Keywords are its settings.

    `learn` explores, and learns what actions do whether or not they are rewarded. `predict`
    follows a plan to the best reward that is known.
    """

    def __init__(self, env: gym.Env[Any, Any], seed: int | None = 0, **settings: Any) -> None:
        self._wrap(AcsAgent(alphabet_of(env), parse(AcsSettings, settings), seed), env, seed)

    def _wrap(self, agent: AcsAgent, env: gym.Env[Any, Any] | None, seed: int | None) -> None:
        self.agent, self._translator = agent, Translator(agent.alphabet)
        self._loop = None if env is None else Loop(env, agent, seed, self._translator)

    @classmethod
    def load(cls, path: str | Path, env: gym.Env[Any, Any] | None = None) -> "ACS":
        agent, loaded = load_acs(path), cls.__new__(cls)
        if env is not None and alphabet_of(env) != agent.alphabet:
            raise InputError(
                f"{path}: the model is for other observations or actions than this task's"
            )
        loaded._wrap(agent, env, agent.steps)
        return loaded

    def learn(
        self, total_timesteps: int, callback: Callable[[StepRecord], object] | None = None
    ) -> "ACS":
        """Take this many more steps. `callback` sees each one, and stops the run by returning False."""
        Loop.run(self._loop, total_timesteps, callback)
        return self

    def predict(
        self,
        observation: Any,
        state: None = None,
        episode_start: Any = None,
        deterministic: bool = True,
    ) -> tuple[Any, None]:
        """The next action of a plan. It keeps its place in that plan, to cross places that look alike."""
        if np.ndim(observation) and np.size(observation) > len(self.agent.alphabet.sizes):
            return np.array(
                [self.predict(each, episode_start=True)[0] for each in observation]
            ), None
        if np.any(episode_start):
            self.agent.begin()
        if self._loop is not None:
            self._loop.restart()
        return self._translator.action(
            self.agent.act(self._translator.perception(observation), explore=False)
        ), None

    def plan(self, observation: Any, goal: Any = None) -> list[int] | None:
        """The fewest actions to the observation `goal`, or to the best reward; None if no way is known."""
        start, end = (
            REWARD if each is None else self.agent.packed(self._translator.perception(each))
            for each in (observation, goal)
        )
        moves = self.agent.plan(start, end)
        return (
            None
            if moves is None
            else [action + self.agent.alphabet.first_action for action, _ in moves]
        )

    def save(self, path: str | Path) -> None:
        save_acs(self.agent, path)

    @property
    def rules(self) -> list[AcsRule]:
        return rules_of(self.agent)

    @property
    def num_timesteps(self) -> int:
        return self.agent.steps
