"""`falcs edit`."""

from pathlib import Path

import click

from falcs_ros.cli.common import PATH, claim_file, emit, json_option, overwrite_option, rules_option


@click.command("edit")
@click.argument("model", type=PATH)
@rules_option
@click.option(
    "--drop-advice", is_flag=True, help="First take away the model's pinned rules and bans."
)
@click.option(
    "--prune", type=click.IntRange(2), metavar="N", help="Keep the N most influential conditions."
)
@click.option("--out", type=PATH, required=True, help="The new model file.")
@overwrite_option
@json_option
def command(
    model: Path,
    rules_file: Path | None,
    drop_advice: bool,
    prune: int | None,
    out: Path,
    overwrite: bool,
    as_json: bool,
) -> None:
    """Correct or prune a model, or import one from `falcs rules --format json`."""
    from falcs_ros.base.models import format_of
    from falcs_ros.fuzzy import exchange
    from falcs_ros.fuzzy.advice import Counsel
    from falcs_ros.fuzzy.advice_text import read_advice
    from falcs_ros.fuzzy.model_file import load_model, save_model

    claim_file(out, overwrite)
    agent = exchange.imported(model) if format_of(model) == exchange.FORMAT else load_model(model)
    if drop_advice:
        agent.counsel = Counsel((), agent.schema)
    if prune:
        agent.prune(prune)
    if rules_file:
        agent.advise(read_advice(rules_file, agent.schema))
    save_model(agent, out)
    emit(
        {
            "rules": len(agent.population),
            "conditions": len(agent.population.conditions),
            "advice": len(agent.counsel.advice),
        },
        as_json,
    )
