"""Sections 3.4.1, 3.5 and 3.6: from a perception to an Acting Set, and from that to an action."""

from typing import NamedTuple

import numpy as np

from falcs_ros.fuzzy import selection
from falcs_ros.fuzzy.schema import Array
from falcs_ros.fuzzy.thesis.store import GRANULE, compiled

NOBODY = np.empty(0)


class Decision(NamedTuple):
    """Classifiers are named by serial number. An exploratory action has no Acting Set."""

    action: Array
    matched: Array
    acted: Array = NOBODY
    shares: Array = NOBODY
    confidence: float = 0.0


@compiled
def actable(stats: Array, rows: Array, allowed: Array) -> Array:
    """Formula 3.7."""
    kept, found = np.empty_like(rows), 0
    for row in rows:
        kept[found] = row
        found += allowed[int(stats[GRANULE, row])]
    return kept[:found]


@compiled
def contributions(degrees: Array, payoffs: Array) -> Array:
    """Formula 3.11: each match degree scaled by payoff, as a share of their sum."""
    lowest, span = payoffs.min(), payoffs.max() - payoffs.min()
    weights = np.empty(len(degrees))
    for place in range(len(degrees)):
        scale = (payoffs[place] - lowest) / span if span > 0 else 1.0
        weights[place] = max(degrees[place], 1e-9) * scale
    return np.asarray(weights / weights.sum())


def crisp_action(shares: Array, singletons: Array) -> Array:
    """Formula 3.14, or the symbol of a lone winner."""
    return singletons[0] if len(shares) == 1 else selection.centre_of_gravity(shares, singletons)
