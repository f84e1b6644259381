"""Section 3.3: random classifiers, covering, and the specialised offspring of Algorithm 2."""

import numpy as np

from falcs_ros.fuzzy.schema import Array, Schema
from falcs_ros.fuzzy.thesis.matching import effect_membership
from falcs_ros.fuzzy.thesis.settings import ThesisSettings
from falcs_ros.fuzzy.thesis.store import (
    CENTRE,
    EFFECT,
    EFFECT_WIDTH,
    EXPERIENCE,
    FIELDS,
    GRANULE,
    HIGH,
    LOW,
    MIN_WIDTH,
    NO_HIGH,
    NO_LOW,
    NUMEROSITY,
    PAYOFF,
    QUALITY,
    SERIAL,
    SHARPNESS,
    WIDTH,
    Record,
    Store,
    clone,
    compiled,
    untrained,
)


def random_classifiers(schema: Schema, settings: ThesisSettings, rng: np.random.Generator) -> Store:
    """Formula 3.2."""
    shape = _, count = len(schema.inputs), settings.initial_population
    bells, stats = np.zeros((FIELDS, *shape), np.float32), np.zeros((FIELDS, count))
    bells[CENTRE] = rng.random(shape)
    bells[WIDTH] = rng.uniform(MIN_WIDTH, settings.random_condition_width, shape)
    bells[SHARPNESS], bells[LOW], bells[HIGH] = settings.condition_sharpness, NO_LOW, NO_HIGH
    bells[EFFECT] = schema.change(bells[CENTRE].T, rng.random(shape).T).T
    bells[EFFECT_WIDTH] = rng.uniform(MIN_WIDTH, settings.random_effect_width, shape)
    stats[GRANULE] = rng.integers(len(schema.granules), size=count)
    stats[PAYOFF], stats[QUALITY] = settings.initial_payoff, settings.initial_quality
    stats[EXPERIENCE] = stats[NUMEROSITY] = 1
    stats[SERIAL] = np.arange(count)
    return Store(bells, stats)


@compiled
def _describe(
    bells: Array, row: int, index: int, value: float, change: float, settings: Record
) -> None:
    bells[CENTRE, index, row], bells[WIDTH, index, row] = value, settings.condition_width
    bells[SHARPNESS, index, row] = settings.condition_sharpness
    bells[LOW, index, row], bells[HIGH, index, row] = NO_LOW, NO_HIGH
    still = settings.hash_is_no_change and abs(change) < MIN_WIDTH / 2
    bells[EFFECT, index, row] = 0 if still else change
    bells[EFFECT_WIDTH, index, row] = 0 if still else settings.effect_width


@compiled
def cover(
    bells: Array,
    stats: Array,
    to: int,
    perception: Array,
    granule: int,
    change: Array,
    settings: Record,
) -> None:
    """Formula 3.3: write the triplet that was just seen."""
    for index in range(len(perception)):
        _describe(bells, to, index, perception[index], change[index], settings)
    untrained(stats, to, float(granule), settings)


@compiled
def specialise(
    bells: Array,
    stats: Array,
    row: int,
    to: int,
    perception: Array,
    change: Array,
    settings: Record,
) -> bool:
    """Write a clone that names the don't-care inputs which `row` got wrong. False if it has none."""
    possible = False
    for index in range(len(perception)):
        if (
            bells[WIDTH, index, row] == 0
            and effect_membership(bells, row, index, change[index], settings) < 0.5
        ):
            if not possible:
                clone(bells, stats, row, to, settings)
            possible = True
            _describe(bells, to, index, perception[index], change[index], settings)
    return possible
