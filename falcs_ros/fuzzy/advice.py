"""Rules that a person gives: to seed learning, to stand whatever is learnt, or to forbid an action."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from falcs_ros.fuzzy.conditions import Condition, Matcher
from falcs_ros.fuzzy.schema import Array, Schema

SEED, PIN, FORBID = KINDS = "seed", "pin", "forbid"
USUAL_PAYOFF = {SEED: 10.0, PIN: 30.0, FORBID: 0.0}


class Advice(NamedTuple):
    """`action` is in words, as written. `payoff` is None where none was given."""

    kind: str
    condition: Condition
    action: str
    granules: tuple[int, ...]
    payoff: float | None = None

    def votes(self, schema: Schema) -> Array:
        votes = np.zeros(len(schema.granules))
        votes[list(self.granules)] = USUAL_PAYOFF[self.kind] if self.payoff is None else self.payoff
        return votes


class Counsel:
    """Advice, ready to apply to one perception or a batch."""

    def __init__(self, advice: Sequence[Advice], schema: Schema) -> None:
        self.advice = tuple(advice)
        self.matcher = Matcher([each.condition for each in advice] or [()], schema)
        shape = max(len(advice), 1), len(schema.granules)
        self.pinned, self._forbidden = np.zeros(shape), np.zeros(shape)
        self._pins, self._hints = np.zeros((2, shape[0]))
        for row, each in enumerate(advice):
            self.pinned[row] = each.votes(schema) * (each.kind == PIN)
            self._forbidden[row, list(each.granules)] = each.kind == FORBID
            self._pins[row], self._hints[row] = (
                each.kind == PIN,
                each.kind == SEED and each.payoff is None,
            )
        rest = np.array([output.scaled(0) for output in schema.outputs] or [0])
        self._rest = np.arange(shape[1]) == schema.nearest_granule(rest)

    def allowed(self, perceptions: Array, actable: Array) -> Array:
        """A ban applies where it holds by half or more. If bans leave nothing, the gentlest action is left."""
        allowed = actable & ((self.matcher.degrees(perceptions) >= 0.5) @ self._forbidden == 0)
        return np.where(allowed.any(axis=-1, keepdims=True), allowed, self._rest)

    def votes(self, perceptions: Array) -> Array:
        return np.asarray(self.matcher.degrees(perceptions) @ self.pinned)

    def insistence(self, perception: Array, novice: bool) -> float:
        """How far a person has said what to do here, so that there is no call to explore.

        A seed counts only with a novice: later it must be open to doubt.
        """
        return float((self.matcher.degrees(perception) * (self._pins + novice * self._hints)).max())
