import math
from types import SimpleNamespace as Message

import numpy as np
import pytest

from falcs_ros.base.errors import InputError
from falcs_ros.robot.frames import Frames
from falcs_ros.robot.inputs import cloud_points, sources
from falcs_ros.robot.profile import load_robot
from falcs_ros.robot.readings import Readings, SensorSettings
from falcs_ros.robot.sweep import Sweep

INF, NAN = math.inf, math.nan


def wired(kind, robot="p2dx", **settings):
    readings = Readings(load_robot(robot), SensorSettings(**settings))
    return readings, sources(kind, readings)


def scan(ranges, low=0.12):
    step = math.tau / len(ranges)
    return Message(ranges=ranges, angle_min=0, angle_increment=step, range_min=low, range_max=5.0)


def cloud(points, number="<f4"):
    data = np.array(points, number)
    size = data.itemsize
    fields = [
        Message(name=name, offset=size * n, datatype=6 + size // 4) for n, name in enumerate("xy")
    ]
    layout = {"height": 1, "width": len(data), "point_step": 2 * size, "row_step": data.nbytes}
    return Message(fields=fields, data=data.tobytes(), is_bigendian=number[0] == ">", **layout)


@pytest.mark.parametrize(
    "rays, expected",
    [([2, 1.5, INF, 3, 2], 1.5), ([INF] * 5, 5), ([1, 0, NAN], 1), ([1, -INF], 0), ([0], NAN)],
)
def test_a_sonar_of_several_rays_reads_the_nearest_valid_one(rays, expected):
    readings, inputs = wired("scans")
    inputs[3].take(scan(rays))
    assert inputs[3].topic == "sonar/scan_3"
    assert readings.ranges[3] == pytest.approx(expected, nan_ok=True)


@pytest.mark.parametrize("number", ["<f4", ">f4", "<f8"])
def test_cloud_points_find_their_sonars_by_angle_and_are_measured_from_them(number):
    readings, [source] = wired("cloud")
    # The two sonars on the left are parallel, and 0.23 m apart.
    points = [(0, 0), (-0.155, 4.13), (NAN, 1), (0.075, -5.14), (0.075, 1.13), (0, 0)]
    source.take(cloud(points, number))
    assert readings.ranges[[0, 15, 7]] == pytest.approx([1, 4, 5])
    assert np.isnan(readings.ranges).sum() == 13


def test_a_malformed_or_empty_cloud_is_no_reading():
    short, nameless = cloud([(1, 1)] * 3), cloud([(1, 1)])
    short.data, nameless.fields = short.data[:10], []
    for message in (short, nameless, cloud(np.empty((0, 2)))):
        readings, [source] = wired("cloud")
        source.take(message)
        assert not len(cloud_points(message)) and readings.trouble == "no range reading is valid"


def test_the_kheperas_raw_values():
    readings, [infrared, ultrasound] = wired("khepera", "khepera4")
    infrared.take(Message(data=[0, 30, 260, 950, 1023, 5000, NAN]))
    ultrasound.take(Message(data=[0, 25, 250, 1000, 2000]))
    expected = [1, 1, 0.06, 0, 0, NAN, NAN, NAN, 0.25, 0.25, 1, 1, NAN]
    assert readings.ranges == pytest.approx(expected, nan_ok=True)


@pytest.mark.parametrize("kind, topic", [("range", "sonar"), ("scan", "s{}"), ("khepera", "")])
def test_an_input_that_cannot_fit_is_refused(kind, topic):
    with pytest.raises(InputError, match=f"sensor:={kind}"):
        wired(kind, sensor_topic=topic)


def test_a_scan_with_every_special_value_gives_a_finite_perception():
    readings, [source] = wired("scan", "turtlebot3")
    source.take(scan([1, INF, 0, NAN, -INF]))
    assert readings.ranges[[0, 3, 6, 10, 13]] == pytest.approx(
        [1.032, 3.5, NAN, NAN, 0], nan_ok=True
    )
    assert np.isfinite(readings.finite()).all()


def test_zero_beams_can_mean_clear_unless_the_lidar_is_covered():
    readings, [source] = wired("scan", "turtlebot3", zero_beam="clear")
    source.take(scan([0] * 180 + [2] * 180))
    assert readings.ranges[4] == 3.5
    for _ in range(2):
        source.take(scan([0] * 360))
    assert readings.blind


def test_every_beam_at_its_minimum_is_trouble_but_one_wall_is_not():
    readings, [source] = wired("scan", "turtlebot3", scan_x=-0.032)
    source.take(scan([0.15] * 360, low=0.15))
    assert "its minimum" in readings.trouble
    source.take(scan([0.15] * 180 + [1] * 180, low=0.15))
    assert not readings.trouble


def test_a_sweep_waits_for_all_at_first_and_later_only_so_long():
    sweep = Sweep("ab", patience=1)

    def after(topic, now):
        sweep.hear(topic, now)
        return sweep.take(now)

    heard = [("a", 0), ("a", 2), ("b", 3), ("a", 4), ("a", 5), ("b", 5.1), ("b", 5.2)]
    assert [after(*each) for each in heard] == [False, False, True, False, True, True, False]
    assert sweep.silent("abc", since=5.1) == ["a", "c"]


def link(parent, child, x=0.0, degrees=0.0):
    half = math.radians(degrees) / 2
    rotation = Message(x=0, y=0, z=math.sin(half), w=math.cos(half))
    transform = Message(translation=Message(x=x, y=0, z=0), rotation=rotation)
    return Message(header=Message(frame_id=parent), child_frame_id=child, transform=transform)


def test_points_go_up_and_down_the_tree_of_frames():
    frames = Frames()
    frames.take([link("map", "odom", 1, 90), link("/map", "dock", 4), link("map", "bad", NAN)])
    frames.take([link("hen", "egg"), link("egg", "hen")])
    assert frames.convert((0, 2, 0), "dock", "odom") == pytest.approx((2, -3))
    assert frames.convert((0, 0, 0), "bad", "odom") is None
    assert frames.convert((0, 0, 0), "egg", "odom") is None
