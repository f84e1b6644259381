"""World files, generated worlds and their limits."""

import math
import re
from itertools import combinations
from pathlib import Path

import numpy as np
import pytest

from falcs_ros.base.errors import InputError
from falcs_ros.sim import generate
from falcs_ros.sim.world import builtin_worlds, load_world


@pytest.fixture
def load(tmp_path):
    def written(*obstacles, size="[10, 8]", text=None):
        lines = "".join(f"- {obstacle}\n" for obstacle in obstacles)
        (tmp_path / "lab.yaml").write_text(text or f"size: {size}\nobstacles:\n{lines}")
        return load_world(tmp_path / "lab.yaml")

    return written


@pytest.mark.parametrize(
    "obstacle, area",
    [
        ("{shape: box, at: [5, 4], size: [2, 1], angle: 30}", 2),
        ("{shape: box, at: [0, 0], size: [2, 2]}", 1),
        ("{Shape: Circle, at: [5, 4], radius: 1}", 12 * math.sin(math.pi / 12)),
        ("{shape: polygon, points: [[1, 1], [4, 1], [1, 3]]}", 3),
        ("{shape: wall, points: [[1, 1], [4, 1], [4, 3]], thickness: 1e-1}", 0.5),
    ],
)
def test_free_area_by_hand(load, obstacle, area):
    world = load(obstacle)
    assert (world.name, world.width, world.height) == ("lab", 10, 8)
    assert world.free_area == pytest.approx(80 - area)


@pytest.mark.parametrize("nothing", ["", "[]", "null", "~"])
def test_an_empty_room(load, nothing):
    assert load(text=f"size: [3, 2]\nobstacles: {nothing}").free_area == 6


def test_the_manuals_example_loads(load):
    page = (Path(__file__).parents[1] / "docs" / "worlds.md").read_text()
    assert 40 < load(text=re.search("```yaml\n(.*?)```", page, re.DOTALL)[1]).free_area < 48


def test_the_four_environments_are_built_in():
    assert {"env1", "env2", "env3", "env4"} <= set(builtin_worlds())
    assert load_world("ENV1").free_area == pytest.approx(64 - math.pi * 0.64, abs=0.03)


@pytest.mark.parametrize("kind", ["random", "deadends"])
def test_a_seed_gives_one_world(kind):
    first, again, other = (load_world(f"{kind}:{seed}").floor for seed in (3, 3, 4))
    assert first == again != other


def test_clutter_keeps_its_distance():
    for seed in range(30):
        obstacles = generate.clutter(seed).obstacles
        centres = [obstacle.at or np.mean(obstacle.points, axis=0) for obstacle in obstacles]
        assert len(centres) == 12
        assert min(math.dist(*pair) for pair in combinations(centres, 2)) > 1.899


@pytest.mark.parametrize(
    "obstacle, cause",
    [
        ("{shape: cirle, at: [1, 1], radius: 1}", "item 1: shape: .*did you mean 'circle'"),
        ("{shape: circle, at: [1, 1]}", "a circle needs 'radius'"),
        ("{shape: circle, at: [1, 1], radius: 1, size: [1, 1]}", "takes no 'size'"),
        ("{shape: box, at: [1, 1], size: [1, 1], thickness: 0.1}", "takes no 'thickness'"),
        ("{shape: circle, at: [1, 9], radius: 1}", r"\(1, 9\) is outside the room"),
        ("{shape: circle, at: [1], radius: 1}", "at: expected 2 values, not 1"),
        ("{shape: circle, at: [1, 1], radius: inf}", "finite"),
        ("{shape: circle, at: [1, 1], radius: 50}", "no free floor"),
        ("{shape: circle, at: [1, 1", "not valid YAML"),
        ("{shape: wall, points: [[1, 1], [1, 1]]}", "2 to 200 different points"),
        ("{shape: polygon, points: [[1, 1], [2, 2], [2, 1], [1, 2]]}", "crosses itself"),
    ],
)
def test_a_bad_obstacle_names_the_file_and_the_cause(load, obstacle, cause):
    with pytest.raises(InputError, match=f"lab.yaml: .*{cause}"):
        load(obstacle)


@pytest.mark.parametrize(
    "name, cause",
    [
        ("evn3", "did you mean 'env3'"),
        ("random:-1", "whole number"),
        ("random", "did you mean 'random:SEED'"),
        ("absent.yaml", "cannot be read"),
        ("~nobody-here/lab.yaml", "cannot be read"),
        pytest.param("x" * 300, "unknown world", id="overlong"),
    ],
)
def test_a_bad_name(name, cause):
    with pytest.raises(InputError, match=cause):
        load_world(name)


def test_the_largest_room_with_the_most_obstacles_loads(load):
    boxes = (
        f"{{shape: box, at: [{x}, {y}], size: [1, 1]}}"
        for x in range(1, 200, 2)
        for y in range(1, 200, 2)
    )
    assert load(*boxes, size="[200, 200]").free_area == pytest.approx(30_000)


def test_worlds_past_a_limit_are_refused(load):
    post = "{shape: circle, at: [1, 1], radius: 1}"
    with pytest.raises(InputError, match="201 is above the most allowed, 200 m"):
        load(size="[201, 5]")
    with pytest.raises(InputError, match="10001 items; the limit is 10000"):
        load(*[post] * 10_001)
    with pytest.raises(InputError, match="edges; the limit is 50000"):
        load(*[post] * 2100)
    ends = np.random.default_rng(0).uniform(0, 8, (2000, 2, 2)).round(3).tolist()
    with pytest.raises(InputError, match="meet more often than the limit"):
        load(*(f"{{shape: wall, points: {points}}}" for points in ends))
    with pytest.raises(InputError, match="too crowded"):
        load(*(f"{{shape: wall, points: [[{x}e-3, 0], [{x + 5000}e-3, 8]]}}" for x in range(1100)))
