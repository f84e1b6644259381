"""Whether the data bears out the mirror symmetry that a schema claims."""

import numpy as np

from falcs_ros.fuzzy.memory import Batch
from falcs_ros.fuzzy.schema import Array, Schema

# Measured asymmetry is under 0.05 on a sound robot, and over 0.2 with its sensors mounted askew.
_TOLERANCE = 0.1


def asymmetry(batch: Batch, schema: Schema) -> float:
    """How much of the way that actions move inputs differs in the mirror, beyond chance."""
    direct, noise = _responses(batch, schema)
    reflected, _ = _responses(batch.mirrored(schema), schema)
    return float((((direct - reflected) ** 2).sum() - 4 * noise) / (2 * (direct**2).sum() + 1e-9))


def _responses(batch: Batch, schema: Schema) -> tuple[Array, float]:
    """The slope of each input's direction of change on each output, and their summed variance."""
    directions = np.sign(schema.change(batch.perception, batch.next_perception))
    # Measured from rest and with no intercept, so that where the agent chooses to slow down
    # has little say.
    actions = batch.action - [output.scaled(0) for output in schema.outputs]
    precision = np.linalg.inv(actions.T @ actions + np.eye(actions.shape[1]))
    return precision @ actions.T @ directions, float(np.trace(precision)) * directions.shape[1]


def looks_symmetric(batch: Batch, schema: Schema) -> bool:
    return schema.symmetric and asymmetry(batch, schema) < _TOLERANCE
