"""Seeds, worlds and settings in every combination, in a folder that remembers its plan."""

import csv
import io
import json
import math
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Executor
from itertools import product
from pathlib import Path
from statistics import median
from typing import Any

from falcs_ros.base.errors import InputError
from falcs_ros.base.files import write_text
from falcs_ros.training.jobs import SCORES, Job, Recipe, plain, read_json, results

PLAN_FILE = "plan.json"
SUMMARY_FILE = "summary.csv"
MAX_RUNS = 10_000


def limit_runs(*factors: int) -> None:
    if math.prod(factors) > MAX_RUNS:
        raise InputError(f"that makes {math.prod(factors)} runs; the limit is {MAX_RUNS}")


def claim_plan(folder: Path, plan: dict[str, Any]) -> None:
    """Begin in an empty folder, or go on in one that has the same plan."""
    plan, saved = plain(plan), read_json(folder / PLAN_FILE)
    if not saved:
        if folder.is_file() or any(folder.glob("[!.]*")):
            raise InputError(f"{folder} is in use, and has no {PLAN_FILE}; choose another --out")
        write_text(folder / PLAN_FILE, json.dumps(plan, indent=1))
    elif changed := [name for name in plan if plan[name] != saved.get(name)]:
        raise InputError(
            f"{folder} holds a different plan (other {', '.join(changed)}); choose another --out"
        )


def _cell(value: Any) -> Any:
    """A spreadsheet takes text for a formula, number or date unless it starts with a letter."""
    if value is None or isinstance(value, int | float):
        return value
    text = value if isinstance(value, str) else json.dumps(value)
    return text if text[:1].isalpha() else f"'{text}"


def write_table(path: Path, rows: Sequence[Mapping[str, Any]]) -> None:
    if rows:
        text = io.StringIO()
        csv.writer(text).writerows([rows[0], *(map(_cell, row.values()) for row in rows)])
        write_text(path, text.getvalue())


def jobs_for(recipe: Recipe, name: str, settings: dict[str, Any]) -> list[Job]:
    return [
        Job(f"{name}_world{number}_seed{seed}", world, seed, settings)
        for (number, world), seed in product(enumerate(recipe.worlds, start=1), recipe.seeds)
    ]


class Sweep:
    """`varied` gives the values to try for each setting; `base` holds for the others."""

    def __init__(
        self, recipe: Recipe, base: Mapping[str, Any], varied: Mapping[str, Sequence[Any]]
    ) -> None:
        limit_runs(len(recipe.worlds), len(recipe.seeds), *map(len, varied.values()))
        self._recipe, self._varied, base = recipe, list(varied), recipe.checked(base)
        variants = (
            recipe.checked(base | dict(zip(varied, values, strict=True)))
            for values in product(*varied.values())
        )
        self._variants = list({json.dumps(each): each for each in variants}.values())
        self._groups = [
            jobs_for(recipe, f"settings{number}", settings)
            for number, settings in enumerate(self._variants, start=1)
        ]
        self.runs = sum(map(len, self._groups))

    def run(
        self, folder: Path, workers: Executor, go_on: Callable[[int], bool] = lambda done: True
    ) -> dict[str, Any]:
        """`go_on` hears the number of runs done, and ends the sweep early by returning False."""
        recipe, jobs = self._recipe, [job for group in self._groups for job in group]
        claim_plan(folder, {"command": "sweep", **recipe.description(), "settings": self._variants})
        rows: dict[str, dict[str, Any]] = {}
        try:
            for job, result in results(recipe, jobs, folder, workers, lambda: go_on(len(rows))):
                world = None if recipe.task == "pet" else job.world.name
                facts = {"run": job.name, "world": world, "seed": job.seed}
                rows[job.name] = facts | self._chosen(job) | result
        finally:
            write_table(folder / SUMMARY_FILE, [rows[job.name] for job in jobs if job.name in rows])
        go_on(len(rows))
        medians = [
            self._chosen(group[0])
            | {name: median(row[name] for row in done) for name in SCORES[recipe.task]}
            for group in self._groups
            if (done := [rows[job.name] for job in group if job.name in rows])
        ]
        return {
            "runs": self.runs,
            "finished": len(rows),
            "interrupted": len(rows) < self.runs,
            "out": str(folder),
            "medians": medians,
        }

    def _chosen(self, job: Job) -> dict[str, Any]:
        return {name: job.settings[name] for name in self._varied}
