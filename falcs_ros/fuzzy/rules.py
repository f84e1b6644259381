"""Classifiers one at a time, in the task's own names and units."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, overload

import numpy as np

from falcs_ros.fuzzy.advice_text import condition_words
from falcs_ros.fuzzy.agent import Agent
from falcs_ros.fuzzy.conditions import Condition
from falcs_ros.fuzzy.schema import Array, Schema
from falcs_ros.fuzzy.words import action_words, amount, spoken

NUMBERS = ("payoff", "quality", "experience", "numerosity")


@dataclass(frozen=True, repr=False)
class Rule:
    """`effect` is its own part of an anticipation. `expected` is the whole, where it usually fires."""

    schema: Schema
    row: int
    condition: Condition
    granule: int
    effect: Array
    expected: Array
    payoff: float
    quality: float
    experience: float
    numerosity: float

    def as_dict(self) -> dict[str, Any]:
        inputs = self.schema.inputs

        def in_units(changes: Array) -> dict[str, float]:
            return {
                each.name: change * each.span
                for each, change in zip(inputs, changes.tolist(), strict=True)
                if change
            }

        return {
            "text": str(self),
            "id": self.row,
            "condition": {
                inputs[term.input].name: {
                    "centre": inputs[term.input].physical(term.centre),
                    "width": term.width * inputs[term.input].span,
                    "sharpness": term.sharpness,
                }
                for term in self.condition
            },
            "action": self.schema.named_action(self.schema.granules[self.granule]),
            "effect": in_units(self.effect),
            "expected": in_units(self.expected),
            **{name: getattr(self, name) for name in NUMBERS},
        }

    def __repr__(self) -> str:
        schema = self.schema
        named = [term.input for term in self.condition] or [len(schema.inputs) - 1]
        if schema.choices or len(named) > 3:
            named = [int(np.abs(self.expected).argmax())]
        changes = ((schema.inputs[index], float(self.expected[index])) for index in named)
        expect = ", ".join(
            f"{spoken(each.name)} {amount(round(change, 5) * each.span, each.unit, signed=True)}"
            for each, change in changes
        )
        return (
            f"IF {condition_words(self.condition, schema)} THEN {action_words(self.granule, schema)};"
            f" EXPECT {expect} (quality {self.quality:.2f}, payoff {float(f'{self.payoff:.3g}'):+g})"
        )


class Rules(Sequence[Rule]):
    """An agent's classifiers, most influential first: the best of each condition, and then the rest."""

    def __init__(self, agent: Agent) -> None:
        self._schema, self._population, self._expected = (
            agent.schema,
            agent.population,
            agent.expectations(),
        )
        self._influence = agent.influence()

    @cached_property
    def _order(self) -> Array:
        order = np.argsort(-self._influence, kind="stable")
        _, firsts = np.unique(self._population.condition[order], return_index=True)
        return np.concatenate([order[np.sort(firsts)], np.delete(order, firsts)])

    def __len__(self) -> int:
        return len(self._population)

    def leading(self, count: int) -> list[Rule]:
        """The best rule of each of the most influential conditions."""
        return self[: min(count, len(self._population.conditions))]

    def by_row(self, row: int) -> Rule:
        population = self._population
        condition, granule = (
            population.conditions[population.condition[row]],
            int(population.granule[row]),
        )
        numbers = (float(getattr(population, name)[row]) for name in NUMBERS)
        return Rule(
            self._schema,
            int(row),
            condition,
            granule,
            population.effect[row],
            self._expected[row],
            *numbers,
        )

    @overload
    def __getitem__(self, index: int) -> Rule: ...
    @overload
    def __getitem__(self, index: slice) -> list[Rule]: ...
    def __getitem__(self, index: int | slice) -> Rule | list[Rule]:
        if isinstance(index, slice):
            return [self.by_row(row) for row in self._order[index]]
        return self.by_row(self._order[index])
