"""Each formula and algorithm of the thesis, on a case worked by hand."""

import numpy as np
import pytest
from pytest import approx

from falcs_ros.fuzzy.conditions import bell
from falcs_ros.fuzzy.thesis import control, credit, functions, genetic, insertion, learning, merging
from falcs_ros.fuzzy.thesis import store as s
from falcs_ros.fuzzy.thesis.acting import actable, contributions, crisp_action
from falcs_ros.fuzzy.thesis.generation import cover, specialise
from falcs_ros.fuzzy.thesis.matching import above, anticipates, degrees_of
from falcs_ros.fuzzy.thesis.settings import ThesisSettings

TABLE = s.as_record(ThesisSettings())
FLAT = np.zeros(2, bool)
PROVEN = {"quality": 0.9, "payoff": 10, "experience": 30}


def rules(*classifiers):
    """On two inputs. Unless told, each covers (0.5, 0.5) from 0.45 to 0.55 and expects +0.1."""
    bells, stats = np.zeros((s.FIELDS, 2, 20), np.float32), np.zeros((s.FIELDS, 20))
    for row, given in enumerate(classifiers):
        cover(bells, stats, row, np.full(2, 0.5), 0, np.full(2, 0.1), TABLE)
        stats[s.SERIAL, row] = row
        for name, value in given.items():
            in_bells = name in (
                "centre",
                "width",
                "sharpness",
                "low",
                "high",
                "effect",
                "effect_width",
            )
            (bells if in_bells else stats)[getattr(s, name.upper()), ..., row] = value
    return bells, stats


def term(bells, row=0):
    return functions.edges(bells, s.CENTRE, 0, row)


def test_covering_takes_the_triplet_and_table_a1():
    bells, stats = rules({})
    assert bells[:, 0, 0] == approx([0.5, 0.1, 3, s.NO_LOW, s.NO_HIGH, 0.1, 0.05])
    assert stats[: s.BRED, 0] == approx([0, 1, 0.5, 1, 1])


def test_a_match_is_the_mean_membership_and_dont_care_is_one():
    degrees = degrees_of(
        *rules({}, {"width": [0, 0.1]}, {"numerosity": 0}), 3, FLAT, np.array([0.6, 0.55])
    )
    assert degrees == approx([(1 / 65 + 0.5) / 2, 0.75, -1], abs=1e-5)
    assert above(degrees, 0.7).tolist() == [1]


@pytest.mark.parametrize("sharpness", [1, 3, 10, 15])
def test_the_compiled_bell_is_the_shared_one_and_wraps(sharpness):
    bells, stats = rules({"centre": 0.02, "sharpness": sharpness})
    degree = degrees_of(bells, stats, 1, ~FLAT, np.full(2, 0.975))
    assert degree == approx([bell(0.045, 0.1, sharpness)], abs=1e-4)


def test_hash_means_no_change_only_if_switched_on():
    bells, _ = rules({"effect": 0, "effect_width": 0})
    assert anticipates(bells, 0, np.zeros(2), TABLE)
    assert not anticipates(bells, 0, np.full(2, 0.3), TABLE)
    assert anticipates(
        bells, 0, np.full(2, 0.3), s.as_record(ThesisSettings(hash_is_no_change=False))
    )


def test_the_actable_and_action_sets():
    _, stats = rules({"granule": 0}, {"granule": 1}, {"granule": 1})
    assert actable(stats, np.arange(3), np.array([True, False])).tolist() == [0]
    assert learning.action_set_of(stats, np.arange(3), 1, -1).tolist() == [1, 2]
    assert learning.action_set_of(stats, np.arange(3), 1, 0).tolist() == [0, 1, 2]


def test_the_centre_of_gravity_is_scaled_by_payoff():
    shares = contributions(np.array([0.8, 0.8, 1], np.float32), np.array([10.0, 5, 0]))
    assert shares == approx([2 / 3, 1 / 3, 0])
    assert crisp_action(shares, np.array([[1.0], [-1], [0.5]])) == approx([1 / 3])
    assert contributions(np.array([0.9, 0.3], np.float32), np.ones(2)) == approx([0.75, 0.25])


def test_algorithm_3_widens_within_bounds_or_sharpens():
    bells, _ = rules({}, {"low": 0.445})
    for row in (0, 1):
        functions.enhance(bells, row, FLAT, np.array([0.25, 0.5]), TABLE)
    assert term(bells) == approx((0.44, 0.55)) and term(bells, 1) == approx((0.445, 0.55))
    assert bells[s.SHARPNESS, :, 0] == approx([3, 3.05])


def test_algorithm_4_narrows_and_moves_a_bound_or_blunts():
    bells, _ = rules({"high": 0.61})
    functions.inhibit(bells, 0, FLAT, np.array([0.51, 0.9]), TABLE)
    assert term(bells) == approx((0.45, 0.548))
    assert bells[s.HIGH, :, 0] == approx([0.6, 0.61])
    assert bells[s.SHARPNESS, :, 0] == approx([3, 2.95])


