"""A model's rules as text, JSON and CSV."""

import csv
import io
import json
from collections.abc import Iterable, Sequence
from pathlib import Path

from falcs_ros.acs.model_file import PROFILE, load_acs
from falcs_ros.acs.rules import AcsRule, rules_of
from falcs_ros.base.models import reading_model
from falcs_ros.fuzzy.agent import Agent
from falcs_ros.fuzzy.model_file import load_model
from falcs_ros.fuzzy.rules import Rule, Rules

_NUMBERS = ("payoff", "quality", "experience", "numerosity")


def rules_in(path: Path) -> Sequence[Rule | AcsRule]:
    """The rules of a model of either kind."""
    with reading_model(path) as document:
        discrete = document["profile"] == PROFILE
    return rules_of(load_acs(path)) if discrete else Rules(load_model(path))


def rules_json(rules: Agent | Iterable[Rule | AcsRule]) -> str:
    listed = Rules(rules) if isinstance(rules, Agent) else rules
    return json.dumps({"rules": [rule.as_dict() for rule in listed]})


def rules_csv(rules: Iterable[Rule | AcsRule]) -> str:
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(["rule", *_NUMBERS])
    writer.writerows(
        [str(rule), *(f"{getattr(rule, name):.6g}" for name in _NUMBERS)] for rule in rules
    )
    return text.getvalue()
