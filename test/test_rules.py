"""Rules in words, explanations, expert rules, pruning, and export."""

import json
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from test_learning import make, scored

from falcs_ros import FALCS
from falcs_ros.base.errors import InputError
from falcs_ros.base.files import shipped
from falcs_ros.envs.pet import PetEnv
from falcs_ros.fuzzy.advice_text import parse_advice
from falcs_ros.fuzzy.conditions import Term
from falcs_ros.fuzzy.words import term_words

SCHEMA = make().unwrapped.schema
PERCEPTIONS = np.random.default_rng(0).random((200, 18)) ** np.array([2] * 17 + [1])
quick = settings(max_examples=40, derandomize=True, deadline=None)


@pytest.fixture(scope="module", params=["default", "thesis"])
def model(request):
    ban = "FORBID IF ahead-left is under 1 m THEN speed over 0.3 m/s"
    return FALCS(make(), profile=request.param).advise(ban).learn(1500)


def test_words_come_from_the_memberships():
    assert term_words(Term(2, 0, 0.2, 2), SCHEMA.inputs[2]) == "front-left is near (under 0.5 m)"
    assert (
        term_words(Term(16, 1, 0.6, 3), SCHEMA.inputs[16]) == "goal is far (over 7 m, sharpness 3)"
    )
    assert term_words(Term(17, 0.5, 0.2, 1), SCHEMA.inputs[17]) == "goal is ahead (-36° to 36°)"


@pytest.mark.parametrize(
    "typed",
    [
        "IF front-left is near (under 0.5 m) AND goal is ahead THEN turn right, slowly",
        "\n# mine\r\n  if  Front_Left IS under 50 cm and goal bearing is ahead"
        " then TURN RIGHT slowly.  # why\r\n\r\n",
        "IF goal is ahead AND front left is below 500mm, THEN slowly and turn right",
    ],
)
def test_a_rule_as_typed(typed):
    (rule,) = parse_advice(typed, SCHEMA)
    assert (rule.condition, rule.granules) == ((Term(2, 0, 0.2, 2), Term(17, 0.5, 0.16, 1)), (5, 6))


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("IF frnt-left is near THEN fast", "did you mean 'front-left'"),
        ("IF left is naer THEN fast", "did you mean 'near'"),
        ("IF left is near THEN trun left", "did you mean 'turn left'"),
        ("PIN IF left is near THEN stop", "no action stands still"),
        ("FORBD IF left is near THEN fast", "did you mean 'forbid'"),
        ("IF left is under 1 ft THEN fast", "unit of left 'ft'"),
        ("IF goal-bearing is 10 to 40 THEN fast", "needs a unit"),
        ("IF left is near THEN fast (payof 3)", "payoff"),
        ("IF left is near THN fast", "'THEN' misspelt"),
    ],
)
def test_a_typo_gets_its_line_and_the_nearest_word(typed, message):
    with pytest.raises(InputError, match=f"line 2: .*{message}"):
        parse_advice(f"# first\n{typed}", SCHEMA)


@pytest.mark.parametrize("env", [make(), PetEnv()])
def test_what_is_printed_reads_back(env):
    agent = FALCS(env, caution=0).learn(1500)
    copy = FALCS(env).advise("\n".join(map(str, agent.rules)))
    perceptions = PERCEPTIONS[:, : env.observation_space.shape[0]]
    assert np.median(np.abs(copy.predict(perceptions)[0] - agent.predict(perceptions)[0])) < 0.02


@given(index=st.integers(0, 199))
@quick
def test_the_explanation_reproduces_the_command(model, index):
    found, schema = model.explain(PERCEPTIONS[index]), model.agent.schema
    command = schema.named_action(model.agent.decide(PERCEPTIONS[index]))
    for name, value in command.items():
        assert sum(
            each["weight"] * each["action"][name] for each in found["blend"]
        ) == pytest.approx(value)
    shares = sum(each["share"] for each in found["rules"]) + sum(found["other_shares"].values())
    if model.agent.profile == "default":
        votes = model.agent.policy.votes(PERCEPTIONS[index])[
            model.agent.allowed(PERCEPTIONS[index])
        ]
        assert [found["runner_up"]["score"], shares] == pytest.approx(np.sort(votes)[-2:])
    else:
        assert shares == pytest.approx(1)


@given(index=st.integers(0, 199), explore=st.booleans())
@quick
def test_a_forbidden_action_is_never_sent(model, index, explore):
    perception = PERCEPTIONS[index].copy()
    perception[3] *= 0.2
    action = model.agent.snapshot().act(perception, explore)
    assert model.agent.schema.named_action(action)["speed"] <= 0.3


def test_json_export_and_import_keep_every_decision(model, falcs):
    model.save("model.json")
    Path("rules.json").write_text(falcs("rules model.json --format json"))
    falcs("edit rules.json --out back.json")
    assert FALCS.load("back.json").predict(PERCEPTIONS)[0] == pytest.approx(
        model.predict(PERCEPTIONS)[0], abs=1e-7
    )


def test_learning_leaves_a_pinned_rule_alone_and_overrules_a_bad_seed():
    wrong, open_floor = "IF goal is left THEN turn right", [*[0.5] * 17, 0.75]
    pinned, seeded = (
        FALCS(make()).advise(f"{kind} {wrong} (payoff 30)").learn(2500) for kind in ("PIN", "")
    )
    assert pinned.predict(open_floor)[0][1] < 0 < seeded.predict(open_floor)[0][1]


def test_three_rules_spare_collisions():
    def collisions(advised):
        steps = []
        for seed in range(16):
            agent = FALCS(make(), seed=seed)
            if advised:
                agent.advise((shipped("config") / "expert_rules.txt").read_text())
            agent.learn(500, steps.append)
        return sum(step.collision for step in steps)

    assert collisions(True) <= 0.7 * collisions(False)


def test_the_commands(falcs):
    Path("mine.txt").write_text("PIN IF behind-left is very near THEN go straight")
    falcs("train --world random:20 --rules mine.txt --out run")
    assert falcs("rules run --top 1").startswith(
        "PIN IF behind-left is very near (under 0.3 m) THEN go straight\nIF "
    )
    filtered = falcs.json("rules run --input Front-Left --action 'turn right'")["rules"]
    assert filtered and all(
        "front_left" in each["condition"] and each["action"]["turn"] < 0 for each in filtered
    )
    met = FALCS.load("run").agent.memory.batch().perception[1001]
    typed = ",".join(map(str, SCHEMA.named(met).values()))
    usual, odd = (
        falcs.json(f"explain run --perception {each}") for each in (typed, "0.2," * 16 + "3,0")
    )
    assert usual["familiarity"] > 0.2 > odd["familiarity"]
    assert usual["expects"]["goal_distance"] == pytest.approx(10 * met[16], abs=0.2)
    assert "Winner:" in falcs(f"explain run --perception {'2,' * 16}3,0")
    assert "expected 18 values" in falcs("explain run --perception 1,2", status=2)
    assert falcs.json("edit run --prune 30 --out small.json")["conditions"] == 30
    assert scored(FALCS.load("small.json"))["success"] >= 0.8
    assert json.loads(Path("small.json").read_text())["advice"][0]["kind"] == "pin"


def test_settings_change_while_it_runs(model):
    agent = model.agent.snapshot()
    with pytest.raises(InputError, match="above the most allowed"):
        agent.reconfigure({"exploration": 2})
    agent.reconfigure({"exploration": 0})
    assert agent.settings.exploration == 0 and agent.steps == 1500
    assert np.array_equal(agent.decide(PERCEPTIONS), model.agent.decide(PERCEPTIONS))
