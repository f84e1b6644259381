"""`falcs merge`."""

from pathlib import Path

import click

from falcs_ros.base.errors import blamed_on
from falcs_ros.cli.common import PATH, claim_file, emit, json_option, overwrite_option


@click.command("merge")
@click.argument("models", nargs=-1, required=True, type=PATH)
@click.option("--robot", help="Carry the rules over to this robot's sensors, by name.")
@click.option("--out", type=PATH, required=True, help="The new model file.")
@overwrite_option
@json_option
def command(
    models: tuple[Path, ...], robot: str | None, out: Path, overwrite: bool, as_json: bool
) -> None:
    """Join behaviours. Go on training the result with `falcs train --from`."""
    from falcs_ros.fuzzy.merging import merged
    from falcs_ros.fuzzy.model_file import load_model, save_model
    from falcs_ros.robot.perception import robot_schema
    from falcs_ros.robot.profile import load_robot
    from falcs_ros.training.start import require_same_robot

    claim_file(out, overwrite)
    agents = [load_model(model) for model in models]
    if robot is None:
        for path, agent in zip(models, agents, strict=True):
            with blamed_on(f"{path} cannot join {models[0]}"):
                require_same_robot(agent.schema, agents[0].schema)
    joined = merged(agents)
    if robot is not None:
        joined = merged([joined], robot_schema(load_robot(robot), joined.schema.task))
    save_model(joined, out)
    emit(
        {
            "task": joined.schema.task,
            "inputs": len(joined.schema.inputs),
            "rules": len(joined.population),
        },
        as_json,
    )
