"""Where new conditions come from: covering, and the genetic operators."""

import numpy as np

from falcs_ros.fuzzy.conditions import Condition, Term, condition_of
from falcs_ros.fuzzy.schema import Array, Schema

_LEVELS = (0.02, 0.1, 0.35, 0.7)
# Pooled inputs have values enough to place terms further out.
_POOLED_LEVELS = (0.005, 0.02, 0.08, 0.3)
_RING = 7
_NARROWEST = 0.004


def _term(index: int, centre: float, width: float, sharpness: float) -> Term:
    width, sharpness = min(max(width, _NARROWEST), 4.0), min(max(sharpness, 1.0), 40.0)
    return Term(
        int(index), round(float(centre), 4), round(float(width), 4), round(float(sharpness), 1)
    )


def _beyond(index: int, end: float, threshold: float, extreme: float) -> Term:
    """Under or over a threshold: a bell on one end of the range, as sharp as the data is narrow."""
    reach = abs(threshold - end)
    return _term(
        index,
        end,
        2 * reach,
        1.6 * reach / max(abs(threshold - extreme), 0.02, reach / 25)
        if abs(extreme - end) > 0.1
        else 2.0,
    )


def covering(perceptions: Array, schema: Schema) -> list[Condition]:
    """One-term conditions that divide up the values seen of every input, coarsest first.

    Inputs with the same unit and range are pooled, which steadies the first estimates.
    """
    ladders = []
    for group in schema.alike:
        shares = _POOLED_LEVELS if len(group) > 1 else _LEVELS
        least, *levels = np.quantile(perceptions[:, group], (0, *shares)).tolist()
        ladder = [_beyond(0, 0, level, least) for level in levels[::-1]]
        for index in group:
            if schema.inputs[index].wraps:
                centres = (0.5 + np.arange(_RING) / _RING) % 1
                ladders.append([_term(index, centre, 1.4 / _RING, 1) for centre in centres])
            else:
                ladders.append([Term(index, *term[1:]) for term in ladder])
    rungs = range(max(map(len, ladders)))
    return [(ladder[rung],) for rung in rungs for ladder in ladders if rung < len(ladder)]


def random_conditions(
    count: int, schema: Schema, max_terms: int, rng: np.random.Generator
) -> list[Condition]:
    """Conditions that owe nothing to the data: what discovery is measured against."""

    def term() -> Term:
        return _term(int(rng.integers(len(schema.inputs))), rng.random(), rng.uniform(0.06, 1), 2)

    return [
        condition_of(term() for _ in range(rng.integers(max(1, max_terms - 2), max(2, max_terms))))
        for _ in range(count)
    ]


class Breeder:
    """Proposes a condition for a perception that the population got wrong."""

    def __init__(self, perceptions: Array, schema: Schema, rng: np.random.Generator) -> None:
        self._least, self._most = perceptions.min(axis=0), perceptions.max(axis=0)
        self._wraps = schema.wrapping
        self._rng = rng

    def offspring(self, perception: Array, parent: Condition, mate: Condition) -> Condition:
        """`parent` and `mate` are conditions that matched that perception."""
        draw = self._rng.random()
        if draw < 0.2 or not parent:
            return (self.cover(perception),)
        if draw < 0.45:
            return condition_of((*parent, self.cover(perception)))
        if draw < 0.75:
            return condition_of((*parent, *mate))
        chosen = parent[self._rng.integers(len(parent))]
        others = tuple(term for term in parent if term != chosen)
        if draw < 0.8 and others:
            return others
        return condition_of((*others, self.mutate(chosen)))

    def cover(self, perception: Array) -> Term:
        """A term on a random input that holds at this perception."""
        rng = self._rng
        index = int(rng.integers(len(perception)))
        value, least, most = perception[index], self._least[index], self._most[index]
        if self._wraps[index] or rng.random() < 0.2:
            return _term(index, value, (most - least) * rng.uniform(0.1, 0.4), 1)
        end, extreme = (
            (0, least) if rng.random() > (value - least) / (most - least + 1e-9) else (1, most)
        )
        slack = (value - extreme + (0.04 - 0.08 * end) * (most - least)) * rng.uniform(1, 2)
        return _beyond(index, end, extreme + slack, extreme)

    def mutate(self, term: Term) -> Term:
        """The term moved, resized, and sharpened or softened."""
        shift, stretch, sharpen = self._rng.normal(size=3)
        centre = term.centre
        if self._wraps[term.input]:
            centre = (centre + shift * term.width / 4) % 1
        elif 0 < centre < 1:
            centre = min(max(centre + shift * term.width / 4, 0), 1)
        width = term.width * np.exp(0.7 * stretch / term.sharpness)
        return _term(term.input, centre, width, term.sharpness * np.exp(0.2 * sharpen))
