"""The ACS: `act` and `observe`, as FALCS has them. A perception is a vector of small integers."""

import math
from collections import deque
from functools import lru_cache
from random import Random
from typing import Any, Protocol

import numpy as np

from falcs_ros.acs.alphabet import Alphabet
from falcs_ros.acs.anticipation import learn_anticipations
from falcs_ros.acs.classifier import Classifier
from falcs_ros.acs.curiosity import UNKNOWN, Curiosity
from falcs_ros.acs.genetic import generalise
from falcs_ros.acs.model import REWARD, InternalModel, is_known
from falcs_ros.acs.planning import Move, Plan
from falcs_ros.acs.population import Actions, Population
from falcs_ros.acs.record import Record, Step
from falcs_ros.acs.settings import AcsSettings
from falcs_ros.base.errors import InputError

Vector = np.ndarray[Any, Any]


class Experience(Protocol):
    """A perception, an action, a reward, the next perception and whether it is terminal."""

    def __iter__(self) -> Any: ...


class AcsAgent:
    """Call `begin` when an episode starts. With `knows_start`, that is one more attribute."""

    def __init__(self, alphabet: Alphabet, settings: AcsSettings, seed: int | None) -> None:
        self.alphabet, self.settings, self.rng = alphabet, settings, Random(seed)
        self.attributes = alphabet
        if settings.knows_start:
            self.attributes = Alphabet((*alphabet.sizes, 2), alphabet.actions, alphabet.symbols)
        self.steps = self._next_review = 0
        self.population, self.record = Population(), Record()
        self.curiosity = Curiosity(self.record, len(alphabet.actions))
        self._singles = [(action,) for action in range(len(alphabet.actions))]
        for actions in self._singles:
            self.population.add(Classifier(0, 0, actions))
        self._pack = lru_cache(100_000)(alphabet.pack)
        self._differing = lru_cache(100_000)(self.attributes.differing)
        self._history: deque[Step] = deque(maxlen=max(settings.longest_sequence, 2))
        self._model: InternalModel | None = None
        self._dice = Random(seed)
        self.begin()

    def begin(self) -> None:
        self._history.clear()
        self._errand: deque[Move] = deque()
        self._expected = UNKNOWN
        self._start_flag = self.attributes.everything - self.alphabet.everything
        self._acted_at: int | None = None

    def packed(self, perception: Vector) -> int:
        return self._pack(tuple(perception.tolist()))

    def act(self, perception: Vector, explore: bool = True) -> Vector:
        """Explore, or else head for the best reward that is known."""
        here = self._acted_at = self.packed(perception) | self._start_flag
        self._start_flag = 0
        if not self._errand or here != self._expected:
            self._errand = deque(self._explore(here) if explore else self._exploit(here))
        action, self._expected = self._errand.popleft()
        return np.array([action])

    def observe(self, transition: Experience, refusal: object = None) -> None:
        perception, action, reward, next_perception, terminal = transition
        if not math.isfinite(reward):
            raise InputError(f"the reward is {reward}")
        before, after, acted_at = (
            self.packed(perception),
            self.packed(next_perception),
            self._acted_at,
        )
        if acted_at is not None and acted_at & self.alphabet.everything == before:
            before = acted_at
        if self._history and self._history[-1][2] != before:
            self._history.clear()
        step = before, int(action[0]), after
        self.steps, self._model, self._acted_at = self.steps + 1, None, None
        self._history.append(step)
        self.record.outcomes[step] = float(reward), bool(terminal)
        self._learn_history()
        self._reinforce(step, reward, terminal)
        if terminal:
            self.begin()

    def plan(self, start: int, goal: int = REWARD) -> Plan | None:
        """The fewest moves that reliable classifiers expect to reach a perception, or the best reward."""
        if self._model is None:
            self._model = InternalModel(
                self.population, self.record, self.attributes, self.settings.reliable
            )
        return self._model.plan(start, goal, self.settings.planning)

    def knows(self, before: int, actions: Actions, after: int) -> bool:
        return is_known(
            self.population,
            before,
            actions,
            after,
            self._differing(before, after),
            self.settings.reliable,
        )

    def _learn_history(self) -> None:
        """Learn the last action. Where its result has varied, learn it with the ones before it too."""
        actions: Actions = ()
        trace: tuple[int, ...] = ()
        after, settings = self._history[-1][2], self.settings
        for before, action, reached in reversed(self._history):
            actions, trace = (action, *actions), (reached, *trace)
            steady = self.record.note(before, actions, trace)
            changed = self._differing(before, after)
            if len(actions) > 1 and steady and not self.population.action_set(before, actions):
                self._add_sequence(before, actions, trace)
            if len(actions) == 1 or steady:
                learn_anticipations(
                    self.population,
                    (before, actions, after),
                    changed,
                    self.attributes,
                    settings,
                    self.rng,
                )
            self._judge(before, actions)
            if steady or len(actions) == settings.longest_sequence:
                break

    def _judge(self, start: int, actions: Actions) -> None:
        """A doubt stays until an unmarked classifier is reliable. No plan needs a move that changes nothing."""
        trace, reliable = self.record.traces[start].get(actions), self.settings.reliable
        settled = not trace or trace[-1] == start
        if trace and not settled:
            changed = self._differing(start, trace[-1])
            members = self.population.action_set(start, actions)
            settled = any(
                each.quality > reliable
                and not each.marks
                and each.foresees(start, trace[-1], changed)
                for each in members
            )
        self.curiosity.judge(start, actions, settled)

    def _add_sequence(self, start: int, actions: Actions, trace: tuple[int, ...]) -> None:
        """It names the whole of its first perception: pass-through alone can make irrelevant rules."""
        sequence = Classifier(self.attributes.everything, start, ())
        for before, action, after in zip((start, *trace), actions, trace, strict=False):
            changed = self._differing(before, after)
            link = Classifier(changed, before & changed, (action,), changed, after & changed)
            sequence = sequence.followed_by(link, self.attributes)
        self.population.add(sequence)

    def _worth(self, perception: int) -> float:
        best, action_set = -math.inf, self.population.action_set
        for actions in self._singles:
            for each in action_set(perception, actions):
                if each.changes and each.quality * each.reward > best:
                    best = each.quality * each.reward
        return 0.0 if best == -math.inf else best

    def _reinforce(self, step: Step, reward: float, terminal: bool) -> None:
        before, action, after = step
        settings, members = self.settings, self.population.action_set(before, (action,))
        target = reward + (0 if terminal else settings.discount * self._worth(after))
        for each in members:
            each.reward += settings.learning_rate * (target - each.reward)
        if settings.genetic:
            generalise(self.population, members, self.steps, self.attributes, settings, self.rng)

    def _explore(self, here: int) -> Plan:
        if not self.settings.curious:
            return ((self.rng.randrange(len(self._singles)), UNKNOWN),)
        self.curiosity.meet(here)
        if self.steps >= self._next_review:
            # What was settled may since have been wrong elsewhere, and a doubt may have proved aliased.
            known = [
                (start, each) for start, traces in self.record.traces.items() for each in traces
            ]
            for start, actions in known:
                self._judge(start, actions)
            self._next_review = self.steps + len(known) // 4
        if errand := self.curiosity.errand(here, self.rng):
            return errand
        context = (*(each for step in list(self._history)[-2:] for each in step[:2]), here)
        return ((self.curiosity.least_tried(context, self.rng), UNKNOWN),)

    def _exploit(self, here: int) -> Plan:
        """A plan; else the best quality × reward among classifiers that expect a change; else chance."""
        if self.settings.planning != "none" and (plan := self.plan(here)):
            return plan
        seen = self.record.traces.get(here, {})
        movers = [
            each
            for actions in self._singles
            for each in self.population.action_set(here, actions)
            if each.changes and each.reward and seen.get(actions) != (here,)
        ]
        if movers:
            return ((max(movers, key=lambda each: each.quality * each.reward).actions[0], UNKNOWN),)
        return ((self._dice.randrange(len(self._singles)), UNKNOWN),)
