"""The thesis's five ways to select among candidates, and defuzzification.

A candidate is a classifier in the `thesis` profile. In `default` it is a granule, with the votes
of all its matching classifiers. Each method returns the indices of its choice, best first.
"""

from functools import cache

import numpy as np

from falcs_ros.fuzzy.schema import Array, Schema


def max_qr(scores: Array, count: int = 1) -> Array:
    """Formula 3.8. Each profile has its own score of quality and payoff."""
    if count == 1:
        return np.asarray(scores.argmax(axis=-1))[..., None]
    return np.argsort(-scores, axis=-1, kind="stable")[..., :count]


def best_known(degrees: Array, count: int = 1) -> Array:
    """Formula 3.9: the best matching, however poorly they match."""
    return max_qr(degrees, count)


def roulette(
    numerosity: Array,
    quality: Array,
    payoff: Array,
    power: float,
    rng: np.random.Generator,
    count: int = 1,
) -> Array:
    """Algorithm 1, spun `count` times."""
    weights = numerosity * quality * (payoff - payoff.min())
    return _spin((weights / (weights.max() or 1)) ** power, rng, count)


def desired_effect(expected: Array, desired: Array, count: int = 1) -> Array:
    """Formula 3.10: those whose expected perception is nearest to `desired`. NaN is any value."""
    return max_qr(-np.nansum((expected - desired) ** 2, axis=-1), count)


def exploratory(allowed: Array, rng: np.random.Generator, weights: Array | None = None) -> int:
    """Section 3.5.5: any allowed granule, evenly or by weight."""
    granules = np.flatnonzero(allowed)
    return int(
        granules[_spin(np.ones(len(granules)) if weights is None else weights[granules], rng, 1)[0]]
    )


def _spin(weights: Array, rng: np.random.Generator, count: int) -> Array:
    running = weights.cumsum()
    if running[-1] <= 0:
        return rng.integers(len(weights), size=count)
    return running.searchsorted(rng.random(count) * running[-1], side="right")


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
