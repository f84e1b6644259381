"""What the learner is told about a task: names, units, ranges, symmetry and action granules.

Inside the learner a perception lies in [0, 1] and an action in [-1, 1].
"""

from dataclasses import dataclass
from functools import cached_property
from itertools import product
from math import prod
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from falcs_ros.base.errors import InputError, unknown
from falcs_ros.base.settings import REQUIRED, setting

Array = NDArray[Any]

MAX_INPUTS = 512
MAX_GRANULES = 4096
MAX_CHOICES = 100


@dataclass(frozen=True)
class Input:
    name: str = setting(REQUIRED, "What rules call it")
    low: float = setting(0.0, "The value that the learner sees as 0")
    high: float = setting(1.0, "The value that the learner sees as 1")
    unit: str = setting("", "The unit of low and high")
    mirror: str = setting("", "The input that takes its place in a mirror; none if empty")
    flips: bool = setting(False, "Whether a mirror reverses it")
    wraps: bool = setting(False, "Whether its two ends meet, as an angle's do")

    @property
    def span(self) -> float:
        return self.high - self.low

    def physical(self, scaled: Any) -> Any:
        return self.low + scaled * self.span

    def scaled(self, physical: Any) -> Any:
        return (physical - self.low) / (self.high - self.low)


@dataclass(frozen=True)
class Output:
    name: str = setting(REQUIRED, "What rules call it")
    granules: tuple[float, ...] = setting(REQUIRED, "The values that rules may propose", -1, 1)
    low: float = setting(-1.0, "The value that the learner sends as -1")
    high: float = setting(1.0, "The value that the learner sends as 1")
    unit: str = setting("", "The unit of low and high")
    flips: bool = setting(False, "Whether a mirror reverses it")

    def physical(self, scaled: Any) -> Any:
        return self.low + (scaled + 1) / 2 * (self.high - self.low)

    def scaled(self, physical: Any) -> Any:
        return 2 * (physical - self.low) / (self.high - self.low) - 1


@dataclass(frozen=True)
class Schema:
    """A task has `outputs` or `choices`. A choice's action is the vector [its index]."""

    inputs: tuple[Input, ...] = setting(REQUIRED, "The perception, in order")
    outputs: tuple[Output, ...] = setting((), "The values of a continuous action, in order")
    choices: tuple[str, ...] = setting((), "The names of the discrete actions")
    robot: str = setting("", "The robot whose profile this came from")
    task: str = setting("", "The built-in task that it serves")
    roams: bool = setting(False, "The task has no destination, so covering ground is welcome")
    shape: tuple[int, ...] = setting((), "The shape of the task's own observation", 1)
    action_shape: tuple[int, ...] = setting((), "The shape of the task's own action", 1)
    first_choice: int = setting(0, "The task's own number for the first choice")

    def __post_init__(self) -> None:
        if not 0 < len(self.inputs) <= MAX_INPUTS:
            raise InputError(f"a task needs 1 to {MAX_INPUTS} inputs, not {len(self.inputs)}")
        if bool(self.outputs) == bool(self.choices):
            raise InputError("a task needs either continuous outputs or discrete choices")
        count = len(self.choices) or prod(len(output.granules) for output in self.outputs)
        if not 0 < count <= MAX_GRANULES:
            raise InputError(f"a task needs 1 to {MAX_GRANULES} action granules, not {count}")
        if len(self.choices) > MAX_CHOICES:
            raise InputError(f"a task may have {MAX_CHOICES} actions, not {len(self.choices)}")
        if len(set(self.names)) < len(self.names):
            raise InputError("two inputs have the same name")
        quantities: tuple[Input | Output, ...] = (*self.inputs, *self.outputs)
        for quantity in quantities:
            if quantity.low >= quantity.high:
                raise InputError(f"{quantity.name}: low must be under high")
        for each in self.inputs:
            if each.mirror and each.mirror not in self.names:
                raise unknown("input", each.mirror, self.names)

    @cached_property
    def names(self) -> list[str]:
        return [each.name for each in self.inputs]

    @cached_property
    def granules(self) -> Array:
        """Every action that a rule may propose, one to a row."""
        if self.choices:
            return np.arange(len(self.choices), dtype=float)[:, None]
        return np.array(list(product(*(output.granules for output in self.outputs))))

    @cached_property
    def wrapping(self) -> Array:
        return np.array([each.wraps for each in self.inputs])

    @cached_property
    def alike(self) -> list[list[int]]:
        """The inputs' indices, grouped by unit and range. One with no unit stands alone."""
        groups: dict[object, list[int]] = {}
        for index, each in enumerate(self.inputs):
            groups.setdefault((each.unit, each.low, each.high) if each.unit else index, []).append(
                index
            )
        return list(groups.values())

    @cached_property
    def symmetric(self) -> bool:
        return all(each.mirror for each in self.inputs)

    def nearest_granule(self, actions: Array) -> Array:
        """The index of the granule nearest to an action, or to each of a batch."""
        gaps = (self.granules**2).sum(axis=1) - 2 * actions @ self.granules.T
        return np.asarray(gaps.argmin(axis=-1))

    def granule_weights(self, actions: Array) -> Array:
        """Indexed [..., granule]: an action as a mix of the granules on either side of it."""
        if self.choices:
            return np.asarray(actions == self.granules[:, 0], float)
        weights = np.ones((*actions.shape[:-1], 1))
        for index, output in enumerate(self.outputs):
            place = np.interp(actions[..., index], output.granules, range(len(output.granules)))
            shares = (1 - np.abs(np.subtract.outer(place, range(len(output.granules))))).clip(0)
            weights = (weights[..., None] * shares[..., None, :]).reshape(*actions.shape[:-1], -1)
        return weights

    def change(self, before: Array, after: Array) -> Array:
        """How each input moved; the short way round for one that wraps."""
        change = after - before
        change[..., self.wrapping] -= np.round(change[..., self.wrapping])
        return change

    def moved(self, perceptions: Array, change: Array) -> Array:
        """The inverse of `change`."""
        after = perceptions + change
        angles = after[..., self.wrapping]
        after[..., self.wrapping] = np.where(angles == 1, 1, angles % 1)
        return np.asarray(after.clip(0, 1))

    @cached_property
    def mirror_order(self) -> Array:
        return np.array([self.names.index(each.mirror) for each in self.inputs])

    def mirrored_perceptions(self, perceptions: Array) -> Array:
        swapped = perceptions[..., self.mirror_order]
        return np.where([each.flips for each in self.inputs], 1 - swapped, swapped)

    def mirrored_actions(self, actions: Array) -> Array:
        return np.where([output.flips for output in self.outputs], -actions, actions)

    def named(self, perception: Array) -> dict[str, float]:
        """Each input in its own unit."""
        return {
            each.name: each.physical(value)
            for each, value in zip(self.inputs, perception.tolist(), strict=True)
        }

    def named_action(self, action: Array) -> dict[str, float] | str:
        if self.choices:
            return self.choices[int(action[0])]
        return {
            each.name: each.physical(value)
            for each, value in zip(self.outputs, action.tolist(), strict=True)
        }

    def checked(self, perceptions: ArrayLike) -> Array:
        """A copy of one perception or of a batch, refused unless it fits and is finite."""
        values = np.array(perceptions, dtype=float, ndmin=1)
        if values.shape[-1] != len(self.inputs):
            raise InputError(f"expected {len(self.inputs)} inputs, not {values.shape[-1]}")
        if not np.isfinite(values).all():
            where = tuple(np.argwhere(~np.isfinite(values))[0])
            raise InputError(f"the observation of '{self.names[where[-1]]}' is {values[where]}")
        return values
