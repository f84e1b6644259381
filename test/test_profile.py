"""Robot profiles, good and bad."""

import pytest

from falcs_ros.base.errors import InputError
from falcs_ros.robot.profile import builtin_robots, load_robot

ROVER = """\
radius: 0.11
max_speed: 0.2
max_turn_rate: 1.0
max_range: 2.0
sensors:
  - {name: ahead, angle: 0}
"""


@pytest.fixture
def load(tmp_path):
    def written(text):
        (tmp_path / "rover.yaml").write_text(text)
        return load_robot(tmp_path / "rover.yaml")

    return written


@pytest.mark.parametrize("name", builtin_robots())
def test_built_in_robots_load_in_any_letter_case(name):
    assert load_robot(name.upper()).name == name


def test_thresholds_follow_the_radius_unless_given(load):
    robot = load(ROVER + "goal_range: 7")
    assert robot.name == "rover"
    assert (robot.collision_distance, robot.near_distance, robot.goal_range) == (0.075, 0.25, 7)


def test_spelling_habits_change_nothing(load):
    typed = ROVER.replace("max_speed: 0.2", "Max-Speed: 2e-1").replace("2.0", "'2'")
    assert load(typed.replace("\n", "  \r\n\r\n")) == load(ROVER)


@pytest.mark.parametrize(
    "text, cause",
    [
        (ROVER.replace("radius", "raduis"), "did you mean 'radius'"),
        (ROVER.replace("0.11", "110"), "radius: 110 is above the most allowed, 2 m"),
        (ROVER.replace("0.2", ".nan"), "max_speed: expected a number"),
        (ROVER.replace("0.2", "nan"), "max_speed: expected a finite number"),
        (ROVER.replace("0.2", "0,2"), "max_speed: expected a number in m/s, not '0,2'"),
        (ROVER.replace(", angle: 0", ""), "sensors: item 1: 'angle' is missing"),
        (ROVER[:28], "'max_turn_rate' is missing"),
        (ROVER[:-4], "not valid YAML"),
        (ROVER + "  - {name: Ahead, angle: 5}", "'ahead' is empty or already taken"),
        (ROVER + "  - {name: x, angle: 5}\n" * 128, "1 to 128, not 129"),
        (ROVER + "min_range: 3", "min_range must be under max_range"),
        (ROVER + "name:", "name: it is empty"),
    ],
    ids=lambda value: value[-24:],
)
def test_a_bad_profile_names_the_file_and_the_cause(load, text, cause):
    with pytest.raises(InputError, match=f"rover.yaml: .*{cause}"):
        load(text)


def test_a_misspelt_robot():
    with pytest.raises(InputError, match="did you mean 'p2dx'"):
        load_robot("p2xd")
