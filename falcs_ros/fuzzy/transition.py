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
