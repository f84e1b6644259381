"""A model's rules as text, JSON and CSV."""

import csv
import io
import json
from collections.abc import Iterable

from falcs_ros.fuzzy.agent import Agent
from falcs_ros.fuzzy.rules import Rule, Rules

_NUMBERS = ("payoff", "quality", "experience", "numerosity")


def rules_json(agent: Agent, rules: Iterable[Rule] | None = None) -> str:
    return json.dumps(
        {"rules": [rule.as_dict() for rule in (Rules(agent) if rules is None else rules)]}
    )


def rules_csv(rules: Iterable[Rule]) -> str:
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(["rule", *_NUMBERS])
    writer.writerows(
        [str(rule), *(f"{getattr(rule, name):.6g}" for name in _NUMBERS)] for rule in rules
    )
    return text.getvalue()
