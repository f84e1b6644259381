"""Section 3.9: Formulas 3.19 to 3.21."""

import numpy as np

from falcs_ros.fuzzy.schema import Array
from falcs_ros.fuzzy.thesis.matching import above, degrees_of
from falcs_ros.fuzzy.thesis.store import PAYOFF, QUALITY, Record, compiled, row_of


@compiled
def successors(
    bells: Array, stats: Array, count: int, wraps: Array, perception: Array, settings: Record
) -> Array:
    """The Match Set, or else the best match if that is switched on."""
    degrees = degrees_of(bells, stats, count, wraps, perception)
    rows = above(degrees, settings.match_threshold)
    if len(rows) == 0 and settings.use_best_match:
        return np.full(1, degrees.argmax())
    return rows


@compiled
def prospect(stats: Array, rows: Array) -> float:
    """The highest quality times payoff; 0 if there are no rows."""
    best = -np.inf if len(rows) else 0.0
    for row in rows:
        best = max(best, stats[QUALITY, row] * stats[PAYOFF, row])
    return best


@compiled
def reinforce(
    stats: Array,
    count: int,
    action_set: Array,
    acting: Array,
    shares: Array,
    chain: Array,
    target: float,
    settings: Record,
) -> None:
    """`acting` holds rows. `chain` holds the serial numbers of earlier winners, latest first."""
    for row in action_set:
        stats[PAYOFF, row] += settings.learning_rate * (target - stats[PAYOFF, row])
    for place, serial in enumerate(chain):
        row = row_of(stats, count, serial)
        if row >= 0:
            rate = settings.chain_factor / (place + 1) * settings.learning_rate
            stats[PAYOFF, row] += rate * (target - stats[PAYOFF, row])
    for place, row in enumerate(acting):
        if row >= 0 and shares[place] > settings.min_contribution and row not in action_set:
            stats[PAYOFF, row] += (
                shares[place] * settings.contribution_rate * (target - stats[PAYOFF, row])
            )
