"""All that a refit finds out, and all that a decision needs."""

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace

import numpy as np

from falcs_ros.base.errors import InputError
from falcs_ros.fuzzy.conditions import Condition
from falcs_ros.fuzzy.population import Population
from falcs_ros.fuzzy.schema import Array, Schema

_WELL_FORESEEN = 0.2


@dataclass(frozen=True)
class Knowledge:
    """`prior[condition, granule]` is the payoff that a classifier keeps where no data says otherwise.

    `unforeseen` is the squared error of the anticipations, as a share of that of "nothing changes".
    """

    population: Population
    prior: Array
    typical_reward: float = 0.0
    uneasy_payoff: float = 0.0
    easy_payoff: float = 0.0
    mirroring: bool = False
    sparse: bool = False
    unforeseen: float = 0.5

    @classmethod
    def blank(cls, schema: Schema) -> "Knowledge":
        population = Population.of_tables(((),), schema)
        return cls(population, population.table("payoff"))

    @property
    def foreseen(self) -> bool:
        """Whether the task is anticipated so well that little of what happens is luck."""
        return self.unforeseen < _WELL_FORESEEN

    def prior_of(self, conditions: Sequence[Condition]) -> Array:
        rows = dict(zip(self.population.conditions, self.prior, strict=True))
        nothing = np.zeros_like(self.prior[0])
        return np.array([rows.get(each, nothing) for each in conditions])

    def without_payoffs(self) -> "Knowledge":
        population = replace(self.population, payoff=0 * self.population.payoff)
        return Knowledge(population, 0 * self.prior)

    def state(self) -> dict[str, Array]:
        return {each.name: np.array(getattr(self, each.name)) for each in fields(self)[1:]}

    @classmethod
    def restored(
        cls, population: Population, state: dict[str, Array], schema: Schema
    ) -> "Knowledge":
        shape = len(population.conditions), len(schema.granules)
        order = population.condition * shape[1] + population.granule
        if state["prior"].shape != shape or not np.array_equal(
            order, np.arange(shape[0] * shape[1])
        ):
            raise InputError("the classifiers are not one for each condition and granule")
        return cls(
            population, state["prior"], *(state[each.name].item() for each in fields(cls)[2:])
        )
