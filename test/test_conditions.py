import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from falcs_ros.fuzzy.conditions import Matcher, Sample, Term, bell, mirrored
from falcs_ros.fuzzy.variation import covering, random_conditions
from falcs_ros.robot.perception import robot_schema
from falcs_ros.robot.profile import load_robot

SCHEMA = robot_schema(load_robot("p2dx"), "goal")
BEARING = 17


def test_a_bell_is_a_half_at_half_its_width():
    assert bell(np.array([0, 0.1, -0.1, 0.2]), 0.2, 2) == pytest.approx([1, 0.5, 0.5, 1 / 17])
    assert bell(0.9, np.inf, 2) == 1


def test_terms_join_by_product_and_an_angle_wraps():
    near, behind = Term(0, 0, 0.2, 1), Term(BEARING, 0.95, 0.2, 1)
    perception = np.zeros(18)
    perception[[0, BEARING]] = 0.2, 0.05
    degrees = Matcher([(), (near,), (behind,), (near, behind)], SCHEMA).degrees(perception)
    assert degrees == pytest.approx([1, 0.2, 0.5, 0.1])


@given(st.integers(0, 1000))
@settings(max_examples=20, derandomize=True, deadline=None)
def test_both_matchers_agree_and_a_mirrored_condition_matches_the_mirror_image(seed):
    rng = np.random.default_rng(seed)
    conditions, perceptions = random_conditions(20, SCHEMA, 3, rng), rng.random((30, 18))
    degrees = Matcher(conditions, SCHEMA).degrees(perceptions)
    assert pytest.approx(degrees, abs=1e-4) == Sample(perceptions, SCHEMA).degrees(conditions).T
    twins = Matcher([mirrored(each, SCHEMA) for each in conditions], SCHEMA)
    assert twins.degrees(SCHEMA.mirrored_perceptions(perceptions)) == pytest.approx(degrees)


def test_covering_follows_the_data():
    perceptions = np.random.default_rng(0).random((2000, 18))

    def thresholds(scale):
        found = covering(perceptions * scale, SCHEMA)
        return [term.width / 2 for (term,) in found if term.input == 3]

    assert thresholds(0.5) == pytest.approx(np.array(thresholds(1)) / 2, abs=1e-3)


def test_an_action_between_granules_is_a_mix_of_them():
    action = np.array([1.0, 0.125])
    weights = SCHEMA.granule_weights(action)
    assert sorted(weights[weights > 0]) == [0.25, 0.75]
    assert weights @ SCHEMA.granules == pytest.approx(action)
