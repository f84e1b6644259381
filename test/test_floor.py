"""Starts, goals, shortest paths and coverage."""

import math
from dataclasses import replace

import numpy as np
import pytest

from falcs_ros.base.errors import InputError
from falcs_ros.robot.profile import Sensor, load_robot
from falcs_ros.sim import floor as floor_module
from falcs_ros.sim.floor import Floor
from falcs_ros.sim.shapes import Obstacle, Room
from falcs_ros.sim.world import World, load_world

PIONEER = load_robot("p2dx")


def floor_of(*walls, size=(10, 10), robot=PIONEER):
    obstacles = tuple(Obstacle("wall", points=points) for points in walls)
    return Floor(World.of_room(Room(size, "room", obstacles)), robot)


@pytest.mark.parametrize("name", ["env1", "env2", "env3", "env4", "random:5", "deadends:5"])
def test_goals_are_far_and_reachable(name):
    floor, rng = Floor(load_world(name), PIONEER), np.random.default_rng(0)
    for _ in range(20):
        start = floor.start(rng)[:2]
        goal = floor.goal(rng, start)
        assert 3 < math.dist(start, goal) <= floor.shortest_path(start, goal) + 1e-9 < 30
        assert floor.world.clearance(*np.transpose([start, goal]), 1).min() > 0.5


@pytest.mark.parametrize("door, both_sides", [(0.0, False), (0.4, False), (0.9, True)])
def test_only_a_door_wide_enough_joins_two_rooms(door, both_sides):
    floor = floor_of(((3, 0), (3, 5)), ((3, 5 + door), (3, 10)))
    assert floor.spots[:, 0].max() > 9
    assert (floor.spots[:, 0].min() < 3) == both_sides


def test_a_coarse_grid_does_not_leak_through_a_thin_wall(monkeypatch):
    monkeypatch.setattr(floor_module, "MAX_CELLS", 2500)
    tiny = replace(PIONEER, radius=0.02, collision_distance=0.01, sensors=(Sensor("ahead", 0),))
    assert floor_of(((3, 0), (3, 10)), robot=tiny).spots[:, 0].min() > 3


def test_an_open_path_is_nearly_straight():
    floor, start = floor_of(), (1.05, 1.05)
    for goal in floor.spots[::301]:
        straight = math.dist(start, goal)
        assert straight - 1e-9 <= floor.shortest_path(start, goal) <= 1.03 * straight + 1e-9


def test_a_path_goes_round_a_wall():
    # Two legs to a point 0.28 m clear of the wall's tip.
    length = floor_of(((5, 0), (5, 8))).shortest_path((2, 2), (8, 2))
    assert length == pytest.approx(2 * math.hypot(3, 6.28), rel=0.04)


def test_coverage_counts_each_metre_cell_once():
    path = np.array([(0.5, 0.5), (0.6, 0.7), (1.5, 0.5), (1.5, 1.5), (0.5, 0.5)])
    assert floor_of().coverage(path) == pytest.approx(3 / 100)
    assert floor_of(((3, 0), (3, 10))).coverage(path + (5, 5)) == pytest.approx(3 / 70)


def test_a_world_too_small_for_the_robot_is_refused():
    with pytest.raises(InputError, match="no spot with the 0.50 m of room that 'p2dx' needs"):
        floor_of(size=(0.8, 0.8))
