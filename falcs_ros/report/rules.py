"""A model's rules, chosen and written as text, JSON or CSV."""

import csv
import io
import json
from collections.abc import Iterable, Sequence
from pathlib import Path

from falcs_ros.acs.agent import AcsAgent
from falcs_ros.acs.model_file import PROFILE, load_acs
from falcs_ros.acs.rules import AcsRule, rules_of
from falcs_ros.base.errors import InputError, unknown
from falcs_ros.base.files import plain_key
from falcs_ros.base.models import reading_model
from falcs_ros.fuzzy.advice import SEED
from falcs_ros.fuzzy.advice_text import advice_words
from falcs_ros.fuzzy.agent import Agent
from falcs_ros.fuzzy.exchange import exported
from falcs_ros.fuzzy.model_file import load_model
from falcs_ros.fuzzy.rules import NUMBERS, Rule, Rules
from falcs_ros.fuzzy.words import read_action, spoken
from falcs_ros.report.places import PlaceRule

AnyRule = Rule | AcsRule | PlaceRule


def load_any(path: Path) -> Agent | AcsAgent:
    with reading_model(path) as document:
        discrete = document["profile"] == PROFILE
    return load_acs(path) if discrete else load_model(path)


def chosen_rules(
    agent: Agent | AcsAgent, inputs: Sequence[str] = (), action: str = ""
) -> Sequence[AnyRule]:
    """Those that name all these inputs and take this action."""
    if isinstance(agent, AcsAgent):
        if inputs:
            raise InputError("an ACS's inputs have no names to filter by")
        names = [name.lower() for name in agent.alphabet.actions]
        if action and action.lower() not in names:
            raise unknown("action", action, names)
        return [rule for rule in rules_of(agent) if action.lower() in ("", rule.action[0].lower())]
    schema, rules, wanted = agent.schema, Rules(agent), []
    for name in map(plain_key, inputs):
        wanted.append(
            {
                index
                for index, each in enumerate(schema.names)
                if each == name or (name == "goal" and each.startswith("goal_"))
            }
        )
        if not wanted[-1]:
            raise unknown("input", spoken(name), map(spoken, schema.names))
    if not (wanted or action):
        return rules
    granules = read_action(" ".join(action.lower().split()), schema) if action else None
    return [
        rule
        for rule in rules
        if all(each & {term.input for term in rule.condition} for each in wanted)
        and (granules is None or granules[rule.granule])
    ]


def standing_orders(agent: Agent | AcsAgent) -> list[str]:
    """Pinned rules and bans. Seeds have become ordinary rules."""
    if isinstance(agent, AcsAgent):
        return []
    return [advice_words(each, agent.schema) for each in agent.counsel.advice if each.kind != SEED]


def rules_json(rules: Agent | Iterable[AnyRule]) -> str:
    """Of a whole agent, it can be imported again."""
    if isinstance(rules, Agent):
        return exported(rules)
    return json.dumps({"rules": [rule.as_dict() for rule in rules]})


def rules_csv(rules: Iterable[AnyRule]) -> str:
    """The one text cell starts with IF or a pattern, so no user's name can start a formula."""
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(["rule", *NUMBERS])
    for rule in rules:
        words = str(rule)
        writer.writerow(
            [
                f"'{words}" if words[0] in "=+-@" else words,
                *(f"{getattr(rule, name):.6g}" if hasattr(rule, name) else "" for name in NUMBERS),
            ]
        )
    return text.getvalue()
