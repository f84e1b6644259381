import math
from dataclasses import replace

import numpy as np
import pytest

from falcs_ros.robot.profile import load_robot
from falcs_ros.robot.readings import Readings, SensorSettings
from falcs_ros.sim.simulator import Simulator
from falcs_ros.sim.world import load_world

ROBOT = load_robot("p2dx")
LEFT, AHEAD_LEFT, RIGHT, BEHIND_LEFT = 0, 3, 7, 12
INF, NAN = math.inf, math.nan


def wall_on_the_left(angles):
    """A wall along y = 1, which the left sonar, at y = 0.13, has 0.87 m away."""
    return np.where(np.sin(angles) > 0.01, 1 / np.sin(angles).clip(0.01), INF)


def scanned(first, increment, count, scene=wall_on_the_left, readings=None, **settings):
    readings = readings or Readings(ROBOT, SensorSettings(**settings))
    readings.take_scan(scene(first + increment * np.arange(count)), first, increment, 0.12, 30.0)
    return readings


def full_scan(scene, **options):
    return scanned(-math.pi, math.tau / 360, 360, scene, **options)


def after(*values, low=0.12, high=5.0, **settings):
    readings = Readings(ROBOT, SensorSettings(**settings))
    for value in values:
        readings.take_range(0, value, low, high)
    return readings


@pytest.mark.parametrize(
    "layout",
    [
        *((-math.pi, math.tau / count, count) for count in (246, 248, 247)),
        (0.0, math.tau / 360, 361),
        (math.pi, -math.tau / 360, 360),
    ],
)
def test_the_layout_of_a_scan_changes_no_sector(layout):
    ranges = scanned(*layout).ranges
    assert ranges[[LEFT, RIGHT]] == pytest.approx([0.87, 5.0], abs=0.002)
    assert ranges == pytest.approx(full_scan(wall_on_the_left).ranges, rel=0.08)


def test_a_backward_scan_is_the_forward_one():
    forward, backward = scanned(-1.57, 0.01, 315), scanned(1.57, -0.01, 315)
    assert backward.ranges == pytest.approx(forward.ranges, nan_ok=True)


@pytest.mark.parametrize(
    "mount, scene",
    [
        ({"scan_upside_down": True}, lambda angles: wall_on_the_left(-angles)),
        ({"scan_angle": 180}, lambda angles: wall_on_the_left(angles + math.pi)),
        ({"scan_y": 0.1}, lambda angles: 0.9 * wall_on_the_left(angles)),
    ],
)
def test_the_mount_is_undone(mount, scene):
    assert full_scan(scene, **mount).ranges[[LEFT, RIGHT]] == pytest.approx([0.87, 5], abs=0.002)


def test_a_scan_reads_as_the_sonars_would():
    simulator = Simulator(load_world("env3"), replace(ROBOT, noise=0), np.random.default_rng(0))
    errors = []
    for pose in [(1, 1, 0.3), (4, 4, 2), (6.5, 3.5, -1), (9, 9, 3)]:
        simulator.place(pose)
        simulator.sense()
        errors += list(abs(full_scan(simulator.scan).ranges - simulator.ranges))
    assert np.median(errors) < 0.01 and np.quantile(errors, 0.9) < 0.1


@pytest.mark.parametrize(
    "beam, expected", [(1.0, 0.83), (INF, 5), (31.0, 5), (0, NAN), (NAN, NAN), (-1, NAN), (-INF, 0)]
)
def test_special_beams(beam, expected):
    readings = full_scan(lambda angles: np.full(len(angles), beam))
    assert readings.ranges[AHEAD_LEFT] == pytest.approx(expected, abs=0.01, nan_ok=True)
    assert np.isfinite(readings.finite()).all()


def test_zeros_among_good_beams_are_no_obstacle():
    readings = full_scan(lambda angles: np.where(np.arange(360) % 2, 0, INF))
    assert (readings.ranges == 5).all()


def test_an_uncovered_sector_is_unknown_and_matters_only_ahead():
    front, rear = scanned(-1.57, 0.01, 315), scanned(1.57, 0.01, 315)
    assert math.isnan(front.ranges[BEHIND_LEFT]) and not front.blind_ahead
    assert rear.blind_ahead and not rear.blind
    assert scanned(0.0, 0.01, 0).blind


def test_the_robots_own_mast_is_ignored():
    readings = full_scan(lambda angles: np.where(abs(angles - 0.17) < 0.04, 0.2, INF))
    assert (readings.ranges == 5).all()


@pytest.mark.parametrize(
    "value, expected", [(1.0, 1), (INF, 5), (1.6, 5), (-INF, 0), (0.05, 0), (NAN, NAN), (-1, NAN)]
)
def test_special_ranges(value, expected):
    assert after(value, high=1.5).ranges[0] == pytest.approx(expected, nan_ok=True)


@pytest.mark.parametrize("meaning, expected", [("too_close", 0), ("clear", 5), ("invalid", NAN)])
def test_a_zero_range_means_what_the_setting_says(meaning, expected):
    assert after(0.0, zero_range=meaning).ranges[0] == pytest.approx(expected, nan_ok=True)


def test_one_bad_reading_is_bridged_but_not_two():
    assert after(1.0, NAN).ranges[0] == 1
    assert math.isnan(after(1.0, NAN, NAN).ranges[0])


def test_an_echo_lost_at_the_minimum_is_not_clear_until_the_robot_turns_away():
    assert after(1.0, INF).ranges[0] == 5
    assert after(0.16, 0.13, INF, 2.0).ranges[0] == 2
    readings = after(0.16, 0.13, INF, INF, INF)
    assert readings.ranges[0] == 0
    readings.move_to((0, 0, 1.0))
    readings.take_range(0, INF, 0.12, 5.0)
    assert readings.ranges[0] == 5


def test_a_scan_that_loses_its_echo_at_the_minimum_is_not_clear():
    readings = Readings(ROBOT)
    for beam in (0.16, 0.13, INF):
        full_scan(lambda angles, beam=beam: np.where(abs(angles) < 0.5, beam, 3), readings=readings)
    assert readings.ranges[AHEAD_LEFT] == 0
