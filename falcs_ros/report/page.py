"""`report.html`: one file that holds its data, style and scripts."""

import base64
import gzip
import json
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np
from jinja2 import Environment, PackageLoader, StrictUndefined

from falcs_ros.base.files import write_text
from falcs_ros.report.replay import approaches, collision_places, frames
from falcs_ros.report.runs import Run, curves, grouped, read_run
from falcs_ros.robot.places.keeping import kept

REPORT_FILE = "report.html"
MAX_RULES = 3000  # The most influential; those that fire in the replay come on top.


def write_report(folders: Sequence[Path]) -> Path:
    """The page goes into the first folder."""
    distinct = {folder.resolve(): folder for folder in folders}
    groups = grouped([read_run(folder) for folder in distinct.values()])
    runs = [run for group in groups.values() for run in group]
    data = {
        "groups": list(groups),
        "curves": curves(groups),
        "runs": [_details(run) for run in runs],
    }
    # Packed, the data is a fifth of the size, and no name in it can pass for markup.
    packed = gzip.compress(json.dumps(data, allow_nan=False).encode(), compresslevel=6, mtime=0)
    templates = Environment(
        loader=PackageLoader("falcs_ros.report"), autoescape=True, undefined=StrictUndefined
    )
    page = templates.get_template("report.html.j2").render(
        groups={label: [_summary(run) for run in group] for label, group in groups.items()},
        data=base64.b64encode(packed).decode(),
    )
    path = folders[0] / REPORT_FILE
    write_text(path, page.encode(errors="replace").decode())  # A folder's name may be any bytes.
    return path


def _summary(run: Run) -> dict[str, Any]:
    history = run.history
    steps = len(history["step"])
    return {
        "name": str(run.folder),
        "seed": run.scene.get("seed", ""),
        "steps": steps,
        "collisions": int(history["collision"].sum()),
        "goals": int(history["reached"].sum()),
        "late_reward": float(history["reward"][-max(1, steps // 10) :].mean()),
        "rules": len(run.rules),
    }


def _details(run: Run) -> dict[str, Any]:
    found = frames(run)
    return {
        "name": str(run.folder),
        "learnt": run.agent.steps,
        "inputs": [asdict(each) for each in run.agent.schema.inputs],
        "seeks_goal": run.agent.schema.task == "goal",
        "world": run.scene.get("world"),
        "robot": run.scene.get("robot"),
        "frames": found,
        "approaches": approaches(found),
        "collisions": int(run.history["collision"].sum()),
        "places": collision_places(run),
        "passages": _passages(run),
        "population": len(run.rules),
        "rules": _rules(run, {row for frame in found for row, *_ in frame["rules"]}),
    }


def _passages(run: Run) -> list[list[float]]:
    """The reliable passages that the model remembers of this run's world, each as its two ends."""
    world = run.scene.get("world")
    for (building, _), memory in kept(run.agent).items():
        if world is None or world.get("identity") == building:
            starts, ends, _ = memory.passages(least=0.5)
            return list(
                np.column_stack([starts.real, starts.imag, ends.real, ends.imag]).round(2).tolist()
            )
    return []


def _rules(run: Run, fired: set[int]) -> list[dict[str, Any]]:
    return [
        {
            "row": rule.row,
            "rank": rank,
            "text": str(rule),
            "terms": [[round(value, 3) for value in term] for term in rule.condition],
            "payoff": round(rule.payoff, 3),
            "quality": round(rule.quality, 3),
            "experience": round(rule.experience),
        }
        for rank, rule in enumerate(run.rules, start=1)
        if rank <= MAX_RULES or rule.row in fired
    ]
