"""The Gymnasium tasks, registered on import."""

from pathlib import Path
from typing import Any

import gymnasium

TASKS = {"avoid": "Avoid-v0", "goal": "Goal-v0"}

for _id, _entry_point in (("Avoid-v0", "navigation:AvoidEnv"), ("Goal-v0", "navigation:GoalEnv")):
    # The tasks check their own input; each wrapper would add a tenth to the time of a step.
    gymnasium.register(
        _id, f"{__name__}.{_entry_point}", order_enforce=False, disable_env_checker=True
    )


def make_task(
    task: str, world: str | Path, robot: str | Path, **options: Any
) -> gymnasium.Env[Any, Any]:
    """A built-in task by the name that commands use."""
    return gymnasium.make(TASKS[task], world=world, robot=robot, **options)
