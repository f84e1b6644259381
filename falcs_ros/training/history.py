"""A run's `history.csv`: a row for each step, written as the steps happen."""

import csv
import math
from pathlib import Path
from typing import NamedTuple

import numpy as np

from falcs_ros.base.errors import InputError
from falcs_ros.base.models import MODEL_FILE as MODEL_FILE
from falcs_ros.fuzzy.schema import Array

HISTORY_FILE = "history.csv"


class StepRecord(NamedTuple):
    """What one step came to. The pose is for pictures, and unknown in a task with no robot."""

    step: int
    reward: float
    speed: float = 0.0
    collision: bool = False
    reached: bool = False
    begins: bool = False
    x: float = math.nan
    y: float = math.nan
    heading: float = math.nan


class History:
    """Writes a history file, after the rows that it holds if `append`."""

    def __init__(self, path: Path, append: bool = True) -> None:
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            self._file = path.open("a" if append else "w", newline="")
        except OSError as error:
            raise InputError(f"{path}: cannot be written: {error.strerror}") from None
        self._writer = csv.writer(self._file, lineterminator="\n")
        if not self._file.tell():
            self._writer.writerow(StepRecord._fields)

    def record(self, step: StepRecord) -> None:
        self._writer.writerow([step.step, *(f"{value:.6g}" for value in step[1:])])

    def flush(self) -> None:
        self._file.flush()

    def close(self) -> None:
        self._file.close()


def read_history(path: Path) -> dict[str, Array]:
    """Each column by its name."""
    try:
        header, *rows = path.read_text(encoding="utf-8-sig").splitlines()
        names = header.split(",")
        if rows and rows[-1].count(",") < len(names) - 1:
            rows.pop()  # A run that was killed may end in half a row.
        table = np.loadtxt(rows, delimiter=",", ndmin=2) if rows else np.empty((0, len(names)))
        return dict(zip(names, table.T, strict=True))
    except (OSError, ValueError) as error:
        raise InputError(f"{path}: is not a readable history: {error}") from None
