"""One step of experience."""

from typing import NamedTuple

from falcs_ros.fuzzy.schema import Array


class Transition(NamedTuple):
    """`terminal` means that nothing follows, as after a crash. A time limit is not terminal."""

    perception: Array
    action: Array
    reward: float
    next_perception: Array
    terminal: bool


class Refusal(NamedTuple):
    """What the agent wanted to do, and the share of it that was refused as unsafe."""

    action: Array
    share: float
