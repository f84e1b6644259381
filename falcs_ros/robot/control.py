"""The control step that the Gymnasium loop and the ROS node both drive."""

from collections.abc import Hashable
from typing import Protocol

from falcs_ros.fuzzy.schema import Array
from falcs_ros.fuzzy.transition import Refusal, Transition


class Learner(Protocol):
    steps: int

    def begin(self) -> None: ...

    def act(self, perception: Array, explore: bool = True) -> Array: ...

    def observe(self, transition: Transition, refusal: Refusal | None = None) -> None: ...


class ControlStep:
    """Joins perceptions, actions and rewards into transitions.

    Each step is `perceive`, then `decide`, with its `credit` at any time after `perceive`.
    A reward finds its transition by stamp alone, so it can never land on another step.
    """

    def __init__(self, agent: Learner, learning: bool = True) -> None:
        self.agent = agent
        self.learning = learning
        self._perception: Array | None = None
        self._action: Array | None = None
        self._unrewarded: dict[Hashable, tuple[Array, Array, Array, Refusal | None]] = {}
        self._refusal: Refusal | None = None

    def perceive(self, stamp: Hashable, perception: Array, begins: bool = False) -> None:
        """Take a perception. One that `begins` an episode is no outcome of the last action."""
        if begins:
            self.agent.begin()
        if self._perception is not None and self._action is not None and not begins:
            self._unrewarded[stamp] = (self._perception, self._action, perception, self._refusal)
        self._perception, self._action, self._refusal = perception, None, None

    def decide(self) -> Array:
        assert self._perception is not None, "perceive comes first"
        self._action = self.agent.act(self._perception, explore=self.learning)
        return self._action

    def amend(self, made: Array, intervention: float) -> None:
        """Before the next `perceive`: the action that was really made, and the share that was refused."""
        if self._action is not None:
            self._refusal = Refusal(self._action, intervention) if intervention else None
            self._action = made.clip(-1, 1)

    def credit(self, stamp: Hashable, reward: float, terminal: bool) -> bool:
        """Learn from the step that ended at `stamp`. False if no step waits for that reward."""
        step = self._unrewarded.pop(stamp, None)
        if step is not None and self.learning:
            perception, action, next_perception, refusal = step
            self.agent.observe(
                Transition(perception, action, reward, next_perception, terminal), refusal
            )
        return step is not None

    def give_up(self, stamp: Hashable) -> bool:
        """Stop waiting for an overdue reward. False if it had come."""
        return self._unrewarded.pop(stamp, None) is not None

    def interrupt(self) -> None:
        """The last action was not carried out as sent: learn nothing from what follows it."""
        self._action = None
