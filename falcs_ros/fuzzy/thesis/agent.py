"""The learner of the thesis's chapter 3."""

from collections import deque
from copy import deepcopy
from dataclasses import replace
from typing import Any

import numpy as np

from falcs_ros.fuzzy import selection
from falcs_ros.fuzzy.agent import Agent, RewardFunction
from falcs_ros.fuzzy.ballot import Ballot
from falcs_ros.fuzzy.conditions import Condition
from falcs_ros.fuzzy.population import Population
from falcs_ros.fuzzy.schema import Array, Schema
from falcs_ros.fuzzy.thesis import control, transfer
from falcs_ros.fuzzy.thesis.acting import Decision, actable, contributions, crisp_action
from falcs_ros.fuzzy.thesis.generation import random_classifiers
from falcs_ros.fuzzy.thesis.learning import learn
from falcs_ros.fuzzy.thesis.matching import above, degrees_of
from falcs_ros.fuzzy.thesis.settings import ThesisSettings
from falcs_ros.fuzzy.thesis.store import (
    EFFECT,
    EXPERIENCE,
    GRANULE,
    NUMEROSITY,
    PAYOFF,
    QUALITY,
    SERIAL,
    Store,
    as_record,
)
from falcs_ros.fuzzy.transition import Transition

_SWEEP_EVERY = 100
# On a robot, a step's reward may come after later decisions.
_DECISIONS_KEPT = 4


