"""Between metres and perceptions, and between actions and commands."""

import math

import numpy as np
import pytest

from falcs_ros.base.errors import InputError
from falcs_ros.robot import perception
from falcs_ros.robot.profile import load_robot

PIONEER = load_robot("p2dx")


@pytest.mark.parametrize(
    "heading, goal, polar",
    [
        (0, (4, 5), (5, math.atan2(4, 3))),
        (math.pi / 2, (3, 1), (2, -math.pi / 2)),
        (-3 * math.pi / 4, (0, 2), (math.sqrt(2), -math.pi / 2)),
    ],
)
def test_the_goals_bearing_is_left_of_ahead(heading, goal, polar):
    assert perception.goal_polar(1, 1, heading, *goal) == pytest.approx(polar)


def test_perceptions_are_shares_of_their_range():
    seen = perception.perceive(PIONEER, np.array([1.0, 5.0]), (25, math.pi / 2))
    assert seen == pytest.approx([0.2, 1, 1, 0.75])


@pytest.mark.parametrize(
    "action, command",
    [((-1, -1), (0, -1)), ((0, 0.5), (0.25, 0.5)), ((9, 9), (0.5, 1)), ((-9, -9), (0, -1))],
)
def test_commands_stay_within_the_profile(action, command):
    assert perception.to_command(PIONEER, np.array(action)) == command
    assert perception.to_action(PIONEER, *command) == pytest.approx(np.clip(action, -1, 1))


@pytest.mark.parametrize("action", [(math.nan, 0), (0, math.inf), (math.inf, -math.inf)])
def test_an_action_that_is_not_finite_is_no_command(action):
    with pytest.raises(InputError, match="not finite"):
        perception.to_command(PIONEER, np.array(action))
