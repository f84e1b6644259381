"""What the regression assumes of payoffs before the data speaks."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from falcs_ros.fuzzy.conditions import Condition
from falcs_ros.fuzzy.schema import Array, Schema

_KINSHIP = 0.82
_USUAL_DEGREE = 0.1
_ANGLE = 0.16
_DOUBT = 30.0
_MOST_STEPS = 4000


def penalties(
    conditions: Sequence[Condition], degrees: Array, schema: Schema, unforeseen: float
) -> Array:
    """Indexed [condition, condition]: the inverse of the covariance expected of their payoffs.

    Siblings are the same term on alike inputs. Those that hold together are expected to pay alike,
    so what one sensor has met informs its neighbours; and the rarer they are, the more they may pay.
    """
    matrix = np.eye(len(conditions))
    groups = {index: group[0] for group in schema.alike for index in group}
    families = defaultdict(list)
    for row, condition in enumerate(conditions):
        if len(condition) > 1:
            # Where much is luck, a condition on several inputs is the likeliest to have fitted it.
            matrix[row, row] += _DOUBT * unforeseen**2
        elif condition and schema.wrapping[condition[0].input]:
            matrix[row, row] = _ANGLE
        elif condition:
            families[condition[0]._replace(input=groups[condition[0].input])].append(row)
    for rows in families.values():
        if len(rows) > 1:
            held = degrees[rows, :: degrees.shape[1] // _MOST_STEPS + 1].astype(float)
            commonness = held.mean() / _USUAL_DEGREE
            held -= held.mean(axis=1, keepdims=True)
            held /= np.linalg.norm(held, axis=1, keepdims=True) + 1e-12
            covariance = _KINSHIP * (held @ held.T) ** 2
            np.fill_diagonal(covariance, 1)
            matrix[np.ix_(rows, rows)] = commonness * np.linalg.inv(covariance)
    return matrix
