"""Whether the data bears out the mirror symmetry that a schema claims."""

import numpy as np

from falcs_ros.fuzzy.memory import Batch
from falcs_ros.fuzzy.schema import Array, Schema

# Fewer steps than this cannot tell.
_FEWEST_ROWS = 400
_MOST_ROWS = 3000
# Neighbouring steps are alike, so they are held out together.
_STRETCH = 25


def mirror_error(batch: Batch, schema: Schema) -> float:
    """The error of anticipations that also learn from mirror images, over that of those that don't.

    A small linear model learns which way each input moves, on half of the steps at a time, and is
    scored on the other half.
    """
    batch = batch.rows(slice(None, None, len(batch.step) // _MOST_ROWS + 1))
    real, image = _problem(batch, schema), _problem(batch.mirrored(schema), schema)
    errors = np.full((2, len(schema.inputs)), 1e-9)
    for half in (0, 1):
        taught = batch.step // _STRETCH % 2 == half
        (gram, moments), (image_gram, image_moments) = (
            (features[taught].T @ features[taught], features[taught].T @ directions[taught])
            for features, directions in (real, image)
        )
        gram += np.eye(len(gram))
        fits = np.linalg.solve([gram, gram + image_gram], [moments, moments + image_moments])
        errors += ((real[0][~taught] @ fits - real[1][~taught]) ** 2).sum(axis=1)
    by_chance = 0.025 + 50 / len(batch.step)
    # One input that is clearly worse, as the bearing is with a weak wheel, outweighs small gains in the rest.
    return max(
        float(errors[1].sum() / errors[0].sum()), float((errors[1] / errors[0]).max()) - by_chance
    )


def _problem(batch: Batch, schema: Schema) -> tuple[Array, Array]:
    ones = np.ones((len(batch.step), 1))
    state, action = np.hstack([ones, batch.perception - 0.5]), np.hstack([ones, batch.action])
    features = (state[:, :, None] * action[:, None, :]).reshape(len(ones), -1)
    return features, np.sign(schema.change(batch.perception, batch.next_perception))


def looks_symmetric(batch: Batch, schema: Schema) -> bool:
    return schema.symmetric and (len(batch.step) < _FEWEST_ROWS or mirror_error(batch, schema) < 1)
