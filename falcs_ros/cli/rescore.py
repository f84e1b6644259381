"""`falcs rescore`."""

from pathlib import Path

import click

from falcs_ros.base.errors import blamed_on
from falcs_ros.cli.common import (
    PATH,
    claim_file,
    emit,
    given,
    json_option,
    overwrite_option,
    robot_option,
)


@click.command("rescore")
@click.argument("model", type=PATH)
@click.option("--rewards", type=PATH, help="A YAML file of the reward's constants.")
@robot_option
@click.option("--out", type=PATH, required=True, help="The new model file.")
@overwrite_option
@json_option
def command(
    model: Path, rewards: Path | None, robot: str, out: Path, overwrite: bool, as_json: bool
) -> None:
    """Give a model its task's reward after the fact, with no new steps."""
    from falcs_ros.base.files import read_yaml
    from falcs_ros.base.settings import parse
    from falcs_ros.envs.pet import observed_reward
    from falcs_ros.fuzzy.model_file import load_model, save_model
    from falcs_ros.robot.perception import robot_schema
    from falcs_ros.robot.profile import load_robot
    from falcs_ros.robot.rewards import Rewards, RewardSettings
    from falcs_ros.training.start import fitted, robot_for

    claim_file(out, overwrite)
    agent = load_model(model)
    if agent.schema.task == "pet":
        agent.take_reward(observed_reward)
    else:
        profile = load_robot(robot_for(agent.schema, given("robot")))
        with blamed_on(rewards):
            constants = parse(RewardSettings, read_yaml(rewards) if rewards else {})
        agent = fitted(agent, robot_schema(profile, agent.schema.task))
        agent.take_reward(Rewards(profile, constants).observed)
    save_model(agent, out)
    emit({"rules": len(agent.population), "out": str(out)}, as_json)
