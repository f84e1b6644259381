"""The public FALCS. These fail unless it learns."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import gymnasium as gym
import numpy as np
import pytest

from falcs_ros import FALCS
from falcs_ros.base.errors import InputError
from falcs_ros.training.scoring import episodes, score


def make(task="Goal", world="random:20", **options):
    return gym.make(f"falcs_ros.envs:{task}-v0", world=world, **options)


def scored(agent, task="Goal", each=20, **options):
    worlds = [make(task, f"random:{seed}", **options) for seed in range(30, 34)]
    return score(
        [e for env in worlds for e in episodes(env, lambda x: agent.predict(x)[0], each, 0)]
    )


def test_it_learns_to_reach_goals_with_few_short_rules():
    agent = FALCS(make(), robot="p2dx")
    assert scored(agent, each=5)["success"] < 0.3
    assert scored(agent.learn(5000))["success"] >= 0.88
    conditions = agent.agent.population.conditions
    assert len(conditions) <= 150 and max(map(len, conditions)) <= 3
    assert agent.agent.known.mirroring and str(agent.rules[0]).startswith("IF ")


def test_a_few_crashes_are_enough_if_it_may_dread_them():
    def success(**settings):
        agents = (FALCS(make(world=f"random:{n}"), seed=n, **settings) for n in range(10))
        return np.mean([scored(agent.learn(300), each=5)["success"] for agent in agents])

    assert success() >= max(0.8, success(dread=0) + 0.05)


def test_it_swings_a_pendulum_up():
    def mean_return(seed):
        agent = FALCS(gym.make("Pendulum-v1"), seed=seed).learn(10_000)
        envs, total = gym.make_vec("Pendulum-v1", 10), 0
        observations, _ = envs.reset(seed=0)
        for _ in range(200):
            observations, rewards, *_ = envs.step(agent.predict(observations)[0])
            total += rewards.mean()
        return total

    assert np.median([mean_return(seed) for seed in range(3)]) > -250  # Hanging costs about 1,200.


@pytest.mark.parametrize("faults", [{"swapped_motors": True}, {"ring_turn": 2}])
def test_it_learns_a_miswired_robot_and_drops_a_false_symmetry(faults):
    agent = FALCS(make(faults=faults)).learn(5000)
    assert scored(agent, faults=faults)["success"] >= 0.8
    assert agent.agent.known.mirroring == ("ring_turn" not in faults)


def test_it_learns_to_roam():
    agents = (FALCS(make("Avoid"), seed=seed).learn(10_000) for seed in range(3))
    scores = [scored(agent, "Avoid", each=2) for agent in agents]
    result = {name: np.median([each[name] for each in scores]) for name in scores[0]}
    assert result["collisions_per_km"] < 4 and result["speed"] > 0.3 and result["coverage"] > 0.6


class Dial(gym.Env):
    """A reading between 100 and 300, in a 2-D array, pays for the action that matches it."""

    observation_space = gym.spaces.Box(100, 300, (1, 2))

    def __init__(self, action_space):
        self.action_space = action_space

    def reset(self, seed=None, options=None):
        super().reset(seed=seed)
        self.reading = self.np_random.uniform(100, 300, (1, 2)).astype(np.float32)
        return self.reading, {}

    def step(self, action):
        assert action in self.action_space
        return self.reading, -abs(self.reading[0, 0] / 100 + 4 - np.sum(action)), True, False, {}


@pytest.mark.parametrize("space", [gym.spaces.Discrete(3, start=5), gym.spaces.Box(5, 7, (1,))])
def test_it_learns_anyones_task(space):
    agent = FALCS(Dial(space)).learn(1000)
    actions, _ = agent.predict([[[110, 200]], [[200, 200]], [[290, 200]]])
    assert actions.shape == (3, *space.shape) and actions.ravel() == pytest.approx(
        [5, 6, 7], abs=0.3
    )


def test_a_seed_gives_one_run_however_it_is_divided(tmp_path):
    FALCS(make(), seed=3).learn(600).save(tmp_path / "whole")
    halves = FALCS(make(), seed=3).learn(275)
    halves.predict(np.full(18, 0.5))
    halves.learn(325).save(tmp_path / "halves")
    FALCS(make(), seed=4).learn(600).save(tmp_path / "other")
    whole, halves, other = ((tmp_path / name).read_bytes() for name in ("whole", "halves", "other"))
    assert whole == halves != other


def test_all_that_reset_returns_is_no_observation():
    env = make()
    with pytest.raises(InputError, match="first value"):
        FALCS(env).predict(env.reset())


def test_a_large_batch_is_decided_as_its_rows_are():
    agent, batch = FALCS(make()).learn(200), np.random.default_rng(0).random((1300, 18))
    alone = np.array([agent.predict(row)[0] for row in batch])
    assert agent.predict(batch)[0] == pytest.approx(alone, abs=1e-6)


def test_refits_can_run_elsewhere():
    agent = FALCS(make())
    with ThreadPoolExecutor(1) as agent.agent.executor:
        agent.learn(50)
        assert len(agent.agent.population.conditions) == 1
    assert len(agent.learn(1).agent.population.conditions) > 20


def test_bad_input_is_named_and_learnt_nothing_from():
    with pytest.raises(InputError, match="did you mean 'discount'"):
        FALCS(make(), discont=0.9)
    with pytest.raises(InputError, match="observation 1 has no bounds"):
        FALCS(gym.make("CartPole-v1"))
    with pytest.raises(InputError, match="'p2dx' needs 16"):
        FALCS(gym.make("Pendulum-v1"), robot="p2dx")
    env = make()
    broken = gym.wrappers.TransformObservation(env, lambda x: x * np.nan, env.observation_space)
    agent = FALCS(broken)
    for call in (lambda: agent.learn(1), lambda: agent.predict(np.full(18, np.nan))):
        with pytest.raises(InputError, match="'left' is nan"):
            call()
    assert agent.num_timesteps == 0


def test_importing_the_package_loads_nothing_heavy():
    code = "import sys, falcs_ros; assert not {'numpy', 'gymnasium', 'numba'} & set(sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
