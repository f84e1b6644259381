"""What went into one decision."""

from typing import NamedTuple

from falcs_ros.fuzzy.schema import Array


class Ballot(NamedTuple):
    """The winner's score is the sum of `shares`, one for each classifier in `rows`, and of `others`.

    `leads` is what each did for the winner against the mean granule, and sorts them. The command is
    the mean of the granules, weighted by `weights`.
    """

    rows: Array
    degrees: Array
    shares: Array
    leads: Array
    others: dict[str, float]
    weights: Array
    winner: int
    runner_up: tuple[int, float] | None
