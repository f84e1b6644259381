"""`falcs sweep`, and the options that `falcs tune` shares with it."""

import re
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from falcs_ros.base.errors import InputError
from falcs_ros.cli.common import (
    PATH,
    Decorator,
    emit,
    emit_table,
    fresh_path,
    json_option,
    options,
    progress_bar,
    robot_option,
    settings_option,
    stop_request,
)

if TYPE_CHECKING:
    from falcs_ros.training.jobs import Recipe
    from falcs_ros.training.sweep import Sweep
    from falcs_ros.training.tuning import Tuning


def many_run_options(seeds: str, eval_worlds: tuple[str, ...]) -> Decorator:
    def count(flag: str, default: int | None, help: str, most: int | None = None) -> Decorator:
        return click.option(
            flag, type=click.IntRange(1, most), default=default, metavar="N", help=help
        )

    tasks = click.Choice(["avoid", "goal", "pet"], case_sensitive=False)
    return options(
        click.option("--task", type=tasks, default="goal"),
        click.option("--world", multiple=True, default=["env3"], help="Train here; may repeat."),
        click.option(
            "--eval-world", multiple=True, default=eval_worlds, help="Score here; may repeat."
        ),
        robot_option,
        click.option("--profile", default="default", help="The learner."),
        settings_option,
        click.option("--seeds", default=seeds, metavar="0-4,9", help="The seeds of the runs."),
        count("--steps", 5000, "Control steps in a run."),
        count("--episodes", 30, "Episodes to score in each world.", 1_000_000),
        count("--jobs", None, "Local processes; by default one for each core.", 1024),
        click.option("--cluster", metavar="ADDRESS", help="Run on this Dask scheduler's workers."),
        click.option("--out", type=PATH, help="The folder; give the same one again to resume."),
        json_option,
    )


def _seeds(text: str) -> tuple[int, ...]:
    from falcs_ros.training.sweep import limit_runs

    seeds: set[int] = set()
    for part in text.split(","):
        match = re.fullmatch(r"\s*(\d{1,9})\s*(?:(?:-|\.\.)\s*(\d{1,9})\s*)?", part)
        span = range(int(match[1]), int(match[2] or match[1]) + 1) if match else range(0)
        if not span:
            raise InputError(f"--seeds: '{part[:80]}' is not a seed or a rising range, as in 0-4,9")
        limit_runs(len(seeds) + len(span))
        seeds.update(span)
    return tuple(sorted(seeds))


def named(texts: tuple[str, ...]) -> dict[str, str]:
    """What follows the sign in each NAME=..."""
    from falcs_ros.base.files import plain_key

    found = {}
    for name, _, values in (text.partition("=") for text in texts):
        if plain_key(name) in found:
            raise InputError(f"'{name}' is given twice")
        found[plain_key(name)] = values.strip()
    return found


def recipe_of(chosen: dict[str, Any]) -> tuple["Recipe", dict[str, Any]]:
    """And the settings of the user's file."""
    from falcs_ros.base.files import plain_key
    from falcs_ros.robot.profile import load_robot
    from falcs_ros.sim.world import load_world
    from falcs_ros.training.jobs import Recipe
    from falcs_ros.training.start import read_settings

    if chosen["cluster"] is not None and chosen["jobs"]:
        raise InputError("--jobs counts local processes; leave it out with --cluster")
    worlds = tuple(map(load_world, dict.fromkeys(chosen["world"])))
    has_world = chosen["task"] != "pet"
    recipe = Recipe(
        chosen["task"],
        load_robot(chosen["robot"]),
        plain_key(chosen["profile"]),
        chosen["steps"],
        chosen["episodes"],
        worlds if has_world else worlds[:1],
        tuple(map(load_world, dict.fromkeys(chosen["eval_world"]))) if has_world else (),
        _seeds(chosen["seeds"]),
    )
    return recipe, read_settings(chosen["settings_file"]) if chosen["settings_file"] else {}


def carry_out(plan: "Sweep | Tuning", chosen: dict[str, Any]) -> dict[str, Any]:
    from falcs_ros.training.workers import cluster_workers, local_workers

    folder: Path = chosen["out"] or fresh_path()
    address = chosen["cluster"]
    place = local_workers(chosen["jobs"]) if address is None else cluster_workers(address)
    with place as workers, stop_request() as stop, progress_bar("Runs", plan.runs) as show:

        def go_on(done: int) -> bool:
            show(done)
            return not stop.is_set()

        result = plan.run(folder, workers, go_on)
    if result["interrupted"]:
        click.echo(f"To go on, run the same command with --out {folder}", err=True)
    return result


@click.command("sweep")
@many_run_options(seeds="0-4", eval_worlds=())
@click.option("--vary", multiple=True, metavar="NAME=A,B", help="A setting's values; may repeat.")
def command(vary: tuple[str, ...], **chosen: Any) -> None:
    """Train and score many seeds, worlds and settings in parallel."""
    from falcs_ros.training.sweep import Sweep

    varied = named(vary)
    for name in (name for name, values in varied.items() if not values):
        raise InputError(f"--vary {name}: list its values, as in {name}=A,B")
    lists = {name: [each.strip() for each in text.split(",")] for name, text in varied.items()}
    result = carry_out(Sweep(*recipe_of(chosen), lists), chosen)
    medians = [] if chosen["as_json"] else result.pop("medians")
    emit(result, chosen["as_json"])
    if medians:
        click.echo("\nThe median over seeds and worlds:")
        emit_table(medians)
