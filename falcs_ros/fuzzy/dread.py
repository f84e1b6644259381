"""Dread: a few bad endings say what to keep away from, and every near miss then teaches.

Nothing says beforehand which inputs matter or which end of their range is bad.
"""

from typing import NamedTuple

import numpy as np

from falcs_ros.fuzzy.conditions import bell
from falcs_ros.fuzzy.memory import Batch
from falcs_ros.fuzzy.schema import Array, Schema

# Bad endings must lie in this tail of all steps, and this much nearer to the end than is usual.
_TAIL, _NEARER = 0.1, 0.6
# Dread holds by half at this quantile of the readings, or this many times as far as the endings.
_RARE, _MARGIN = 0.012, 2.5
_SHARPNESS, _TINY = 1.8, 1e-3
# Most of the cost is for coming nearer, which is the action's doing, and the rest for being near.
_RELIEF = 0.65


class Dread(NamedTuple):
    """Of any of these alike inputs coming within `reach` of `end`, which is 0 or 1."""

    inputs: list[int]
    end: int
    reach: float

    def degree(self, perceptions: Array) -> Array:
        gaps = np.abs(perceptions[..., self.inputs] - self.end).min(axis=-1)
        return np.asarray(bell(gaps, 2 * self.reach, _SHARPNESS))

    def cost(self, before: Array, after: Array) -> Array:
        return self.degree(after) - _RELIEF * self.degree(before)


def dreaded(batch: Batch, mishaps: Array, schema: Schema) -> Dread | None:
    """The end of a range that best marks out the steps that ended badly, if any does."""
    if not mishaps.any():
        return None
    found, best = None, np.inf
    for group in schema.alike:
        for end in () if schema.wrapping[group].any() else (0, 1):
            gaps = np.abs(batch.next_perception[:, group] - end)
            least = gaps.min(axis=1)
            fatal, usual = np.median(least[mishaps]), np.median(least)
            tail, nearer = np.mean(least <= fatal), (fatal + _TINY) / (usual + _TINY)
            if tail < _TAIL and nearer < _NEARER and tail * nearer < best:
                reach = max(np.quantile(gaps, _RARE), _MARGIN * fatal, _TINY)
                # What is usual is never dreaded.
                found = Dread(group, end, float(min(reach, (fatal + usual) / 2)))
                best = tail * nearer
    return found
