"""The compiled simulator, against cases worked by hand and against shapely."""

import math
from dataclasses import replace

import numpy as np
import pytest
import shapely

from falcs_ros.robot.profile import Sensor, load_robot
from falcs_ros.sim.shapes import Obstacle, Room
from falcs_ros.sim.simulator import Faults, Simulator
from falcs_ros.sim.world import World, load_world

PIONEER = replace(load_robot("p2dx"), noise=0.0)
ONE_SONAR = replace(PIONEER, sensors=(Sensor("ahead", 0),))
WORLDS = ["env1", "env4", "random:1", "random:2", "deadends:3"]


def placed(pose, *obstacles, robot=PIONEER, faults=None):
    world = World.of_room(Room((10, 10), "room", obstacles))
    simulator = Simulator(world, robot, np.random.default_rng(0), faults)
    simulator.place(pose)
    return simulator


def readings(simulator):
    simulator.sense()
    return simulator.ranges.copy()


def free_poses(world, rng, count):
    points = rng.uniform(0, world.width, (count, 2))
    points = points[shapely.contains_xy(world.floor.buffer(-0.3), *points.T)]
    assert len(points) > count / 4
    return [(x, y, rng.uniform(-math.pi, math.pi)) for x, y in points]


def echo(world, x, y, angle, reach):
    ray = shapely.LineString([(x, y), (x + reach * math.cos(angle), y + reach * math.sin(angle))])
    hits = ray.intersection(world.floor.boundary)
    return reach if hits.is_empty else hits.distance(shapely.Point(x, y))


@pytest.mark.parametrize("name", WORLDS)
def test_sonars_agree_with_brute_force(name):
    world, rng = load_world(name), np.random.default_rng(1)
    simulator = Simulator(world, PIONEER, rng)
    for x, y, heading in free_poses(world, rng, 20):
        simulator.place((x, y, heading))
        expected = []
        for sensor in PIONEER.sensors:
            at = complex(x, y) + complex(sensor.x, sensor.y) * np.exp(1j * heading)
            angles = heading + np.radians(sensor.angle + np.array([-7.5, 0, 7.5]))
            expected.append(min(echo(world, at.real, at.imag, angle, 5) for angle in angles))
        assert simulator.sense() == pytest.approx(min(expected))
        assert simulator.ranges == pytest.approx(expected)


@pytest.mark.parametrize("name", WORLDS)
def test_scans_along_the_axes_and_diagonals_agree_with_brute_force(name):
    world, rng = load_world(name), np.random.default_rng(2)
    simulator, angles = Simulator(world, PIONEER, rng), np.arange(8) * math.pi / 4
    for x, y, _ in free_poses(world, rng, 20):
        simulator.place((x, y, 0))
        assert simulator.scan(angles) == pytest.approx([echo(world, x, y, a, 20) for a in angles])


@pytest.mark.parametrize("name", WORLDS)
@pytest.mark.parametrize("limit", [0.3, 4.0])
def test_clearance_agrees_with_brute_force(name, limit):
    world = load_world(name)
    xs, ys = np.random.default_rng(3).uniform(-1, 11, (2, 500))
    gaps = shapely.distance(shapely.points(xs, ys), world.floor.boundary)
    expected = np.minimum(gaps, limit) * shapely.contains_xy(world.floor, xs, ys)
    assert world.clearance(xs, ys, limit) == pytest.approx(expected)


@pytest.mark.parametrize("name", WORLDS)
def test_wild_driving_never_enters_a_wall(name):
    world, rng = load_world(name), np.random.default_rng(4)
    simulator = Simulator(world, PIONEER, rng)
    simulator.place(free_poses(world, rng, 20)[0])
    places, contacts = [], 0
    for speed, turn_rate in rng.uniform(-3, 3, (1000, 2)):
        simulator.drive(speed, turn_rate, 0.5)
        places.append(simulator.pose[:2].copy())
        contacts += simulator.contact
    assert contacts > 20
    assert shapely.contains(world.floor, shapely.points(places)).all()
    assert shapely.distance(shapely.points(places), world.floor.boundary).min() > 0.22 - 1e-9


def test_a_ray_aimed_at_a_corner_does_not_slip_through():
    assert placed((5, 5, 0)).scan(np.array([math.pi / 4])) == pytest.approx([5 * math.sqrt(2)])


def test_a_quarter_circle():
    simulator = placed((5, 5, 0))
    simulator.drive(0.5, 0.5, math.pi)
    assert simulator.pose == pytest.approx([6, 6, math.pi / 2])
    assert (simulator.speed, simulator.turn_rate, simulator.contact) == (0.5, 0.5, False)


def test_contact_stops_the_robot_and_it_can_back_away():
    simulator = placed((9, 5, 0))
    simulator.drive(0.5, 0, 2)
    assert simulator.contact
    assert 9.78 - 0.22 / 4 <= simulator.pose[0] <= 9.78
    assert simulator.speed == pytest.approx((simulator.pose[0] - 9) / 2)
    simulator.drive(-0.5, 0, 1)
    assert (simulator.speed, simulator.contact) == (-0.5, False)


@pytest.mark.parametrize("radius", [0.01, 0.22])
def test_the_longest_step_does_not_jump_the_thinnest_wall(radius):
    wall = Obstacle("wall", points=((5, 0), (5, 10)), thickness=0.001)
    simulator = placed((2, 5, 0), wall, robot=replace(PIONEER, radius=radius))
    simulator.drive(3, 0, 2)
    assert simulator.contact
    assert 5 - 1.3 * radius < simulator.pose[0] < 5 - radius


def test_a_cone_reads_its_nearest_edge():
    slanted = (8, 5, math.radians(30))
    assert placed(slanted, robot=ONE_SONAR).sense() == pytest.approx(2 / math.cos(math.pi / 8))
    beam = replace(ONE_SONAR, cone=0.0)
    assert placed(slanted, robot=beam).sense() == pytest.approx(2 / math.cos(math.pi / 6))


def test_readings_stay_within_the_sensors_range():
    robot = replace(ONE_SONAR, min_range=0.5, noise=0.05)
    assert placed((9.7, 5, 0), robot=robot).sense() == 0.5
    far = placed((1, 5, 0), robot=robot)
    assert max(far.sense() for _ in range(100)) == 5


def test_noise_is_a_share_of_the_reading():
    simulator = placed((8, 5, 0), robot=replace(ONE_SONAR, noise=0.01))
    samples = np.array([simulator.sense() for _ in range(4000)])
    assert samples.mean() == pytest.approx(2, abs=0.002)
    assert samples.std() == pytest.approx(0.02, rel=0.05)
    assert len(set(samples)) == 4000


def test_swapped_motors_turn_the_other_way():
    simulator = placed((5, 5, 0), faults=Faults(swapped_motors=True))
    simulator.drive(0.5, 0.5, math.pi)
    assert simulator.pose == pytest.approx([6, 4, -math.pi / 2])


def test_a_dead_left_wheel_is_the_pivot():
    simulator = placed((5, 5, 0), faults=Faults(left_wheel=0))
    simulator.drive(0.4, 0, 1)
    assert simulator.speed == pytest.approx(0.2)
    assert math.dist(simulator.pose[:2], (5, 5.165)) == pytest.approx(0.165)


def test_a_turned_ring_reports_from_other_places():
    sound = readings(placed((3, 2, 0.4)))
    turned = readings(placed((3, 2, 0.4), faults=Faults(ring_turn=2)))
    assert turned == pytest.approx([*sound[2:], *sound[:2]])
