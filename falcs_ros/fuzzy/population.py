"""The population of classifiers: condition, action granule and effect, and what each is worth."""

from dataclasses import dataclass, fields
from typing import Any

import numpy as np

from falcs_ros.fuzzy.conditions import Condition
from falcs_ros.fuzzy.schema import Array, Schema


@dataclass(frozen=True)
class Population:
    """Each array has a row for each classifier. Those with one condition store it once.

    `condition` indexes `conditions`, and `granule` the schema's granules. `effect` is the change
    that the classifier expects of each input.
    """

    conditions: tuple[Condition, ...]
    condition: Array
    granule: Array
    effect: Array
    payoff: Array
    quality: Array
    experience: Array
    numerosity: Array

    def __len__(self) -> int:
        return len(self.condition)

    def arrays(self) -> dict[str, Array]:
        return {each.name: getattr(self, each.name) for each in fields(self)[1:]}

    @classmethod
    def of_tables(
        cls, conditions: tuple[Condition, ...], schema: Schema, **tables: Any
    ) -> "Population":
        """A classifier for every condition and granule, from arrays indexed by those two."""
        shape = len(conditions), len(schema.granules)
        condition, granule = np.indices(shape).reshape(2, -1)

        def column(name: str, default: float, *depth: int) -> Array:
            table = np.broadcast_to(tables.get(name, default), (*shape, *depth))
            return table.reshape(-1, *depth).astype(np.float32)

        return cls(
            conditions,
            condition,
            granule,
            column("effect", 0, len(schema.inputs)),
            column("payoff", 0),
            column("quality", 0),
            column("experience", 0),
            column("numerosity", 1),
        )

    def table(self, name: str) -> Array:
        """The inverse of `of_tables`, for one array."""
        column: Array = getattr(self, name)
        return column.reshape(len(self.conditions), -1, *column.shape[1:])