class ThesisAgent(Agent):
    profile = "thesis"
    Settings = ThesisSettings

    def __init__(self, schema: Schema, settings: ThesisSettings, rng: np.random.Generator) -> None:
        super().__init__(schema, settings, rng)
        self.store = random_classifiers(schema, settings, rng)
        self._record = as_record(settings)
        self._chain = np.full(settings.chain_length, -1.0)
        self._decisions: deque[tuple[bytes, Decision]] = deque(maxlen=_DECISIONS_KEPT)

    @classmethod
    def granulated(cls, schema: Schema, settings: ThesisSettings) -> Schema:
        granules = tuple(np.linspace(-1, 1, settings.granularity).tolist())
        return replace(
            schema, outputs=tuple(replace(each, granules=granules) for each in schema.outputs)
        )

    @property
    def population(self) -> Population:
        return transfer.population_of(self.store)

    def useful(self) -> int:
        """Section 4.2.3: how many classifiers are reliable, adequate and experienced."""
        return len(control.useful(self.store.stats, self.store.count, self._record))

    def influence(self) -> Array:
        stats = self.store.living()[1]
        return np.asarray(stats[QUALITY] * stats[PAYOFF] * np.sqrt(stats[EXPERIENCE]))

    def decide(self, perceptions: Array) -> Array:
        rows = perceptions.reshape(-1, perceptions.shape[-1])
        actions = np.array([self.decision(each).action for each in rows])
        return actions.reshape(*perceptions.shape[:-1], self.schema.granules.shape[1])

    def ballot(self, perception: Array) -> Ballot:
        """A share is a classifier's part in the centre of gravity, so they add up to 1."""
        decision, stats = self.decision(perception), self.store.stats[:, : self.store.count]
        living = stats[NUMEROSITY] > 0
        order = np.argsort(-decision.shares, kind="stable")
        rows = np.array(
            [np.flatnonzero(stats[SERIAL] == each)[0] for each in decision.acted[order]], int
        )
        shares, granules = decision.shares[order], stats[GRANULE, rows].astype(int)
        weights = np.bincount(granules, shares, len(self.schema.granules))
        if not np.allclose(weights @ self.schema.granules, decision.action) or not len(rows):
            weights = self.schema.granule_weights(decision.action)  # The blend was not allowed.
        winner, second = np.argsort(-weights, kind="stable")[:2].tolist()
        runner_up = (second, float(weights[second])) if weights[second] else None
        places = np.array([np.count_nonzero(living[:row]) for row in rows], int)
        return Ballot(
            places, self._degrees(perception)[rows], shares, shares, {}, weights, winner, runner_up
        )

    def condition_of(self, row: int) -> Condition:
        bells, stats = self.store.living()
        return transfer.population_of(Store(bells[..., [row]], stats[:, [row]])).conditions[0]

    def familiarity(self, perception: Array) -> float:
        return float(self._degrees(perception).max(initial=0))

    def take_rules(self, population: Population, state: dict[str, Array]) -> None:
        conditions = tuple(population.conditions[each] for each in population.condition)
        self.restore(
            replace(population, conditions=conditions, condition=np.arange(len(conditions))), state
        )

    def decision(self, perception: Array, learning: bool = False) -> Decision:
        """An action, with its Match and Acting Sets and its confidence."""
        settings, stats, granules = self.settings, self.store.stats, self.schema.granules
        degrees, allowed = self._degrees(perception), self.allowed(perception)
        match_set = above(degrees, settings.match_threshold)
        matched = stats[SERIAL, match_set]
        explores = learning and (
            settings.selection == "exploratory" or self.rng.random() < settings.exploration
        )
        acting = (
            match_set[:0]
            if explores
            else self._acting_set(perception, degrees, match_set, allowed, learning)
        )
        payoffs = stats[PAYOFF, acting]
        if learning and (not len(acting) or payoffs.max() < settings.min_payoff):
            return Decision(granules[selection.exploratory(allowed, self.rng)].copy(), matched)
        if not len(acting):
            return Decision(granules[allowed.argmax()].copy(), matched)
        shares, singletons = (
            contributions(degrees[acting], payoffs),
            granules[stats[GRANULE, acting].astype(int)],
        )
        action, dominant = crisp_action(shares, singletons), shares.argmax()
        if not (allowed.all() or allowed[self.schema.nearest_granule(action)]):
            action = singletons[dominant]
        return Decision(
            action, matched, stats[SERIAL, acting], shares, float(degrees[acting[dominant]])
        )

    def _degrees(self, perception: Array) -> Array:
        store = self.store
        return degrees_of(
            store.bells,
            store.stats,
            store.count,
            self.schema.wrapping,
            np.ascontiguousarray(perception, float),
        )

    def _acting_set(
        self, perception: Array, degrees: Array, match_set: Array, allowed: Array, learning: bool
    ) -> Array:
        settings, stats = self.settings, self.store.stats
        rows = actable(stats, match_set, allowed)
        if not len(rows) and (settings.use_best_match or not learning):
            rows = actable(stats, above(degrees, -1.0), allowed)
            return rows[selection.best_known(degrees[rows])] if len(rows) else rows
        if len(rows) < 2:
            return rows
        count = 1 if self.schema.choices else settings.acting_set_size
        quality, payoff = stats[QUALITY, rows], stats[PAYOFF, rows]
        if settings.selection == "roulette" and learning:
            spins = selection.roulette(
                stats[NUMEROSITY, rows], quality, payoff, settings.roulette_power, self.rng, count
            )
            chosen = np.array(sorted(set(spins.tolist())))
        elif settings.selection == "best_known":
            chosen = selection.best_known(degrees[rows])
        elif settings.selection == "desired_effect":
            expected = self.schema.moved(perception, self.store.bells[EFFECT][:, rows].T)
            chosen = selection.desired_effect(expected, self.desired)
        else:
            chosen = selection.max_qr(quality * payoff, count)
        return np.asarray(rows[chosen])

    def anticipate(self, perceptions: Array, actions: Array) -> Array:
        """By the classifier of that action that matches best. With none, nothing changes."""
        granules = self.schema.nearest_granule(actions)
        shape = np.broadcast_shapes(perceptions.shape[:-1], granules.shape)
        perceptions = np.broadcast_to(perceptions, (*shape, perceptions.shape[-1]))
        granules, change = np.broadcast_to(granules, shape), np.zeros(perceptions.shape)
        stats = self.store.stats[:, : self.store.count]
        for place in np.ndindex(*shape):
            fit = self._degrees(perceptions[place].copy()) * (stats[GRANULE] == granules[place])
            reliable = stats[QUALITY] * (fit > self.settings.match_threshold)
            if fit.max() > 0:
                change[place] = self.store.bells[EFFECT, :, (fit + reliable).argmax()]
        return self.schema.moved(perceptions, change)

    def _explore(self, perception: Array) -> Array:
        decision = self.decision(perception, learning=True)
        self._decisions.append((perception.tobytes() + decision.action.tobytes(), decision))
        return decision.action.copy()

    def _recall(self, perception: Array, action: Array) -> Decision:
        """An action that this agent did not choose is learnt from as an exploratory one."""
        key = perception.tobytes() + action.tobytes()
        for known, decision in reversed(self._decisions):
            if known == key:
                return decision
        rows = above(self._degrees(perception), self.settings.match_threshold)
        return Decision(action, self.store.stats[SERIAL, rows])

    def _learn(self, transition: Transition) -> None:
        perception, action, reward, after, terminal = transition
        store, schema, settings = self.store, self.schema, self.settings
        _, matched, acted, shares, _ = self._recall(perception, action)
        # An offspring for each member of the Action Set, a covering classifier and a brood.
        store.reserve(len(matched) + 5)
        store.count = learn(
            store.bells,
            store.stats,
            store.count,
            schema.wrapping,
            self._chain,
            matched,
            acted,
            shares,
            perception,
            int(schema.nearest_granule(action)),
            schema.change(perception, after),
            reward,
            after,
            terminal,
            self.steps,
            int(self.rng.random() * 2**31),
            self._record,
        )
        if settings.compact_every and self.steps % settings.compact_every == 0:
            control.compact(store.bells, store.stats, store.count, self._record)
        if settings.prune_every and self.steps % settings.prune_every == 0:
            control.prune(store.bells, store.stats, store.count, schema.wrapping, self._record)
        if self.steps % _SWEEP_EVERY == 0:
            store.sweep()

    def inherit(self, sources: list[Any]) -> None:
        self.store = transfer.joined(self.schema, [(each.schema, each.store) for each in sources])

    def take_reward(self, reward: RewardFunction) -> None:
        transfer.revalue(self.store, self.schema, reward, self._record)

    def state(self) -> dict[str, Array]:
        return transfer.state_of(self.store) | {"chain": self._chain.copy()}

    def restore(self, population: Population, state: dict[str, Array]) -> None:
        self.store = transfer.store_of(population, state)
        chain = state["chain"][: len(self._chain)]
        self._chain[: len(chain)] = chain

    def snapshot(self) -> "ThesisAgent":
        # Building a large Population would hold up the control loop.
        copy = ThesisAgent(self.schema, self.settings, deepcopy(self.rng))
        copy.rng, copy.steps, copy.counsel = deepcopy(self.rng), self.steps, self.counsel
        copy.attachments = self.attachments
        copy.store, copy._chain = Store(*self.store.living()), self._chain.copy()
        return copy
