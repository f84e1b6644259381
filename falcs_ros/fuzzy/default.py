"""The `default` profile: short rules that vote, refitted to a memory of what happened."""

import math
from concurrent.futures import Future
from dataclasses import replace

import numpy as np

from falcs_ros.base.errors import InputError
from falcs_ros.fuzzy.advice import SEED, Advice
from falcs_ros.fuzzy.agent import Agent, RewardFunction
from falcs_ros.fuzzy.ballot import Ballot
from falcs_ros.fuzzy.change import WINDOW, Change
from falcs_ros.fuzzy.conditions import Condition
from falcs_ros.fuzzy.editing import distilled, gridded, seeded
from falcs_ros.fuzzy.inheritance import inherited
from falcs_ros.fuzzy.knowledge import Knowledge
from falcs_ros.fuzzy.memory import Batch, Memory
from falcs_ros.fuzzy.policy import Policy
from falcs_ros.fuzzy.population import Population
from falcs_ros.fuzzy.refit import relearn, review
from falcs_ros.fuzzy.schema import Array, Schema
from falcs_ros.fuzzy.selection import exploratory, roulette
from falcs_ros.fuzzy.settings import DefaultSettings
from falcs_ros.fuzzy.transition import Refusal, Transition

# While the memory is small, each step changes much and a refit costs little.
_INTERVALS = ((500, 50), (1000, 100), (2500, 250), (5000, 500), (10_000, 1000))
_FORESEEN_INTERVAL = 250
_COVERING_REFITS = (0, 9)
_CURIOUS_STEPS = 50
_SAMPLE = 2000
_NOVICE_STEPS = 1500
_HOLD, _FORESEEN_HOLD, _PATIENT_HOLD = 2, 6, 10


