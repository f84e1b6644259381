from itertools import cycle, product

import gymnasium as gym
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

from falcs_ros import FALCS
from falcs_ros.envs.pet import PetEnv, observed_reward, pet_reward
from falcs_ros.training.scoring import lives, score_lives


def test_it_passes_gymnasiums_checker():
    check_env(gym.make("falcs_ros.envs:Pet-v0").unwrapped)


@pytest.mark.parametrize(
    ("hunger_before", "hunger", "illegal", "reward"),
    [
        (0.5, 0.2, False, 6),
        (0.5, 0.5, True, -100),
        (0.9, 0.96, False, -100),
        (0.72, 0.75, False, -5),
        (0.9, 0.8, False, 2),
    ],
)
def test_formula_4_1(hunger_before, hunger, illegal, reward):
    before, after = (np.array([0.3, each, 0.3, 0.3, 0.3]) for each in (hunger_before, hunger))
    assert pet_reward(before, after, illegal) == pytest.approx(reward)


def test_the_reward_follows_from_what_is_observed():
    env, rng = PetEnv(), np.random.default_rng(0)
    before, _ = env.reset(seed=0)
    for action in rng.integers(6, size=300):
        after, reward, died, _, _ = env.step(action)
        assert observed_reward(before, [action], after) == (pytest.approx(reward, abs=1e-4), died)
        before = env.reset()[0] if died else after


def test_neither_chance_nor_any_short_cycle_keeps_it_alive():
    rng = np.random.default_rng(0)
    assert score_lives(lives(PetEnv(), lambda _: rng.integers(6), 50, 0))["survived"] == 0
    # A cycle that leaves out a need fails at once, so the five-step ones are the first with a chance.
    patterns = [each for length in range(1, 5) for each in product(range(6), repeat=length)]
    patterns += [
        each
        for length in (5, 6)
        for each in product(range(6), repeat=length)
        if each[0] == 0 and {1, 2, 3} < set(each) and max(each) > 3
    ]
    for pattern in patterns:
        actions = cycle(pattern)
        assert not next(lives(PetEnv(), lambda _, actions=actions: next(actions), 1, 0))[1]


def test_the_learner_keeps_it_alive(falcs):
    scores, rules = [], []
    for seed in range(3):
        falcs(f"train --task pet --steps 4000 --seed {seed} --out pet{seed}")
        scores.append(falcs.json(f"eval pet{seed}/model.json --episodes 5"))
        rules += FALCS.load(f"pet{seed}/model.json").rules[:60]
    # A run may end in a passing dip, and which one does depends on the processor's rounding.
    assert scores.count({"lifetime": 1000, "survived": 1}) >= 2
    assert "THEN eat" in "".join(map(str, rules))
