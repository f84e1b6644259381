"""The Gymnasium tasks, registered on import."""

from pathlib import Path
from typing import Any

import gymnasium

TASKS = {"avoid": "Avoid-v0", "goal": "Goal-v0", "pet": "Pet-v0"}
_ENTRY_POINTS = {
    "Avoid-v0": "navigation:AvoidEnv",
    "Goal-v0": "navigation:GoalEnv",
    "Pet-v0": "pet:PetEnv",
}

for _id, _entry_point in _ENTRY_POINTS.items():
    # The tasks check their own input; each wrapper would add a tenth to the time of a step.
    gymnasium.register(
        _id, f"{__name__}.{_entry_point}", order_enforce=False, disable_env_checker=True
    )


def make_task(
    task: str, world: str | Path, robot: str | Path, **options: Any
) -> gymnasium.Env[Any, Any]:
    """A built-in task by the name that commands use. The pet has no world and no robot."""
    if task == "pet":
        return gymnasium.make(TASKS[task])
    return gymnasium.make(TASKS[task], world=world, robot=robot, **options)
