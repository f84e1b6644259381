"""A training run in a folder: its model and its history, kept current as it goes."""

import time
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import Any

import gymnasium as gym

from falcs_ros.fuzzy.agent import Agent
from falcs_ros.fuzzy.model_file import save_model
from falcs_ros.training.history import HISTORY_FILE, MODEL_FILE, History
from falcs_ros.training.loop import Loop
from falcs_ros.training.scene import write_scene
from falcs_ros.training.spaces import Translator

_AUTOSAVE_SECONDS = 60


def train(
    env: gym.Env[Any, Any],
    agent: Agent,
    steps: int,
    seed: int,
    folder: Path,
    go_on: Callable[[int], bool] = lambda done: True,
    append: bool = False,
) -> dict[str, Any]:
    """`go_on` hears the number of steps done, and ends the run early by returning False."""
    # A resumed run must not meet the starts and goals of its first part again.
    loop = Loop(env, agent, seed + agent.steps, Translator(agent.schema))
    began = saved = time.monotonic()
    done = collisions = 0
    with closing(History(folder / HISTORY_FILE, append)) as history:
        write_scene(folder, env, seed, agent.steps)
        try:
            while done < steps and go_on(done):
                record = loop.step()
                history.record(record, loop.experience)
                done, collisions = done + 1, collisions + record.collision
                if time.monotonic() - saved > _AUTOSAVE_SECONDS:
                    history.save()
                    save_model(agent, folder / MODEL_FILE)
                    saved = time.monotonic()
        finally:
            save_model(agent, folder / MODEL_FILE)
    go_on(done)
    seconds = time.monotonic() - began
    return {
        "steps": done,
        "collisions": collisions,
        "rules": len(agent.population),
        "conditions": len(agent.population.conditions),
        "seconds": seconds,
        "interrupted": done < steps,
        "out": str(folder),
    }
