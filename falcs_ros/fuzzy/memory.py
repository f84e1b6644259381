"""Remembered transitions: a capped store, and the batches that refits learn from."""

from typing import NamedTuple

import numpy as np

from falcs_ros.fuzzy.schema import Array, Schema
from falcs_ros.fuzzy.transition import Transition

# Endings are rare and teach the most, so they age this many times more slowly.
_ENDING_LIFE = 4


class Batch(NamedTuple):
    """A row for each transition. `step` says when it happened."""

    perception: Array
    action: Array
    reward: Array
    next_perception: Array
    terminal: Array
    step: Array

    @classmethod
    def blank(cls, schema: Schema, rows: int) -> "Batch":
        inputs, outputs = len(schema.inputs), schema.granules.shape[1]
        shapes = (rows, inputs), (rows, outputs), (rows,), (rows, inputs)
        numbers = (np.zeros(shape, np.float32) for shape in shapes)
        return cls._make([*numbers, np.zeros(rows, bool), np.zeros(rows, np.int64)])

    def rows(self, which: Array | slice) -> "Batch":
        return Batch._make(column[which] for column in self)

    def joined(self, other: "Batch") -> "Batch":
        return Batch._make(np.concatenate(pair) for pair in zip(self, other, strict=True))

    def mirrored(self, schema: Schema) -> "Batch":
        return self._replace(
            perception=schema.mirrored_perceptions(self.perception),
            action=schema.mirrored_actions(self.action),
            next_perception=schema.mirrored_perceptions(self.next_perception),
        )


class Memory:
    """Once full, it favours recent and rare experience."""

    def __init__(self, schema: Schema, capacity: int, remembered: Batch | None = None) -> None:
        self._store = Batch.blank(schema, capacity)
        self._size = 0
        if remembered is not None:
            newest = np.sort(np.argsort(remembered.step, kind="stable")[-capacity:])
            self._size = len(newest)
            for column, values in zip(self._store, remembered.rows(newest), strict=True):
                column[: self._size] = values

    def __len__(self) -> int:
        return self._size

    def add(self, transition: Transition, step: int, rng: np.random.Generator) -> None:
        store, slot = self._store, self._size
        if slot < len(store.step):
            self._size += 1
        else:
            rivals = rng.integers(self._size, size=3)
            ages = (step - store.step[rivals]) / np.where(store.terminal[rivals], _ENDING_LIFE, 1)
            slot = rivals[ages.argmax()]
        for column, value in zip(store, (*transition, step), strict=True):
            column[slot] = value

    def batch(self) -> Batch:
        """A copy of all that is remembered."""
        return Batch._make(column[: self._size].copy() for column in self._store)

    def perceptions(self, most: int) -> Array:
        """An even sample."""
        return self._store.perception[: self._size : self._size // most + 1]
