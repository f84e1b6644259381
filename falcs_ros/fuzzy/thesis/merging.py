"""Section 3.8.4: when two classifiers may merge, and Formula 3.18."""

from falcs_ros.fuzzy.schema import Array
from falcs_ros.fuzzy.thesis.functions import edges, set_term
from falcs_ros.fuzzy.thesis.store import (
    CENTRE,
    EFFECT,
    EFFECT_WIDTH,
    EXPERIENCE,
    GRANULE,
    HIGH,
    LOW,
    NUMEROSITY,
    PAYOFF,
    QUALITY,
    WIDTH,
    Record,
    compiled,
)


@compiled
def proven(stats: Array, row: int, settings: Record) -> bool:
    """Also what section 4.2.3 counts as useful."""
    return bool(
        stats[NUMEROSITY, row] > 0
        and stats[QUALITY, row] > settings.reliability
        and stats[PAYOFF, row] > settings.inadequacy
        and stats[EXPERIENCE, row] > settings.experienced
    )


@compiled
def combinable(bells: Array, stats: Array, one: int, other: int, settings: Record) -> bool:
    """The same action, similar payoffs, and enough terms that overlap."""
    if stats[GRANULE, one] != stats[GRANULE, other]:
        return False
    overlapping = 0
    for index in range(bells.shape[1]):
        first, second = bells[WIDTH, index, one], bells[WIDTH, index, other]
        gap = abs(bells[CENTRE, index, one] - bells[CENTRE, index, other])
        overlapping += first == 0 or second == 0 or gap <= (first + second) / 2
    similar = abs(stats[PAYOFF, one] - stats[PAYOFF, other]) <= settings.payoff_gap
    return bool(
        similar and overlapping > 0 and overlapping >= settings.merge_overlap * bells.shape[1]
    )


@compiled
def mergeable(bells: Array, stats: Array, one: int, other: int, settings: Record) -> bool:
    return (
        proven(stats, one, settings)
        and proven(stats, other, settings)
        and abs(stats[QUALITY, one] - stats[QUALITY, other]) <= settings.quality_gap
        and combinable(bells, stats, one, other, settings)
    )


@compiled
def _hull(bells: Array, field: int, index: int, one: int, other: int) -> tuple[float, float]:
    first, second = edges(bells, field, index, one), edges(bells, field, index, other)
    return min(first[0], second[0]), max(first[1], second[1])


@compiled
def merge(bells: Array, stats: Array, row: int, into: int) -> None:
    """Formula 3.18. `row` is left as it was."""
    for index in range(bells.shape[1]):
        low = max(bells[LOW, index, row], bells[LOW, index, into])
        high = min(bells[HIGH, index, row], bells[HIGH, index, into])
        bells[LOW, index, into], bells[HIGH, index, into] = min(low, high), max(low, high)
        if bells[WIDTH, index, row] == 0 or bells[WIDTH, index, into] == 0:
            bells[WIDTH, index, into] = 0
        else:
            left, right = _hull(bells, CENTRE, index, row, into)
            set_term(bells, index, into, left, right)
        left, right = _hull(bells, EFFECT, index, row, into)
        bells[EFFECT, index, into] = (left + right) / 2
        bells[EFFECT_WIDTH, index, into] = right - left
    weight = stats[NUMEROSITY, row] * stats[EXPERIENCE, row]
    share = weight / (weight + stats[NUMEROSITY, into] * stats[EXPERIENCE, into])
    stats[PAYOFF, into] += share * (stats[PAYOFF, row] - stats[PAYOFF, into])
    stats[QUALITY, into] = min(stats[QUALITY, row], stats[QUALITY, into])
    stats[NUMEROSITY, into] += stats[NUMEROSITY, row]
    stats[EXPERIENCE, into] += stats[EXPERIENCE, row]
