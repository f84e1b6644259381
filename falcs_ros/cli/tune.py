"""`falcs tune`."""

from typing import Any

import click

from falcs_ros.base.errors import require_extra
from falcs_ros.cli.common import emit, seed_option
from falcs_ros.cli.sweep import carry_out, many_run_options, named, recipe_of


@click.command("tune")
@many_run_options(seeds="0-2", eval_worlds=("random:101", "random:102"))
@click.option(
    "--search",
    multiple=True,
    metavar="NAME[=LOW..HIGH|=A,B]",
    help="A setting to search; may repeat. By default, the learner's real-valued ones.",
)
@click.option("--metric", help="The score to improve; by default spl, coverage or lifetime.")
@click.option("--trials", type=click.IntRange(1), default=40, metavar="N", help="Settings to try.")
@click.option("--batch", type=click.IntRange(1), default=4, metavar="N", help="Trials at a time.")
@seed_option
def command(
    search: tuple[str, ...], metric: str | None, trials: int, batch: int, seed: int, **chosen: Any
) -> None:
    """Search for better settings, and write them to a file."""
    require_extra("tune", "optuna")
    from falcs_ros.training.tuning import Tuning

    tuning = Tuning(*recipe_of(chosen), named(search), metric, trials, batch, seed)
    emit(carry_out(tuning, chosen), chosen["as_json"])
