"""Changing what the `default` profile knows by hand: seeding and pruning."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from falcs_ros.fuzzy.advice import Advice
from falcs_ros.fuzzy.conditions import Condition
from falcs_ros.fuzzy.knowledge import Knowledge
from falcs_ros.fuzzy.population import Population
from falcs_ros.fuzzy.schema import Schema

_TABLES = ("effect", "payoff", "quality", "experience", "numerosity")


def with_conditions(known: Knowledge, conditions: Sequence[Condition], schema: Schema) -> Knowledge:
    """Just these conditions, with what is known of each. A new one has no say."""
    old, blank = known.population, Population.of_tables(((),), schema)
    places = {each: row for row, each in enumerate(old.conditions)}
    rows = [places.get(each, -1) for each in conditions]
    tables = {name: np.concatenate([old.table(name), blank.table(name)])[rows] for name in _TABLES}
    population = Population.of_tables(tuple(conditions), schema, **tables)
    return replace(known, population=population, prior=known.prior_of(conditions))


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
