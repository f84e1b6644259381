"""`falcs chain`."""

import json
from pathlib import Path

import click

from falcs_ros.cli.common import PATH, json_option, perception_option


@click.command("chain")
@click.argument("model", type=PATH)
@perception_option
@click.option(
    "--to",
    "wishes",
    multiple=True,
    metavar="INPUT=VALUE",
    help="Chain forward to this. Without it, search backward.",
)
@click.option(
    "--depth", type=click.IntRange(1, 500), help="The most steps: 40 forward, 1 backward."
)
@click.option(
    "--tolerance",
    type=click.FloatRange(0, 1),
    default=0.02,
    help="Near enough, as a share of a range.",
)
@json_option
def command(
    model: Path,
    perception: str,
    wishes: tuple[str, ...],
    depth: int | None,
    tolerance: float,
    as_json: bool,
) -> None:
    """Chain rules from a perception towards a desired one, or find what leads to it."""
    from falcs_ros.fuzzy.chaining import chain_forward, search_backward
    from falcs_ros.fuzzy.model_file import load_model
    from falcs_ros.fuzzy.wishes import desired_perception, typed_perception
    from falcs_ros.report.chains import chain_dict, chain_text

    agent = load_model(model)
    start = typed_perception(perception, agent.schema)
    if wishes:
        chains = [
            chain_forward(
                agent, start, desired_perception(wishes, agent.schema), depth or 40, tolerance
            )
        ]
    else:
        chains = search_backward(agent, start, depth or 1, tolerance)
    if as_json:
        click.echo(json.dumps({"chains": [chain_dict(each, agent.schema) for each in chains]}))
    else:
        click.echo(
            "\n\n".join(chain_text(each, agent.schema) for each in chains)
            or "Nothing known leads there."
        )
