"""What the robot perceived and did in a bounded choice of a run's steps, for the report's replay."""

from collections import deque
from pathlib import Path
from typing import NamedTuple
from zipfile import BadZipFile

import numpy as np

from falcs_ros.base.errors import InputError
from falcs_ros.base.files import replacing
from falcs_ros.fuzzy.schema import Array

STRETCH, STRETCHES = 250, 8  # Stretches of steps, spread evenly over the run.
ENDING = 500  # The run's last steps.
APPROACH, COLLISIONS = 12, 200  # Steps up to a collision, for the first and the latest collisions.


class Experience(NamedTuple):
    before: Array
    action: Array
    after: Array


_Moment = tuple[int, Experience]


def trace_beside(history: Path) -> Path:
    return history.with_name(f"{history.stem}.trace.npz")


class Trace:
    def __init__(self) -> None:
        self._count, self._stride = 0, STRETCH
        self._stretches: list[list[_Moment]] = []
        self._ending: deque[_Moment] = deque(maxlen=ENDING)
        self._approach: deque[_Moment] = deque(maxlen=APPROACH)
        self._first: list[list[_Moment]] = []
        self._latest: deque[list[_Moment]] = deque(maxlen=COLLISIONS // 2)

    def record(self, step: int, experience: Experience, collision: bool) -> None:
        moment = step, experience
        if self._count == self._stride * STRETCHES:
            self._stretches, self._stride = self._stretches[::2], self._stride * 2
        place = self._count % self._stride
        if place == 0:
            self._stretches.append([])
        if place < STRETCH:
            self._stretches[-1].append(moment)
        self._count += 1
        self._ending.append(moment)
        self._approach.append(moment)
        if collision:
            kept = self._first if len(self._first) < COLLISIONS // 2 else self._latest
            kept.append(list(self._approach))

    def save(self, path: Path) -> None:
        parts = (*self._stretches, self._ending, *self._first, *self._latest)
        moments = dict(moment for part in parts for moment in part)
        steps = sorted(moments)
        before, action, after = (
            np.array([moments[step][field] for step in steps], np.float32) for field in range(3)
        )
        with replacing(path) as file:
            np.savez(file, step=np.array(steps, int), before=before, action=action, after=after)


def read_trace(path: Path) -> tuple[Array, Experience]:
    """The steps' numbers, and their experiences a row each."""
    try:
        with np.load(path) as arrays:
            return arrays["step"], Experience(*(arrays[name] for name in Experience._fields))
    except (OSError, ValueError, KeyError, EOFError, BadZipFile):
        raise InputError(f"{path}: is not a readable trace; remove it to go without") from None
