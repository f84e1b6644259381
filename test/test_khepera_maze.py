import math

import numpy as np
import pytest

from falcs_ros.envs.khepera_maze import KheperaTMazeEnv
from falcs_ros.envs.tmaze import CELLS, FORWARD, TMazeEnv
from falcs_ros.robot.moves import MoveError, Moves, Sensed
from falcs_ros.robot.profile import load_robot


def test_all_24_perceptions_are_the_grids():
    khepera, grid = KheperaTMazeEnv(), TMazeEnv()
    khepera.reset(seed=0)
    for cell in CELLS:
        for heading in range(4):
            assert khepera._place(cell, heading) == grid._place(cell, heading)
            assert khepera.cell == cell


@pytest.mark.parametrize("shares", [(0.3, 0.3, 0.4), (0.99, 0, 0.01)], ids=["walk", "spin"])
def test_a_long_walk_agrees_with_the_grid_and_stays_centred(shares):
    khepera, grid = KheperaTMazeEnv(), TMazeEnv()
    khepera.reset(seed=1)
    grid.reset()
    for action in np.random.default_rng(1).choice(3, 3000, p=shares):
        ours, theirs = khepera.step(action), grid.step(action)
        assert ours[0].tolist() == theirs[0].tolist() and ours[1:] == theirs[1:]
        middle = (np.array(CELLS[grid.cell]) + 0.5) * 0.11
        assert math.dist(khepera.body.simulator.pose[:2], middle) < 0.012
    assert khepera.touches == 0


def test_a_seed_gives_one_path():
    khepera, poses = KheperaTMazeEnv(), []
    for seed in (3, 4, 3):
        khepera.reset(seed=seed)
        khepera.step(FORWARD)
        poses.append(khepera.body.simulator.pose.tolist())
    assert poses[0] == poses[2] != poses[1]


def test_driving_into_a_wall_is_counted():
    khepera = KheperaTMazeEnv()
    khepera.reset(seed=0, options={"cell": "E"})
    for _ in range(4):
        khepera.body.drive(0.06, 0.0)
    assert khepera.touches > 0


def test_a_robot_that_is_held_gives_up():
    held = Sensed([0.05] * 8, 0.0, (0.0, 0.0, 0.0))
    moves = Moves(load_robot("khepera1"), lambda speed, turn_rate: held)
    moves.begin(held)
    with pytest.raises(MoveError):
        moves.forward()
