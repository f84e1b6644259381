"""The virtual pet of the thesis's section 4.1. The thesis gives no dynamics; these are ours."""

from typing import Any

import gymnasium as gym
import numpy as np

from falcs_ros.base.errors import InputError
from falcs_ros.fuzzy.schema import Array, Input, Schema

NAMES = ("tiredness", "hunger", "fitness", "health", "happiness")
LIFE = 1000

# Inside, a need runs from 0, met, to 1. Fitness, health and happiness are shown the other way up.
_SHOWN_REVERSED = np.array([False, False, True, True, True])
_TIREDNESS, _HUNGER, _, _HEALTH, _ = range(5)
_ACTIONS = {
    "sleep": (-0.3, 0, 0, 0, 0),
    "eat": (0, -0.3, 0.02, 0, 0),
    "play": (0.02, 0, 0, 0, -0.3),
    "exercise": (0.03, 0.02, -0.3, 0, 0),
    "medicine": (0, 0, 0, -0.2, 0.02),
    "doctor": (0, 0, 0, -0.45, 0.1),
}
# An act is illegal, and does nothing, unless this need is between these levels.
_LEGAL = {
    "sleep": (_TIREDNESS, 0.1, 1),
    "eat": (_HUNGER, 0.1, 1),
    "exercise": (_TIREDNESS, 0, 0.8),
    "medicine": (_HEALTH, 0.1, 1),
    "doctor": (_HEALTH, 0.4, 1),
}
_SOFT, _CRITICAL = 0.7, 0.95
_IMPORTANCE = np.array([10, 20, 10, 15, 10])
# One need at a time is pressing, and takes a third of all acts. No fixed cycle has that for each.
_GROWTH, _PRESSING_GROWTH, _CHANCE_OF_CHANGE = 0.015, 0.09, 0.02
_HARM_OF_NEGLECT = 0.02


def _illegal(needs: Array, act: str) -> bool:
    need, low, high = _LEGAL.get(act, (0, 0, 1))
    return not low <= needs[need] <= high


def _flipped(values: Array) -> Array:
    """Needs as they are observed, and back."""
    return np.where(_SHOWN_REVERSED, 1 - values, values)


def observed_reward(before: Array, action: Array, after: Array) -> tuple[float, bool]:
    """The reward, and whether the pet died, from observations alone."""
    before, after = _flipped(before), _flipped(after)
    illegal = _illegal(before, list(_ACTIONS)[int(action[0])])
    return pet_reward(before, after, illegal), bool(after.max() > _CRITICAL)


def pet_reward(before: Array, after: Array, illegal: bool) -> float:
    """Formula 4.1, on the needs before and after an act."""
    if illegal or after.max() > _CRITICAL:
        return -100.0
    neglected = after > _SOFT
    if neglected.any() and not (after < before)[before > _SOFT].any():
        return -5.0
    return float(_IMPORTANCE @ (before - after))


class PetEnv(gym.Env[Array, Any]):
    """Keep it alive for 1,000 steps. `info` holds its `age`, its `needs` by name, and `illegal`."""

    task = "pet"
    schema = Schema(tuple(Input(name) for name in NAMES), choices=tuple(_ACTIONS), task=task)

    def __init__(self) -> None:
        self.observation_space = gym.spaces.Box(0, 1, (len(NAMES),), np.float32)
        self.action_space = gym.spaces.Discrete(len(_ACTIONS))
        self._age: int | None = None

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Array, dict[str, Any]]:
        super().reset(seed=seed)
        self._needs = self.np_random.uniform(0.1, 0.5, len(NAMES))
        self._pressing = self.np_random.integers(len(NAMES))
        self._age = 0
        return self._observation(), {}

    def step(self, action: int) -> tuple[Array, float, bool, bool, dict[str, Any]]:
        if self._age is None:
            raise gym.error.ResetNeeded("call reset before step")
        if not 0 <= action < len(_ACTIONS):
            raise InputError(f"the pet has actions 0 to {len(_ACTIONS) - 1}, not {action}")
        rng, before, name = self.np_random, self._needs, self.schema.choices[action]
        illegal = _illegal(before, name)
        if rng.random() < _CHANCE_OF_CHANGE:
            self._pressing = rng.integers(len(NAMES))
        growth = np.full(len(NAMES), _GROWTH)
        growth[self._pressing] = _PRESSING_GROWTH
        growth *= rng.uniform(0.8, 1.2, len(NAMES))
        growth[_HEALTH] += _HARM_OF_NEGLECT * (np.delete(before, _HEALTH) > _SOFT).sum()
        self._needs = (before + growth + (0 if illegal else _ACTIONS[name])).clip(0, 1)
        self._age += 1
        observation, dead = self._observation(), bool(self._needs.max() > _CRITICAL)
        needs = dict(zip(NAMES, observation.tolist(), strict=True))
        info = {"age": self._age, "needs": needs, "illegal": illegal}
        return (
            observation,
            pet_reward(before, self._needs, illegal),
            dead,
            not dead and self._age >= LIFE,
            info,
        )

    def _observation(self) -> Array:
        return _flipped(self._needs).astype(np.float32)
