"""The avoid and goal tasks as Gymnasium sees them."""

import math
from dataclasses import replace

import gymnasium as gym
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

from falcs_ros.base.errors import InputError
from falcs_ros.robot.profile import load_robot
from falcs_ros.sim.shapes import Room
from falcs_ros.sim.world import World

TASKS = ["falcs_ros.envs:Avoid-v0", "falcs_ros.envs:Goal-v0"]
AVOID, GOAL = TASKS
AHEAD, STILL = np.array([1.0, 0.0]), np.array([-1.0, 0.0])


def empty_room(task, side=10, **options):
    robot = replace(load_robot("p2dx"), noise=0.0)
    env = gym.make(task, world=World.of_room(Room((side, side))), robot=robot)
    return env, env.reset(seed=0, options=options)[0]


def to_the_end(env, action):
    steps = [env.step(action)]
    while not (steps[-1][2] or steps[-1][3]):
        steps.append(env.step(action))
    return steps


def rollout(env, seed):
    rows = [env.reset(seed=seed)[0]]
    for action in np.random.default_rng(0).uniform(-1, 1, (300, 2)):
        observation, _, terminated, truncated, _ = env.step(action)
        assert observation in env.observation_space
        rows.append(env.reset()[0] if terminated or truncated else observation)
    return np.array(rows)


@pytest.mark.parametrize("task", TASKS)
@pytest.mark.filterwarnings("error::UserWarning")
def test_gymnasiums_checker_passes(task):
    check_env(gym.make(task).unwrapped)


@pytest.mark.parametrize("task", TASKS)
def test_a_seed_gives_one_run(task):
    env = gym.make(task, world="random:1")
    first = rollout(env, 7)
    assert not np.array_equal(first, rollout(env, 8))
    assert np.array_equal(first, rollout(env, 7))
    assert np.array_equal(first, rollout(gym.make(task, world="random:1"), 7))


def test_the_observation_by_hand():
    _, observation = empty_room(GOAL, start=(5, 8, 0), goal=(5, 4))
    assert observation[0] == pytest.approx((2 - 0.13) / 5)
    assert observation[16:] == pytest.approx([0.4, 0.25])


def test_driving_to_the_goal():
    env, _ = empty_room(GOAL, start=(2, 5, 0), goal=(6, 5))
    steps = to_the_end(env, AHEAD)
    assert [step[1] for step in steps] == pytest.approx([20 * 0.125 - 0.2] * 29 + [100])
    assert steps[-1][2:] == (True, False, {"speed": 0.5, "collision": False, "reached": True})


def test_driving_at_a_wall():
    env, _ = empty_room(AVOID, start=(9, 5, 0))
    steps = to_the_end(env, AHEAD)
    closing = -50 - 0.125 / math.cos(math.radians(2.5))
    assert [step[1] for step in steps] == pytest.approx([2.5, 2.5, *[closing] * 3, -100])
    assert steps[-1][2:] == (True, False, {"speed": 0.5, "collision": True, "reached": False})


@pytest.mark.parametrize("task, limit", [(AVOID, 2000), (GOAL, 400)])
def test_running_out_of_time_truncates(task, limit):
    steps = to_the_end(empty_room(task)[0], STILL)
    assert (len(steps), *steps[-1][2:4]) == (limit, False, True)


def test_a_long_journey_is_given_more_steps():
    env, _ = empty_room(GOAL, side=24, start=(2.05, 2.05, 0), goal=(22.05, 2.05))
    assert len(to_the_end(env, STILL)) == 800


def test_bad_use_is_named():
    env = gym.make(GOAL)
    with pytest.raises(gym.error.ResetNeeded):
        env.step(AHEAD)
    env.reset(seed=0)
    with pytest.raises(InputError, match="not finite"):
        env.step(np.array([math.nan, 0]))
    with pytest.raises(InputError, match="did you mean 'swapped_motors'"):
        gym.make(GOAL, faults={"swaped_motors": True})
