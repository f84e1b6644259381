"""The mechanisms of the default profile, each on a case whose answer is known."""

import numpy as np
import pytest

from falcs_ros.fuzzy.conditions import Sample, Term
from falcs_ros.fuzzy.credit import tamed
from falcs_ros.fuzzy.discovery import Discovery
from falcs_ros.fuzzy.dread import dreaded
from falcs_ros.fuzzy.memory import Batch, Memory
from falcs_ros.fuzzy.penalty import penalties
from falcs_ros.fuzzy.profiles import new_agent
from falcs_ros.fuzzy.regression import Design, Ridge, action_basis
from falcs_ros.fuzzy.schema import Input, Output, Schema
from falcs_ros.fuzzy.selection import blend, centre_of_gravity, neighbours
from falcs_ros.fuzzy.settings import DefaultSettings
from falcs_ros.fuzzy.transition import Transition

SCHEMA = Schema(tuple(Input(name) for name in "abc"), choices=("stay", "go"))


def taught(outcome, steps=1000, **settings):
    agent, rng = new_agent(SCHEMA, settings=settings), np.random.default_rng(1)
    for _ in range(steps):
        before, action = rng.uniform(0.1, 0.9, 3), rng.integers(2, size=1).astype(float)
        agent.observe(Transition(before, action, *outcome(before, action[0], rng)))
    return agent


def test_ridge_equals_the_plain_normal_equations():
    rng = np.random.default_rng(0)
    granule, basis = np.sort(rng.integers(2, size=50)), action_basis(SCHEMA)
    degrees, targets = rng.random((4, 50)), rng.random(50)
    features = (basis[granule][:, :, None] * degrees.T[:, None, :]).reshape(50, -1)
    plain = np.linalg.solve(features.T @ features + 3 * np.eye(12), features.T @ targets)
    ridge = Ridge(Design(granule, basis), degrees, 3)
    assert ridge.predict(ridge.fit(targets)) == pytest.approx(features @ plain, abs=1e-4)


def test_a_steady_reward_is_worth_its_discounted_sum():
    agent = taught(lambda before, action, rng: (1.0, before, False), discount=0.5, caution=0)
    one = tamed(np.ones(1), np.zeros(1, bool), 1.0, 25)[0]
    assert agent.policy.votes(np.full(3, 0.5)) == pytest.approx([2 * one] * 2, rel=0.02)


def test_discovery_finds_the_pair_of_inputs_that_matters():
    def outcome(before, action, rng):
        return (1.0 if action == ((before[0] > 0.5) != (before[2] > 0.5)) else -1.0), before, True

    corners = np.array([[0.25, 0.5, 0.25], [0.25, 0.5, 0.75], [0.75, 0.5, 0.25], [0.75, 0.5, 0.75]])
    assert taught(outcome).decide(corners).ravel().tolist() == [0, 1, 1, 0]
    assert taught(outcome, max_terms=1).decide(corners).ravel().tolist() != [0, 1, 1, 0]


def test_effects_are_learnt_with_no_reward_and_a_noisy_action_has_less_quality():
    def outcome(before, action, rng):
        return 0.0, before + (rng.normal(0, 0.05, 3) if action else [0.05, 0, 0]), False

    agent, middle = taught(outcome), np.full(3, 0.5)
    assert agent.anticipate(middle, np.zeros(1)) == pytest.approx([0.55, 0.5, 0.5], abs=0.01)
    steady, noisy = agent.policy.qualities(agent.policy.matcher.degrees(middle))
    assert steady > 0.9 > 0.6 > noisy


def test_alike_conditions_merge_a_needless_term_is_subsumed_and_the_useless_is_pruned():
    rng = np.random.default_rng(0)
    perceptions = rng.random((500, 3))
    low, useless = (Term(0, 0, 0.8, 2),), (Term(1, 0, 0.8, 2),)
    conditions = [(), low, (Term(0, 0, 0.801, 2),), (*low, Term(2, 0.5, 4, 3)), useless]
    degrees = Sample(perceptions, SCHEMA).degrees(conditions)
    ridge = Ridge(Design(np.zeros(500, int), action_basis(SCHEMA)), degrees, 3)
    targets = np.column_stack([degrees[1], *np.zeros((3, 500))]).astype(np.float32)
    discovery = Discovery(conditions, ridge, targets, np.zeros((5, 2)), DefaultSettings())
    assert discovery.survivors({}, 5) == {(): 1, low: 3, useless: 1}
    assert discovery.survivors({}, 2) == {(): 1, low: 3}


def test_hard_left_and_hard_right_are_never_averaged():
    schema = Schema((Input("a"),), (Output("turn", (-1, -0.5, 0, 0.5, 1)),))
    weights = blend(np.array([10, 9, 0, 9, 9.99]), np.array(0), neighbours(schema), 0.1)
    assert centre_of_gravity(weights, schema.granules) == pytest.approx(-1 + 0.5 / (1 + np.e))


def test_a_full_memory_favours_recent_steps_and_endings():
    memory, rng = Memory(SCHEMA, 500), np.random.default_rng(0)
    for step in range(5000):
        memory.add(Transition(np.zeros(3), np.zeros(1), 0, np.zeros(3), step % 20 == 0), step, rng)
    batch = memory.batch()
    assert len(memory) == 500 and np.median(batch.step) > 4500 and batch.terminal.mean() > 0.1


RING = Schema(
    (*(Input(name, unit="m") for name in "abc"), Input("heat"), Input("angle", wraps=True)),
    choices=("stay", "go"),
)


def ending_where(ends):
    seen = np.random.default_rng(0).random((2000, 5))
    return Batch.blank(RING, 2000)._replace(next_perception=seen), ends(seen)


@pytest.mark.parametrize(
    ("ends", "inputs", "end"),
    [(lambda x: x[:, 0] < 0.005, [0, 1, 2], 0), (lambda x: x[:, 3] > 0.995, [3], 1)],
)
def test_dread_is_of_what_bad_endings_share_and_spreads_to_alike_inputs(ends, inputs, end):
    dread = dreaded(*ending_where(ends), RING)
    assert (dread.inputs, dread.end) == (inputs, end)
    safe, close = np.full((2, 5), 0.5)
    close[inputs[-1]] = end
    assert dread.cost(safe, close) == pytest.approx(1, abs=0.01)
    assert dread.cost(close, safe) < 0 < dread.cost(close, close) < 0.5


@pytest.mark.parametrize(
    "ends", [lambda x: x[:, 0] > 1, lambda x: np.arange(2000) % 50 == 0, lambda x: x[:, 4] < 0.01]
)
def test_nothing_is_dreaded_without_bad_endings_near_the_end_of_a_range(ends):
    assert dreaded(*ending_where(ends), RING) is None


def test_a_sensor_informs_only_the_siblings_that_hold_with_it():
    seen = np.random.default_rng(0).random((2000, 5))
    seen[:, 1] = seen[:, 3] = seen[:, 0]
    conditions = [(Term(index, 0, 0.2, 2),) for index in range(4)]
    degrees = Sample(seen, RING).degrees(conditions)
    covariance = np.linalg.inv(penalties(conditions, degrees, RING, 0))
    assert covariance[0] / covariance[0, 0] == pytest.approx([1, 0.82, 0, 0], abs=0.01)
