"""A run's folder, read for the report, and the learning curves of several runs."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np

from falcs_ros.base.errors import InputError
from falcs_ros.fuzzy.agent import Agent
from falcs_ros.fuzzy.model_file import load_model
from falcs_ros.fuzzy.rules import Rules
from falcs_ros.fuzzy.schema import Array
from falcs_ros.training.history import HISTORY_FILE, StepRecord, read_history
from falcs_ros.training.scene import read_scene

_POINTS, _LEAST_WINDOW = 60, 250
# A history's column, its curve's title, and the factor on its mean.
_CURVES = (
    ("reward", "Reward per step", 1),
    ("collision", "Collisions per 1,000 steps", 1000),
    ("reached", "Goals per 1,000 steps", 1000),
    ("speed", "Speed (m/s)", 1),
)
_PET_CURVES = (_CURVES[0], ("begins", "Lives begun per 1,000 steps", 1000))


@dataclass(frozen=True)
class Run:
    folder: Path
    agent: Agent
    rules: Rules
    history: dict[str, Array]
    scene: dict[str, Any]

    @property
    def label(self) -> str:
        schema, world = self.agent.schema, self.scene.get("world", {}).get("name")
        return " · ".join(filter(None, (schema.task, world, schema.robot, self.agent.profile)))


def read_run(folder: Path) -> Run:
    path = folder / HISTORY_FILE
    if not path.is_file():
        raise InputError(f"{folder} is not a run's folder: it holds no {HISTORY_FILE}")
    history = read_history(path)
    for name in StepRecord._fields:
        if name not in history:
            raise InputError(f"{path}: the column '{name}' is missing")
        if name not in ("x", "y", "heading") and not np.isfinite(history[name]).all():
            raise InputError(f"{path}: the column '{name}' holds a value that is not finite")
    if not len(history["step"]):
        raise InputError(f"{path}: holds no steps")
    if history["step"].min() < 1:
        raise InputError(f"{path}: steps count from 1")
    agent = load_model(folder)
    return Run(folder, agent, Rules(agent), history, read_scene(folder))


def grouped(runs: Sequence[Run]) -> dict[str, list[Run]]:
    """Runs that differ only by seed, under a label that names the settings that set them apart."""
    settings = [asdict(run.agent.settings) for run in runs]
    groups: dict[str, list[Run]] = {}
    for run, own in zip(runs, settings, strict=True):
        peers = [each for peer, each in zip(runs, settings, strict=True) if peer.label == run.label]
        apart = [
            f"{name} {value}"
            for name, value in own.items()
            if any(peer[name] != value for peer in peers)
        ]
        groups.setdefault(" · ".join([run.label, *apart]), []).append(run)
    return groups


def curves(groups: dict[str, list[Run]]) -> list[dict[str, Any]]:
    """For each measure and group, points of step, and the least, mean and greatest over its runs."""
    runs = [run for group in groups.values() for run in group]
    last = int(max(run.history["step"].max() for run in runs))
    window = max(-(-last // _POINTS), min(_LEAST_WINDOW, -(-last // 8)))
    pets = all(run.agent.schema.task == "pet" for run in runs)
    return [
        {
            "title": title,
            "window": window,
            "bands": [_band(group, column, factor, window) for group in groups.values()],
        }
        for column, title, factor in (_PET_CURVES if pets else _CURVES)
        if column != "reached" or any(run.agent.schema.task == "goal" for run in runs)
    ]


def _band(runs: Sequence[Run], column: str, factor: int, window: int) -> list[list[float]]:
    means: dict[int, list[float]] = {}
    for run in runs:
        bins = (run.history["step"].astype(int) - 1) // window
        counts, sums = np.bincount(bins), np.bincount(bins, run.history[column])
        # A sliver of a window would end the curve in a spike.
        for index in np.flatnonzero(counts >= counts.max() / 2).tolist():
            means.setdefault(index, []).append(float(factor * sums[index] / counts[index]))
    return [
        [(index + 0.5) * window, min(values), sum(values) / len(values), max(values)]
        for index, values in sorted(means.items())
    ]
