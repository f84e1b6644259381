"""The thesis profile as a whole: invariants, saving, learning and its experiments."""

import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

from falcs_ros import FALCS
from falcs_ros.envs import make_task
from falcs_ros.envs.back_up import BackUp
from falcs_ros.fuzzy.model_file import load_model, save_model
from falcs_ros.fuzzy.profiles import new_agent
from falcs_ros.fuzzy.schema import Input, Schema
from falcs_ros.fuzzy.settings import METHODS
from falcs_ros.fuzzy.thesis import store as s
from falcs_ros.fuzzy.transition import Transition
from falcs_ros.training.experiments import Run, run_experiment

LINE = Schema((Input("x"),), choices=("left", "right"))
PLACES = np.array([[0.2], [0.8]])


def towards_the_middle(before, action, after):
    return 10.0 if abs(after[0] - 0.5) < abs(before[0] - 0.5) else -10.0, True


def walk(agent, steps, reward=towards_the_middle, seed=0):
    for before in np.random.default_rng(seed).uniform(0.1, 0.9, (steps, 1)):
        action = agent.act(before)
        after = before + (0.05 if action[0] else -0.05)
        gain, ends = reward(before, action, after)
        agent.observe(Transition(before, action, gain, after, ends))
    return agent


def on_the_line(**settings):
    return new_agent(LINE, "thesis", {"chain_length": 0, "dont_care_share": 0} | settings)


def test_it_learns_what_pays_and_what_follows():
    agent = walk(on_the_line(), 1500)
    assert agent.decide(PLACES).tolist() == [[1], [0]]
    assert agent.anticipate(PLACES, np.array([[1.0], [0]])).ravel() == pytest.approx(
        [0.25, 0.75], abs=0.03
    )
    assert agent.decision(PLACES[0]).confidence > 0.7


def test_a_reward_given_afterwards_is_served():
    agent = walk(on_the_line(match_set_size=100, generalise=False), 1500, lambda *_: (0.0, True))
    agent.take_reward(towards_the_middle)
    assert agent.decide(PLACES).tolist() == [[1], [0]]
    agent.take_reward(lambda *step: (-towards_the_middle(*step)[0], True))
    assert agent.decide(PLACES).tolist() == [[0], [1]]


def test_inherited_rules_do_not_care_about_a_new_input():
    source = walk(on_the_line(), 1500)
    heir = new_agent(replace(LINE, inputs=(Input("new"), Input("x"))), "thesis")
    heir.inherit([source, source])
    assert len(heir.population) == 2 * len(source.population)
    assert {term.input for each in heir.population.conditions for term in each} == {1}
    assert heir.decide(np.array([[0.9, 0.2], [0.1, 0.8]])).tolist() == [[1], [0]]


def test_a_saved_model_and_a_snapshot_go_on_exactly(tmp_path):
    agent = walk(
        new_agent(LINE, "thesis"), 777, lambda *step: (towards_the_middle(*step)[0], False)
    )
    save_model(agent, tmp_path / "model.json")
    copies = load_model(tmp_path / "model.json"), agent.snapshot()
    walk(agent, 500, seed=1)
    for copy in copies:
        for theirs, ours in zip(
            walk(copy, 500, seed=1).store.living(), agent.store.living(), strict=True
        ):
            np.testing.assert_array_equal(theirs, ours)


@pytest.mark.parametrize("seed, method", list(enumerate(METHODS)))
def test_invariants_hold_under_every_selection_method(seed, method):
    settings = {
        "selection": method,
        "desired": ["goal_distance = 0"],
        "disallowed": ["speed > 0.3"],
    }
    learner, speeds = (
        FALCS(make_task("goal", "env3", "p2dx"), seed, profile="thesis", **settings),
        [],
    )
    learner.learn(1100, lambda step: speeds.append(step.speed))
    bells, stats = learner.agent.store.living()
    assert 0.2 < max(speeds) < 0.3 + 0.5 / 14
    assert np.isfinite(bells).all() and (bells[s.LOW] <= bells[s.HIGH]).all()
    assert (bells[s.WIDTH] >= 0).all() and bells[s.SHARPNESS].min() >= 1
    assert stats[s.QUALITY].min() >= 0.15 and stats[s.QUALITY].max() <= 1
    assert stats[s.NUMEROSITY].min() >= 1 and (np.diff(stats[s.SERIAL]) > 0).all()
    assert stats[s.PAYOFF].max() <= 50 / (1 - 0.9)


def test_the_pet_lives_longer():
    first, last = run_experiment(
        "pet", "thesis", 20_000, 0, {"effect_threshold": 0.7, "dont_care_share": 0}
    ).quarters()["age"]
    assert last > 1.2 * first


def test_the_robot_backs_up_after_a_collision():
    env, path, ended = BackUp(make_task("avoid", "env1", "p2dx"), steps=5), [], False
    env.reset(seed=0, options={"start": (5.5, 1.0, 0.0)})
    while not ended:
        ended = env.step(np.array([1.0, 0]))[2]
        path.append(env.unwrapped.simulator.pose.tolist())
    env.reset()
    assert env.unwrapped.simulator.pose.tolist() == path[-6]


def test_a_goal_trial_ends_at_the_goal_or_the_limit():
    steps = np.arange(2600)
    run = Run("goal", "thesis", 0, {"step": steps, "reached": steps == 2099}, steps[:0], 0, 0)
    assert run.trials() == [slice(0, 2000), slice(2000, 2100)]


def test_it_runs_through_the_commands(falcs):
    assert falcs.json("train --profile thesis --steps 300 --out run")["rules"] > 50
    assert "success" in falcs.json("eval run/model.json --episodes 1")
    assert " THEN speed " in falcs("rules run/model.json")
    assert falcs.json("train --from run/model.json --steps 10 --out more")["steps"] == 10


def test_the_experiments_command_draws_and_keeps_earlier_results(falcs, tmp_path):
    result = falcs.json("experiments pet env1 goal --steps 200 --seeds 1 --out out")
    assert (
        result["thesis"]["env1"]["median"]["speed"][1] > 0
        and result["default"]["pet"]["steps"] == 200
    )
    assert len(list((tmp_path / "out").glob("*.png"))) == 8
    assert "--overwrite" in falcs("experiments --out out", status=2)


def test_the_default_profile_never_loads_numba():
    code = (
        "import sys; from falcs_ros.fuzzy import model_file, schema as s;"
        "model_file.new_agent(s.Schema((s.Input('x'),), choices=('a',))); print('numba' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "False\n"
