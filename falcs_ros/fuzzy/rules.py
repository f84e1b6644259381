"""Classifiers one at a time, in the task's own names and units."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, overload

import numpy as np

from falcs_ros.fuzzy.agent import Agent
from falcs_ros.fuzzy.conditions import Condition, Term
from falcs_ros.fuzzy.schema import Array, Input, Schema


def term_words(term: Term, each: Input) -> str:
    """The range in which the term holds by more than half."""
    low, high = term.centre - term.width / 2, term.centre + term.width / 2
    unit = f" {each.unit}" if each.unit else ""
    if not each.wraps and low <= 0:
        return f"{each.name} is under {each.physical(high):.2f}{unit}"
    if not each.wraps and high >= 1:
        return f"{each.name} is over {each.physical(low):.2f}{unit}"
    return f"{each.name} is {each.physical(low):.2f} to {each.physical(high):.2f}{unit}"


@dataclass(frozen=True, repr=False)
class Rule:
    schema: Schema
    condition: Condition
    granule: int
    effect: Array
    payoff: float
    quality: float
    experience: float
    numerosity: float

    def as_dict(self) -> dict[str, Any]:
        inputs, action = self.schema.inputs, self.schema.granules[self.granule].tolist()
        return {
            "text": str(self),
            "condition": {
                inputs[term.input].name: {
                    "centre": inputs[term.input].physical(term.centre),
                    "width": term.width * (inputs[term.input].high - inputs[term.input].low),
                    "sharpness": term.sharpness,
                }
                for term in self.condition
            },
            "action": {
                each.name: each.physical(value)
                for each, value in zip(self.schema.outputs, action, strict=False)
            }
            or self.schema.choices[self.granule],
            "effect": {
                each.name: change * (each.high - each.low)
                for each, change in zip(inputs, self.effect.tolist(), strict=True)
            },
            **{
                name: getattr(self, name)
                for name in ("payoff", "quality", "experience", "numerosity")
            },
        }

    def __repr__(self) -> str:
        schema = self.schema
        when = " AND ".join(term_words(term, schema.inputs[term.input]) for term in self.condition)
        values = zip(schema.outputs, schema.granules[self.granule], strict=False)
        then = ", ".join(
            f"{each.name} {each.physical(value):.2f} {each.unit}".strip() for each, value in values
        )
        index = int(np.abs(self.effect).argmax())
        moved = schema.inputs[index]
        expect = f"{moved.name} {self.effect[index] * (moved.high - moved.low):+.2f} {moved.unit}".strip()
        return (
            f"IF {when or 'always'} THEN {then or schema.choices[self.granule]}; EXPECT {expect}"
            f" (quality {self.quality:.2f}, payoff {self.payoff:+.2f})"
        )


class Rules(Sequence[Rule]):
    """An agent's classifiers, most influential first."""

    def __init__(self, agent: Agent) -> None:
        self._schema, self._population = agent.schema, agent.population
        self._order = np.argsort(-agent.influence(), kind="stable")

    def __len__(self) -> int:
        return len(self._order)

    def leading(self, count: int) -> list[Rule]:
        """The most influential rule of each of the most influential conditions."""
        _, firsts = np.unique(self._population.condition[self._order], return_index=True)
        return [self[index] for index in np.sort(firsts)[:count].tolist()]

    @overload
    def __getitem__(self, index: int) -> Rule: ...
    @overload
    def __getitem__(self, index: slice) -> list[Rule]: ...
    def __getitem__(self, index: int | slice) -> Rule | list[Rule]:
        if isinstance(index, slice):
            return [self[each] for each in range(len(self))[index]]
        population, row = self._population, self._order[index]
        numbers = (
            float(getattr(population, name)[row])
            for name in ("payoff", "quality", "experience", "numerosity")
        )
        condition = population.conditions[population.condition[row]]
        return Rule(
            self._schema, condition, int(population.granule[row]), population.effect[row], *numbers
        )
