"""A run's `history.csv`: a row for each step, written as the steps happen."""

import csv
import math
from pathlib import Path
from typing import NamedTuple

import numpy as np

from falcs_ros.base.errors import InputError
from falcs_ros.base.models import MODEL_FILE as MODEL_FILE
from falcs_ros.fuzzy.schema import Array
from falcs_ros.training.trace import Experience, Trace, trace_beside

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
    """Writes a history file, after the rows that it holds if `append`, and a new trace beside it."""

    def __init__(self, path: Path, append: bool = True) -> None:
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            trace_beside(path).unlink(missing_ok=True)
            self._file = path.open("a" if append else "w", newline="")
        except OSError as error:
            raise InputError(f"{path}: cannot be written: {error.strerror}") from None
        self._trace, self._trace_path = Trace(), trace_beside(path)
        self._writer = csv.writer(self._file, lineterminator="\n")
        if not self._file.tell():
            self._writer.writerow(StepRecord._fields)

    def record(self, step: StepRecord, experience: Experience) -> None:
        self._trace.record(step.step, experience, step.collision)
        self._writer.writerow([step.step, *(f"{value:.6g}" for value in step[1:])])

    def flush(self) -> None:
        self._file.flush()

    def save(self) -> None:
        """Flush, and write the trace, which takes longer."""
        self.flush()
        self._trace.save(self._trace_path)

    def close(self) -> None:
        self._file.close()
        self._trace.save(self._trace_path)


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
