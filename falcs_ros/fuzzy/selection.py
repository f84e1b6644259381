"""From votes to an action: the winning granule, and the centre of gravity around it."""

from functools import cache

import numpy as np

from falcs_ros.fuzzy.schema import Array, Schema


@cache
def neighbours(schema: Schema) -> Array:
    """Whether two granules are at most one place apart in every output."""
    places = np.indices([len(output.granules) for output in schema.outputs], np.int16)
    places = places.reshape(len(schema.outputs), -1)
    return np.logical_and.reduce([np.abs(each[:, None] - each) <= 1 for each in places])


def centre_of_gravity(weights: Array, singletons: Array) -> Array:
    return np.asarray(weights @ singletons / weights.sum(axis=-1, keepdims=True))


def blend(votes: Array, winner: Array, near: Array, blending: float) -> Array:
    """The weight of each granule in the command.

    Only the winner's neighbours count: the mean of hard left and hard right is into the wall.
    """
    span = blending * np.ptp(votes, axis=-1, keepdims=True) + 1e-12
    lead = np.take_along_axis(votes, winner[..., None], axis=-1)
    return np.asarray(np.exp(np.minimum(votes - lead, 0) / span) * near[winner])


def pick(weights: Array, rng: np.random.Generator) -> int:
    """An index in proportion to its weight; evenly if all are zero."""
    running = weights.cumsum()
    if running[-1] <= 0:
        return int(rng.integers(len(weights)))
    return int(running.searchsorted(rng.random() * running[-1], side="right"))
