"""Section 3.4: how well conditions match a perception, and effects a change."""

from typing import cast

import numpy as np

from falcs_ros.fuzzy.schema import Array
from falcs_ros.fuzzy.thesis.store import (
    CENTRE,
    EFFECT,
    EFFECT_WIDTH,
    NUMEROSITY,
    SHARPNESS,
    WIDTH,
    Record,
    compiled,
    inlined,
)

# In single precision, as one double would widen the whole loop.
_ZERO, _NEAR, _HALF, _ONE, _FAR = cast(list[float], np.array([0, 0.01, 0.5, 1, 100], np.float32))


@inlined
def membership(offset: float, width: float, sharpness: float) -> float:
    """`conditions.bell` with the sharpness rounded, which lets the processor take rows in eights."""
    ratio = (offset + offset) / width
    # The limits keep the powers clear of subnormal numbers, which are very slow.
    square = min(ratio * ratio, _FAR)
    square = square if square > _NEAR else _ZERO
    whole, fourth = np.int32(sharpness + _HALF), square * square
    eighth = fourth * fourth
    power = (square if whole & 1 else _ONE) * (fourth if whole & 2 else _ONE)
    power *= (eighth if whole & 4 else _ONE) * (eighth * eighth if whole & 8 else _ONE)
    return _ONE / (_ONE + power) if width > 0 else _ONE


@compiled
def degrees_of(bells: Array, stats: Array, count: int, wraps: Array, perception: Array) -> Array:
    """Formula 3.4 for every row: the mean membership. A deleted row has -1."""
    total = np.zeros(count, np.float32)
    for index in range(len(perception)):
        value, wrap = np.float32(perception[index]), np.float32(wraps[index])
        centre, width = bells[CENTRE, index], bells[WIDTH, index]
        sharpness = bells[SHARPNESS, index]
        for row in range(count):
            offset = abs(value - centre[row])
            offset = min(offset, abs(offset - wrap))
            total[row] += membership(offset, width[row], sharpness[row])
    inputs = np.float32(len(perception))
    for row in range(count):
        total[row] = total[row] / inputs if stats[NUMEROSITY, row] else -_ONE
    return total


@compiled
def above(degrees: Array, threshold: float) -> Array:
    """Formulas 3.5 and 3.6: the rows of the Match Set."""
    rows, found = np.empty(len(degrees), np.int64), 0
    for row in range(len(degrees)):
        if degrees[row] > threshold:
            rows[found] = row
            found += 1
    return rows[:found]


@compiled
def effect_membership(bells: Array, row: int, index: int, change: float, settings: Record) -> float:
    width = bells[EFFECT_WIDTH, index, row]
    if width == 0 and settings.hash_is_no_change:
        width = settings.effect_width
    return membership(change - bells[EFFECT, index, row], width, settings.effect_sharpness)


@compiled
def anticipates(bells: Array, row: int, change: Array, settings: Record) -> bool:
    total = 0.0
    for index in range(len(change)):
        total += effect_membership(bells, row, index, change[index], settings)
    return bool(total / len(change) > settings.effect_threshold)
