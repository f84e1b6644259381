"""A search of the declared settings with Optuna.

Proposals depend only on a seed and on earlier scores. So a search resumes by starting again, and
finding the runs that it has made already.
"""

import re
from collections.abc import Callable, Mapping
from concurrent.futures import Executor
from contextlib import suppress
from pathlib import Path
from statistics import fmean
from typing import Any, get_args

import optuna
import yaml
from optuna.distributions import (
    BaseDistribution,
    CategoricalDistribution,
    FloatDistribution,
    IntDistribution,
)

from falcs_ros.base.errors import InputError, blamed_on, unknown
from falcs_ros.base.files import plain_key, write_text
from falcs_ros.base.settings import Declaration, declarations
from falcs_ros.fuzzy.profiles import new_agent
from falcs_ros.fuzzy.settings import SelectionSettings
from falcs_ros.training.jobs import SCORES, Job, Recipe, results
from falcs_ros.training.sweep import SUMMARY_FILE, claim_plan, jobs_for, limit_runs, write_table

SETTINGS_FILE = "settings.yaml"
_SPREAD = 4  # With no range given, from a quarter of a setting's value to four times it.
_FAULTS = ("collision", "timeout", "collisions_per_km")


def _distribution(
    recipe: Recipe, base: dict[str, Any], declared: Declaration, text: str
) -> BaseDistribution:
    """`text` is LOW..HIGH, a list of values, or empty."""
    name, kind = declared.name, (get_args(declared.kind) or [declared.kind])[0]

    def values(texts: list[str]) -> list[Any]:
        return [recipe.checked(base | {name: each})[name] for each in texts]

    if re.fullmatch(r"[\d.]+-[\d.]+", text):
        raise InputError(f"write a range as {name}={text.replace('-', '..')}")
    if text and ".." not in text:
        return CategoricalDistribution(values(text.split(",")))
    if not text and (declared.choices or kind is bool):
        return CategoricalDistribution(declared.choices or (False, True))
    if kind not in (int, float) or isinstance(base[name], list):
        raise InputError(f"is not a number; list its values, as in {name}=A,B")
    if text:
        low, high = values(text.split("..", 1))
    elif base[name]:
        low, high = sorted((base[name] / _SPREAD, base[name] * _SPREAD))
        low, high = kind(max(low, declared.low)), kind(min(high, declared.high))
    else:
        low = high = None
    if low is None or high is None or low >= high:
        raise InputError(f"give a rising range, as in {name}=LOW..HIGH")
    numbers = IntDistribution if kind is int else FloatDistribution
    return numbers(low, high, log=0 < 2 * low < high)


class Tuning:
    """Trial 0 has the `base` settings, so the best is never worse on the scoring worlds."""

    def __init__(
        self,
        recipe: Recipe,
        base: Mapping[str, Any],
        searched: Mapping[str, str],
        metric: str | None,
        trials: int,
        batch: int,
        seed: int,
    ) -> None:
        limit_runs(len(recipe.worlds), len(recipe.seeds), trials)
        trained_in = {world.identity for world in recipe.worlds}
        for world in recipe.eval_worlds:
            if world.identity in trained_in and recipe.task != "pet":
                raise InputError(f"'{world.name}' is trained in; score in another --eval-world")
        self._metric = plain_key(metric or SCORES[recipe.task][0])
        if self._metric not in SCORES[recipe.task]:
            raise unknown("metric", metric, SCORES[recipe.task])
        self._recipe, self._base = recipe, recipe.checked(base)
        self._trials, self._batch, self._seed = trials, batch, seed
        self.runs = trials * len(recipe.worlds) * len(recipe.seeds)
        declared = declarations(new_agent(recipe.schema, recipe.profile).Settings)
        searched = searched or {
            name: ""
            for name, each in declared.items()
            if each.kind is float and self._base[name] and not hasattr(SelectionSettings, name)
        }
        self._space = {}
        for name in sorted(searched):
            if name not in declared:
                raise unknown("setting", name, declared)
            with blamed_on(f"--search {name}"):
                self._space[name] = _distribution(
                    recipe, self._base, declared[name], searched[name]
                )

    def run(
        self, folder: Path, workers: Executor, go_on: Callable[[int], bool] = lambda done: True
    ) -> dict[str, Any]:
        """`go_on` hears the number of runs done, and ends the search early by returning False."""
        recipe, metric = self._recipe, self._metric
        search = {name: repr(each) for name, each in self._space.items()}
        plan = {"search": search, "metric": metric, "batch": self._batch, "seed": self._seed}
        claim_plan(
            folder, {"command": "tune", **recipe.description(), "settings": self._base, **plan}
        )
        optuna.logging.set_verbosity(optuna.logging.ERROR)
        study = optuna.create_study(
            direction="minimize" if metric in _FAULTS else "maximize",
            sampler=optuna.samplers.TPESampler(seed=self._seed, constant_liar=True),
        )
        scores: dict[str, float] = {}
        rows: list[dict[str, Any]] = []
        for first in range(0, self._trials, self._batch):
            groups = dict(self._ask(study) for _ in range(min(self._batch, self._trials - first)))
            jobs = [job for group in groups.values() for job in group]
            for job, result in results(recipe, jobs, folder, workers, lambda: go_on(len(scores))):
                scores[job.name] = result[metric]
            for number, group in groups.items():
                if group and all(job.name in scores for job in group):
                    mean = fmean(scores[job.name] for job in group)
                    study.tell(number, mean)
                    chosen = {name: group[0].settings[name] for name in self._space}
                    rows.append({"trial": number, metric: mean, **chosen})
            if interrupted := any(job.name not in scores for job in jobs):
                break
        go_on(len(scores))
        outcome = {"trials": len(rows), "interrupted": interrupted, "out": str(folder)}
        return outcome | (self._conclude(folder, rows) if rows else {})

    def _ask(self, study: optuna.Study) -> tuple[int, list[Job]]:
        """A trial's number and runs. It has none if the profile refuses that mix of settings."""
        trial = study.ask(self._space if study.get_trials(deepcopy=False) else {})
        with suppress(InputError):
            settings = self._recipe.checked(self._base | trial.params)
            return trial.number, jobs_for(self._recipe, f"trial{trial.number}", settings)
        study.tell(trial, state=optuna.trial.TrialState.PRUNED)
        return trial.number, []

    def _conclude(self, folder: Path, rows: list[dict[str, Any]]) -> dict[str, Any]:
        metric, defaults = self._metric, self._recipe.checked({})
        best = (min if metric in _FAULTS else max)(rows, key=lambda row: row[metric])
        settings = {
            name: best.get(name, value)
            for name, value in self._base.items()
            if name in self._space or value != defaults[name]
        }
        write_table(folder / SUMMARY_FILE, rows)
        write_text(folder / SETTINGS_FILE, yaml.safe_dump(settings))
        return {
            "metric": metric,
            "baseline": rows[0][metric] if rows[0]["trial"] == 0 else None,
            "best": best[metric],
            "best_trial": best["trial"],
            "settings": settings,
            "settings_file": str(folder / SETTINGS_FILE),
        }
