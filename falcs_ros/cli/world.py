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
@click.option(
    "--to", type=click.Choice(["sdf", "stage", "map"], case_sensitive=False), required=True
)
@robot_option
@click.option("--resolution", type=float, help="A map's pixel in metres; 0.05 for the p2dx.")
@click.option("--out", type=PATH, required=True, help="The folder for the files.")
@overwrite_option
@json_option
def export(
    name: str,
    to: str,
    robot: str,
    resolution: float | None,
    out: Path,
    overwrite: bool,
    as_json: bool,
) -> None:
    """Write a world for Gazebo (sdf) or Stage, with a robot and its URDF, or as a ROS map."""
    from falcs_ros.base.files import replacing
    from falcs_ros.robot.profile import load_robot
    from falcs_ros.sim.export import exported
    from falcs_ros.sim.export.grid import map_files
    from falcs_ros.sim.world import load_world

    if resolution is not None and to != "map":
        raise click.UsageError("--resolution is only for --to map")
    world, profile = load_world(name), load_robot(robot)
    if to == "map":
        usual = float(f"{profile.radius / 4.4:.1g}")
        contents = map_files(world, usual if resolution is None else resolution)
    else:
        contents = {file: text.encode() for file, text in exported(world, profile, to).items()}
    files = {out / file: content for file, content in contents.items()}
    for path, content in files.items():
        # Gazebo and Stage share the URDF, and writing the same content again loses nothing.
        claim_file(path, overwrite or (path.is_file() and path.read_bytes() == content))
    for path, content in files.items():
        with replacing(path) as file:
            file.write(content)
    if as_json:
        emit({"files": list(map(str, files))}, as_json)
    else:
        click.echo("\n".join(map(str, files)))
