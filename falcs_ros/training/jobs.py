"""One run of many. It travels whole to a worker, and its files travel back."""

import json
import tempfile
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import FIRST_COMPLETED, Executor, wait
from dataclasses import asdict, dataclass
from functools import cached_property
from hashlib import sha256
from pathlib import Path
from statistics import fmean
from typing import Any

import gymnasium as gym
from threadpoolctl import threadpool_limits

from falcs_ros.base.errors import InputError
from falcs_ros.base.files import replacing, write_text
from falcs_ros.envs import TASKS
from falcs_ros.fuzzy.agent import Agent
from falcs_ros.fuzzy.profiles import new_agent
from falcs_ros.fuzzy.schema import Schema
from falcs_ros.robot.profile import RobotProfile
from falcs_ros.sim.world import World
from falcs_ros.training.run import train
from falcs_ros.training.scoring import episodes, lives, score, score_lives
from falcs_ros.training.spaces import Translator, schema_of

RESULT_FILE = "result.json"
# The first of a task's scores is the one to tune for.
SCORES = {
    "goal": ("spl", "success", "collision", "timeout"),
    "avoid": ("coverage", "speed", "collisions_per_km"),
    "pet": ("lifetime", "survived"),
}

Result = dict[str, Any]


@dataclass(frozen=True)
class Recipe:
    """What all the runs share. With no `eval_worlds`, each is scored where it trained."""

    task: str
    robot: RobotProfile
    profile: str
    steps: int
    episodes: int
    worlds: tuple[World, ...]
    eval_worlds: tuple[World, ...]
    seeds: tuple[int, ...]

    def env(self, world: World) -> gym.Env[Any, Any]:
        places: dict[str, Any] = {} if self.task == "pet" else {"world": world, "robot": self.robot}
        return gym.make(TASKS[self.task], **places)

    @cached_property
    def schema(self) -> Schema:
        """Making it checks that the robot fits into every world."""
        envs = [self.env(world) for world in (*self.worlds, *self.eval_worlds)]
        return schema_of(envs[0], None)

    def checked(self, settings: Mapping[str, Any]) -> dict[str, Any]:
        """Every setting's value, so that two spellings of one thing are equal."""
        return plain(asdict(new_agent(self.schema, self.profile, settings).settings))

    def description(self) -> dict[str, Any]:
        """Worlds and the robot count by their content, since a file may be edited."""
        return {
            "task": self.task,
            "robot": sha256(repr(self.robot).encode()).hexdigest()[:12],
            "profile": self.profile,
            "steps": self.steps,
            "episodes": self.episodes,
            "worlds": [world.identity for world in self.worlds],
            "eval_worlds": [world.identity for world in self.eval_worlds],
            "seeds": self.seeds,
        }


@dataclass(frozen=True)
class Job:
    name: str
    world: World
    seed: int
    settings: dict[str, Any]


def plain(document: Any) -> Any:
    """As it will be read back from a JSON file."""
    return json.loads(json.dumps(document))


def read_json(path: Path) -> dict[str, Any]:
    """Empty if the file is missing or damaged."""
    try:
        return dict(json.loads(path.read_bytes()))
    except (OSError, ValueError, TypeError, RecursionError):
        return {}


def _scores(recipe: Recipe, agent: Agent, world: World, seed: int) -> dict[str, float]:
    env, translator = recipe.env(world), Translator(agent.schema)

    def policy(observation: Any) -> Any:
        return translator.action(agent.act(translator.perception(observation), explore=False))

    if recipe.task == "pet":
        return score_lives(lives(env, policy, recipe.episodes, seed))
    return score(list(episodes(env, policy, recipe.episodes, seed)))


def work(recipe: Recipe, job: Job) -> tuple[Result, dict[str, bytes]]:
    """Train, and score the rules alone. Returns the result and the run's files."""
    with threadpool_limits(1), tempfile.TemporaryDirectory() as folder:
        env = recipe.env(job.world)
        agent = new_agent(schema_of(env, None), recipe.profile, job.settings, job.seed)
        trained = train(env, agent, recipe.steps, job.seed, Path(folder))
        scores = [_scores(recipe, agent, w, job.seed) for w in recipe.eval_worlds or [job.world]]
        result = {name: fmean(each[name] for each in scores) for name in SCORES[recipe.task]}
        result |= {name: trained[name] for name in ("steps", "collisions", "rules", "seconds")}
        return result, {path.name: path.read_bytes() for path in Path(folder).iterdir()}


def results(
    recipe: Recipe, jobs: list[Job], folder: Path, workers: Executor, go_on: Callable[[], bool]
) -> Iterator[tuple[Job, Result]]:
    """Those already in `folder`, then the others as they finish, for as long as `go_on`."""
    running = {}
    for job in jobs:
        saved = read_json(folder / job.name / RESULT_FILE)
        if saved.get("settings") == job.settings:
            yield job, saved["result"]
        elif go_on():
            running[workers.submit(work, recipe, job)] = job
    while running:
        finished, _ = wait(running, timeout=0.2, return_when=FIRST_COMPLETED)
        if not go_on():
            return
        for future in sorted(finished, key=lambda each: each.cancelled()):
            job = running.pop(future)
            if future.cancelled():
                raise InputError("the cluster was lost; run the same command to go on")
            result, files = future.result()
            for name, content in files.items():
                with replacing(folder / job.name / Path(name).name) as file:
                    file.write(content)
            # Last, since it marks the run as whole.
            document = {"settings": job.settings, "result": result}
            write_text(folder / job.name / RESULT_FILE, json.dumps(document))
            yield job, result
