"""Scores of a frozen policy, as docs/benchmarks.md defines them."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Any

import gymnasium as gym
import numpy as np

from falcs_ros.envs.navigation import GoalEnv, NavigationEnv
from falcs_ros.fuzzy.schema import Array

Policy = Callable[[Array], Any]


@dataclass(frozen=True)
class Episode:
    path: Array
    metres: float
    seconds: float
    collision: bool
    reached: bool
    goal: tuple[float, float] | None
    shortest: float
    coverage: float


def play(
    env: gym.Env[Any, Any], policy: Policy, seed: int, options: dict[str, Any] | None = None
) -> Episode:
    task = env.unwrapped
    assert isinstance(task, NavigationEnv)
    observation, _ = env.reset(seed=seed, options=options)
    poses, speeds, ended = [task.simulator.pose.tolist()], [], False
    while not ended:
        observation, _, terminated, truncated, info = env.step(policy(observation))
        poses.append(task.simulator.pose.tolist())
        speeds.append(abs(info["speed"]))
        ended = terminated or truncated
    path, period = np.array(poses), task.robot.period
    facts = (
        path,
        math.fsum(speeds) * period,
        len(speeds) * period,
        info["collision"],
        info["reached"],
    )
    if isinstance(task, GoalEnv):
        return Episode(
            *facts, task.goal, task.shortest_path() if info["reached"] else math.nan, math.nan
        )
    return Episode(*facts, None, math.nan, task.floor.coverage(path[:, :2]))


def _seeds(count: int, seed: int) -> list[int]:
    """Each episode has its own, so that every policy meets the same starts and goals."""
    return list(np.random.SeedSequence([7, seed]).generate_state(count).tolist())


def episodes(env: gym.Env[Any, Any], policy: Policy, count: int, seed: int) -> Iterator[Episode]:
    return (play(env, policy, each) for each in _seeds(count, seed))


def lives(
    env: gym.Env[Any, Any], policy: Policy, count: int, seed: int
) -> Iterator[tuple[int, bool]]:
    """The pet's age at the end of each life, and whether it survived."""
    for each in _seeds(count, seed):
        observation, _ = env.reset(seed=each)
        died = survived = False
        while not (died or survived):
            observation, _, died, survived, info = env.step(policy(observation))
        yield info["age"], survived


def score_lives(lived: Iterable[tuple[int, bool]]) -> dict[str, float]:
    lifetime, survived = np.mean(list(lived), axis=0).tolist()
    return {"lifetime": lifetime, "survived": survived}


def score(played: Sequence[Episode]) -> dict[str, float]:
    if played[0].goal is not None:
        return {
            "success": fmean(each.reached for each in played),
            "collision": fmean(each.collision for each in played),
            "timeout": fmean(not (each.reached or each.collision) for each in played),
            "spl": fmean(
                each.shortest / max(each.metres, each.shortest, 1e-9) if each.reached else 0
                for each in played
            ),
        }
    metres = sum(each.metres for each in played)
    return {
        "collisions_per_km": 1000 * sum(each.collision for each in played) / max(metres, 1e-3),
        "speed": metres / sum(each.seconds for each in played),
        "coverage": fmean(each.coverage for each in played),
    }
