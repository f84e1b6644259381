"""Formula 4.2 and the goal reward, worked by hand."""

import pytest

from falcs_ros.robot.profile import load_robot
from falcs_ros.robot.rewards import Rewards, RewardSettings

REWARDS = Rewards(load_robot("p2dx"))


@pytest.mark.parametrize(
    "before, now, speed, contact, reward",
    [
        pytest.param(0.2, 0.14, 0.3, False, -100, id="too close"),
        pytest.param(0.1, 0.14, 0.3, False, -100, id="too close, though leaving"),
        pytest.param(2.0, 2.0, 0.3, True, -100, id="contact"),
        pytest.param(0.55, 0.45, 0.4, False, -50.1, id="approaching"),
        pytest.param(0.45, 0.55, 0.4, False, 12.5, id="moving away"),
        pytest.param(0.7, 0.6, 0.4, False, 2.0, id="approaching, but far"),
        pytest.param(0.6, 0.7, 0.4, False, 2.0, id="moving away, but far"),
        pytest.param(0.3, 0.295, 0.4, False, 2.0, id="within the dead band"),
        pytest.param(2.0, 2.0, 0.01, False, -4.99, id="creeping"),
        pytest.param(2.0, 2.0, -0.2, False, -5.2, id="reversing"),
    ],
)
def test_formula_4_2(before, now, speed, contact, reward):
    outcome = REWARDS.avoid(before, now, speed, contact)
    assert outcome == (pytest.approx(reward), reward == -100, False)


@pytest.mark.parametrize(
    "before, now, nearest, contact, reward",
    [
        pytest.param(4.0, 3.9, 1.0, False, 1.8, id="gaining"),
        pytest.param(3.9, 4.0, 1.0, False, -2.2, id="losing"),
        pytest.param(0.4, 0.34, 1.0, False, 100, id="reached"),
        pytest.param(0.4, 0.34, 0.1, False, -100, id="a crash at the goal"),
        pytest.param(4.0, 3.9, 1.0, True, -100, id="contact"),
    ],
)
def test_goal_reward(before, now, nearest, contact, reward):
    outcome = REWARDS.goal(before, now, nearest, contact)
    assert outcome == (pytest.approx(reward), reward == -100, reward == 100)


def test_the_constants_are_settings():
    rewards = Rewards(REWARDS.robot, RewardSettings(speed_gain=10, collision_reward=-30))
    assert rewards.avoid(2, 2, 0.4, False).reward == 4
    assert rewards.goal(2, 2, 1, True).reward == -30
