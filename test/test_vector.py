"""The vector environment against the single one."""

from dataclasses import replace

import gymnasium as gym
import numpy as np
import pytest

from falcs_ros.base.errors import InputError
from falcs_ros.robot.profile import load_robot

FAULTS = {"swapped_motors": True, "left_wheel": 0.7, "ring_turn": 2, "dead_sensor": 3}


@pytest.mark.parametrize("name", ["falcs_ros.envs:Avoid-v0", "falcs_ros.envs:Goal-v0"])
@pytest.mark.parametrize("options", [{}, {"faults": FAULTS, "rewards": {"collision_reward": -7}}])
def test_each_robot_does_what_the_single_task_does(name, options):
    options = {"world": "random:3", "robot": replace(load_robot("p2dx"), noise=0.0), **options}
    envs, single = gym.make_vec(name, 3, **options), gym.make(name, **options)
    envs.reset(seed=1)
    rng, ended, episodes, begun = np.random.default_rng(0), True, 0, envs.reset(seed=1)[0]
    for _ in range(600):
        if ended:
            places = {"start": envs.poses[1]} | ({"goal": envs.goals[1]} if "Goal" in name else {})
            assert single.reset(options=places)[0] == pytest.approx(begun[1], abs=1e-6)
        actions = rng.uniform(-1, 1.3, (3, 2))
        *theirs, their_info = single.step(actions[1])
        *ours, info = envs.step(actions)
        for mine, expected in zip(ours, theirs, strict=True):
            assert mine[1] == pytest.approx(expected, abs=1e-6)
        assert {key: info[key][1] for key in their_info} == pytest.approx(their_info)
        assert ours[0] in envs.observation_space
        if ended := theirs[2] or theirs[3]:
            begun, *outcome, info = envs.step(actions)
            assert not any(each[1] for each in outcome) and not info["_speed"][1]
            episodes += 1
    assert episodes


def test_a_seed_gives_one_run_and_time_runs_out():
    envs, still = gym.make_vec("falcs_ros.envs:Goal-v0", 2), np.array([[-1.0, 0.0]] * 2)
    runs = []
    for _ in range(2):
        envs.reset(seed=5)
        runs.append([envs.step(still) for _ in range(401)])
    assert all((a[0] == b[0]).all() for a, b in zip(*runs, strict=True))
    assert [step for step, each in enumerate(runs[0], start=1) if each[3].all()] == [400]
    assert (runs[0][0][0] != runs[0][1][0]).any()  # The sensors are noisy.


def test_a_goal_is_reached_and_bad_actions_are_refused():
    envs = gym.make_vec("falcs_ros.envs:Goal-v0", 2)
    envs.reset(options={"start": (1, 1, 0), "goal": (1.1, 1)})
    for actions in (np.zeros(2), np.full((2, 2), np.nan)):
        with pytest.raises(InputError, match="2 pairs of finite"):
            envs.step(actions)
    _, rewards, terminated, _, info = envs.step(np.zeros((2, 2)))
    assert rewards.tolist() == [100, 100] and terminated.all() and info["reached"].all()


def test_both_ways_of_casting_rays_give_the_same_readings():
    task = gym.make("falcs_ros.envs:Avoid-v0", world="random:4").unwrapped
    world, readings = task.world, []
    # Listing segments again changes no echo, but makes them too many to try one by one.
    for walls in (world.walls, np.vstack([world.walls, *[world.segments] * 9])):
        world.walls = walls
        readings.append(np.array([task.reset(seed=seed)[0] for seed in range(200)]))
    assert readings[0] == pytest.approx(readings[1], abs=1e-6) and readings[0].min() < 0.2
