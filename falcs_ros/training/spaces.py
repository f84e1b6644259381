"""Between a Gymnasium environment's spaces and the learner's perceptions and actions."""

from pathlib import Path
from typing import Any

import gymnasium as gym
import numpy as np
from numpy.typing import ArrayLike

from falcs_ros.base.errors import InputError
from falcs_ros.fuzzy.schema import MAX_GRANULES, MAX_INPUTS, Array, Input, Output, Schema
from falcs_ros.robot.perception import ROBOT_TASKS, robot_schema
from falcs_ros.robot.profile import RobotProfile, load_robot

# Gymnasium's own tasks write "no bound" as the largest single-precision number.
_UNBOUNDED = 1e30


def schema_of(
    env: gym.Env[Any, Any], robot: str | Path | RobotProfile | None, saved: Schema | None = None
) -> Schema:
    """From the robot's profile, our own task, a saved robot that fits, or else the spaces."""
    if not hasattr(env, "observation_space"):
        raise InputError(f"expected a Gymnasium environment, as gymnasium.make gives, not {env!r}")
    observations, actions = env.observation_space, env.action_space
    if not isinstance(observations, gym.spaces.Box):
        raise InputError(f"FALCS needs a Box observation, not {observations}")
    own = getattr(env.unwrapped, "schema", None)
    if robot is not None:
        profile = load_robot(robot)
        for schema in (robot_schema(profile, task) for task in ROBOT_TASKS):
            if _laid_out_as(schema, env):
                if isinstance(own, Schema) and own.robot != schema.robot:
                    raise InputError(f"the task simulates '{own.robot}', not '{profile.name}'")
                return schema
        raise InputError(
            f"'{profile.name}' needs {len(profile.sensors)} observations in [0, 1] (two more with"
            f" a goal) and 2 actions in [-1, 1], but the task has {observations} and {actions}"
        )
    for known in (own, saved):
        if isinstance(known, Schema) and known.task and _laid_out_as(known, env):
            return known
    inputs = tuple(
        Input(f"input_{index}", *bounds)
        for index, bounds in enumerate(_bounds(observations, "observation"))
    )
    if isinstance(actions, gym.spaces.Discrete):
        first = int(actions.start)
        choices = tuple(
            f"action_{first + index}" for index in range(min(int(actions.n), MAX_GRANULES))
        )
        return Schema(inputs, choices=choices, first_choice=first, shape=observations.shape)
    if not isinstance(actions, gym.spaces.Box):
        raise InputError(f"FALCS needs a Box or Discrete action, not {actions}")
    ranges = _bounds(actions, "action")
    granules = tuple(
        np.linspace(-1, 1, 5 if len(ranges) <= 2 else 3 if len(ranges) <= 6 else 2).tolist()
    )
    outputs = tuple(
        Output(f"output_{index}", granules, *bounds) for index, bounds in enumerate(ranges)
    )
    return Schema(inputs, outputs, shape=observations.shape, action_shape=actions.shape)


def _bounds(space: gym.spaces.Box, what: str) -> list[tuple[float, float]]:
    if space.low.size > MAX_INPUTS:
        raise InputError(f"the {what} has {space.low.size} values; the limit is {MAX_INPUTS}")
    bounds = list(
        zip(
            space.low.ravel().astype(float).tolist(),
            space.high.ravel().astype(float).tolist(),
            strict=True,
        )
    )
    for index, (low, high) in enumerate(bounds):
        if not high - low < _UNBOUNDED:
            raise InputError(
                f"{what} {index} has no bounds; wrap the task to give it a Box with finite low and high"
            )
    return [(low, high if high > low else low + 1) for low, high in bounds]


def _laid_out_as(schema: Schema, env: gym.Env[Any, Any]) -> bool:
    def is_box(space: gym.Space[Any], low: float, size: int) -> bool:
        return (
            isinstance(space, gym.spaces.Box)
            and space.shape == (size,)
            and bool((space.low == low).all() and (space.high == 1).all())
        )

    if not is_box(env.observation_space, 0, len(schema.inputs)):
        return False
    if schema.choices:
        return bool(env.action_space == gym.spaces.Discrete(len(schema.choices)))
    return is_box(env.action_space, -1, len(schema.outputs))


class Translator:
    """Our own tasks are already in the learner's ranges. Another's are in its inputs' units."""

    def __init__(self, schema: Schema) -> None:
        self._schema = schema
        self._shape = schema.shape or (len(schema.inputs),)
        self._scaled = not schema.task
        self._low, self._span = np.array(
            [(each.low, each.high - each.low) for each in schema.inputs]
        ).T
        ranges = [(each.low, each.high) for each in schema.outputs]
        self._action_low, self._action_high = np.array(ranges).reshape(-1, 2).T

    def perception(self, observation: ArrayLike) -> Array:
        """Of one observation, or of each of a batch."""
        try:
            values = np.asarray(observation, dtype=float)
        except (TypeError, ValueError):
            raise InputError(
                "an observation is an array of numbers; `reset` and `step` give it as their first value"
            ) from None
        batch = values.shape[: max(values.ndim - len(self._shape), 0)]
        if values.shape[len(batch) :] != self._shape and values.size != len(self._low):
            raise InputError(f"expected an observation of shape {self._shape}, not {values.shape}")
        values = values.reshape(*batch, len(self._low))
        return (values - self._low) / self._span if self._scaled else values

    def action(self, action: Array) -> Any:
        schema = self._schema
        if schema.choices:
            return action[..., 0].astype(np.int64) + schema.first_choice
        if self._scaled:
            action = self._action_low + (action + 1) / 2 * (self._action_high - self._action_low)
            action = action.clip(self._action_low, self._action_high).reshape(
                *action.shape[:-1], *schema.action_shape
            )
        return action.astype(np.float32)

    def observation(self, perception: Array) -> Array:
        """The inverse of `perception`."""
        values = self._low + perception * self._span if self._scaled else perception
        return values.reshape(*perception.shape[:-1], *self._shape)

    def own_action(self, action: ArrayLike) -> Array:
        """The inverse of `action`."""
        schema, values = self._schema, np.asarray(action, dtype=float)
        if schema.choices:
            return values[..., None] - schema.first_choice
        if not self._scaled:
            return values
        values = values.reshape(*values.shape[: values.ndim - len(schema.action_shape)], -1)
        return np.asarray(
            2 * (values - self._action_low) / (self._action_high - self._action_low) - 1
        )
