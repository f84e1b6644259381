"""`falcs experiments`."""

import json
from itertools import product
from pathlib import Path
from typing import Any

import click

from falcs_ros.base.files import replacing
from falcs_ros.cli.common import (
    PATH,
    claim_file,
    emit,
    json_option,
    overwrite_option,
    progress_bar,
    seed_option,
)

_NAMES = ("pet", "env1", "env2", "env3", "env4", "goal")
_PROFILES = ("thesis", "default")


@click.command("experiments")
@click.argument("names", nargs=-1, type=click.Choice(_NAMES, case_sensitive=False))
@click.option(
    "--profile", type=click.Choice(_PROFILES, case_sensitive=False), help="Only this one."
)
@click.option(
    "--settings", "settings_file", type=PATH, help="A YAML file of that profile's settings."
)
@click.option(
    "--steps",
    type=click.IntRange(100, 2_000_000),
    metavar="N",
    help="For each run, in place of the profile's own number.",
)
@click.option(
    "--seeds",
    type=click.IntRange(1, 100),
    default=5,
    metavar="N",
    help="Runs of each, from --seed on.",
)
@seed_option
@click.option("--out", type=PATH, default="experiments", help="The folder for figures and results.")
@overwrite_option
@json_option
def command(
    names: tuple[str, ...],
    profile: str | None,
    settings_file: Path | None,
    steps: int | None,
    seeds: int,
    seed: int,
    out: Path,
    overwrite: bool,
    as_json: bool,
) -> None:
    """Rerun the thesis's experiments, or the named ones, and draw its figures."""
    from falcs_ros.report.figures import save_figures
    from falcs_ros.training.experiments import STEPS, run_experiment, summary
    from falcs_ros.training.start import read_settings

    if settings_file and not profile:
        raise click.UsageError("the profiles' settings differ, so --settings needs --profile")
    settings = read_settings(settings_file) if settings_file else {}
    results = claim_file(out / "results.json", overwrite)
    jobs = list(product(dict.fromkeys(names or _NAMES), range(seed, seed + seeds)))
    found: dict[str, dict[str, Any]] = {}
    for each in [profile] if profile else _PROFILES:
        runs = []
        with progress_bar(each, len(jobs)) as show:
            for name, run_seed in jobs:
                length = steps or STEPS[each][name]
                runs.append(run_experiment(name, each, length, run_seed, settings))
                show(len(runs))
                # After every run, so that a folder that cannot be written is found early.
                found |= summary(runs)
                with replacing(results) as file:
                    file.write(json.dumps(found, indent=1).encode())
        save_figures(runs, out)
    medians = {
        f"{each} {name} {measure}": f"{first:.4g} in the first quarter, {last:.4g} in the last"
        for each, experiments in found.items()
        for name, result in experiments.items()
        for measure, (first, last) in result["median"].items()
    }
    emit((found if as_json else medians) | {"out": str(out)}, as_json)
