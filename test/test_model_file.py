import json

import gymnasium as gym
import numpy as np
import pytest

from falcs_ros import FALCS
from falcs_ros.base.errors import InputError
from falcs_ros.fuzzy.model_file import load_model
from falcs_ros.fuzzy.transition import Transition


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    agent = FALCS(gym.make("falcs_ros.envs:Goal-v0")).learn(330)
    path = tmp_path_factory.mktemp("model") / "model.json"
    agent.save(path)
    return agent, path


def test_a_loaded_model_decides_saves_and_goes_on_learning_exactly(saved, tmp_path):
    agent, path = saved
    loaded, perceptions = FALCS.load(path), np.random.default_rng(0).random((100, 18))
    assert np.array_equal(loaded.predict(perceptions)[0], agent.predict(perceptions)[0])
    loaded.save(tmp_path / "again.json")
    assert (tmp_path / "again.json").read_bytes() == path.read_bytes()
    twins = agent.agent.snapshot(), loaded.agent
    for twin in twins:
        for before, after in zip(perceptions, perceptions[1:], strict=False):
            twin.observe(Transition(before, twin.act(before), after[0], after, False))
    assert np.array_equal(twins[0].population.payoff, twins[1].population.payoff)


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda model: model.update(version=99), "format version 99"),
        (lambda model: model.pop("format"), "not a falcs_ros model"),
        (lambda model: model.pop("classifiers"), "'classifiers' is missing"),
        (lambda model: model["settings"].update(discont=1), "did you mean 'discount'"),
        (lambda model: model["conditions"].pop(), "not there"),
        (lambda model: model["conditions"][1].update(lft=[0, 1, 2]), "did you mean 'left'"),
        (lambda model: model["conditions"][1].update(left=[0, 0, 2]), "positive width"),
        (lambda model: model["classifiers"]["payoff"].update(base64="AAAA"), "damaged"),
        (lambda model: model["state"]["action"].update(shape=[-1, 1]), "wrong shape"),
    ],
)
def test_damage_is_named(saved, tmp_path, damage, message):
    model = json.loads(saved[1].read_text())
    damage(model)
    (tmp_path / "bad.json").write_text(json.dumps(model))
    with pytest.raises(InputError, match=f"bad.json.*{message}"):
        load_model(tmp_path / "bad.json")


def test_a_model_for_another_robot_is_refused(saved, tmp_path):
    robot = tmp_path / "rover.yaml"
    robot.write_text(
        "{radius: 0.2, max_speed: 1, max_turn_rate: 1, max_range: 3, sensors: [{name: a, angle: 0}]}"
    )
    with pytest.raises(InputError, match="'p2dx'.*'rover'"):
        FALCS.load(saved[1], env=gym.make("falcs_ros.envs:Goal-v0", robot=robot))
