"""Changing what the `default` profile knows by hand: seeding and pruning."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from falcs_ros.fuzzy.advice import Advice
from falcs_ros.fuzzy.conditions import Condition, Sample
from falcs_ros.fuzzy.knowledge import Knowledge
from falcs_ros.fuzzy.population import Population
from falcs_ros.fuzzy.schema import Array, Schema

_TABLES = ("effect", "payoff", "quality", "experience", "numerosity")
_DANGER_WEIGHT = 5.0


def with_conditions(known: Knowledge, conditions: Sequence[Condition], schema: Schema) -> Knowledge:
    """Just these conditions, with what is known of each. A new one has no say."""
    old, blank = known.population, Population.of_tables(((),), schema)
    places = {each: row for row, each in enumerate(old.conditions)}
    rows = [places.get(each, -1) for each in conditions]
    tables = {name: np.concatenate([old.table(name), blank.table(name)])[rows] for name in _TABLES}
    population = Population.of_tables(tuple(conditions), schema, **tables)
    return replace(known, population=population, prior=known.prior_of(conditions))


def distilled(
    known: Knowledge, kept: Sequence[Condition], perceptions: Array, schema: Schema
) -> Knowledge:
    """Only the `kept` conditions, adjusted to vote and anticipate at these perceptions as all of them did."""
    small = with_conditions(known, kept, schema)
    if known.mirroring:
        perceptions = np.vstack([perceptions, schema.mirrored_perceptions(perceptions)])
    sample = Sample(perceptions, schema)
    every, few = sample.degrees(known.population.conditions), sample.degrees(kept)
    # The rare moments of danger are the ones to get right.
    best = (known.population.table("payoff").T @ every).max(axis=0)
    weighted = few * np.where(best < known.uneasy_payoff, _DANGER_WEIGHT, 1)
    gram, changed = weighted @ few.T + np.eye(len(kept)), {}
    for name in ("payoff", "effect"):
        whole, part = (each.population.table(name) for each in (known, small))
        missing = np.tensordot(weighted @ every.T, whole, 1) - np.tensordot(
            weighted @ few.T, part, 1
        )
        table = part + np.tensordot(np.linalg.inv(gram), missing, 1)
        changed[name] = table.reshape(getattr(small.population, name).shape).astype(np.float32)
    return replace(small, population=replace(small.population, **changed))


def seeded(known: Knowledge, seeds: Sequence[Advice], schema: Schema) -> Knowledge:
    """The seeds' votes join the payoffs, and the prior that learning starts from."""
    conditions = list(
        dict.fromkeys([*known.population.conditions, *(each.condition for each in seeds)])
    )
    known = with_conditions(known, conditions, schema)
    votes, rows = np.zeros_like(known.prior), {each: row for row, each in enumerate(conditions)}
    for each in seeds:
        votes[rows[each.condition]] += each.votes(schema)
    population = replace(known.population, payoff=known.population.payoff + votes.ravel())
    return replace(known, population=population, prior=known.prior + votes)


def gridded(loose: Population, schema: Schema) -> Population:
    """A classifier for every condition and granule. One that is missing has no say; twins add up."""
    conditions = tuple(dict.fromkeys([(), *loose.conditions]))
    rows = np.array([conditions.index(each) for each in loose.conditions])[loose.condition]
    tables = {}
    for name in _TABLES:
        column = getattr(loose, name)
        tables[name] = np.zeros((len(conditions), len(schema.granules), *column.shape[1:]))
        np.add.at(tables[name], (rows, loose.granule), column)
    return Population.of_tables(conditions, schema, **tables)
