"""`falcs tmaze`."""

from pathlib import Path
from statistics import fmean

import click

from falcs_ros.cli.common import (
    PATH,
    claim_file,
    emit,
    fresh_path,
    json_option,
    overwrite_option,
    seed_option,
    settings_option,
    tracked,
)

_BODIES = {"grid": "TMaze-v0", "khepera": "KheperaTMaze-v0"}


@click.command("tmaze")
@click.option("--food", type=click.Choice(["F", "E"], case_sensitive=False), default="F")
@click.option(
    "--runs",
    type=click.IntRange(1, 100_000),
    default=20,
    metavar="N",
    help="Subjects in each group.",
)
@click.option("--body", type=click.Choice(list(_BODIES), case_sensitive=False), default="grid")
@seed_option
@settings_option
@click.option(
    "--out", type=PATH, help="The plot of both groups; a new file under runs/ if not given."
)
@overwrite_option
@json_option
def command(
    food: str,
    runs: int,
    body: str,
    seed: int,
    settings_file: Path | None,
    out: Path | None,
    overwrite: bool,
    as_json: bool,
) -> None:
    """Latent learning: explore with no reward, find food, then run to it once."""
    import gymnasium as gym

    from falcs_ros.report.latent import save_groups
    from falcs_ros.training.latent import latent_run
    from falcs_ros.training.start import read_settings

    plot = claim_file(out, overwrite) if out else fresh_path("_tmaze.png")
    env, settings = (
        gym.make(f"falcs_ros.envs:{_BODIES[body]}"),
        read_settings(settings_file) if settings_file else {},
    )
    pairs = (
        [latent_run(env, food, seed + run, explore, settings=settings) for explore in (True, False)]
        for run in range(runs)
    )
    explorers, controls = zip(*tracked(pairs, "Running", runs), strict=True)
    save_groups(plot, food, {"Explored first": explorers, "Controls": controls})
    result = {
        "first_try": fmean(each.first_try for each in explorers),
        "control_first_try": fmean(each.first_try for each in controls),
        "mean_actions": fmean(each.actions for each in explorers),
        "control_mean_actions": fmean(each.actions for each in controls),
    }
    emit({**result, "plot": str(plot)}, as_json)
