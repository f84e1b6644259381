"""One refit: from remembered transitions and a population to a better population.

It touches nothing else, so it can run in another process while the robot drives.
"""

import numpy as np

from falcs_ros.fuzzy.conditions import Condition, Sample
from falcs_ros.fuzzy.credit import Credit
from falcs_ros.fuzzy.discovery import Discovery
from falcs_ros.fuzzy.effects import fit_effects, quality_and_experience
from falcs_ros.fuzzy.knowledge import Knowledge
from falcs_ros.fuzzy.memory import Batch
from falcs_ros.fuzzy.population import Population
from falcs_ros.fuzzy.regression import Design, Ridge, action_basis, one_thread
from falcs_ros.fuzzy.schema import Schema
from falcs_ros.fuzzy.settings import DefaultSettings
from falcs_ros.fuzzy.symmetry import looks_symmetric
from falcs_ros.fuzzy.variation import covering, random_conditions

# Bounds the normal equations, which have a row for each condition and basis function.
_MOST_COEFFICIENTS = 3000
_COVERED_SHARE = 0.65
_SHRINKAGE = 4
# The rules feel unsafe below the first of these quantiles of payoff, and at ease above the second.
_EASE = (0.15, 0.5)


@one_thread()
def refit(
    known: Knowledge,
    batch: Batch,
    schema: Schema,
    settings: DefaultSettings,
    seed: int,
    cover: bool,
) -> Knowledge:
    """`cover` offers the population a new division of the values seen of each input."""
    rng = np.random.default_rng(seed)
    mirroring = settings.mirroring and looks_symmetric(batch, schema)
    if mirroring:
        batch = batch.joined(batch.mirrored(schema))
    granule = schema.nearest_granule(batch.action)
    order = np.argsort(granule, kind="stable")
    batch = batch.rows(order)
    design = Design(granule[order], action_basis(schema, settings.smoothing))
    before, after = Sample(batch.perception, schema), Sample(batch.next_perception, schema)
    changes = schema.change(batch.perception, batch.next_perception)
    credit = Credit(batch, settings)

    old = known.population
    targets = credit.targets(old.table("payoff"), after.degrees(old.conditions))
    numerosity = dict(zip(old.conditions, old.table("numerosity")[:, 0], strict=True))
    capacity = min(settings.max_conditions, _MOST_COEFFICIENTS // design.basis.shape[1])
    if settings.discovery:
        conditions = list(old.conditions)
        if cover:
            offered = covering(batch.perception, schema)[: int(_COVERED_SHARE * capacity)]
            conditions += _uncovered(offered, conditions)
        ridge = Ridge(design, before.degrees(conditions), settings.ridge)
        outcomes = np.column_stack([targets, changes])
        discovery = Discovery(conditions, ridge, outcomes, known.prior_of(conditions), settings)
        candidates = discovery.candidates(batch.perception, schema, rng)
        recruits = discovery.recruits(candidates, before, schema if mirroring else None)
        del recruits[capacity // 2 :]
        # A merged population shrinks gently, so that new steps can make up for what goes.
        room = max(capacity, len(old.conditions) - _SHRINKAGE) - len(recruits)
        numerosity = discovery.survivors(numerosity, room) | dict.fromkeys(recruits, 1.0)
    elif len(numerosity) == 1:
        drawn = random_conditions(capacity - 1, schema, settings.max_terms, rng)
        numerosity |= dict.fromkeys(drawn, 1.0)

    final = tuple(numerosity)
    ridge = Ridge(design, before.degrees(final), settings.ridge)
    prior = known.prior_of(final)
    payoff = credit.sweep(ridge, targets, after.degrees(final), prior)
    effect = fit_effects(ridge, final, changes)
    quality, experience = quality_and_experience(ridge, effect, changes)
    population = Population.of_tables(
        final,
        schema,
        effect=effect,
        payoff=payoff,
        quality=quality,
        experience=experience,
        numerosity=np.array(list(numerosity.values()))[:, None],
    )
    uneasy, easy = np.quantile((payoff.T @ ridge.degrees).max(axis=0), _EASE).tolist()
    return Knowledge(population, prior, credit.typical, uneasy, easy, mirroring)


def _uncovered(offered: list[Condition], conditions: list[Condition]) -> list[Condition]:
    """Those one-term conditions that are not close to one already there."""
    terms = [each[0] for each in conditions if len(each) == 1]
    fresh = []
    for (new,) in offered:
        if not any(
            term.input == new.input
            and abs(term.centre - new.centre) < new.width / 4
            and abs(np.log(term.width / new.width)) < 0.7 / new.sharpness
            for term in terms
        ):
            terms.append(new)
            fresh.append((new,))
    return list(fresh)
