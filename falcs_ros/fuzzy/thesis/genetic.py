"""Section 3.10: genetic generalisation in the Action Set."""

import numpy as np

from falcs_ros.fuzzy.schema import Array
from falcs_ros.fuzzy.thesis.functions import edges, set_term
from falcs_ros.fuzzy.thesis.insertion import insert
from falcs_ros.fuzzy.thesis.store import (
    BRED,
    CENTRE,
    EFFECT,
    EFFECT_WIDTH,
    NUMEROSITY,
    QUALITY,
    WIDTH,
    Record,
    clone,
    compiled,
)


@compiled
def _parent(stats: Array, action_set: Array) -> int:
    """By roulette on the cube of quality, as in ACS2."""
    total, chosen = 0.0, action_set[0]
    for row in action_set:
        weight = stats[NUMEROSITY, row] * stats[QUALITY, row] ** 3
        total += weight
        if np.random.random() * total < weight:
            chosen = row
    return int(chosen)


@compiled
def mutate(bells: Array, row: int, settings: Record) -> None:
    """A term that mutates becomes don't-care, or up to twice as wide."""
    for index in range(bells.shape[1]):
        if bells[WIDTH, index, row] > 0 and np.random.random() < settings.mutation:
            if np.random.random() < settings.dont_care_share:
                bells[WIDTH, index, row] = 0
                if not settings.hash_is_no_change:
                    bells[EFFECT, index, row] = bells[EFFECT_WIDTH, index, row] = 0
            else:
                left, right = edges(bells, CENTRE, index, row)
                growth = np.random.random() * (right - left) / 2
                set_term(bells, index, row, left - growth, right + growth)


@compiled
def cross(bells: Array, donor: int, row: int, start: int, stop: int) -> None:
    """Take whole terms, with their bounds, from another classifier."""
    for field in range(EFFECT):
        for index in range(start, stop):
            bells[field, index, row] = bells[field, index, donor]


@compiled
def breed(
    bells: Array,
    stats: Array,
    count: int,
    action_set: Array,
    rivals: Array,
    step: int,
    settings: Record,
) -> int:
    """Two offspring, if the set has waited long enough. Returns the new count."""
    waited = members = 0.0
    for row in action_set:
        waited += stats[NUMEROSITY, row] * (step - stats[BRED, row])
        members += stats[NUMEROSITY, row]
    if waited <= settings.genetic_interval * members:
        return count
    for row in action_set:
        stats[BRED, row] = step
    mother, father = _parent(stats, action_set), _parent(stats, action_set)
    crossing = np.random.random() < settings.crossover
    cuts = (
        int(np.random.random() * (bells.shape[1] + 1)),
        int(np.random.random() * (bells.shape[1] + 1)),
    )
    for parent, donor in ((mother, father), (father, mother)):
        clone(bells, stats, parent, count, settings)
        if crossing:
            cross(bells, donor, count, min(cuts), max(cuts))
        mutate(bells, count, settings)
        count = insert(bells, stats, count, rivals, step, settings)
    return count
