"""`falcs rules`."""

from pathlib import Path

import click

from falcs_ros.cli.common import PATH, json_option

KEY = (
    "Every rule that matches votes, by its payoff times how well it matches. What sways the vote is a\n"
    "payoff's lead over those of the same condition's other actions. Quality is how well it anticipates."
)


@click.command("rules")
@click.argument("model", type=PATH)
@click.option(
    "--format",
    "form",
    type=click.Choice(["text", "json", "csv"], case_sensitive=False),
    default="text",
)
@click.option("--top", type=click.IntRange(1), metavar="N", help="Only the most influential.")
@click.option("--input", "inputs", multiple=True, help="Only rules that name this input.")
@click.option("--action", default="", help="Only rules that do this, as in 'turn left'.")
@click.option("--places", is_flag=True, help="List the place memory's rules instead.")
@json_option
def command(
    model: Path,
    form: str,
    top: int | None,
    inputs: tuple[str, ...],
    action: str,
    places: bool,
    as_json: bool,
) -> None:
    """List a model's classifiers: the best of each condition, most influential first, then the rest."""
    from falcs_ros.fuzzy.agent import Agent
    from falcs_ros.report.places import place_rules, places_summary
    from falcs_ros.report.rules import (
        chosen_rules,
        load_any,
        rules_csv,
        rules_json,
        standing_orders,
    )

    agent, whole = load_any(model), not (top or inputs or action or places)
    if (as_json or form == "json") and whole and isinstance(agent, Agent):
        click.echo(rules_json(agent))
        return
    rules = (place_rules(agent) if places else chosen_rules(agent, inputs, action))[:top]
    if places and not rules:
        click.echo("The model remembers no places; see `falcs eval --explore N --out`.", err=True)
    if as_json or form == "json":
        click.echo(rules_json(rules))
    elif form == "csv":
        click.echo(rules_csv(rules), nl=False)
    else:
        click.echo(
            "\n".join(
                [
                    *([] if places else [*places_summary(agent), *standing_orders(agent)]),
                    *map(str, rules),
                ]
            )
        )
        if isinstance(agent, Agent) and agent.profile == "default" and not places:
            click.echo(f"\n{KEY}", err=True)
