"""Sections 3.8.2 and 3.8.3: a candidate is subsumed, merged into a clone, or added."""

from falcs_ros.fuzzy.schema import Array
from falcs_ros.fuzzy.thesis.functions import edges
from falcs_ros.fuzzy.thesis.merging import combinable, merge, proven
from falcs_ros.fuzzy.thesis.store import (
    BRED,
    CENTRE,
    EFFECT,
    EXPERIENCE,
    GRANULE,
    HIGH,
    LOW,
    NUMEROSITY,
    PAYOFF,
    QUALITY,
    SERIAL,
    WIDTH,
    Record,
    compiled,
)

_SLACK = 1e-6


@compiled
def _spans(bells: Array, field: int, index: int, one: int, other: int) -> bool:
    outer, inner = edges(bells, field, index, one), edges(bells, field, index, other)
    return outer[0] <= inner[0] + _SLACK and inner[1] <= outer[1] + _SLACK


@compiled
def contains(bells: Array, stats: Array, one: int, other: int) -> bool:
    """Whether `one` has the action of `other`, and holds its condition and effect."""
    if stats[GRANULE, one] != stats[GRANULE, other]:
        return False
    for index in range(bells.shape[1]):
        if not _spans(bells, EFFECT, index, one, other):
            return False
        if bells[WIDTH, index, one] > 0 and not (
            bells[WIDTH, index, other] > 0 and _spans(bells, CENTRE, index, one, other)
        ):
            return False
    return True


@compiled
def subsumes(bells: Array, stats: Array, one: int, other: int) -> bool:
    """Algorithm 5."""
    for field in (QUALITY, PAYOFF, EXPERIENCE):
        if stats[field, one] <= stats[field, other]:
            return False
    for index in range(bells.shape[1]):
        if (
            bells[LOW, index, one] < bells[LOW, index, other]
            or bells[HIGH, index, one] > bells[HIGH, index, other]
        ):
            return False
    return contains(bells, stats, one, other)


@compiled
def insert(
    bells: Array, stats: Array, count: int, rivals: Array, step: int, settings: Record
) -> int:
    """Offer the candidate in row `count` to the rows `rivals`. Returns the new count."""
    best = count
    for row in rivals:
        if stats[NUMEROSITY, row] and (
            subsumes(bells, stats, row, best)
            or (
                best == count
                and contains(bells, stats, row, count)
                and contains(bells, stats, count, row)
            )
        ):
            best = row
    if best != count:
        stats[NUMEROSITY, best] += 1
        stats[QUALITY, best] += settings.quality_rate * (1 - stats[QUALITY, best])
        return count
    for row in rivals:
        if proven(stats, row, settings) and combinable(bells, stats, row, count, settings):
            merge(bells, stats, row, count)
            # Its parent lives on, and a clone has yet to prove itself.
            stats[NUMEROSITY, count] = stats[EXPERIENCE, count] = 1
            break
    stats[BRED, count] = step
    stats[SERIAL, count] = max(stats[SERIAL, count - 1] + 1, step * 1024.0)
    return count + 1
