"""Anticipation: how well each classifier foresees the change that its action makes."""

from collections.abc import Sequence

import numpy as np

from falcs_ros.fuzzy.conditions import Condition
from falcs_ros.fuzzy.regression import Ridge
from falcs_ros.fuzzy.schema import Array

_CAUSES = 4


def spread(values: Array) -> Array:
    """The root mean square of each column, kept above zero."""
    return np.asarray(np.sqrt(np.einsum("ij,ij->j", values, values) / len(values)) + 1e-6)


def fit_effects(ridge: Ridge, conditions: Sequence[Condition], changes: Array) -> Array:
    """Indexed [condition, granule, input].

    An input's change is put down to the few inputs that best explain it. A condition that names
    any other expects no change of it, which keeps effects short and free of chance findings.
    """
    names = np.zeros((len(conditions), changes.shape[1]))
    for row, condition in zip(names, conditions, strict=True):
        row[[term.input for term in condition]] = 1
    dense = ridge.fit(changes)
    sway = (dense**2).mean(axis=1) * ridge.degrees[:, ::4].var(axis=1)[:, None]
    relevance = sway.T @ (names / np.maximum(names.sum(axis=1, keepdims=True), 1) ** 2)
    np.fill_diagonal(relevance, np.inf)
    unrelated = (-relevance).argsort(axis=1).argsort(axis=1) >= _CAUSES
    return ridge.fit_some(changes, unrelated @ names.T == 0) if unrelated.any() else dense


def appraise(ridge: Ridge, effect: Array, changes: Array) -> tuple[Array, Array, float]:
    """Quality and experience, indexed [condition, granule], and the share of change that is unforeseen.

    A step scores 1 if it was foreseen exactly, and a half if its error was as large as the usual
    change. Quality is the mean score of the steps that a classifier matched, counting one miss
    from the start, so that an untried classifier has none.
    """
    errors = (changes - ridge.predict(effect)) / spread(changes)
    scores = 1 / (1 + np.einsum("ij,ij->i", errors, errors) / errors.shape[1])
    totals = ridge.design.totals(ridge.degrees, np.column_stack([scores, np.ones_like(scores)]))
    scored, experience = totals.T
    return scored / (experience + 1), experience, float((errors**2).mean())
