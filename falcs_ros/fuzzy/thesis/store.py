"""The classifiers, as two arrays that the compiled loops change in place.

`bells` is indexed [field, input, row] and `stats` [field, row], so that matching runs along rows.
A width of 0 is don't-care in a condition, and # in an effect. A numerosity of 0 marks a deleted
row. Serial numbers rise with the row, and name a classifier for as long as it lives.
"""

from dataclasses import asdict
from typing import Any

import numpy as np
from numba import njit

from falcs_ros.fuzzy.schema import Array
from falcs_ros.fuzzy.thesis.settings import ThesisSettings

compiled = njit(cache=True, error_model="numpy")
inlined = njit(cache=True, error_model="numpy", inline="always")

CENTRE, WIDTH, SHARPNESS, LOW, HIGH, EFFECT, EFFECT_WIDTH = range(7)
GRANULE, PAYOFF, QUALITY, EXPERIENCE, NUMEROSITY, BRED, SERIAL = range(7)
FIELDS = 7
MIN_WIDTH = 0.01
# Outside every perception, so that a new term is not held back.
NO_LOW, NO_HIGH = -1.0, 2.0

Record = Any


def as_record(settings: ThesisSettings) -> Record:
    """The numeric settings, in the form that is cheapest to pass to compiled code."""
    numbers = {k: v for k, v in asdict(settings).items() if isinstance(v, int | float)}
    return np.array([tuple(numbers.values())], [(name, float) for name in numbers])[0]


class Store:
    """The first `count` rows are in use. The row after them holds a candidate for insertion."""

    def __init__(self, bells: Array, stats: Array) -> None:
        self.bells, self.stats, self.count = bells, stats, stats.shape[1]
        self.reserve(1)

    def reserve(self, rows: int) -> None:
        if self.count + rows > self.stats.shape[1]:
            bells, stats, size = self.bells, self.stats, 2 * (self.count + rows) + 17
            self.bells = np.zeros((*bells.shape[:2], size), np.float32)
            self.stats = np.zeros((FIELDS, size))
            self.bells[..., : self.count] = bells[..., : self.count]
            self.stats[:, : self.count] = stats[:, : self.count]

    def living(self) -> tuple[Array, Array]:
        """Copies of both arrays, without the deleted rows."""
        rows = np.flatnonzero(self.stats[NUMEROSITY, : self.count])
        return self.bells.take(rows, axis=-1), self.stats.take(rows, axis=-1)

    def sweep(self) -> None:
        self.count = _sweep(self.bells, self.stats, self.count)


@compiled
def _sweep(bells: Array, stats: Array, count: int) -> int:
    rows = np.flatnonzero(stats[NUMEROSITY, :count])
    for field in range(FIELDS):
        for to, row in enumerate(rows):
            stats[field, to] = stats[field, row]
        for index in range(bells.shape[1]):
            for to, row in enumerate(rows):
                bells[field, index, to] = bells[field, index, row]
    return len(rows)


@compiled
def row_of(stats: Array, count: int, serial: float) -> int:
    """-1 if that classifier has been deleted."""
    row = np.searchsorted(stats[SERIAL, :count], serial)
    return (
        int(row) if row < count and stats[SERIAL, row] == serial and stats[NUMEROSITY, row] else -1
    )


@compiled
def clone(bells: Array, stats: Array, row: int, to: int, settings: Record) -> None:
    """The same triplet, untrained."""
    for field in range(FIELDS):
        for index in range(bells.shape[1]):
            bells[field, index, to] = bells[field, index, row]
    untrained(stats, to, stats[GRANULE, row], settings)


@compiled
def untrained(stats: Array, row: int, granule: float, settings: Record) -> None:
    stats[GRANULE, row] = granule
    stats[PAYOFF, row], stats[QUALITY, row] = settings.initial_payoff, settings.initial_quality
    stats[EXPERIENCE, row] = stats[NUMEROSITY, row] = 1