def test_algorithm_2_moves_quality_deletes_and_covers_only_when_needed():
    def step(*classifiers):
        bells, stats = rules(*classifiers)
        rows = np.arange(len(classifiers))
        count = learning.anticipatory_learning(
            bells,
            stats,
            len(rows),
            FLAT,
            rows,
            rows,
            np.full(2, 0.5),
            0,
            np.full(2, 0.1),
            0.0,
            1,
            TABLE,
        )
        return stats[:, :count]

    stats = step({}, {"effect": -0.3}, {"effect": -0.3, "quality": 0.16})
    assert stats[s.QUALITY] == approx([0.575, 0.425, 0.136])
    assert stats[s.NUMEROSITY].tolist() == [1, 1, 0] and stats[s.EXPERIENCE].tolist() == [2, 2, 2]
    assert step({"effect": -0.3}).shape[1] == 2


def test_specialising_names_the_input_that_was_misjudged():
    bells, stats = rules({"width": 0})
    assert specialise(bells, stats, 0, 1, np.array([0.2, 0.8]), np.array([0.1, -0.2]), TABLE)
    assert bells[s.WIDTH, :, 1] == approx([0, 0.1]) and bells[s.EFFECT, :, 1] == approx([0.1, -0.2])
    assert not specialise(bells, stats, 1, 2, np.array([0.2, 0.8]), np.array([0.1, 0.4]), TABLE)


def test_formulas_3_19_to_3_21():
    _, stats = rules(*[{"payoff": 0}] * 5, {"payoff": 20}, {"payoff": 12, "quality": 1})
    assert credit.prospect(stats, np.array([5, 6])) == 12
    acting, shares, chain = np.array([0, 1, 2]), np.array([0.5, 0.4, 0.1]), np.array([3.0, 4, -1])
    credit.reinforce(stats, 7, np.array([0]), acting, shares, chain, 10.0, TABLE)
    assert stats[s.PAYOFF, :5] == approx([1.5, 0.2, 0, 1.2, 0.6])


@pytest.mark.parametrize(
    "flaw",
    [
        {},
        {"width": 0.05},
        {"granule": 1},
        {"effect": 0.3},
        {"low": -2},
        {"quality": 0.5},
        {"payoff": 1},
        {"experience": 1},
    ],
)
def test_algorithm_5_needs_every_clause(flaw):
    assert insertion.subsumes(*rules(PROVEN | {"width": 0.2} | flaw, {}), 0, 1) == (not flaw)


def test_insertion_subsumes_or_merges_into_a_clone_or_adds():
    def offered(candidate):
        bells, stats = rules(PROVEN, candidate)
        return insertion.insert(bells, stats, 1, np.arange(1), 1, TABLE), bells, stats

    count, _, stats = offered({"width": 0.05})
    assert count == 1 and stats[[s.NUMEROSITY, s.QUALITY], 0] == approx([2, 0.915])
    count, bells, _ = offered({"centre": 0.55})
    assert (
        count == 2 and term(bells) == approx((0.45, 0.55)) and term(bells, 1) == approx((0.45, 0.6))
    )
    count, bells, _ = offered({"centre": 0.9})
    assert count == 2 and term(bells, 1) == approx((0.85, 0.95))


def test_forced_merging_follows_formula_3_18():
    other = {"centre": 0.55, "quality": 0.85, "payoff": 20, "experience": 45, "numerosity": 2}
    bells, stats = rules(PROVEN | {"high": 0.58}, other)
    control.compact(bells, stats, 2, TABLE)
    assert term(bells) == approx((0.45, 0.58))
    assert stats[s.PAYOFF : s.BRED, 0] == approx([17.5, 0.85, 75, 3]) and not stats[s.NUMEROSITY, 1]


@pytest.mark.parametrize(
    "flaw",
    [
        {},
        {"granule": 1},
        {"centre": 0.9},
        {"quality": 0.8},
        {"payoff": 0},
        {"payoff": 31},
        {"experience": 25},
    ],
)
def test_merging_needs_every_clause(flaw):
    assert merging.mergeable(*rules(PROVEN, PROVEN | flaw), 0, 1, TABLE) == (not flaw)


def test_a_brood_is_more_general_and_comes_only_when_due():
    always = s.as_record(ThesisSettings(mutation=1, dont_care_share=1))
    bells, stats = rules({})
    rows = np.arange(1)
    assert genetic.breed(bells, stats, 1, rows, rows, 25, always) == 1
    assert genetic.breed(bells, stats, 1, rows, rows, 26, always) > 1
    assert bells[s.WIDTH, :, :2].T.ravel() == approx([0.1, 0.1, 0, 0])


def test_crossover_takes_whole_terms_and_no_effects():
    bells, _ = rules({}, {"centre": 0.9, "width": 0.3, "effect": -0.2})
    genetic.cross(bells, 1, 0, 1, 2)
    assert bells[[s.CENTRE, s.WIDTH, s.EFFECT], :, 0].ravel() == approx(
        [0.5, 0.9, 0.1, 0.3, 0.1, 0.1]
    )


def test_algorithm_6_deletes_poor_quality_and_then_low_payoff():
    _, stats = rules({"quality": 0.1, "payoff": 9}, {"payoff": 1}, {"payoff": 2}, {"payoff": 3})
    control.enforce_size(stats, np.arange(4), s.as_record(ThesisSettings(match_set_size=2)))
    assert stats[s.NUMEROSITY, :4].tolist() == [0, 0, 1, 1]


def test_pruning_spares_a_bad_classifier_with_no_alternative():
    bells, stats = rules({"payoff": -30}, {}, {"payoff": -30, "centre": 0.9})
    control.prune(bells, stats, 3, FLAT, TABLE)
    assert stats[s.NUMEROSITY, :3].tolist() == [0, 1, 1]
