"""A run's recorded steps, each with the rules that its saved model fires there."""

import math
from typing import Any

import numpy as np

from falcs_ros.base.errors import InputError
from falcs_ros.fuzzy.explanation import ballot
from falcs_ros.fuzzy.schema import Array
from falcs_ros.report.runs import Run
from falcs_ros.training.history import HISTORY_FILE
from falcs_ros.training.trace import APPROACH, read_trace, trace_beside

_RULES_A_STEP = 4
_MARKED_COLLISIONS = 2000


def frames(run: Run) -> list[dict[str, Any]]:
    """Inputs are in [0, 1]. A rule is its population row, match, share and lead."""
    path, agent = trace_beside(run.folder / HISTORY_FILE), run.agent
    if not path.exists():
        return []
    steps, experiences = read_trace(path)
    row_of = {int(step): row for row, step in enumerate(run.history["step"].tolist())}
    found = []
    for step, before, action, after in zip(steps.tolist(), *experiences, strict=True):
        if len(before) != len(agent.schema.inputs):
            raise InputError(f"{path}: belongs to another model; remove it to go without")
        if step not in row_of:
            continue
        record = {name: float(column[row_of[step]]) for name, column in run.history.items()}
        pose = [record[name] for name in ("x", "y", "heading")]
        before, action = before.astype(float), action.astype(float)
        votes = ballot(agent, before)
        columns = votes.rows, votes.degrees, votes.shares, votes.leads
        strongest = (column[:_RULES_A_STEP].tolist() for column in columns)
        found.append(
            {
                "step": step,
                "reward": record["reward"],
                **{flag: bool(record[flag]) for flag in ("begins", "collision", "reached")},
                "pose": pose if math.isfinite(sum(pose)) else None,
                "before": _short(before),
                "after": _short(after),
                "expected": _short(agent.anticipate(before, action.clip(*_limits(run)))),
                "did": _words(run, action),
                "would": _words(run, votes.weights @ agent.schema.granules),
                "rules": [
                    [row, *(round(number, 2) for number in numbers)]
                    for row, *numbers in zip(*strongest, strict=True)
                ],
            }
        )
    return found


def approaches(found: list[dict[str, Any]]) -> list[tuple[int, int]]:
    """The first and last frame of the way into each recorded collision."""
    spans = []
    for last in (index for index, frame in enumerate(found) if frame["collision"]):
        first = last
        while (
            first > max(0, last - APPROACH + 1)
            and not found[first]["begins"]
            and found[first - 1]["step"] == found[first]["step"] - 1
        ):
            first -= 1
        spans.append((first, last))
    return spans


def collision_places(run: Run) -> list[list[float]]:
    """Step, x and y of the latest collisions in the scene's world."""
    table = np.column_stack([run.history[name] for name in ("step", "x", "y")])
    chosen = (run.history["collision"] > 0) & (table[:, 0] > run.scene.get("steps_before", 0))
    return list(table[chosen & np.isfinite(table).all(axis=1)][-_MARKED_COLLISIONS:].tolist())


def _limits(run: Run) -> tuple[int, int]:
    """The learner knows nothing of motion beyond its own actions, such as the guard's backing up."""
    choices = run.agent.schema.choices
    return (0, len(choices) - 1) if choices else (-1, 1)


def _short(values: Array) -> list[float]:
    return list(values.astype(float).round(4).tolist())


def _words(run: Run, action: Array) -> str:
    schema = run.agent.schema
    named = schema.named_action(action)
    if isinstance(named, str):
        return named
    return ", ".join(
        f"{each.name} {named[each.name]:.2f} {each.unit}".strip() for each in schema.outputs
    )
