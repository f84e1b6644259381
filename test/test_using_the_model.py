"""Merging, chaining, a reward given afterwards, and noticing that the robot has changed."""

from dataclasses import replace

import gymnasium as gym
import numpy as np
import pytest
from test_learning import make, scored

from falcs_ros import FALCS
from falcs_ros.base.errors import InputError
from falcs_ros.robot.profile import load_robot
from falcs_ros.sim.simulator import Faults


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    path = tmp_path_factory.mktemp("goal") / "model.json"
    FALCS(make()).learn(3000).save(path)
    return path


def test_merged_votes_are_the_sum_and_learning_goes_on(trained):
    avoider, seeker = FALCS(make("Avoid")).learn(2000), FALCS.load(trained)
    joined, perceptions = (
        FALCS.merge(seeker, avoider, env=make()),
        np.random.default_rng(0).random((20, 18)),
    )

    def payoffs(model, count=18):
        return (
            model.agent.policy.matcher.degrees(perceptions[:, :count]) @ model.agent.policy.payoff
        )

    leads = payoffs(avoider, 16) - payoffs(avoider, 16).mean(axis=1, keepdims=True)
    assert payoffs(joined) == pytest.approx(payoffs(seeker) + leads / 4, abs=1e-3)
    assert scored(joined)["success"] > 0.9 and scored(joined.learn(1500))["success"] > 0.9


def test_a_model_carries_on_with_a_sensor_fewer_or_more(trained, tmp_path):
    pioneer = load_robot("p2dx")
    front = replace(pioneer, sensors=pioneer.sensors[:8])
    fewer = FALCS.load(trained, env=make(robot=front)).learn(500)
    assert scored(fewer, each=10, robot=front)["success"] > 0.75
    fewer.save(tmp_path / "fewer.json")
    assert scored(FALCS.load(tmp_path / "fewer.json", env=make()), each=10)["success"] > 0.75
    with pytest.raises(InputError, match="'speed' runs from 0 to 0.5 m/s"):
        FALCS.load(trained, env=make(robot=replace(pioneer, max_speed=1)))


def test_a_chain_really_leads_there_and_the_search_finds_the_way_back(trained):
    agent, env = FALCS.load(trained), make(world="env1")
    start, _ = env.reset(seed=0, options={"start": (1.5, 1.5, 0), "goal": (3.5, 2.0)})
    chain = agent.chain(start, {"goal_distance": 1.0})
    for action in chain.actions:
        end = env.step(action)[0]
    assert chain.reached and 10 * end[16] == pytest.approx(1.0, abs=0.35)
    causes = {
        tuple(each.actions[0]): each.perceptions[0] for each in agent.causes(end, tolerance=0.05)
    }
    assert 10 * (causes[1, 0][16] - end[16]) == pytest.approx(0.125, abs=0.05)


def test_a_reward_given_afterwards(falcs):
    falcs("train --no-reward --world random:20 --out latent")
    falcs("rescore latent --out goal.json")
    assert scored(FALCS.load("latent/model.json"), each=3)["success"] < 0.3
    assert scored(FALCS.load("goal.json"), each=10)["success"] > 0.8


def test_the_merge_and_chain_commands(falcs, trained):
    falcs("train --task avoid --steps 200 --out avoid")
    falcs("train --task pet --steps 1000 --out pet")
    assert falcs.json(f"merge {trained} avoid/model.json --out both.json")["task"] == "goal"
    assert falcs.json("train --from both.json --steps 100 --out more")["steps"] == 100
    assert "no robot" in falcs("merge avoid pet --out odd.json", status=2)
    chain = falcs.json("chain pet --perception .3,.65,.7,.7,.7 --to hunger=0.1 --tolerance 0.1")[
        "chains"
    ][0]
    assert chain["reached"] and set(chain["actions"]) == {"eat"}


@pytest.mark.parametrize(
    ("faults", "notice"),
    [
        ({"swapped_motors": True}, "turn has the opposite effect"),
        ({"ring_turn": 2}, "left reads what front_left did"),
        ({"left_wheel": 0.75}, "goal_bearing is anticipated much worse"),
        ({"dead_sensor": 3}, "ahead_left no longer changes"),
        ({}, ""),
    ],
)
def test_a_change_in_the_robot_is_noticed_and_overcome(trained, faults, notice):
    env: gym.Env = make(world="random:21")
    agent = FALCS.load(trained, env=env).learn(200)
    env.unwrapped.simulator.faults = Faults(**faults)
    notices = agent.learn(1300).agent.notices
    assert notice in " ".join(notices) and bool(notices) == bool(faults)
    assert scored(agent, each=10, faults=faults)["success"] >= 0.8


@pytest.mark.parametrize("seed", [3, 4, 5])
def test_a_more_cluttered_room_is_no_change_in_the_robot(tmp_path, seed):
    FALCS(make(world="env1"), seed=seed).learn(2000).save(tmp_path / "model.json")
    moved = FALCS.load(tmp_path / "model.json", env=make(world="env4")).learn(2000)
    assert not moved.agent.notices
