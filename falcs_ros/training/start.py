"""The agent that a run starts with: a new one, or a saved one that fits the task."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from falcs_ros.base.errors import InputError, blamed_on
from falcs_ros.base.files import plain_key, read_yaml
from falcs_ros.fuzzy.agent import Agent
from falcs_ros.fuzzy.merging import merged
from falcs_ros.fuzzy.model_file import load_model
from falcs_ros.fuzzy.profiles import new_agent
from falcs_ros.fuzzy.schema import Schema
from falcs_ros.robot.profile import builtin_robots


def read_settings(path: str | Path) -> dict[str, Any]:
    """A file of learner settings. Their values are checked when a profile takes them."""
    with blamed_on(path):
        return read_yaml(Path(path))


def robot_for(saved: Schema, robot: str | None) -> str:
    """The robot to simulate for a model: the one asked for, or else the one that it was trained on."""
    if not saved.task:
        raise InputError("the model was not trained on a built-in task; use it from Python")
    if robot is None and saved.robot and plain_key(saved.robot) not in builtin_robots():
        raise InputError(
            f"the model is for the robot '{saved.robot}'; give its profile with --robot"
        )
    return robot or saved.robot


def require_same_robot(saved: Schema, wanted: Schema) -> None:
    if plain_key(saved.robot) != plain_key(wanted.robot):
        had, has = (
            f"the robot '{each.robot}'" if each.robot else "no robot" for each in (saved, wanted)
        )
        raise InputError(f"the model was trained for {had}, and this task has {has}")


def fitted(agent: Agent, schema: Schema, any_task: bool = False) -> Agent:
    """The agent, carried over by name if its robot has gained or lost a sensor, or the task is new."""
    saved, wanted = agent.schema, agent.granulated(schema, agent.settings)
    require_same_robot(saved, wanted)
    if saved.task != wanted.task and not (any_task and saved.robot):
        raise InputError(
            f"the model was trained for the {saved.task or 'another'} task, not for {wanted.task or 'this one'}"
        )
    if replace(saved, robot=wanted.robot) == wanted:
        return agent
    if not saved.robot and len(saved.inputs) != len(wanted.inputs):
        raise InputError(
            f"the model has {len(saved.inputs)} inputs, and this task has {len(wanted.inputs)}"
        )
    with blamed_on("the model does not fit this task"):
        return merged([agent], schema)


def start_agent(
    schema: Schema,
    model: Path | None,
    profile: str | None = None,
    settings: Mapping[str, Any] | None = None,
    seed: int | None = 0,
    any_task: bool = False,
) -> Agent:
    """With a model, `settings` replace its own, and it keeps its random state."""
    if model is None:
        return new_agent(schema, profile or "default", settings, seed)
    agent = load_model(model, settings)
    with blamed_on(model):
        if profile and plain_key(profile) != agent.profile:
            raise InputError(f"the model has the {agent.profile} profile, not {profile}")
        return fitted(agent, schema, any_task)
