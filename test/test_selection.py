import gymnasium as gym
import numpy as np
import pytest

from falcs_ros import FALCS
from falcs_ros.base.errors import InputError
from falcs_ros.envs.pet import PetEnv
from falcs_ros.fuzzy import selection
from falcs_ros.fuzzy.settings import METHODS


def test_each_method_on_a_case_worked_by_hand():
    rng = np.random.default_rng(0)
    assert selection.max_qr(np.array([1, 5, 3]), 2).tolist() == [1, 2]
    assert selection.best_known(np.array([0.1, 0.05, 0.3])).tolist() == [2]
    expected = np.array([[0.9, 0.5], [0.1, 0.3], [0.0, 0.9]])
    assert selection.desired_effect(expected, np.array([np.nan, 0.25])).tolist() == [1]
    # Weights 0, 2 × 0.5 × 1 and 1 × 1 × 3.
    spun = selection.roulette(
        np.array([1, 2, 1]), np.array([1, 0.5, 1]), np.array([-1, 0, 2]), 1, rng, 4000
    )
    assert np.bincount(spun) / 4000 == pytest.approx([0, 0.25, 0.75], abs=0.02)
    assert set(selection.roulette(np.ones(3), np.ones(3), np.ones(3), 1, rng, 50)) == {0, 1, 2}
    assert {selection.exploratory(np.array([True, False, True]), rng) for _ in range(50)} == {0, 2}


@pytest.mark.parametrize("method", METHODS)
def test_no_method_takes_a_disallowed_action(method):
    env, speeds = gym.make("falcs_ros.envs:Goal-v0"), []
    agent = FALCS(env, selection=method, desired=["Goal Distance = 0"], disallowed=["speed > 0.3"])
    agent.learn(300, lambda step: speeds.append(step.speed))
    actions, _ = agent.predict(np.random.default_rng(0).random((200, 18)))
    assert 0.2 < max(speeds) <= 0.3 and actions[:, 0].max() <= 0.2


def test_desired_effect_needs_no_reward():
    env = gym.wrappers.TransformReward(PetEnv(), lambda _: 0.0)
    agent = FALCS(env, selection="desired_effect", desired=["hunger = 0"]).learn(500)
    assert agent.agent.schema.choices[agent.predict([0.3, 0.6, 0.6, 0.6, 0.6])[0]] == "eat"


def test_a_wish_that_cannot_be_read_is_refused():
    with pytest.raises(InputError, match="did you mean 'doctor'"):
        FALCS(PetEnv(), disallowed=["docter"])
    with pytest.raises(InputError, match="no action is left"):
        FALCS(gym.make("falcs_ros.envs:Avoid-v0"), disallowed=["speed >= 0"])
