from pathlib import Path

import gymnasium as gym
import pytest
from gymnasium.utils.env_checker import check_env

from falcs_ros.envs.tmaze import TMazeEnv
from falcs_ros.training.latent import latent_run

OPTIMA = {
    "Woods1": 27 / 16,
    "MazeF1": 9 / 5,
    "MazeF2": 15 / 6,
    "MazeF3": 27 / 8,
    "Maze4": 91 / 26,
    "Maze5": 166 / 36,
    "Maze6": 187 / 36,
}
# The slides' table: a row for each of north, west, south and east; a column for each of S, 1, 2, 3, F and E.
PERCEPTIONS = """
10000 01110 00110 01100 10001 10000
00010 11100 01100 11000 00011 00010
00100 11010 11000 10010 00101 00100
01000 10110 10010 00110 01001 01000
"""


@pytest.mark.parametrize("name", OPTIMA)
def test_routes_are_exactly_optimal(falcs, name):
    result = falcs.json(f"maze {name} --steps 3000 --seed 5")
    assert result["knowledge"] == 1 and result["steps_to_food"] == result["optimum"] == OPTIMA[name]


def test_sequences_cross_an_aliased_cell(falcs):
    assert falcs.json("maze mazef4")["steps_to_food"] == 4.5
    Path("single.yaml").write_text("longest_sequence: 1")
    assert falcs.json("maze mazef4 --settings single.yaml")["steps_to_food"] > 4.5


@pytest.mark.parametrize("name", ["Maze4-v0", "TMaze-v0"])
def test_gymnasiums_checker(name):
    check_env(gym.make(f"falcs_ros.envs:{name}").unwrapped)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("####\n#.F\n####", "ragged: line 2 has 3 cells"),
        ("###\n#.#\n###", "no food"),
        ("#####\n#.#F#\n#####", "unreachable from row 2, column 2"),
        ("####\n#xF#\n####", "line 2: 'X' is not"),
    ],
)
def test_a_bad_maze_is_named(falcs, text, message):
    Path("m.txt").write_text(text)
    assert message in falcs("maze m.txt", status=2)


def test_a_maze_as_typed(falcs):
    Path("m.txt").write_bytes(b"\xef\xbb\xbf\r\n# # # # #\r\n# . . f #  \r\n# # # # #\r\n\r\n")
    assert falcs.json("maze m.txt --steps 300")["steps_to_food"] == 1.5


def test_the_t_maze_gives_the_slides_perceptions():
    made = [
        "".join(str(int(bit)) for bit in TMazeEnv()._place(cell, heading))
        for heading in range(4)
        for cell in "S123FE"
    ]
    assert made == PERCEPTIONS.split()


@pytest.mark.parametrize("food", "FE")
def test_latent_learning(falcs, food):
    result = falcs.json(f"tmaze --food {food} --runs 12")
    assert (result["first_try"], result["mean_actions"]) == (1, 5) and 0.1 < result[
        "control_first_try"
    ] < 0.9
    assert Path(result["plot"]).stat().st_size > 5000
    assert latent_run(TMazeEnv(), food, 0, settings={"longest_sequence": 1}) != (True, 5)
