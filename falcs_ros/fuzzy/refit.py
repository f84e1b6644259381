"""One refit: from remembered transitions and a population to a better population.

It touches nothing else, so it can run in another process while the robot drives.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from falcs_ros.fuzzy.change import Change, detect, without_silent_inputs
from falcs_ros.fuzzy.conditions import Condition
from falcs_ros.fuzzy.discovery import Discovery
from falcs_ros.fuzzy.effects import appraise, fit_effects
from falcs_ros.fuzzy.knowledge import Knowledge
from falcs_ros.fuzzy.memory import Batch
from falcs_ros.fuzzy.penalty import penalties
from falcs_ros.fuzzy.population import Population
from falcs_ros.fuzzy.regression import Ridge, one_thread
from falcs_ros.fuzzy.replay import Replay
from falcs_ros.fuzzy.schema import Array, Schema
from falcs_ros.fuzzy.settings import DefaultSettings
from falcs_ros.fuzzy.symmetry import looks_symmetric
from falcs_ros.fuzzy.variation import covering, random_conditions

# Bounds the normal equations, which have a row for each condition and basis function.
_MOST_COEFFICIENTS = 3000
_COVERED_SHARE = 0.65
# Before this many steps, what discovery finds is mostly luck.
_DISCOVERY_AGE = 400
# With no goal to order the actions, chance differences between their payoffs would steer.
_ROAMING_DOUBT = 2.2
_SHRINKAGE = 4
_REFITS_TO_RELEARN = 10
# The rules feel unsafe below the first of these quantiles of payoff, and at ease above the second.
_EASE = (0.15, 0.5)


@one_thread()
def review(
    known: Knowledge,
    batch: Batch,
    schema: Schema,
    settings: DefaultSettings,
    seed: int,
    cover: bool,
    due: bool,
) -> tuple[Knowledge, Change | None]:
    """Check that the robot is still the one that is remembered, and refit if that or the time calls for it."""
    change = detect(known, batch, schema, settings) if settings.adapting else None
    if change and change.alters_memory:
        return relearn(known, change.applied(batch), schema, settings, seed), change
    return refit(known, batch, schema, settings, seed, cover) if due or change else known, change


@one_thread()
def relearn(
    known: Knowledge, batch: Batch, schema: Schema, settings: DefaultSettings, seed: int
) -> Knowledge:
    """Payoffs from nothing, for a memory that has been rewritten."""
    known = known.without_payoffs()
    for number in range(_REFITS_TO_RELEARN):
        known = refit(known, batch, schema, settings, seed + number, cover=number == 0)
    return known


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
    if settings.adapting and schema.robot:
        batch = without_silent_inputs(batch)
    mirroring = settings.mirroring and looks_symmetric(batch, schema)
    if mirroring:
        batch = batch.joined(batch.mirrored(schema))
    settings = _trusting(settings, known, schema)
    replay = Replay(batch, schema, settings)
    old = known.population
    targets = replay.credit.targets(old.table("payoff"), replay.after.degrees(old.conditions))
    numerosity = _next_conditions(known, replay, targets, schema, settings, rng, cover, mirroring)
    conditions = tuple(numerosity)
    luck = 0 if replay.credit.seasoned else known.unforeseen
    ridge = _ridge(conditions, replay, schema, settings.ridge, luck)
    effect = fit_effects(ridge, conditions, replay.changes)
    quality, experience, unforeseen = appraise(ridge, effect, replay.changes)
    # Made as smooth as a fit, or no evidence could ever cancel it.
    basis = replay.design.basis
    prior = (known.prior_of(conditions) @ basis @ np.linalg.pinv(basis)).astype(np.float32)
    payoff = replay.credit.sweep(ridge, targets, replay.after.degrees(conditions), prior)

    population = Population.of_tables(
        conditions,
        schema,
        effect=effect,
        payoff=payoff,
        quality=quality,
        experience=experience,
        numerosity=np.array(list(numerosity.values()))[:, None],
    )
    uneasy, easy = np.quantile((payoff.T @ ridge.degrees).max(axis=0), _EASE).tolist()
    return Knowledge(
        population,
        prior,
        replay.credit.typical,
        uneasy,
        easy,
        mirroring,
        replay.credit.sparse,
        unforeseen,
    )


def _trusting(settings: DefaultSettings, known: Knowledge, schema: Schema) -> DefaultSettings:
    """The better the world is anticipated, the less of what happens is luck, and the more it is trusted."""
    doubt = min(max(2.5 * known.unforeseen, 0.02), 1) * (_ROAMING_DOUBT if schema.roams else 1)
    settings = replace(settings, ridge=settings.ridge * doubt)
    if not known.foreseen:
        return settings
    # Little is left to find out about effects, and credit can be carried further.
    return replace(settings, effect_weight=settings.effect_weight / 10, sweeps=2 * settings.sweeps)


def _ridge(
    conditions: Sequence[Condition], replay: Replay, schema: Schema, strength: float, luck: float
) -> Ridge:
    degrees = replay.before.degrees(conditions)
    return Ridge(replay.design, degrees, strength, penalties(conditions, degrees, schema, luck))


def _next_conditions(
    known: Knowledge,
    replay: Replay,
    targets: Array,
    schema: Schema,
    settings: DefaultSettings,
    rng: np.random.Generator,
    cover: bool,
    mirroring: bool,
) -> dict[Condition, float]:
    """The conditions of the next population, each with its numerosity."""
    old, perceptions = known.population, replay.batch.perception
    numerosity = dict(zip(old.conditions, old.table("numerosity")[:, 0], strict=True))
    capacity = min(settings.max_conditions, _MOST_COEFFICIENTS // replay.design.basis.shape[1])
    if not settings.discovery:
        drawn = random_conditions(capacity - 1, schema, settings.max_terms, rng)
        return numerosity if len(numerosity) > 1 else numerosity | dict.fromkeys(drawn, 1.0)
    conditions = list(old.conditions)
    young = len(perceptions) <= _DISCOVERY_AGE * (1 + mirroring)
    if cover or young:
        offered = covering(perceptions, schema)[: int(_COVERED_SHARE * capacity)]
        given = [each for each, row in zip(conditions, known.prior, strict=True) if row.any()]
        afresh = dict.fromkeys([(), *given, *offered], 1.0)
        if young and len(afresh) <= capacity:
            return afresh
        conditions += _uncovered(offered, conditions) if cover else []
    ridge = _ridge(conditions, replay, schema, settings.ridge, 0)
    outcomes = np.column_stack([targets, replay.changes])
    seasoned = replay.credit.seasoned or known.foreseen
    discovery = Discovery(
        conditions, ridge, outcomes, known.prior_of(conditions), settings, seasoned
    )
    candidates = discovery.candidates(perceptions, schema, rng)
    recruits = discovery.recruits(candidates, replay.before, schema if mirroring else None)
    del recruits[capacity // 2 :]
    # A merged population shrinks gently, so that new steps can make up for what goes.
    room = max(capacity, len(old.conditions) - _SHRINKAGE) - len(recruits)
    return discovery.survivors(numerosity, room) | dict.fromkeys(recruits, 1.0)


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
