"""ROS maps as worlds, and worlds as ROS maps."""

import math
import os
from pathlib import Path

import gymnasium as gym
import numpy as np
import pytest
import shapely
from PIL import Image

from falcs_ros.base.errors import InputError
from falcs_ros.robot.profile import load_robot
from falcs_ros.sim.floor import Floor
from falcs_ros.sim.occupancy import outline
from falcs_ros.sim.shapes import Obstacle, Room
from falcs_ros.sim.world import World, load_world

PIONEER = load_robot("p2dx")
FIELDS = {
    "resolution": 0.5,
    "origin": [10, 20, 0],
    "negate": 0,
    "occupied_thresh": 0.65,
    "free_thresh": 0.196,
}
# The top row comes first, so this is an L.
ELL = np.array([[255, 0, 0], [255, 255, 255]], np.uint8)
ELL_FLOOR = shapely.box(10, 20, 11.5, 20.5) | shapely.box(10, 20, 10.5, 21)


@pytest.fixture
def load(tmp_path):
    def load_map(picture=ELL, file="pictures/map.png", **changes):
        path = tmp_path / file
        path.parent.mkdir(exist_ok=True)
        if isinstance(picture, bytes):
            path.write_bytes(picture)
        else:
            (picture if isinstance(picture, Image.Image) else Image.fromarray(picture)).save(path)
        fields = {"image": file, **FIELDS, **changes}
        lines = (f"{key}: {value}\r\n" for key, value in fields.items() if value is not None)
        (tmp_path / "map.yaml").write_text("".join(lines))
        return load_world(tmp_path / "map.yaml")

    return load_map


@pytest.mark.parametrize(
    "picture, changes",
    [
        (ELL, {}),
        (ELL, {"file": "map.pgm", "mode": "Trinary", "saved_by": "a mapper"}),
        (ELL, {"file": "map.bmp", "mode": "scale"}),
        (b"P2\n# a comment\n3 2\n15\n15 0 12\n15 15 15\n", {"file": "map.pgm"}),
        (
            b"P5 3 2 65535\n" + (ELL.astype(int) * 250 + 300).astype(">u2").tobytes(),
            {"file": "map.pgm"},
        ),
        (ELL.astype(np.uint16) * 250 + 300, {}),
        (ELL > 0, {}),
        (Image.fromarray(ELL).convert("RGB").quantize(2), {}),
        (Image.fromarray(ELL).convert("RGBA"), {}),
        (np.dstack([ELL | 255, ELL | 254]), {}),
        (255 - ELL, {"negate": 1}),
        (255 - ELL, {"negate": "true"}),
        (np.where(ELL, 0, 1).astype(np.uint8), {"mode": "raw", "negate": 1}),
    ],
    ids=lambda value: str(value) if isinstance(value, dict) else type(value).__name__,
)
def test_every_form_of_a_map_gives_the_same_world(load, picture, changes):
    world = load(picture, **changes)
    assert world.floor.equals(ELL_FLOOR)
    assert world.bounds == (10, 20, 11.5, 21)


@pytest.mark.parametrize(
    "changes, darkest",
    [({}, 206), ({"free_thresh": 0.25}, 192), ({"free_thresh": 0}, 255), ({"mode": "scale"}, 205)],
)
def test_the_threshold_decides_which_greys_are_floor(load, changes, darkest):
    world = load(np.arange(256, dtype=np.uint8)[None], resolution=1, **changes)
    assert world.floor.bounds == (10 + darkest, 20, 266, 21)


def test_a_map_turns_about_its_origin(load):
    world = load(origin=[10, 20, math.pi / 2])
    turned = shapely.box(9.5, 20, 10, 21.5) | shapely.box(9, 20, 10, 20.5)
    assert (world.floor ^ turned).area < 1e-9
    assert world.bounds == pytest.approx((9, 20, 10, 21.5))


@pytest.mark.parametrize("share", [0.2, 0.5, 0.8, 0.95])
def test_an_outline_is_exactly_its_pixels(share):
    free = np.random.default_rng(0).random((40, 50)) < share
    floor, (rows, columns) = outline(free), np.indices(free.shape)
    assert floor.is_valid and floor.area == free.sum()
    assert (shapely.contains_xy(floor, columns + 0.5, rows + 0.5) == free).all()


