"""Anticipation: how well each classifier foresees the change that its action makes."""

import numpy as np

from falcs_ros.fuzzy.regression import Ridge
from falcs_ros.fuzzy.schema import Array


def spread(values: Array) -> Array:
    """The root mean square of each column, kept above zero."""
    return np.asarray(np.sqrt(np.einsum("ij,ij->j", values, values) / len(values)) + 1e-6)


def quality_and_experience(ridge: Ridge, effect: Array, changes: Array) -> tuple[Array, Array]:
    """Both indexed [condition, granule].

    A step scores 1 if it was foreseen exactly, and a half if its error was as large as the usual
    change. Quality is the mean score of the steps that a classifier matched, counting one miss
    from the start, so that an untried classifier has none.
    """
    errors = (changes - ridge.predict(effect)) / spread(changes)
    scores = 1 / (1 + np.einsum("ij,ij->i", errors, errors) / errors.shape[1])
    totals = ridge.design.totals(ridge.degrees, np.column_stack([scores, np.ones_like(scores)]))
    scored, experience = totals.T
    return scored / (experience + 1), experience
