"""A run's `scene.json`: its world and robot, so that a report needs nothing outside the folder."""

import json
from pathlib import Path
from typing import Any

import gymnasium as gym
import shapely

from falcs_ros.base.errors import InputError, blamed_on
from falcs_ros.base.files import read_bytes, write_text
from falcs_ros.envs.navigation import NavigationEnv

SCENE_FILE = "scene.json"
_MAX_BYTES = 100_000_000


def write_scene(folder: Path, env: gym.Env[Any, Any], seed: int, steps_before: int) -> None:
    """Steps up to `steps_before` were made earlier, and perhaps in another world."""
    scene: dict[str, Any] = {"seed": seed, "steps_before": steps_before}
    task = env.unwrapped
    if isinstance(task, NavigationEnv):
        rings = shapely.get_rings(shapely.get_parts(task.world.floor))
        scene["world"] = {
            "name": task.world.name,
            "identity": task.world.identity,
            "bounds": list(task.world.bounds),
            "rings": [shapely.get_coordinates(ring).round(3).tolist() for ring in rings],
        }
        scene["robot"] = {
            "radius": task.robot.radius,
            "cone": task.robot.cone,
            "goal_tolerance": task.robot.goal_tolerance,
            "sensors": [[each.x, each.y, each.angle] for each in task.robot.sensors],
        }
    write_text(folder / SCENE_FILE, json.dumps(scene))


def read_scene(folder: Path) -> dict[str, Any]:
    """Empty for a run that was not simulated."""
    path = folder / SCENE_FILE
    if not path.exists():
        return {}
    with blamed_on(path):
        content = read_bytes(path, _MAX_BYTES)
        try:
            scene: dict[str, Any] = json.loads(content)
            scene["steps_before"] = int(scene["steps_before"])
            if "world" in scene:
                scene["world"]["name"] = str(scene["world"]["name"])
        except (ValueError, KeyError, TypeError, RecursionError):
            raise InputError("is not a readable scene; remove it to go without") from None
    return scene
