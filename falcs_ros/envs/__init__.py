"""The Gymnasium tasks, registered on import."""

from functools import partial
from pathlib import Path
from typing import Any

import gymnasium

from falcs_ros.envs.maze import MAZES

TASKS = {"avoid": "Avoid-v0", "goal": "Goal-v0", "pet": "Pet-v0"}
_ENTRY_POINTS = {
    "Avoid-v0": "navigation:AvoidEnv",
    "Goal-v0": "navigation:GoalEnv",
    "Pet-v0": "pet:PetEnv",
    "Maze-v0": "maze:MazeEnv",
    "TMaze-v0": "tmaze:TMazeEnv",
    "KheperaTMaze-v0": "khepera_maze:KheperaTMazeEnv",
}
_VECTORS = {f"{task}-v0": f"{__name__}.vector:{task}VectorEnv" for task in ("Avoid", "Goal")}

# The tasks check their own input; each wrapper would add a tenth to the time of a step.
_register = partial(gymnasium.register, order_enforce=False, disable_env_checker=True)
for _id, _entry_point in _ENTRY_POINTS.items():
    _register(_id, f"{__name__}.{_entry_point}", vector_entry_point=_VECTORS.get(_id))
for _maze in MAZES:
    _register(f"{_maze}-v0", f"{__name__}.maze:MazeEnv", kwargs={"maze": _maze})


def make_task(
    task: str, world: str | Path, robot: str | Path, **options: Any
) -> gymnasium.Env[Any, Any]:
    """A built-in task by the name that commands use. The pet has no world and no robot."""
    if task == "pet":
        return gymnasium.make(TASKS[task])
    return gymnasium.make(TASKS[task], world=world, robot=robot, **options)
