"""`falcs train`."""

from pathlib import Path
from typing import Any

import click

from falcs_ros.cli.common import (
    PATH,
    claim_run_folder,
    emit,
    given,
    progress_bar,
    rules_option,
    run_options,
    stop_request,
)


@click.command("train")
@run_options("avoid", "goal", "pet")
@click.option("--from", "model", type=PATH, help="Go on from this model; by default in its task.")
@click.option("--no-reward", is_flag=True, help="Only learn what actions do; see `falcs rescore`.")
@click.option("--guard", is_flag=True, help="Learn as on a robot: guarded, and never teleported.")
@rules_option
def command(
    task: str,
    world: str,
    robot: str,
    profile: str,
    settings_file: Path | None,
    steps: int,
    seed: int,
    out: Path | None,
    overwrite: bool,
    as_json: bool,
    model: Path | None,
    no_reward: bool,
    rules_file: Path | None,
    guard: bool,
) -> None:
    """Learn in the simulator, without ROS. Ctrl-C saves and stops."""
    from gymnasium.wrappers import TransformReward

    from falcs_ros.envs import make_task
    from falcs_ros.envs.guarded import Guarded
    from falcs_ros.fuzzy.advice_text import read_advice
    from falcs_ros.fuzzy.model_file import load_model
    from falcs_ros.training.history import MODEL_FILE
    from falcs_ros.training.spaces import schema_of
    from falcs_ros.training.start import read_settings, robot_for, start_agent

    folder = claim_run_folder(out, overwrite)
    if model is not None:
        saved = load_model(model).schema
        task, robot = (
            task if given("task") else saved.task or task,
            robot_for(saved, given("robot")),
        )
    env = make_task(task, world, robot)
    if guard and task != "pet":
        env = Guarded(env, teleport=False)
    if no_reward:
        env = TransformReward(env, lambda _: 0.0)
    settings = read_settings(settings_file) if settings_file else {}
    agent = start_agent(
        schema_of(env, None), model, given("profile"), settings, seed, any_task=True
    )
    if rules_file:
        agent.advise(read_advice(rules_file, agent.schema))
    in_place = model is not None and folder.resolve() / MODEL_FILE in (
        model.resolve(),
        model.resolve() / MODEL_FILE,
    )
    emit(train_with_progress(env, agent, steps, seed, folder, in_place), as_json)


def train_with_progress(
    env: Any, agent: Any, steps: int, seed: int, folder: Path, append: bool = False
) -> dict[str, Any]:
    from falcs_ros.training.run import train

    with stop_request() as stop, progress_bar("Training", steps) as show:

        def go_on(done: int) -> bool:
            if done % 50 == 0 or done == steps:
                show(done)
            return not stop.is_set()

        result = train(env, agent, steps, seed, folder, go_on, append)
    for notice in agent.notices:
        click.echo(f"Noticed: {notice}", err=True)
    return result
