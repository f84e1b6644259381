"""The latent-learning experiment in the T-maze."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import gymnasium as gym

from falcs_ros.envs.tmaze import TMazeEnv
from falcs_ros.training.acs import ACS

EXPLORING_STEPS = 3000
_TRIAL_STEPS = 60
_MOST_SEARCHING = 10_000
_MOST_ACTIONS = 500


class Outcome(NamedTuple):
    """Whether the first end box entered held the food, and the actions taken to enter it."""

    first_try: bool
    actions: int


def latent_run(
    env: gym.Env[Any, Any],
    food: str,
    seed: int,
    explore: bool = True,
    steps: int = EXPLORING_STEPS,
    settings: Mapping[str, Any] | None = None,
    go_on: Callable[[], bool] | None = None,
) -> Outcome:
    """One subject. A control does not explore, and is put into the box with the food."""
    maze = env.unwrapped
    assert isinstance(maze, TMazeEnv)
    keep_going = go_on or (lambda: True)
    acs = ACS(
        gym.wrappers.TimeLimit(env, _TRIAL_STEPS), seed, **{"knows_start": True, **(settings or {})}
    )
    maze.food = None
    if explore:
        acs.learn(steps, lambda _: keep_going())
        maze.food = food
        acs.learn(_MOST_SEARCHING, lambda step: keep_going() and not step.reward)
    else:
        maze.food = food
        env.reset(seed=seed, options={"cell": food})

    observation, info = env.reset()
    actions = 0
    while info["cell"] not in "FE" and actions < _MOST_ACTIONS and keep_going():
        observation, _, _, _, info = env.step(
            acs.predict(observation, episode_start=not actions)[0]
        )
        actions += 1
    return Outcome(info["cell"] == food, actions)
