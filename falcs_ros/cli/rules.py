"""`falcs rules`."""

from pathlib import Path

import click

from falcs_ros.cli.common import PATH, json_option


@click.command("rules")
@click.argument("model", type=PATH)
@click.option(
    "--format",
    "form",
    type=click.Choice(["text", "json", "csv"], case_sensitive=False),
    default="text",
)
@click.option("--top", type=click.IntRange(1), metavar="N", help="Only the most influential.")
@json_option
def command(model: Path, form: str, top: int | None, as_json: bool) -> None:
    """List a model's classifiers, most influential first."""
    from falcs_ros.report.rules import rules_csv, rules_in, rules_json

    rules = rules_in(model)[:top]
    if as_json or form == "json":
        click.echo(rules_json(rules))
    elif form == "csv":
        click.echo(rules_csv(rules), nl=False)
    else:
        click.echo("\n".join(map(str, rules)))
