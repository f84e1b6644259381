"""Ridge regression of remembered outcomes on matching classifiers.

A classifier's value varies smoothly with its action granule, so a condition needs only one
coefficient for each function of `action_basis`. With transitions sorted by granule, the normal
equations cost no more than those of the conditions alone.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from itertools import combinations, pairwise

import numpy as np
from scipy import linalg
from threadpoolctl import ThreadpoolController

from falcs_ros.fuzzy.schema import Array, Schema

_SHARED, _LINEAR, _JOINT, _SQUARE = 2.0, 0.4, 0.13, 0.15


def action_basis(schema: Schema, smoothing: bool = True) -> Array:
    """Indexed [granule, function]. A function's size says how readily it is used."""
    granules = schema.granules
    shared = np.full(len(granules), _SHARED)
    if schema.choices or (not smoothing and len(granules) <= 64):
        return np.column_stack([shared, 0.7 * np.eye(len(granules))])
    products = [_JOINT * one * other for one, other in combinations(granules.T, 2)]
    return np.column_stack([shared, _LINEAR * granules, *products, _SQUARE * (granules**2 - 0.5)])


class Design:
    """Which granule each transition took, for transitions that are sorted by it."""

    def __init__(self, granule: Array, basis: Array) -> None:
        self.granule = granule
        self.basis = basis
        self._pairs = basis.T[:, None, None, :] * basis.T
        edges = np.searchsorted(granule, np.arange(len(basis) + 1))
        self._blocks = [slice(*pair) for pair in pairwise(edges)]

    def totals(self, degrees: Array, values: Array) -> Array:
        """Indexed [granule, condition, ...]: each classifier's sum of match degree times value."""
        return np.array([degrees[:, block] @ values[block] for block in self._blocks])

    def moments(self, degrees: Array, values: Array) -> Array:
        """Indexed [function, condition, ...]: `totals`, gathered by basis function."""
        totals = self.totals(degrees, values)
        return np.reshape(self.basis.T @ totals.reshape(len(totals), -1), (-1, *totals.shape[1:]))

    def votes(self, degrees: Array, table: Array) -> Array:
        """What a table indexed [condition, granule, ...] predicts for each transition."""
        return np.concatenate(
            [degrees[:, block].T @ table[:, granule] for granule, block in enumerate(self._blocks)]
        )

    def overlaps(self, degrees: Array) -> Array:
        """Indexed [condition, granule, condition]: the summed products of match degrees."""
        return np.stack([degrees[:, block] @ degrees[:, block].T for block in self._blocks], 1)

    def gram(self, overlaps: Array) -> Array:
        """The normal equations' matrix, with a row for each function and condition."""
        gram = (self._pairs @ overlaps.astype(float)).reshape(len(self._pairs) * len(overlaps), -1)
        # This outweighs single-precision rounding, however weak the penalty.
        gram.flat[:: len(gram) + 1] *= 1 + 2e-6
        return np.asarray(gram)


class Ridge:
    """The factored normal equations for one list of conditions, ready for any target.

    `strength` pulls each coefficient to zero. `penalties`, over the conditions, shapes that pull.
    """

    def __init__(
        self, design: Design, degrees: Array, strength: float, penalties: Array | None = None
    ) -> None:
        self.design = design
        self.degrees = degrees
        self._strength = strength
        self._overlaps = design.overlaps(degrees)
        gram, count = design.gram(self._overlaps), len(degrees)
        pull = strength * (np.eye(count) if penalties is None else penalties)
        for start in range(0, len(gram), count):
            gram[start : start + count, start : start + count] += pull
        self._factor = linalg.cholesky(gram.T, lower=True, overwrite_a=True, check_finite=False)

    def coefficients(self, targets: Array) -> Array:
        """Indexed [function, condition, ...]."""
        moments = self.design.moments(self.degrees, targets.astype(np.float32, copy=False))
        flat = moments.reshape(-1, *targets.shape[1:])
        if flat.ndim == 1:  # Credit's many sweeps: LAPACK takes over twice as long on one column.
            halfway = linalg.blas.dtrsv(self._factor, flat, lower=True)
            solved = linalg.blas.dtrsv(self._factor, halfway, lower=True, trans=True)
        else:
            solved, _ = linalg.lapack.dpotrs(self._factor, flat, lower=True)
        return np.asarray(solved).reshape(moments.shape)

    def table(self, coefficients: Array) -> Array:
        """Indexed [condition, granule, ...]."""
        return np.tensordot(self.design.basis, coefficients, 1).swapaxes(0, 1).astype(np.float32)

    def fit(self, targets: Array) -> Array:
        return self.table(self.coefficients(targets))

    def fit_some(self, targets: Array, allowed: Array) -> Array:
        """As `fit` with an even pull, where `allowed[target, condition]` says who may speak of each target."""
        moments = self.design.moments(self.degrees, targets)
        coefficients = np.zeros_like(moments)
        for index, conditions in enumerate(allowed):
            gram = self.design.gram(self._overlaps[conditions][..., conditions]).T
            wanted = moments[:, conditions, index].ravel()
            gram.flat[:: len(gram) + 1] += self._strength
            _, solved, _ = linalg.lapack.dposv(gram, wanted, lower=True, overwrite_a=True)
            coefficients[:, conditions, index] = solved.reshape(len(moments), -1)
        return self.table(coefficients)

    def predict(self, table: Array) -> Array:
        return self.design.votes(self.degrees, table)

    def losses(self, coefficients: Array) -> Array:
        """Indexed [condition, target]: about how much the squared error would grow without it."""
        # In single precision, OpenBLAS crashes here on its kernels for the oldest x86 processors.
        inverse, _ = linalg.lapack.dtrtri(self._factor, lower=True)
        variances = np.einsum("ij,ij->j", inverse, inverse).reshape(*coefficients.shape[:2], 1)
        return np.asarray((coefficients**2 / variances).sum(axis=0))


@cache
def _thread_pools() -> ThreadpoolController:
    return ThreadpoolController()


@contextmanager
def one_thread() -> Iterator[None]:
    """On matrices this small, numpy's and scipy's thread pools only fight: eight times the CPU."""
    with _thread_pools().limit(limits=1, user_api="blas"):
        yield
