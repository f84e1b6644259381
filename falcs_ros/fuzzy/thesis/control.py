"""Section 3.11: Match Set size control, forced merging and pruning."""

import numpy as np

from falcs_ros.fuzzy.schema import Array
from falcs_ros.fuzzy.thesis.matching import above, degrees_of
from falcs_ros.fuzzy.thesis.merging import merge, mergeable, proven
from falcs_ros.fuzzy.thesis.store import CENTRE, NUMEROSITY, PAYOFF, QUALITY, Record, compiled


@compiled
def enforce_size(stats: Array, match_set: Array, settings: Record) -> None:
    """Algorithm 6."""
    excess = -int(settings.match_set_size)
    for row in match_set:
        excess += stats[NUMEROSITY, row] > 0
    for row in match_set:
        if excess > 0 and stats[NUMEROSITY, row] and stats[QUALITY, row] < settings.min_quality:
            stats[NUMEROSITY, row] = 0
            excess -= 1
    for _ in range(excess):
        worst = -1
        for row in match_set:
            if stats[NUMEROSITY, row] and (worst < 0 or stats[PAYOFF, row] < stats[PAYOFF, worst]):
                worst = row
        stats[NUMEROSITY, worst] = 0


@compiled
def useful(stats: Array, count: int, settings: Record) -> Array:
    """The rows of the proven classifiers."""
    flags = np.empty(count, np.float32)
    for row in range(count):
        flags[row] = proven(stats, row, settings)
    return above(flags, 0.5)


@compiled
def compact(bells: Array, stats: Array, count: int, settings: Record) -> None:
    rows = useful(stats, count, settings)
    for place, row in enumerate(rows):
        for other in rows[place + 1 :]:
            if mergeable(bells, stats, row, other, settings):
                merge(bells, stats, other, row)
                stats[NUMEROSITY, other] = 0


@compiled
def prune(bells: Array, stats: Array, count: int, wraps: Array, settings: Record) -> None:
    """Delete each unfit classifier at whose centre a fit one matches."""
    fit, centre = np.empty(count, np.bool_), np.empty(bells.shape[1])
    for row in range(count):
        fit[row] = (
            stats[PAYOFF, row] >= settings.min_payoff
            and stats[QUALITY, row] >= settings.min_quality
        )
    for row in range(count):
        if stats[NUMEROSITY, row] and not fit[row]:
            for index in range(len(centre)):
                centre[index] = bells[CENTRE, index, row]
            for other in above(
                degrees_of(bells, stats, count, wraps, centre), settings.match_threshold
            ):
                if fit[other]:
                    stats[NUMEROSITY, row] = 0
