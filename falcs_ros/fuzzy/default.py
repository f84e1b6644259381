"""The `default` profile: short rules that vote, refitted to a memory of what happened."""

import math
from concurrent.futures import Future
from dataclasses import fields

import numpy as np

from falcs_ros.base.errors import InputError
from falcs_ros.fuzzy.agent import Agent
from falcs_ros.fuzzy.memory import Batch, Memory
from falcs_ros.fuzzy.policy import Policy
from falcs_ros.fuzzy.population import Population
from falcs_ros.fuzzy.refit import Knowledge, refit
from falcs_ros.fuzzy.schema import Array, Schema
from falcs_ros.fuzzy.selection import pick
from falcs_ros.fuzzy.settings import DefaultSettings
from falcs_ros.fuzzy.transition import Transition

# While the memory is small, each step changes much and a refit costs little.
_EARLY_INTERVALS = ((500, 50), (1000, 100), (2500, 250))
_COVERING_REFITS = (0, 3, 9)
_CURIOUS_STEPS = 50


class DefaultAgent(Agent):
    profile = "default"
    Settings = DefaultSettings
    settings: DefaultSettings

    def __init__(self, schema: Schema, settings: DefaultSettings, rng: np.random.Generator) -> None:
        super().__init__(schema, settings, rng)
        self.memory = Memory(schema, settings.memory)
        self._refits = self._held_granule = self._held_steps = 0
        self._pending: Future[Knowledge] | None = None
        self.adopt(Knowledge(Population.of_tables(((),), schema)))

    @property
    def population(self) -> Population:
        return self.known.population

    def adopt(self, known: Knowledge) -> None:
        self.known = known
        self.policy = Policy(known, self.schema, self.settings)

    def decide(self, perceptions: Array) -> Array:
        return self.policy.decide(perceptions)

    def anticipate(self, perceptions: Array, actions: Array) -> Array:
        return self.policy.anticipate(perceptions, actions)

    def _explore(self, perception: Array) -> Array:
        if not self._held_steps:
            if self.rng.random() >= self._exploration():
                return self.decide(perception)
            # What is anticipated least well is most worth a try.
            doubt = 1 - self.policy.qualities(self.policy.matcher.degrees(perception))
            self._held_granule = pick(doubt, self.rng)
            self._held_steps = int(self.rng.integers(self.settings.hold)) + 1
        self._held_steps -= 1
        return np.array(self.schema.granules[self._held_granule])

    def _exploration(self) -> float:
        if not self.known.typical_reward:
            return 1.0
        floor = self.settings.exploration
        return floor + (1 - floor) * math.exp(-self.steps / _CURIOUS_STEPS)

    def _learn(self, transition: Transition) -> None:
        self.memory.add(transition, self.steps, self.rng)
        if transition.terminal:
            self._held_steps = 0
        if self._pending is not None and self._pending.done():
            finished, self._pending = self._pending, None
            self.adopt(finished.result())
        if self._pending is None and self.steps % self._interval() == 0:
            self._refit()

    def _interval(self) -> int:
        early = [interval for size, interval in _EARLY_INTERVALS if len(self.memory) <= size]
        return min([*early, self.settings.refit_interval])

    def _refit(self) -> None:
        seed, cover = int(self.rng.integers(2**63)), self._refits in _COVERING_REFITS
        job = self.known, self.memory.batch(), self.schema, self.settings, seed, cover
        self._refits += 1
        if self.executor is None:
            self.adopt(refit(*job))
        else:
            self._pending = self.executor.submit(refit, *job)

    def state(self) -> dict[str, Array]:
        found = {
            each.name: np.array(getattr(self.known, each.name)) for each in fields(Knowledge)[1:]
        }
        counters = np.array([self._refits, self._held_granule, self._held_steps])
        return {**found, "counters": counters, **self.memory.batch()._asdict()}

    def restore(self, population: Population, state: dict[str, Array]) -> None:
        grid = Population.of_tables(population.conditions, self.schema)
        if not all(
            np.array_equal(getattr(grid, name), getattr(population, name))
            for name in ("condition", "granule")
        ):
            raise InputError("the classifiers are not one for each condition and granule")
        batch = Batch._make(state[name] for name in Batch._fields)
        self.memory = Memory(self.schema, self.settings.memory, batch)
        self._refits, self._held_granule, self._held_steps = state["counters"].tolist()
        self.adopt(
            Knowledge(population, *(state[each.name].item() for each in fields(Knowledge)[1:]))
        )
