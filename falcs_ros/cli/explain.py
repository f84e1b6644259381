"""`falcs explain`."""

import json
from pathlib import Path

import click

from falcs_ros.cli.common import PATH, json_option, perception_option


@click.command("explain")
@click.argument("model", type=PATH)
@perception_option
@click.option(
    "--top",
    type=click.IntRange(1),
    default=6,
    metavar="N",
    help="Rules to show; JSON has them all.",
)
@json_option
def command(model: Path, perception: str, top: int, as_json: bool) -> None:
    """Say why a model takes its action for a perception, and what it expects next."""
    from falcs_ros.fuzzy.explanation import explain
    from falcs_ros.fuzzy.model_file import load_model
    from falcs_ros.fuzzy.wishes import typed_perception
    from falcs_ros.report.explanation import explanation_text

    agent = load_model(model)
    found = explain(agent, typed_perception(perception, agent.schema))
    click.echo(json.dumps(found) if as_json else explanation_text(found, agent.schema, top))
