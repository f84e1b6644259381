"""`falcs demo`."""

import click

from falcs_ros.cli.common import claim_run_folder, emit, progress_bar, seed_option
from falcs_ros.cli.eval import evaluate
from falcs_ros.cli.rules import KEY
from falcs_ros.cli.train import train_with_progress

_WORLD, _UNSEEN_WORLD = "env3", "random:2024"


@click.command("demo")
@click.option("--steps", type=click.IntRange(1), default=5000, metavar="N", help="Steps to learn.")
@seed_option
def command(steps: int, seed: int) -> None:
    """Train a Pioneer to reach goals, then show its score, its rules and its paths."""
    from falcs_ros.envs import make_task
    from falcs_ros.fuzzy.model_file import load_model
    from falcs_ros.fuzzy.profiles import new_agent
    from falcs_ros.fuzzy.rules import Rules
    from falcs_ros.nodes.runner import ros_available, run_simulation
    from falcs_ros.nodes.settings import GraphSettings
    from falcs_ros.training.history import MODEL_FILE
    from falcs_ros.training.scene import write_scene

    folder = claim_run_folder(None, overwrite=False)
    env = make_task("goal", _WORLD, "p2dx")
    if ros_available():
        write_scene(folder, env, seed, 0)
        graph = GraphSettings(task="goal", world=_WORLD, steps=steps, seed=seed, lockstep=True)
        with progress_bar("Training over ROS 2", steps) as show:
            result = run_simulation(graph, folder, show)
    else:
        click.echo("ROS 2 is not available here, so the same loop runs in one process.")
        new = new_agent(env.get_wrapper_attr("schema"), seed=seed)
        result = train_with_progress(env, new, steps, seed, folder)
    if result["steps"] < steps:
        click.echo(f"Stopped after {result['steps']} steps, which are saved in {folder}")
        return

    agent, picture = load_model(folder / MODEL_FILE), folder / "paths.png"
    scores = evaluate(agent, _UNSEEN_WORLD, "p2dx", 100, seed, picture, rules_only=True)
    click.echo(
        f"\nIt learnt in {_WORLD} for {steps} steps, with {result['collisions']} collisions."
    )
    click.echo(f"Its rules alone, on 100 goals in {_UNSEEN_WORLD}, which it has never seen:\n")
    emit(scores, as_json=False)
    click.echo("\nIts strongest rules:\n")
    click.echo("\n".join(map(str, Rules(agent).leading(5))))
    click.echo(f"\n{KEY}")
    click.echo(f"\nModel: {folder / MODEL_FILE}\nPaths: {picture}")