@pytest.mark.parametrize(
    "changes, message",
    [
        ({"image": "gone.pgm"}, "gone.pgm: cannot be read"),
        ({"image": None}, "'image' is missing"),
        ({"image": ""}, "expected a file's path"),
        ({"negate": None}, "'negate' is missing"),
        ({"resolution": 0}, "resolution: 0 is below"),
        ({"origin": [1, 2]}, "origin: expected 3 values"),
        ({"mode": "trinery"}, "did you mean 'trinary'"),
        ({"free_thresh": 0.7}, "must not be above"),
        ({"picture": b"hello"}, "is not a PGM"),
        ({"picture": b"P5 30 20 255\nshort"}, "cut short"),
        ({"picture": b"P5 6000 6000 255\n"}, "limit is 25,000,000"),
        ({"picture": b"P5 60000 60000 255\n"}, "limit of 25,000,000"),
        ({"picture": b"P5 3000 2 255\n"}, "limit is 1000 m"),
        ({"picture": np.random.default_rng(0).random((600, 600)) < 0.5}, "limit is 200,000"),
        ({"picture": ELL * 0}, "no free floor"),
    ],
)
def test_a_bad_map_is_refused(load, changes, message):
    with pytest.raises(InputError, match=f"map.yaml: .*{message}"):
        load(**changes)


def test_an_exported_map_is_the_same_world(falcs):
    first = falcs.json("world export building --to map --out a")["files"][0]
    second = falcs.json(f"world export {first} --to map --out b")["files"][0]
    drawn, once, twice = (load_world(name).floor for name in ("building", first, second))
    assert drawn.buffer(0.02).contains(once) and once.buffer(0.1).contains(drawn)
    assert (once ^ twice).area < 1e-6


def test_a_wall_thinner_than_a_pixel_stays_closed(falcs):
    Path("w.yaml").write_text(
        "{size: [4, 4], obstacles: [{shape: wall, points: [[1, 0], [3, 4]], thickness: 0.01}]}"
    )
    falcs("world export w.yaml --to map --resolution 0.2 --out .")
    assert len(load_world("w_map.yaml").floor.geoms) == 2


@pytest.mark.parametrize(
    "options",
    ["map --resolution 0.001", "map --resolution nan", "map --resolution 0", "sdf --resolution 1"],
)
def test_a_bad_resolution_writes_nothing(falcs, options):
    falcs(f"world export env1 --out a --to {options}", status=2)
    assert not Path("a").exists()


def test_a_tight_gap_shortens_paths_but_leads_to_no_goal():
    def floor_with(*walls):
        obstacles = tuple(Obstacle("wall", points=points) for points in walls)
        return Floor(World.of_room(Room((10, 10), "room", obstacles)), PIONEER)

    below_the_gap = ((3, 0), (3, 2))
    assert floor_with(below_the_gap, ((3, 2.7), (3, 10))).spots[:, 0].min() > 3
    with_a_way_round = floor_with(below_the_gap, ((3, 2.7), (3, 8)))
    assert with_a_way_round.spots[:, 0].min() < 1
    assert with_a_way_round.shortest_path((1, 2.35), (5, 2.35)) == pytest.approx(4, abs=0.11)


@pytest.mark.parametrize(
    "closed", [shapely.Polygon(), shapely.box(9, 3, 9.1, 4.7), shapely.box(15.9, 3, 16.1, 5)]
)
def test_the_building_has_two_ways_round(closed):
    building = load_world("building")
    spots = Floor(World("", building.floor - closed, building.bounds), PIONEER).spots
    rooms = [
        (3, 1.5),
        (7, 1.5),
        (14, 1.5),
        (2, 10.5),
        (9, 10.5),
        (13, 10),
        (5, 6),
        (11, 6),
        (17, 3),
    ]
    assert all(np.hypot(*(spots - room).T).min() < 0.1 for room in rooms)


@pytest.mark.skipif("FALCS_TEST_DATA" not in os.environ, reason="needs FALCS_TEST_DATA")
@pytest.mark.parametrize(
    "name, darkest, side",
    [
        ("depot", 192, 0.05),
        ("willow", 206, 0.1),
        ("building_31", 206, 0.05),
        ("ipa-apartment", 206, 0.05),
        ("levinelobby", 206, 0.05),
    ],
)
def test_real_maps_have_their_free_pixels_and_reachable_goals(name, darkest, side):
    image, description = sorted(Path(os.environ["FALCS_TEST_DATA"], "maps", name).glob("*.[py]*"))
    env = gym.make("falcs_ros.envs:Goal-v0", world=description)
    free = np.asarray(Image.open(image).convert("L")) >= darkest
    assert env.world.free_area == pytest.approx(free.sum() * side**2)
    for seed in range(10):
        env.reset(seed=seed)
        assert math.dist(env.start, env.goal) - 1e-6 <= env.shortest_path() < math.inf
