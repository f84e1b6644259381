"""Section 3.8.1: Algorithms 3 and 4, which move the edges of membership functions."""

from falcs_ros.fuzzy.schema import Array
from falcs_ros.fuzzy.thesis.settings import MAX_SHARPNESS
from falcs_ros.fuzzy.thesis.store import (
    CENTRE,
    EFFECT,
    EFFECT_WIDTH,
    HIGH,
    LOW,
    MIN_WIDTH,
    SHARPNESS,
    WIDTH,
    Record,
    compiled,
)


@compiled
def edges(bells: Array, field: int, index: int, row: int) -> tuple[float, float]:
    """Where a term (`field` is CENTRE) or an effect (EFFECT) holds by half."""
    centre, half = bells[field, index, row], bells[field + 1, index, row] / 2
    return centre - half, centre + half


@compiled
def set_term(bells: Array, index: int, row: int, left: float, right: float) -> None:
    """Put a term's edges there, or as near as its bounds allow."""
    low, high = bells[LOW, index, row], bells[HIGH, index, row]
    left, right = min(max(left, low), high), max(min(right, high), low)
    bells[CENTRE, index, row] = (left + right) / 2
    bells[WIDTH, index, row] = max(right - left, MIN_WIDTH)


@compiled
def _nearest_turn(value: float, centre: float, wraps: bool) -> float:
    return value - round(value - centre) if wraps else value


@compiled
def enhance(bells: Array, row: int, wraps: Array, perception: Array, settings: Record) -> None:
    """Algorithm 3, for each term."""
    rate = settings.function_rate
    for index in range(len(perception)):
        if bells[WIDTH, index, row] == 0:
            continue
        value = _nearest_turn(perception[index], bells[CENTRE, index, row], wraps[index])
        left, right = edges(bells, CENTRE, index, row)
        if value < left and left > bells[LOW, index, row] + 1e-6:
            set_term(bells, index, row, left - rate * (left - value), right)
        elif value > right and right < bells[HIGH, index, row] - 1e-6:
            set_term(bells, index, row, left, right + rate * (value - right))
        else:
            bells[SHARPNESS, index, row] = min(bells[SHARPNESS, index, row] + rate, MAX_SHARPNESS)


@compiled
def inhibit(bells: Array, row: int, wraps: Array, perception: Array, settings: Record) -> None:
    """Algorithm 4, for each term."""
    rate = settings.function_rate
    for index in range(len(perception)):
        if bells[WIDTH, index, row] == 0:
            continue
        centre = bells[CENTRE, index, row]
        value = _nearest_turn(perception[index], centre, wraps[index])
        left, right = edges(bells, CENTRE, index, row)
        if not left < value < right:
            bells[SHARPNESS, index, row] = max(bells[SHARPNESS, index, row] - rate, 1)
        if value < centre:
            set_term(bells, index, row, left + rate * max(value - left, 0), right)
            bells[LOW, index, row] += settings.bounds_rate * max(value - bells[LOW, index, row], 0)
        else:
            set_term(bells, index, row, left, right - rate * max(right - value, 0))
            bells[HIGH, index, row] -= settings.bounds_rate * max(
                bells[HIGH, index, row] - value, 0
            )


@compiled
def enhance_effect(bells: Array, row: int, change: Array, settings: Record) -> None:
    """Algorithm 3 for the effects, which have no bounds and one sharpness."""
    for index in range(len(change)):
        if bells[EFFECT_WIDTH, index, row] > 0:
            left, right = edges(bells, EFFECT, index, row)
            left -= settings.function_rate * max(left - change[index], 0)
            right += settings.function_rate * max(change[index] - right, 0)
            bells[EFFECT, index, row] = (left + right) / 2
            bells[EFFECT_WIDTH, index, row] = right - left
