"""`falcs maze`."""

from pathlib import Path

import click

from falcs_ros.cli.common import (
    PATH,
    claim_file,
    emit,
    json_option,
    overwrite_option,
    progress_bar,
    seed_option,
    settings_option,
    stop_request,
)


@click.command("maze")
@click.argument("name", metavar="NAME|FILE")
@click.option(
    "--steps", type=click.IntRange(0), default=5000, metavar="N", help="Steps to explore."
)
@seed_option
@settings_option
@click.option("--out", type=PATH, help="Save the model in this file.")
@overwrite_option
@json_option
def command(
    name: str,
    steps: int,
    seed: int,
    settings_file: Path | None,
    out: Path | None,
    overwrite: bool,
    as_json: bool,
) -> None:
    """Let the discrete ACS learn a grid maze: Woods1, MazeF1 to F4, Maze4 to 6, or a text file."""
    from falcs_ros.envs.maze import MazeEnv
    from falcs_ros.training.acs import ACS
    from falcs_ros.training.maze_scores import knowledge, steps_to_food
    from falcs_ros.training.start import read_settings

    if out is not None:
        claim_file(out, overwrite)
    maze = MazeEnv(name)
    acs = ACS(maze, seed, **(read_settings(settings_file) if settings_file else {}))
    with stop_request() as stop, progress_bar("Exploring", steps) as show:
        while acs.num_timesteps < steps and not stop.is_set():
            show(acs.learn(min(500, steps - acs.num_timesteps)).num_timesteps)
    if out is not None:
        acs.save(out)
    scores = {"knowledge": knowledge(acs, maze), "steps_to_food": steps_to_food(acs, maze)}
    emit({**scores, "optimum": maze.optimum, "rules": len(acs.agent.population)}, as_json)
