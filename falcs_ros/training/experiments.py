"""The experiments of the thesis's chapter 4, for either profile."""

import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import gymnasium as gym
import numpy as np

from falcs_ros.envs import make_task
from falcs_ros.envs.back_up import BackUp
from falcs_ros.fuzzy.agent import Agent
from falcs_ros.fuzzy.profiles import new_agent
from falcs_ros.fuzzy.schema import Array
from falcs_ros.fuzzy.thesis.settings import ThesisSettings
from falcs_ros.robot.profile import load_robot
from falcs_ros.training.history import StepRecord
from falcs_ros.training.loop import Loop
from falcs_ros.training.spaces import Translator, schema_of

WORLDS = ("env1", "env2", "env3", "env4")
EXPERIMENTS = ("pet", *WORLDS, "goal")
STEPS = {
    "thesis": dict.fromkeys(EXPERIMENTS, 40_000) | {"goal": 100_000},
    "default": dict.fromkeys(EXPERIMENTS, 4000),
}
GOAL_LIMIT = 2000
CENSUSES = 20
_ROBOT = "p2dx"
_CROSSING = {"start": (1.0, 1.0, 0.0), "goal": (9.0, 9.0)}


@dataclass(frozen=True)
class Run:
    """`columns` are a StepRecord's, and the pet's needs. `useful` is counted at even intervals."""

    experiment: str
    profile: str
    seed: int
    columns: dict[str, Array]
    useful: Array
    rules: int
    seconds: float

    def __len__(self) -> int:
        return len(self.columns["step"])

    def trials(self) -> list[slice]:
        """The finished lives, runs to the goal, or stretches between collisions."""
        if self.experiment == "goal":
            ends, start = [], 0
            for step, reached in enumerate(self.columns["reached"].tolist(), start=1):
                if reached or step - start == GOAL_LIMIT:
                    ends.append(start := step)
        elif self.experiment == "pet":
            ends = np.flatnonzero(self.columns["begins"])[1:].tolist()
        else:
            ends = (np.flatnonzero(self.columns["collision"]) + 1).tolist()
        return [slice(*pair) for pair in zip([0, *ends], ends, strict=False)]

    def quarters(self) -> dict[str, list[float]]:
        """Each measure in the first and in the last quarter of the steps.

        A count of no deaths, goals or collisions is taken as one.
        """
        size = len(self) // 4
        first, last = (
            _measures(
                self.experiment, {name: column[part] for name, column in self.columns.items()}
            )
            for part in (slice(size), slice(-size, None))
        )
        return {name: [first[name], last[name]] for name in first}


def _measures(experiment: str, columns: dict[str, Array]) -> dict[str, float]:
    def steps_between(event: str) -> float:
        return float(len(columns[event]) / max(columns[event].sum(), 1))

    if experiment == "pet":
        return {"age": steps_between("begins")}
    if experiment == "goal":
        return {"steps_to_goal": steps_between("reached"), "goals": float(columns["reached"].sum())}
    speed = float(columns["speed"].mean())
    squares = np.unique(np.floor([columns["x"], columns["y"]]), axis=1).shape[1]
    metres = steps_between("collision") * speed * load_robot(_ROBOT).period
    return {"metres_between_collisions": metres, "speed": speed, "square_metres_visited": squares}


def _useful(agent: Agent) -> int:
    """Section 4.2.3's count, by the thresholds of Table A.1."""
    if hasattr(agent, "useful"):
        return int(agent.useful())
    population, table = agent.population, ThesisSettings()
    return int(
        np.sum(
            (population.quality > table.reliability)
            & (population.payoff > table.inadequacy)
            & (population.experience > table.experienced)
        )
    )


def _environment(experiment: str, needs: list[Array]) -> gym.Env[Any, Any]:
    if experiment == "goal":
        return BackUp(make_task("goal", "env3", _ROBOT), limit=GOAL_LIMIT, options=_CROSSING)
    if experiment in WORLDS:
        return BackUp(make_task("avoid", experiment, _ROBOT))
    return _Watched(make_task("pet", "", ""), needs)


class _Watched(gym.Wrapper[Any, Any, Any, Any]):
    def __init__(self, env: gym.Env[Any, Any], observations: list[Array]) -> None:
        super().__init__(env)
        self._observations = observations

    def step(self, action: Any) -> Any:
        result = self.env.step(action)
        self._observations.append(result[0])
        return result


def run_experiment(
    experiment: str, profile: str, steps: int, seed: int, settings: Mapping[str, Any] | None = None
) -> Run:
    began = time.process_time()
    needs: list[Array] = []
    env = _environment(experiment, needs)
    agent = new_agent(schema_of(env, None), profile, settings, seed)
    loop, useful = Loop(env, agent, seed, Translator(agent.schema)), []
    table = np.empty((steps, len(StepRecord._fields)))
    for part in np.array_split(table, CENSUSES):
        part[:] = [loop.step() for _ in part]
        useful.append(_useful(agent))
    columns = dict(zip(StepRecord._fields, table.T, strict=True))
    columns |= dict(zip(agent.schema.names, np.transpose(needs), strict=False))
    seconds = time.process_time() - began
    return Run(experiment, profile, seed, columns, np.array(useful), len(agent.population), seconds)


def summary(runs: Sequence[Run]) -> dict[str, dict[str, Any]]:
    """By profile and experiment: each measure's median over the seeds, and each seed's own."""
    groups: dict[tuple[str, str], list[Run]] = {}
    for run in runs:
        groups.setdefault((run.profile, run.experiment), []).append(run)
    result: dict[str, dict[str, Any]] = {}
    for (profile, experiment), group in groups.items():
        quarters = [run.quarters() for run in group]
        result.setdefault(profile, {})[experiment] = {
            "steps": len(group[0]),
            "median": {
                name: np.median([each[name] for each in quarters], axis=0).tolist()
                for name in quarters[0]
            },
            "seeds": {
                str(run.seed): each | {"rules": run.rules, "seconds": run.seconds}
                for run, each in zip(group, quarters, strict=True)
            },
        }
    return result
