"""`falcs eval`."""

from collections import deque
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from falcs_ros.base.errors import InputError
from falcs_ros.cli.common import (
    PATH,
    claim_file,
    emit,
    given,
    json_option,
    overwrite_option,
    robot_option,
    seed_option,
    tracked,
    world_option,
)

if TYPE_CHECKING:
    from falcs_ros.fuzzy.agent import Agent

_DRAWN_EPISODES = {"goal": 12, "avoid": 1}


@click.command("eval")
@click.argument("model", type=PATH)
@world_option
@robot_option
@click.option(
    "--episodes",
    type=click.IntRange(1, 1_000_000),
    default=100,
    metavar="N",
    help="Episodes to score.",
)
@seed_option
@click.option(
    "--rules-only", is_flag=True, help="Score the rules without the guard and place memory."
)
@click.option(
    "--explore",
    type=click.IntRange(0),
    default=0,
    metavar="STEPS",
    help="Wander first, with no goal.",
)
@click.option(
    "--out", type=PATH, help="Save the model, with the places that wandering found, in this file."
)
@click.option("--picture", type=PATH, help="Draw the first paths in this file.")
@overwrite_option
@json_option
def command(
    model: Path,
    world: str,
    robot: str,
    episodes: int,
    seed: int,
    rules_only: bool,
    explore: int,
    out: Path | None,
    picture: Path | None,
    overwrite: bool,
    as_json: bool,
) -> None:
    """Score a frozen model."""
    from falcs_ros.fuzzy.model_file import load_model
    from falcs_ros.training.start import robot_for

    for path in filter(None, (picture, out)):
        claim_file(path, overwrite)
    if picture is not None:
        from falcs_ros.report.pictures import picture_kind

        picture_kind(picture)
    agent = load_model(model)
    if (explore or out) and (rules_only or agent.schema.task != "goal"):
        cause = "--rules-only turns it off" if rules_only else "only a goal model has it"
        raise InputError(f"--explore and --out need place memory, and {cause}")
    robot = robot_for(agent.schema, given("robot"))
    emit(evaluate(agent, world, robot, episodes, seed, picture, rules_only, explore, out), as_json)


def evaluate(
    agent: "Agent",
    world: str,
    robot: str,
    count: int,
    seed: int,
    picture: Path | None,
    rules_only: bool,
    explore: int = 0,
    out: Path | None = None,
) -> dict[str, float]:
    from falcs_ros.envs import make_task
    from falcs_ros.envs.guarded import Guarded
    from falcs_ros.envs.routed import FRAME, Routed, wander
    from falcs_ros.fuzzy.model_file import save_model
    from falcs_ros.robot.places.keeping import keep, recall
    from falcs_ros.training.scoring import episodes, lives, score, score_lives
    from falcs_ros.training.spaces import Translator, schema_of
    from falcs_ros.training.start import fitted

    env = make_task(agent.schema.task, world, robot)
    agent = fitted(agent, schema_of(env, None))
    translator = Translator(agent.schema)

    def policy(observation: Any) -> Any:
        return translator.action(agent.act(translator.perception(observation), explore=False))

    if agent.schema.task == "pet":
        if picture is not None:
            raise InputError("the pet has no paths to draw")
        return score_lives(tracked(lives(env, policy, count, seed), "Scoring", count))
    if not rules_only:
        env = Guarded(env)
    if not rules_only and agent.schema.task == "goal":
        task = env.get_wrapper_attr
        building = task("world").identity
        env = Routed(env, recall(agent, task("robot"), building, FRAME))
        if explore:
            deque(tracked(wander(env, policy, explore, seed), "Wandering", explore), maxlen=0)
            keep(agent, env.memory, building, FRAME)
        if out is not None:
            save_model(agent, out)
    played = list(tracked(episodes(env, policy, count, seed), "Scoring", count))
    if picture is not None:
        from falcs_ros.report.pictures import save_world

        save_world(
            picture, env.get_wrapper_attr("world"), played[: _DRAWN_EPISODES[agent.schema.task]]
        )
    return score(played)
