import math

import gymnasium as gym
import numpy as np
import pytest

from falcs_ros import FALCS
from falcs_ros.envs.guarded import Guarded
from falcs_ros.envs.unreliable import Unreliable
from falcs_ros.robot.guard import Guard
from falcs_ros.robot.perception import advanced
from falcs_ros.robot.profile import builtin_robots, load_robot
from falcs_ros.sim.shapes import Obstacle, Room
from falcs_ros.sim.world import World

ORIGIN = (0.0, 0.0, 0.0)


def guard_with(robot="p2dx", **ranges):
    guard = Guard(load_robot(robot))
    for _ in range(2):
        guard.sense(np.array([ranges.get(each.name, 5.0) for each in guard.robot.sensors]), ORIGIN)
    return guard


def test_it_limits_speed_and_acceleration_but_never_braking():
    guard = guard_with()
    speeds = [guard.filter(9, 0, 0.2).speed for _ in range(4)]
    assert speeds == pytest.approx([0.2, 0.4, 0.5, 0.5])
    assert guard.filter(0.1, -9, 1)[:2] == (0.1, -1) and guard.filter(0, 0, 0.01)[:2] == (0, 0)
    assert guard.filter(math.nan, 0, 1) == (0, 0, "the command is not finite", 0)


def test_it_slows_then_stops_for_what_is_ahead_and_still_lets_the_robot_turn():
    verdicts = [guard_with(ahead_left=gap).filter(0.5, 0, 1) for gap in (1.0, 0.4, 0.165)]
    assert [each.speed for each in verdicts] == pytest.approx([0.5, 0.3, 0])
    assert [each.intervention for each in verdicts] == pytest.approx([0, 0.4, 1])
    assert guard_with(ahead_left=0.2).filter(0, -1, 1).turn_rate == -1


def test_it_remembers_an_echo_that_slips_between_the_beams():
    guard, clear = guard_with(wide_left=0.2), np.full(16, 5.0)
    for _ in range(5):
        guard.sense(clear, (0.0, 0.0, math.radians(-20)))
    assert guard.filter(0.5, 1, 1).intervention > 0
    for _ in range(2):
        guard.sense(clear, ORIGIN)  # Now a beam looks straight through it.
    assert guard.filter(0.5, 1, 1).intervention == 0


def test_it_never_drives_into_the_unknown_or_reverses_blind():
    assert guard_with(ahead_left=math.nan).filter(0.5, 1, 1)[:3] == (
        0,
        1,
        "the range ahead is unknown",
    )
    for robot, reverses in (("p2dx", True), ("p2dx8", False)):
        guard = guard_with(robot, ahead_left=0.1)
        sent = [guard.filter(0.5, 0, 0.25) for _ in range(5)]
        assert sent[0].reason == "backing off" and any(each.speed < 0 for each in sent) == reverses
        assert guard.filter(0, 0, 0.25)[:2] == (0, 0) and not guard.recovering


@pytest.mark.parametrize(
    ("made", "words"),
    [((0.3, -1), "turn rate is opposite"), ((1.0, 1), "speed is far above"), ((0.3, 1), "")],
)
def test_motion_that_contradicts_the_command_stops_it_for_good(made, words):
    guard, pose = guard_with(), ORIGIN
    for _ in range(30):
        last = guard.filter(0.3, 1, 0.1)
        guard.check_motion(*made, 0.1)
        guard.sense(np.full(16, 5.0), pose := advanced(pose, 0.1, 0))
    assert words in last.reason and (last.speed == 0) == bool(words)


def test_one_spike_of_odometry_is_no_contradiction():
    guard = guard_with()
    for tick in range(200):
        guard.filter(0.3, 1, 0.04)
        guard.check_motion(0.3, -125 if tick == 50 else 1, 0.04)
    assert not guard.contradiction


def test_commands_with_no_motion_are_a_stall():
    guard, stalled = guard_with(), []
    for made in (0, 0, 0, 0, 0.3):
        guard.filter(0.3, 0, 0.5)
        guard.check_motion(made, 0, 0.5)
        stalled.append(guard.stalled)
    assert stalled == [False, False, False, True, False]


def room_for(robot):
    scale = load_robot(robot).radius / 0.22
    post = Obstacle("circle", (3 * scale, 3 * scale), radius=0.4 * scale)
    return World.of_room(Room((7 * scale, 7 * scale), "room", (post,)))


@pytest.mark.parametrize("robot", builtin_robots())
def test_a_reckless_driver_touches_nothing_and_keeps_moving(robot):
    env = Guarded(
        gym.make("falcs_ros.envs:Avoid-v0", world=room_for(robot), robot=robot), teleport=False
    )
    env.reset(seed=0)
    rng, speeds = np.random.default_rng(0), []
    for _ in range(1000):
        _, _, terminated, _, info = env.step(np.array([1, rng.normal(0, 0.3)]))
        assert not info["contact"]
        speeds.append(info["speed"])
        if terminated:
            env.reset()
    assert np.mean(speeds[500:]) > 0.15 * env.unwrapped.robot.max_speed


def test_it_learns_behind_the_guard_on_flawed_hardware_with_no_teleport():
    env = Guarded(Unreliable(gym.make("falcs_ros.envs:Goal-v0", world="random:20")), teleport=False)
    steps = []
    FALCS(env).learn(4000, steps.append)
    jumps = np.hypot(*np.diff([(step.x, step.y) for step in steps], axis=0).T)
    assert jumps.max() <= 0.1251 and sum(step.reached for step in steps[2000:]) >= 8
