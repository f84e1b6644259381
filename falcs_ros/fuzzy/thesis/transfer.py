"""A store as a shared Population and back, under another schema, and under another reward."""

import numpy as np

from falcs_ros.base.errors import InputError
from falcs_ros.fuzzy.agent import RewardFunction
from falcs_ros.fuzzy.conditions import Term
from falcs_ros.fuzzy.population import Population
from falcs_ros.fuzzy.schema import Array, Schema
from falcs_ros.fuzzy.thesis.credit import successors
from falcs_ros.fuzzy.thesis.settings import MAX_SHARPNESS
from falcs_ros.fuzzy.thesis.store import (
    BRED,
    CENTRE,
    EFFECT,
    EFFECT_WIDTH,
    EXPERIENCE,
    FIELDS,
    GRANULE,
    HIGH,
    LOW,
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
)

_SHARED = {"payoff": PAYOFF, "quality": QUALITY, "experience": EXPERIENCE, "numerosity": NUMEROSITY}
# A don't-care keeps its last centre and sharpness, and a term the fraction of its sharpness.
_OWN_BELLS = {
    "centre": CENTRE,
    "sharpness": SHARPNESS,
    "low": LOW,
    "high": HIGH,
    "effect_width": EFFECT_WIDTH,
}
_OWN_STATS = {"bred": BRED, "serial": SERIAL}
_SWEEPS = 60


def _whole(sharpness: Array) -> Array:
    return np.asarray(np.floor(sharpness + np.float32(0.5)))


def population_of(store: Store) -> Population:
    bells, stats = store.living()
    terms = np.stack([bells[CENTRE], bells[WIDTH], _whole(bells[SHARPNESS])]).T.tolist()
    return Population(
        tuple(
            tuple(Term(index, *term) for index, term in enumerate(row) if term[1]) for row in terms
        ),
        np.arange(len(terms)),
        stats[GRANULE].astype(int),
        bells[EFFECT].T.copy(),
        **{name: stats[field] for name, field in _SHARED.items()},
    )


def state_of(store: Store) -> dict[str, Array]:
    bells, stats = store.living()
    return {name: bells[field].T.copy() for name, field in _OWN_BELLS.items()} | {
        name: stats[field] for name, field in _OWN_STATS.items()
    }


def store_of(population: Population, state: dict[str, Array]) -> Store:
    """The inverse of `population_of` and `state_of`."""
    count, inputs = population.effect.shape
    if any(len(state[name]) != count for name in (*_OWN_BELLS, *_OWN_STATS)):
        raise InputError("the state's arrays and the classifiers differ in length")
    if population.numerosity.min() < 1 or population.experience.min() < 1:
        raise InputError("a classifier's numerosity or experience is under 1")
    bells, stats = np.zeros((FIELDS, inputs, count), np.float32), np.zeros((FIELDS, count))
    for name, field in _OWN_BELLS.items():
        bells[field] = state[name].T
    for name, field in _OWN_STATS.items():
        stats[field] = state[name]
    for name, field in _SHARED.items():
        stats[field] = getattr(population, name)
    bells[EFFECT], stats[GRANULE] = population.effect.T, population.granule
    given = bells[: SHARPNESS + 1].T.tolist()
    for row, condition in zip(given, population.condition.tolist(), strict=True):
        for term in population.conditions[condition]:
            row[term.input] = term[1:]
    centre, width, sharpness = np.array(given, np.float32).T
    edited = _whole(sharpness) != _whole(bells[SHARPNESS])
    bells[CENTRE], bells[WIDTH] = centre, width
    bells[SHARPNESS][edited] = sharpness[edited].clip(1, MAX_SHARPNESS)
    return Store(bells, stats)


def joined(schema: Schema, sources: list[tuple[Schema, Store]]) -> Store:
    """Section 4.2.4: one population of them all. An input that one never saw is don't-care."""
    parts = []
    for theirs, store in sources:
        old, stats = store.living()
        bells = np.zeros((FIELDS, len(schema.inputs), old.shape[-1]), np.float32)
        bells[CENTRE], bells[SHARPNESS], bells[LOW], bells[HIGH] = 0.5, 1, NO_LOW, NO_HIGH
        # Nothing is known of such an input's change, so any change is as expected.
        bells[EFFECT_WIDTH] = 2
        for index, each in enumerate(schema.inputs):
            if each.name in theirs.names:
                place = theirs.names.index(each.name)
                was = theirs.inputs[place]
                bells[:, index] = old[:, place]
                bells[[WIDTH, EFFECT, EFFECT_WIDTH], index] *= (was.high - was.low) / (
                    each.high - each.low
                )
                bells[[CENTRE, LOW, HIGH], index] = each.scaled(
                    was.physical(old[[CENTRE, LOW, HIGH], place])
                )
        stats[GRANULE] = schema.nearest_granule(theirs.granules)[stats[GRANULE].astype(int)]
        parts.append((bells, stats))
    bells, stats = (np.concatenate(each, axis=-1) for each in zip(*parts, strict=True))
    stats[BRED], stats[SERIAL] = 0, np.arange(stats.shape[1])
    return Store(bells, stats)


def revalue(store: Store, schema: Schema, reward: RewardFunction, settings: Record) -> None:
    """Section 3.12: solve Formula 3.19, taking each classifier's own triplet as a step."""
    store.sweep()
    bells, stats = store.living()
    before = schema.moved(bells[CENTRE].T.astype(float), np.zeros(1)).copy()
    after = schema.moved(before, bells[EFFECT].T).copy()
    steps = zip(before, schema.granules[stats[GRANULE].astype(int)], after, strict=True)
    rewards, endings = np.array([reward(*step) for step in steps], float).T
    if not np.isfinite(rewards).all():
        raise InputError("the reward function gave a number that is not finite")
    following = [
        successors(bells, stats, store.count, schema.wrapping, each, settings) for each in after
    ]
    sizes = np.array([len(rows) for rows in following])
    goes_on = (sizes > 0) & (endings == 0)
    rows, starts = np.concatenate(following), sizes.cumsum() - sizes
    payoff = rewards = np.minimum(rewards, settings["max_reward"])
    for _ in range(_SWEEPS):
        best = np.maximum.reduceat(np.append((stats[QUALITY] * payoff)[rows], -np.inf), starts)
        payoff = rewards + settings["discount"] * np.where(goes_on, best, 0)
    store.stats[PAYOFF, : store.count] = payoff
