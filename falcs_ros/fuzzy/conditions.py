"""Fuzzy conditions: bell-shaped terms on a few inputs, and don't-care on the rest."""

from collections.abc import Iterable, Sequence
from itertools import chain
from typing import Any, NamedTuple

import numpy as np

from falcs_ros.fuzzy.schema import Array, Schema

# As many as stay in the processor's cache.
_CACHED_VALUES = 16_000


class Term(NamedTuple):
    """Holds fully at `centre`, and by half at `width / 2` to either side of it."""

    input: int
    centre: float
    width: float
    sharpness: float


Condition = tuple[Term, ...]


def condition_of(terms: Iterable[Term]) -> Condition:
    """One term for each input, in the inputs' order. A later term replaces an earlier one."""
    return tuple(sorted({term.input: term for term in terms}.values()))


def bell(offset: Any, width: Any, sharpness: Any) -> Any:
    """The generalised bell, at an offset from its centre. An infinite width is don't-care."""
    with np.errstate(over="ignore"):
        return 1 / (1 + np.abs(offset / (0.5 * width)) ** (2 * sharpness))


def mirrored(condition: Condition, schema: Schema) -> Condition:
    def twin(term: Term) -> Term:
        each = schema.inputs[term.input]
        centre = round(1 - term.centre, 4) if each.flips else term.centre
        centre = centre % 1 if each.wraps else centre
        return term._replace(input=int(schema.mirror_order[term.input]), centre=centre)

    return condition_of(map(twin, condition))


class Matcher:
    """Matches perceptions to a fixed list of conditions, a decision at a time."""

    def __init__(self, conditions: Sequence[Condition], schema: Schema) -> None:
        dont_care = Term(0, 0.0, np.inf, 1.0)
        longest = max(1, *map(len, conditions))
        padded = [each + (dont_care,) * (longest - len(each)) for each in conditions]
        inputs, self._centre, self._width, self._sharpness = np.array(padded).T.copy()
        self._input = inputs.astype(int)
        self._wraps = schema.wrapping[self._input].astype(float)

    def memberships(self, perceptions: Array) -> Array:
        """Indexed [..., term, condition]. A condition with fewer terms is filled with ones."""
        offset = perceptions[..., self._input] - self._centre
        offset -= np.rint(offset) * self._wraps
        return np.asarray(bell(offset, self._width, self._sharpness))

    def degrees(self, perceptions: Array) -> Array:
        """Indexed [..., condition]: the product of each condition's terms."""
        return np.asarray(self.memberships(perceptions).prod(axis=-2))


class Sample:
    """Matches changing conditions to a fixed set of perceptions, working each term out once."""

    def __init__(self, perceptions: Array, schema: Schema) -> None:
        self._columns = np.ascontiguousarray(perceptions.T, dtype=np.float32)
        self._wraps = schema.wrapping
        self._known: dict[Term, Array] = {}

    def _work_out(self, terms: list[Term]) -> None:
        inputs = [term.input for term in terms]
        _, centre, width, sharpness = np.array(terms, np.float32).T[..., None]
        offsets, wraps = self._columns[inputs] - centre, self._wraps[inputs]
        offsets[wraps] -= np.rint(offsets[wraps])
        # The floor keeps products clear of subnormal numbers, which are very slow.
        memberships = np.maximum(bell(offsets, width, sharpness), 1e-6)
        self._known.update(zip(terms, memberships, strict=True))

    def degrees(self, conditions: Sequence[Condition]) -> Array:
        """Indexed [condition, perception]."""
        size = self._columns.shape[1]
        fresh = [term for term in dict.fromkeys(chain(*conditions)) if term not in self._known]
        at_once = _CACHED_VALUES // (size + 1) + 1
        for start in range(0, len(fresh), at_once):
            self._work_out(fresh[start : start + at_once])
        degrees = np.ones((len(conditions), size), np.float32)
        for row, condition in zip(degrees, conditions, strict=True):
            for term in condition:
                row *= self._known[term]
        return degrees
