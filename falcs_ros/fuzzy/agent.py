"""What every profile of the learner offers. The caller owns the loop."""

import math
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Executor
from copy import deepcopy
from dataclasses import asdict
from typing import Any, ClassVar

import numpy as np

from falcs_ros.base.errors import InputError, blamed_on
from falcs_ros.base.files import plain_key
from falcs_ros.base.settings import parse
from falcs_ros.fuzzy.advice import FORBID, Advice, Counsel
from falcs_ros.fuzzy.ballot import Ballot
from falcs_ros.fuzzy.conditions import Condition
from falcs_ros.fuzzy.population import Population
from falcs_ros.fuzzy.schema import Array, Schema
from falcs_ros.fuzzy.transition import Refusal, Transition
from falcs_ros.fuzzy.wishes import actable_granules, desired_perception

# From a perception, an action and the next perception: the reward, and whether that is an ending.
RewardFunction = Callable[[Array, Array, Array], tuple[float, bool]]

_LARGEST_REWARD = 1e15
_BATCH_ROWS = 512


class Agent(ABC):
    """With an `executor`, slow work runs there. Without, it runs at fixed steps, so a seed gives one run."""

    profile: ClassVar[str]
    Settings: ClassVar[type]

    def __init__(self, schema: Schema, settings: Any, rng: np.random.Generator) -> None:
        self.schema = schema
        self.settings = settings
        self.rng = rng
        self.steps = 0
        self.executor: Executor | None = None
        # What the agent has lately found changed in its task, in words.
        self.notices: deque[str] = deque(maxlen=100)
        self.counsel = Counsel((), schema)
        # JSON that other layers keep in the model file. It is replaced, never changed in place.
        self.attachments: dict[str, Any] = {}
        with blamed_on("desired"):
            self.desired = desired_perception(settings.desired, schema)
        if settings.selection == "desired_effect" and not settings.desired:
            raise InputError("the selection desired_effect needs the setting 'desired'")
        with blamed_on("disallowed"):
            self._actable = actable_granules(settings.disallowed, schema)

    @classmethod
    def granulated(cls, schema: Schema, settings: Any) -> Schema:
        """The schema with the action granules that this profile uses."""
        return schema

    def allowed(self, perceptions: Array) -> Array:
        """The Actable Set: which granules may be taken. It broadcasts to [..., granule]."""
        return (
            self.counsel.allowed(perceptions, self._actable)
            if self.counsel.advice
            else self._actable
        )

    def advise(self, advice: Sequence[Advice]) -> None:
        """Take a person's rules. Those that it has already change nothing."""
        had = set(self.counsel.advice)
        fresh = [each for each in dict.fromkeys(advice) if each not in had]
        if votes := [each for each in fresh if each.kind != FORBID]:
            self._take_votes(votes)
        self.counsel = Counsel([*self.counsel.advice, *fresh], self.schema)

    def _take_votes(self, advice: list[Advice]) -> None:
        raise InputError(f"the {self.profile} profile takes only FORBID rules")

    def prune(self, count: int) -> None:
        """Keep only the most influential conditions."""
        raise InputError(f"the {self.profile} profile prunes itself; see its setting prune_every")

    def reconfigure(self, changes: Mapping[str, Any]) -> None:
        """Change settings while it runs. Bad ones change nothing."""
        changed = {plain_key(name): value for name, value in changes.items()}
        settings: Any = parse(self.Settings, asdict(self.settings) | changed)
        if self.granulated(self.schema, settings) != self.schema:
            raise InputError("the granules of a model that has rules cannot change")
        twin = type(self)(self.schema, settings, self.rng)
        twin.restore(self.population, self.state())
        kept = {
            name: vars(self)[name]
            for name in ("steps", "executor", "notices", "counsel", "attachments")
        }
        vars(self).update(vars(twin) | kept)

    def begin(self) -> None:  # noqa: B027
        """An episode starts. A fuzzy agent decides from the perception alone, so it need not know."""

    def act(self, perception: Array, explore: bool = True) -> Array:
        """The action for one perception. With `explore` false, nothing in the agent changes."""
        perception = self.schema.checked(perception)
        if perception.ndim > 1 and len(perception) > _BATCH_ROWS and not explore:
            # In pieces that fit the cache, however large the batch.
            pieces = np.array_split(perception, len(perception) // _BATCH_ROWS + 1)
            return np.concatenate([self.decide(piece) for piece in pieces])
        return self._explore(perception) if explore else self.decide(perception)

    def observe(self, transition: Transition, refusal: Refusal | None = None) -> None:
        """Learn from one step. Bad input changes nothing."""
        perception, action, reward, next_perception, terminal = transition
        if not abs(reward) < _LARGEST_REWARD:
            raise InputError(f"the reward is {reward}")
        if not math.isfinite(sum(action.tolist())):
            raise InputError(f"the action is {action}")
        checked = self.schema.checked
        transition = Transition(
            checked(perception), action, float(reward), checked(next_perception), bool(terminal)
        )
        self.steps += 1
        self._learn(self._charged(transition, refusal) if refusal else transition)

    def _charged(self, transition: Transition, refusal: Refusal) -> Transition:
        """Make an intervention cost something, so that the agent does not come to lean on it."""
        return transition._replace(
            reward=transition.reward - self.settings.intervention_cost * refusal.share
        )

    def snapshot(self) -> "Agent":
        """A copy that can be saved or inspected elsewhere while this one goes on."""
        copy = type(self)(self.schema, self.settings, deepcopy(self.rng))
        copy.steps, copy.counsel, copy.attachments = self.steps, self.counsel, self.attachments
        copy.restore(self.population, self.state())
        return copy

    def expectations(self) -> Array:
        """For each classifier, the change that is anticipated when it fires."""
        return self.population.effect

    def rule_state(self) -> dict[str, Array]:
        """The part of `state` that decisions depend on."""
        return self.state()

    @abstractmethod
    def take_rules(self, population: Population, state: dict[str, Array]) -> None:
        """The inverse of `population` and `rule_state`, for rules that may have been edited."""

    @abstractmethod
    def condition_of(self, row: int) -> Condition: ...

    @abstractmethod
    def ballot(self, perception: Array) -> Ballot:
        """What goes into `decide`."""

    @abstractmethod
    def familiarity(self, perception: Array) -> float:
        """From 0, like nothing that it has met, to 1."""

    @property
    @abstractmethod
    def population(self) -> Population: ...

    @abstractmethod
    def decide(self, perceptions: Array) -> Array:
        """The best known action for a checked perception, or for each of a batch."""

    @abstractmethod
    def anticipate(self, perceptions: Array, actions: Array) -> Array:
        """The perception expected after an action, or after each of a batch."""

    @abstractmethod
    def influence(self) -> Array:
        """How much each classifier sways decisions."""

    @abstractmethod
    def inherit(self, sources: list[Any]) -> None:
        """Take over the rules of agents of this profile, matching inputs by name."""

    @abstractmethod
    def take_reward(self, reward: RewardFunction) -> None:
        """Serve a new reward from what is already known, with no new steps."""

    @abstractmethod
    def state(self) -> dict[str, Array]:
        """Copies of all that, with the population, lets learning go on exactly."""

    @abstractmethod
    def restore(self, population: Population, state: dict[str, Array]) -> None:
        """The inverse of `population` and `state`."""

    @abstractmethod
    def _explore(self, perception: Array) -> Array: ...

    @abstractmethod
    def _learn(self, transition: Transition) -> None: ...
