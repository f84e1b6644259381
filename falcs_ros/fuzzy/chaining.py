"""Using the model: chaining effects forward, and searching backward (thesis, sections 3.12 and 5.3)."""

from typing import NamedTuple

import numpy as np

from falcs_ros.fuzzy.agent import Agent
from falcs_ros.fuzzy.schema import Array, Schema

_BEAM = 24
_UNDOING_PASSES = 6


class Chain(NamedTuple):
    """`actions[i]` is expected to lead from `perceptions[i]` to `perceptions[i + 1]`."""

    perceptions: Array
    actions: Array
    reached: bool


def _gaps(schema: Schema, perceptions: Array, desired: Array) -> Array:
    gaps = schema.change(np.nan_to_num(desired), perceptions)[..., ~np.isnan(desired)]
    return np.asarray(np.linalg.norm(gaps, axis=-1))


def _every_action(agent: Agent, perceptions: Array) -> tuple[Array, Array]:
    """The row of each perception with each granule that is allowed there."""
    shape = len(perceptions), len(agent.schema.granules)
    rows, granules = np.nonzero(np.broadcast_to(agent.allowed(perceptions), shape))
    return rows, agent.schema.granules[granules]


def chain_forward(
    agent: Agent, start: Array, desired: Array, depth: int, tolerance: float
) -> Chain:
    """The shortest chain found to within `tolerance` of `desired`, or else the one that ends nearest."""
    schema = agent.schema
    paths, plans = start[None, None], np.empty((1, 0, schema.granules.shape[1]))
    best, nearest = (paths[0], plans[0]), float(_gaps(schema, start, desired))
    for _ in range(depth):
        if nearest <= tolerance:
            break
        rows, actions = _every_action(agent, paths[:, -1])
        outcomes = agent.anticipate(paths[rows, -1], actions)
        gaps = _gaps(schema, outcomes, desired)
        order = np.argsort(gaps, kind="stable")
        # Chains that end alike would crowd the others out of the beam.
        _, firsts = np.unique(
            (outcomes[order] / max(tolerance, 1e-3)).round(), axis=0, return_index=True
        )
        kept = order[np.sort(firsts)[:_BEAM]]
        paths = np.concatenate([paths[rows[kept]], outcomes[kept, None]], axis=1)
        plans = np.concatenate([plans[rows[kept]], actions[kept, None]], axis=1)
        if gaps[kept[0]] < nearest:
            best, nearest = (paths[0], plans[0]), float(gaps[kept[0]])
    return Chain(*best, nearest <= tolerance)


def search_backward(agent: Agent, outcome: Array, depth: int, tolerance: float) -> list[Chain]:
    """For each action, from where `depth` steps of it are expected to end in `outcome`.

    Each step is undone by moving the guess against its error. An action with no such origin is left out.
    """
    schema = agent.schema
    actions, path = schema.granules, [np.tile(outcome, (len(schema.granules), 1))]
    sound = np.ones(len(actions), bool)
    for _ in range(depth):
        guess = path[0]
        for _ in range(_UNDOING_PASSES):
            guess = schema.moved(
                guess, 0.7 * schema.change(agent.anticipate(guess, actions), path[0])
            )
        errors = np.abs(schema.change(agent.anticipate(guess, actions), path[0])).mean(axis=1)
        sound &= (errors <= tolerance) & np.broadcast_to(
            agent.allowed(guess), (len(actions),) * 2
        ).diagonal()
        path.insert(0, guess)
    paths = np.stack(path, axis=1)
    return [
        Chain(paths[row], np.tile(actions[row], (depth, 1)), True) for row in np.flatnonzero(sound)
    ]
