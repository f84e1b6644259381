"""`falcs replay`."""

import codecs
import csv
import math
import time
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import click

from falcs_ros.base.errors import InputError, blamed_on, require_extra
from falcs_ros.cli.common import (
    PATH,
    claim_file,
    claim_run_folder,
    emit,
    json_option,
    overwrite_option,
    progress_bar,
    seed_option,
    stop_request,
)
from falcs_ros.cli.inputs import input_options, input_settings

STEPS_FILE = "replay.csv"


@click.command("replay")
@click.argument("bag", type=PATH)
@click.option("--model", type=PATH, help="The model to run, or to go on learning from.")
@click.option("--learn", is_flag=True, help="Learn from the recorded commands.")
@click.option("--task", help="avoid or goal; by default the model's task, or avoid.")
@input_options
@click.option("--command-topic", default="cmd_vel", help="The recorded commands' topic.")
@seed_option
@click.option("--out", type=PATH, help=f"A folder for {STEPS_FILE} and a learnt model.")
@overwrite_option
@json_option
def command(
    bag: Path,
    model: Path | None,
    learn: bool,
    command_topic: str,
    seed: int,
    out: Path | None,
    overwrite: bool,
    as_json: bool,
    **inputs: Any,
) -> None:
    """Run a model over a ROS 1 or ROS 2 bag, or learn from one. Needs no ROS.

    With neither --model nor --learn, it shows what the robot would perceive.
    """
    require_extra("bags", "rosbags")
    from falcs_ros.base.files import replacing
    from falcs_ros.fuzzy.model_file import load_model, save_model
    from falcs_ros.robot.perception import robot_schema
    from falcs_ros.robot.profile import GOAL_INPUTS, load_robot
    from falcs_ros.robot.readings import Readings
    from falcs_ros.robot.rewards import Rewards
    from falcs_ros.training.history import MODEL_FILE
    from falcs_ros.training.playback import Playback, decisions, recorded_sensor
    from falcs_ros.training.recording import open_recording
    from falcs_ros.training.start import fitted, robot_for, start_agent

    started = time.perf_counter()
    described = inputs["driver"] or inputs["params_file"]
    agent = load_model(model) if model else None
    if agent and not described:
        inputs["robot"] = robot_for(agent.schema, inputs["robot"]) or None
    settings = input_settings(inputs)
    robot = load_robot(settings.robot)
    schema = robot_schema(robot, settings.task or (agent and agent.schema.task) or "avoid")
    with blamed_on(model):
        agent = fitted(agent, schema) if agent else start_agent(schema, None, seed=seed)
    if learn or out:
        out = claim_run_folder(out, overwrite or not learn)
        claim_file(out / STEPS_FILE, overwrite)
    decides, steps, nearest, steps_before = bool(model) and not learn, 0, math.inf, agent.steps

    with ExitStack() as stack:
        stack.enter_context(blamed_on(bag))
        recording = stack.enter_context(open_recording(bag, settings.namespace))
        sensor, readings = settings.sensor, Readings(robot, settings)
        if not (described or inputs["sensor"]):
            sensor, readings = recorded_sensor(recording, readings)
        seeks_goal = schema.task == "goal"
        playback = Playback(
            recording, sensor, readings, settings.sensor_timeout, seeks_goal, command_topic
        )
        if learn and not playback.has_commands:
            raise recording.lacks(f"commands to learn from on {recording.name(command_topic)}")
        if out:
            file = stack.enter_context(replacing(out / STEPS_FILE))
            table = csv.writer(codecs.getwriter("utf-8")(file))
            names = [*schema.names[: len(robot.sensors)], *GOAL_INPUTS * seeks_goal]
            recorded = ["begins", "recorded_speed", "recorded_turn_rate"]
            table.writerow(["time", *names, *recorded, *["speed", "turn_rate"] * decides])
        show = stack.enter_context(progress_bar("Seconds", math.ceil(recording.seconds)))
        stop = stack.enter_context(stop_request())
        for step, decision in decisions(agent, Rewards(robot), playback, learn):
            steps, nearest = steps + 1, min(nearest, float(step.ranges.min()))
            if out:
                seen = [step.time, *step.ranges.tolist(), *(step.goal or ()), int(step.begins)]
                row = [*seen, *step.command.tolist(), *decision * decides]
                table.writerow("" if math.isnan(value) else round(value, 4) for value in row)
            show(math.ceil(step.time))
            if stop.is_set():
                break
        if not steps:
            reasons = ", ".join(playback.skipped) or "the sensors never all report"
            raise InputError(f"has no step to use: {reasons}")
        if learn and agent.steps == steps_before:
            raise InputError("has no step with a fresh, forward command within the robot's limits")

    result = {"sensor": sensor, "duration": recording.seconds, "steps": steps, "nearest": nearest}
    result["skipped"] = dict(playback.skipped)
    if learn and out:
        save_model(agent, out / MODEL_FILE)
        result |= {"learnt": agent.steps - steps_before, "rules": len(agent.population)}
    result["seconds"] = time.perf_counter() - started
    emit(result | ({"out": str(out)} if out else {}), as_json)