class DefaultAgent(Agent):
    profile = "default"
    Settings = DefaultSettings
    settings: DefaultSettings

    def __init__(self, schema: Schema, settings: DefaultSettings, rng: np.random.Generator) -> None:
        super().__init__(schema, settings, rng)
        self.memory = Memory(schema, settings.memory)
        self._refits = self._held_granule = self._held_steps = 0
        self._pending: Future[tuple[Knowledge, Change | None]] | None = None
        self._last_notice = ""
        self.adopt(Knowledge.blank(schema))

    @property
    def population(self) -> Population:
        return self.known.population

    def adopt(self, known: Knowledge) -> None:
        self.known = known
        self.policy = Policy(known, self.schema, self.settings)

    def decide(self, perceptions: Array) -> Array:
        pinned = self.counsel.votes(perceptions) if self.counsel.advice else 0.0
        return self.policy.decide(perceptions, self.allowed(perceptions), self.desired, pinned)

    def ballot(self, perception: Array) -> Ballot:
        return self.policy.ballot(
            perception, self.allowed(perception), self.desired, self.counsel.votes(perception)
        )

    def condition_of(self, row: int) -> Condition:
        return self.population.conditions[self.population.condition[row]]

    def familiarity(self, perception: Array) -> float:
        return (
            self.policy.familiarity(perception, self.memory.perceptions(_SAMPLE))
            if len(self.memory) > 1
            else 0.0
        )

    def expectations(self) -> Array:
        if not len(self.memory):
            return self.population.effect
        return self.policy.expectations(self.memory.perceptions(_SAMPLE)).reshape(
            self.population.effect.shape
        )

    def _take_votes(self, advice: list[Advice]) -> None:
        self._pending = None
        self.adopt(seeded(self.known, [each for each in advice if each.kind == SEED], self.schema))

    def prune(self, count: int) -> None:
        self.settings = replace(
            self.settings, max_conditions=min(count, self.settings.max_conditions)
        )
        order = np.argsort(
            -self.influence().reshape(len(self.known.prior), -1).max(axis=1), kind="stable"
        )
        kept = list(dict.fromkeys([(), *(self.population.conditions[row] for row in order)]))[
            :count
        ]
        self.adopt(distilled(self.known, kept, self.memory.perceptions(10 * _SAMPLE), self.schema))

    def rule_state(self) -> dict[str, Array]:
        return {name: array for name, array in self.known.state().items() if name != "prior"}

    def take_rules(self, population: Population, state: dict[str, Array]) -> None:
        """With no memory behind them, the payoffs are the prior for further learning."""
        grid = gridded(population, self.schema)
        self.adopt(Knowledge.restored(grid, state | {"prior": grid.table("payoff")}, self.schema))

    def anticipate(self, perceptions: Array, actions: Array) -> Array:
        return self.policy.anticipate(perceptions, actions)

    def influence(self) -> Array:
        """How far a classifier lifts its granule over its condition's others, and how often it fires."""
        payoff, experience = self.population.table("payoff"), self.population.table("experience")
        firing = np.sqrt(experience.sum(axis=1, keepdims=True) + 1)
        return np.ravel((payoff - payoff.mean(axis=1, keepdims=True)) * firing)

    def inherit(self, sources: list["DefaultAgent"]) -> None:
        known, batch = inherited(
            self.schema, [(each.schema, each.known, each.memory.batch()) for each in sources]
        )
        self.memory = Memory(self.schema, self.settings.memory, batch)
        self.adopt(known)

    def take_reward(self, reward: RewardFunction) -> None:
        batch = self.memory.batch()
        if not len(batch.step):
            raise InputError("the model remembers no steps to give a reward for")
        steps = zip(batch.perception, batch.action, batch.next_perception, strict=True)
        rewards, endings = np.array([reward(*step) for step in steps], np.float32).T
        if not np.isfinite(rewards).all():
            raise InputError("the reward function gave a number that is not finite")
        batch = batch._replace(reward=rewards, terminal=batch.terminal | (endings > 0))
        self.memory, self._pending = Memory(self.schema, self.settings.memory, batch), None
        self.adopt(relearn(self.known, batch, self.schema, self.settings, self._seed()))

    def _explore(self, perception: Array) -> Array:
        policy, allowed = self.policy, self.allowed(perception)
        novice = len(self.memory) < _NOVICE_STEPS
        advised = self.counsel.insistence(perception, novice) if self.counsel.advice else 0.0
        if advised > 0.5 or not (self._held_steps and allowed[self._held_granule]):
            exploring = self.rng.random() < self._exploration() * (1 - 2 * advised)
            if not exploring and self.settings.selection != "roulette":
                return self.decide(perception)
            quality = policy.qualities(policy.matcher.degrees(perception))
            if exploring:
                # What is anticipated least well is most worth a try.
                self._held_granule = exploratory(allowed, self.rng, 1 - quality)
                self._held_steps = int(self.rng.integers(self.settings.hold or self._hold())) + 1
            else:
                votes, power = policy.votes(perception)[allowed], self.settings.roulette_power
                (place,) = roulette(np.ones(1), quality[allowed], votes, power, self.rng)
                self._held_granule, self._held_steps = int(np.flatnonzero(allowed)[place]), 1
        self._held_steps -= 1
        return np.array(self.schema.granules[self._held_granule])

    def _hold(self) -> int:
        """Where single steps hold no news, only longer ventures find any."""
        if self.known.sparse:
            return _PATIENT_HOLD
        return _FORESEEN_HOLD if self.known.foreseen and self.schema.outputs else _HOLD

    def _exploration(self) -> float:
        method = self.settings.selection
        if method == "exploratory" or not (self.known.typical_reward or method == "desired_effect"):
            return 1.0
        floor = self.settings.exploration
        return floor + (1 - floor) * math.exp(-max(self.steps, len(self.memory)) / _CURIOUS_STEPS)

    def _charged(self, transition: Transition, refusal: Refusal) -> Transition:
        """The cost goes to the action that was wanted, as a second memory. The one made was safe."""
        wanted = super()._charged(transition, refusal)._replace(action=refusal.action)
        self.memory.add(wanted, self.steps, self.rng)
        return transition

    def _learn(self, transition: Transition) -> None:
        self.memory.add(transition, self.steps, self.rng)
        if transition.terminal:
            self._held_steps = 0
        if self._pending is not None and self._pending.done():
            finished, self._pending = self._pending, None
            self._conclude(*finished.result())
        due = self.steps % self._interval() == 0
        if self._pending is None and (due or self.steps % WINDOW == 0):
            self._refit(due)

    def _interval(self) -> int:
        remembered, longest = len(self.memory), self.settings.refit_interval
        interval = next((each for size, each in _INTERVALS if remembered <= size), None)
        if interval and self.known.foreseen:
            # Where little is luck, each round of discovery is a gain.
            interval = min(interval, _FORESEEN_INTERVAL)
        return min(interval or longest, longest)

    def _seed(self) -> int:
        return int(self.rng.integers(2**62))

    def _refit(self, due: bool) -> None:
        cover = self._refits in _COVERING_REFITS
        job = self.known, self.memory.batch(), self.schema, self.settings, self._seed(), cover, due
        self._refits += 1
        if self.executor is None:
            self._conclude(*review(*job))
        else:
            self._pending = self.executor.submit(review, *job)

    def _conclude(self, known: Knowledge, change: Change | None) -> None:
        self.adopt(known)
        if change and change.alters_memory:
            self.memory = Memory(
                self.schema, self.settings.memory, change.applied(self.memory.batch())
            )
        if change and (change.alters_memory or change.description != self._last_notice):
            self.notices.append(f"since about step {change.step}, {change.description}")
        self._last_notice = change.description if change else ""

    def state(self) -> dict[str, Array]:
        counters = np.array([self._refits, self._held_granule, self._held_steps])
        return {**self.known.state(), "counters": counters, **self.memory.batch()._asdict()}

    def restore(self, population: Population, state: dict[str, Array]) -> None:
        batch = Batch._make(state[name] for name in Batch._fields)
        self.memory = Memory(self.schema, self.settings.memory, batch)
        self._refits, self._held_granule, self._held_steps = state["counters"].tolist()
        self.adopt(Knowledge.restored(population, state, self.schema))
