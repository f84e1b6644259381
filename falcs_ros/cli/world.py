"""`falcs world`."""

from pathlib import Path

import click

from falcs_ros.cli.common import PATH, claim_file, emit, json_option, overwrite_option


@click.group("world")
def command() -> None:
    """Look at a world."""


@command.command()
@click.argument("name", metavar="WORLD")
@click.option("--out", type=PATH, help="Draw it in this .png, .svg or .pdf file.")
@overwrite_option
@json_option
def show(name: str, out: Path | None, overwrite: bool, as_json: bool) -> None:
    """Sketch a world, and give its size in metres and its free floor in square metres."""
    from falcs_ros.report.sketch import sketch
    from falcs_ros.sim.world import load_world

    world = load_world(name)
    if out is not None:
        from falcs_ros.report.pictures import save_world

        save_world(claim_file(out, overwrite), world)
    elif not as_json:
        click.echo(sketch(world))
    emit({"width": world.width, "height": world.height, "free_area": world.free_area}, as_json)
