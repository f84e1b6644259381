"""`falcs world`."""

from pathlib import Path

import click

from falcs_ros.cli.common import PATH, claim_file, emit, json_option, overwrite_option, robot_option


@click.group("world")
def command() -> None:
    """Look at a world, or convert it."""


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


@command.command()
@click.argument("name", metavar="WORLD")
@click.option("--to", type=click.Choice(["sdf", "stage"], case_sensitive=False), required=True)
@robot_option
@click.option("--out", type=PATH, required=True, help="The folder for the files.")
@overwrite_option
@json_option
def export(name: str, to: str, robot: str, out: Path, overwrite: bool, as_json: bool) -> None:
    """Write a world with a robot in it for Gazebo (sdf) or Stage, and the robot's URDF."""
    from falcs_ros.base.files import write_text
    from falcs_ros.robot.profile import load_robot
    from falcs_ros.sim.export import exported
    from falcs_ros.sim.world import load_world

    texts = exported(load_world(name), load_robot(robot), to)
    files = {out / file: text for file, text in texts.items()}
    for path, text in files.items():
        # The two formats share the URDF, and writing the same text again loses nothing.
        claim_file(path, overwrite or (path.is_file() and path.read_bytes() == text.encode()))
    for path, text in files.items():
        write_text(path, text)
    if as_json:
        emit({"files": list(map(str, files))}, as_json)
    else:
        click.echo("\n".join(map(str, files)))
