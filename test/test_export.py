"""Exports, read back as Gazebo, Stage and RViz would read them."""

import math
import re
from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
import shapely
import yaml
from shapely import affinity

from falcs_ros.base.files import shipped
from falcs_ros.robot.profile import builtin_robots, load_robot
from falcs_ros.sim.export import exported
from falcs_ros.sim.world import World, builtin_worlds, load_world

P2DX = load_robot("p2dx")


def floats(text):
    return list(map(float, text.split()))


def text_of(world, to, robot=P2DX):
    return next(iter(exported(world, robot, to).values()))


def sdf_walls(text):
    for wall in ElementTree.fromstring(text).findall(".//link[@name='room']/collision")[1:]:
        x, y, *_, heading = floats(wall.findtext("pose"))
        length, width, _ = floats(wall.findtext("geometry/box/size"))
        box = shapely.box(x - length / 2, y - width / 2, x + length / 2, y + width / 2)
        yield affinity.rotate(box, heading, use_radians=True)


def stage_walls(text):
    room = text.partition("position(")[0]
    pose, size = (
        floats(re.search(rf"\n  {key} \[(.*)\]", room)[1])[:2] for key in ("pose", "size")
    )
    corners = np.array([floats(point) for point in re.findall(r"point\[\d\] \[(.*?)\]", room)])
    stretched = ((corners - corners.min(axis=0)) / np.ptp(corners, axis=0) - 0.5) * size + pose
    return shapely.polygons(stretched.reshape(-1, 4, 2))


@pytest.mark.parametrize("to", ["sdf", "stage"])
@pytest.mark.parametrize("name", builtin_worlds())
def test_the_shipped_files_are_current(name, to):
    robot = load_robot("khepera1") if name == "tmaze" else P2DX
    for file, text in exported(load_world(name), robot, to).items():
        assert (shipped("worlds") / file).read_text() == text, "run `make worlds`"


@pytest.mark.parametrize(("to", "read"), [("sdf", sdf_walls), ("stage", stage_walls)])
def test_walls_line_every_edge_and_take_no_floor(to, read):
    ring = shapely.Point(-20, 5).buffer(4).difference(shapely.box(-21, 4, -20, 6))
    islands = ring.union(shapely.box(-10, 0, -8, 1))
    for world in (load_world("env4"), load_world("deadends:3"), World("", islands, islands.bounds)):
        walls = shapely.union_all(list(read(text_of(world, to))))
        assert walls.buffer(1e-4).contains(world.floor.boundary)
        assert walls.intersection(world.floor).area < walls.area / 100


@pytest.mark.parametrize("name", builtin_robots())
def test_every_form_has_the_profiles_sensors_in_order(name):
    robot, world = load_robot(name), load_world("env1")
    expected = np.array([(s.x, s.y, math.radians(s.angle)) for s in robot.sensors])
    files = exported(world, robot, "sdf") | exported(world, robot, "stage")
    sensors = ElementTree.fromstring(files["env1.sdf"]).findall(".//sensor")
    joints = ElementTree.fromstring(files["env1.urdf"]).findall("joint")
    in_sdf = [floats(sensor.findtext("pose")) for sensor in sensors]
    in_urdf = [floats(" ".join(joint.find("origin").attrib.values())) for joint in joints]
    for poses in (in_sdf, in_urdf):
        assert np.array(poses)[:, [0, 1, 5]] == pytest.approx(expected, abs=1e-6)
    in_stage = map(floats, re.findall(r"ranger\( pose \[(.*?)\]", files["env1.world"]))
    assert [(x, y, math.radians(a)) for x, y, _, a in in_stage] == pytest.approx(expected, abs=1e-6)
    frames = [joint.find("child").get("link") for joint in joints]
    assert frames == [sensor.findtext("gz_frame_id") for sensor in sensors]
    bridged = {link["gz_topic_name"] for link in yaml.safe_load(files["env1.bridge.yml"])}
    assert {sensor.findtext("topic") for sensor in sensors} < bridged


@pytest.mark.parametrize("to", ["sdf", "stage"])
def test_names_stay_text(to):
    name, floor = '../a"\ninclude "b" <c/> & \x01' + "é" * 300, shapely.box(0, 0, 4, 4)
    odd = exported(World(name, floor, floor.bounds), replace(P2DX, name=name), to)
    plain = "a_include_b_c"
    assert odd == exported(World(plain, floor, floor.bounds), replace(P2DX, name=plain), to)
    assert {file.partition(".")[0] for file in odd} == {plain}


def test_an_export_replaces_nothing_unasked(falcs):
    files = falcs.json("world export random:3 --to SDF --out there")["files"]
    assert files == [f"there/random_3.{kind}" for kind in ("sdf", "bridge.yml", "urdf")]
    falcs("world export random:3 --to stage --out there")
    Path(files[0]).unlink()
    Path(files[2]).write_text("mine")
    assert "already exists" in falcs("world export random:3 --to sdf --out there", status=2)
    assert Path(files[2]).read_text() == "mine" and not Path(files[0]).exists()
    falcs("world export random:3 --to sdf --out there --overwrite")
    assert "sonar_15" in Path(files[2]).read_text()


def test_a_robot_that_does_not_fit_is_refused(falcs):
    assert "does not fit" in falcs("world export tmaze --to stage --out there", status=2)
    assert not Path("there").exists()
