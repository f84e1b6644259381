import math
from pathlib import Path

import numpy as np
import pytest
from test_learning import make

from falcs_ros import FALCS
from falcs_ros.envs.guarded import Guarded
from falcs_ros.envs.routed import Routed, wander
from falcs_ros.robot.places.keeping import keep, recall
from falcs_ros.robot.places.localising import SteadyPose
from falcs_ros.robot.places.memory import PlaceMemory
from falcs_ros.robot.places.routes import route
from falcs_ros.sim.shapes import Obstacle, Room
from falcs_ros.sim.world import World
from falcs_ros.training.scoring import play

JOURNEY = {"start": (1.5, 1.5, 0.0), "goal": (6.5, 1.5)}


@pytest.fixture(scope="module")
def model():
    return FALCS(make()).learn(4000)


def two_rooms(near_door_open=True):
    """A wall at x = 4, with doors at y = 1.5 and y = 6.5."""
    spans = [(0, 1), (2, 6), (7, 8)] if near_door_open else [(0, 6), (7, 8)]
    walls = tuple(
        Obstacle("wall", points=((4, low), (4, high)), thickness=0.1) for low, high in spans
    )
    return make(world=World.of_room(Room((8, 8), "two rooms", walls)))


def door_taken(episode):
    assert episode.reached
    return round(episode.path[np.abs(episode.path[:, 0] - 4).argmin(), 1] - 0.5) + 0.5


def test_it_uses_the_near_door_goes_round_when_that_shuts_and_finds_it_open_again(model):
    policy, memory = model.agent.decide, PlaceMemory(make().robot)
    opened, shut = (Routed(Guarded(two_rooms(each)), memory) for each in (True, False))
    assert not any(info["contact"] for info in wander(opened, policy, 900, 0))
    assert 200 < memory.seen.sum() < 300
    assert door_taken(play(opened, policy, 0, JOURNEY)) == 1.5
    assert door_taken(play(shut, policy, 0, JOURNEY)) == 6.5
    opened.memory = shut.navigator.memory
    assert route(opened.memory, *(opened.memory.spot(x, 1.5) for x in (1.5, 6.5))).size > 15
    list(wander(opened, policy, 1200, 1))
    assert door_taken(play(opened, policy, 0, JOURNEY)) == 1.5


def test_a_passage_that_fails_loses_quality_and_is_avoided():
    memory = PlaceMemory(make().robot)
    memory.cover(0, 0), memory.cover(5, 0)
    start, goal = memory.spot(0.25, 0.25), memory.spot(5.25, 0.25)
    straight = route(memory, start, goal)
    assert np.ptp(straight.imag) == 0
    memory.fail(straight[5])
    assert straight[5] not in route(memory, start, goal, straight)


def test_it_escapes_a_dead_end_that_traps_the_rules_alone(model):
    trap = Obstacle("wall", points=((3, 2), (5, 2), (5, 6), (3, 6)), thickness=0.1)
    env = make(world=World.of_room(Room((8, 8), "trap", (trap,))))
    journey = {"start": (3.5, 4, 0), "goal": (7, 4)}
    assert not play(env, model.agent.decide, 0, journey).reached
    assert play(
        Routed(Guarded(env), PlaceMemory(env.robot)), model.agent.decide, 0, journey
    ).reached


def test_the_memory_is_saved_and_tied_to_its_building_and_frame(model, falcs):
    model.save("model.json")
    result = falcs.json(
        "eval model.json --world deadends:2 --explore 800 --episodes 6 --out mapped.json"
    )
    assert result["success"] >= 5 / 6
    agent, env = FALCS.load("mapped.json").agent, make(world="deadends:2")
    memory = recall(agent, env.robot, env.world.identity, "map")
    assert (
        memory.seen.sum() > 200
        and not recall(agent, env.robot, env.world.identity, "odom").seen.size
    )
    assert not recall(agent, env.robot, make(world="deadends:3").world.identity, "map").seen.size
    keep(agent, PlaceMemory(env.robot), "lab", "map")
    assert recall(agent, env.robot, env.world.identity, "map").document() == memory.document()
    assert falcs("rules mapped.json --places --top 1").startswith("IF near (")
    Path("again.txt").write_text(falcs("rules mapped.json --top 3"))
    falcs("train --rules again.txt --steps 0 --out fresh")


def test_a_steady_pose_smooths_noise_and_follows_a_jump():
    pose, rng = SteadyPose(jump=0.4), np.random.default_rng(0)
    for step in range(100):  # Odometry's frame is turned a quarter and moved.
        pose.fix(
            tuple(rng.normal((5, 0.1 * step, math.pi / 2), (0.05, 0.05, 0.03))), (0.1 * step, 0, 0)
        )
    assert pose.at((10, 0, 0)) == pytest.approx((5, 10, math.pi / 2), abs=0.04)
    pose.fix((1, 2, 0), (10, 0, 0))
    assert pose.at((10, 0, 0)) == pytest.approx((1, 2, 0))


def test_a_memory_that_has_grown_judges_as_one_restored_whole():
    memory, rng = PlaceMemory(make().robot), np.random.default_rng(0)
    for turn in np.arange(0, 8, 0.02):  # A spiral, so that it grows on every side.
        memory.observe(rng.uniform(1, 5, 16), (2 * turn * np.cos(turn), 2 * turn * np.sin(turn), 0))
        memory.refresh()
    whole = PlaceMemory.restored(memory.document())
    assert min(memory.seen.shape) > 60
    for name in ("room", "seen", "spots", "quality", "lengths"):
        np.testing.assert_allclose(getattr(memory, name), getattr(whole, name), atol=1e-5)
