"""`falcs sim`"""

from pathlib import Path
from typing import Any

import click

from falcs_ros.base.errors import InputError
from falcs_ros.base.settings import declarations, parse
from falcs_ros.cli.common import (
    claim_run_folder,
    emit,
    given,
    progress_bar,
    rules_option,
    run_options,
)
from falcs_ros.nodes.settings import GraphSettings


def _option(name: str, flags: str, **details: Any) -> Any:
    declared = declarations(GraphSettings)[name]
    details = {"default": declared.default, "help": declared.help, **details}
    return click.option(flags, name, show_default=bool(details["default"]), **details)


@click.command("sim")
@run_options("avoid", "goal")
@click.option("--model", type=click.Path(path_type=Path), help="Go on from a copy of this model")
@_option("sensor", "--sensor", metavar="range|scan")
@_option("lockstep", "--lockstep/--real-time", default=True)
@_option("learning", "--learning/--no-learning")
@_option("stamped_cmd_vel", "--stamped-cmd-vel", is_flag=True)
@_option("reward_node", "--reward-node/--no-reward-node")
@_option("guard", "--guard/--no-guard")
@_option("rules_only", "--rules-only", is_flag=True)
@_option("explore", "--explore", metavar="STEPS")
@rules_option
@_option("namespace", "--namespace")
@_option("params_file", "--params-file", metavar="FILE")
def command(
    model: Path | None,
    settings_file: Path | None,
    rules_file: Path | None,
    out: Path | None,
    overwrite: bool,
    as_json: bool,
    **options: Any,
) -> None:
    """Train through the ROS 2 graph: simulator, learner, guard and reward node."""
    from dataclasses import replace

    from falcs_ros.envs import make_task
    from falcs_ros.fuzzy.advice_text import read_advice
    from falcs_ros.fuzzy.model_file import save_model
    from falcs_ros.nodes.graph import simulation_graph, task_of
    from falcs_ros.nodes.runner import ros_available, run_simulation
    from falcs_ros.training.history import MODEL_FILE
    from falcs_ros.training.scene import write_scene
    from falcs_ros.training.start import read_settings, start_agent

    if not ros_available():
        raise InputError(
            "rclpy is not installed: source your ROS 2, install this package's extra 'ros', "
            "or use 'falcs train', which needs no ROS"
        )
    if model and not given("task"):
        del options["task"]
    settings = parse(
        GraphSettings, {**options, "model": model or "", "profile": given("profile") or ""}
    )
    if not settings.steps:
        raise InputError("--steps must be at least 1")
    settings = replace(settings, task=task_of(settings))
    if not (model or settings.learning):
        raise InputError("--no-learning needs a --model to drive with")

    # Every input is checked before the folder is claimed, which may clear an earlier run.
    simulation_graph(settings)
    env = make_task(task_of(settings), settings.world, settings.robot)
    env.reset(seed=settings.seed)
    changes = read_settings(settings_file) if settings_file else {}
    agent = start_agent(
        env.get_wrapper_attr("schema"), model, settings.profile, changes, settings.seed
    )
    if rules_file:
        agent.advise(read_advice(rules_file, agent.schema))
    folder = claim_run_folder(out, overwrite)
    save_model(agent, folder / MODEL_FILE)
    write_scene(folder, env, settings.seed, agent.steps)
    doing = "Training" if settings.learning else "Driving"
    with progress_bar(f"{doing} over ROS 2", settings.steps) as set_completed:
        result = run_simulation(settings, folder, set_completed)
    emit({**result, "out": str(folder)}, as_json)
