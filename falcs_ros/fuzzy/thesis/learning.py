"""Sections 3.7 and 3.8: the Action Set, Algorithm 2, and the order of one learning step."""

import numpy as np

from falcs_ros.fuzzy.schema import Array
from falcs_ros.fuzzy.thesis.control import enforce_size
from falcs_ros.fuzzy.thesis.credit import prospect, reinforce, successors
from falcs_ros.fuzzy.thesis.functions import enhance, enhance_effect, inhibit
from falcs_ros.fuzzy.thesis.generation import cover, specialise
from falcs_ros.fuzzy.thesis.genetic import breed
from falcs_ros.fuzzy.thesis.insertion import insert
from falcs_ros.fuzzy.thesis.matching import anticipates
from falcs_ros.fuzzy.thesis.store import (
    EXPERIENCE,
    GRANULE,
    NUMEROSITY,
    PAYOFF,
    QUALITY,
    Record,
    compiled,
    row_of,
)


@compiled
def action_set_of(stats: Array, match_set: Array, granule: int, dominant: int) -> Array:
    """Formula 3.15, with the dominant classifier unless that is -1."""
    rows, found = np.full(len(match_set) + 1, dominant), int(dominant >= 0)
    for row in match_set:
        if row != dominant and stats[GRANULE, row] == granule:
            rows[found] = row
            found += 1
    return rows[:found]


@compiled
def anticipatory_learning(
    bells: Array,
    stats: Array,
    count: int,
    wraps: Array,
    action_set: Array,
    match_set: Array,
    perception: Array,
    granule: int,
    change: Array,
    reward: float,
    step: int,
    settings: Record,
) -> int:
    """Algorithm 2, then covering. Returns the new count."""
    covered = False
    for row in action_set:
        stats[EXPERIENCE, row] += 1
        correct, matches = anticipates(bells, row, change, settings), row in match_set
        if not correct or (not matches and reward < settings.min_payoff):
            inhibit(bells, row, wraps, perception, settings)
        elif abs(stats[PAYOFF, row] - reward) <= settings.payoff_gap:
            enhance(bells, row, wraps, perception, settings)
            enhance_effect(bells, row, change, settings)
        stats[QUALITY, row] += settings.quality_rate * (correct - stats[QUALITY, row])
        adequate = stats[QUALITY, row] >= settings.min_quality
        if correct:
            covered |= matches and adequate and stats[GRANULE, row] == granule
            continue
        if specialise(bells, stats, row, count, perception, change, settings):
            count = insert(bells, stats, count, match_set, step, settings)
        if not adequate:
            stats[NUMEROSITY, row] = 0
    if not covered:
        cover(bells, stats, count, perception, granule, change, settings)
        if reward < settings.min_payoff:
            stats[PAYOFF, count] = reward
        count = insert(bells, stats, count, match_set, step, settings)
    return count


@compiled
def _rows(stats: Array, count: int, serials: Array, keep_deleted: bool) -> Array:
    rows, found = np.empty(len(serials), np.int64), 0
    for serial in serials:
        rows[found] = row_of(stats, count, serial)
        found += keep_deleted or rows[found] >= 0
    return rows[:found]


@compiled
def learn(
    bells: Array,
    stats: Array,
    count: int,
    wraps: Array,
    chain: Array,
    matched: Array,
    acted: Array,
    shares: Array,
    perception: Array,
    granule: int,
    change: Array,
    reward: float,
    after: Array,
    terminal: bool,
    step: int,
    seed: int,
    settings: Record,
) -> int:
    """One step. `matched` and `acted` are serial numbers, from when the action was chosen."""
    np.random.seed(seed)  # The compiled code's own generator; numpy's is not touched.
    match_set, acting = _rows(stats, count, matched, False), _rows(stats, count, acted, True)
    dominant = shares.argmax() if len(shares) else -1
    action_set = action_set_of(stats, match_set, granule, acting[dominant] if len(shares) else -1)
    target = reward = min(reward, settings.max_reward)
    if not terminal:
        target += settings.discount * prospect(
            stats, successors(bells, stats, count, wraps, after, settings)
        )
    count = anticipatory_learning(
        bells,
        stats,
        count,
        wraps,
        action_set,
        match_set,
        perception,
        granule,
        change,
        reward,
        step,
        settings,
    )
    reinforce(stats, count, action_set, acting, shares, chain, target, settings)
    if settings.generalise:
        count = breed(bells, stats, count, action_set, match_set, step, settings)
    enforce_size(stats, match_set, settings)
    for place in range(len(chain) - 1, -1, -1):
        winner = acted[dominant] if len(shares) else -1.0
        chain[place] = -1.0 if terminal else chain[place - 1] if place else winner
    return count
