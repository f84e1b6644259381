"""Why this action, what is expected next, and how familiar the situation is."""

from typing import Any

import numpy as np

from falcs_ros.fuzzy.advice import FORBID
from falcs_ros.fuzzy.advice_text import advice_words, condition_words
from falcs_ros.fuzzy.agent import Agent
from falcs_ros.fuzzy.ballot import Ballot
from falcs_ros.fuzzy.rules import Rules
from falcs_ros.fuzzy.schema import Array
from falcs_ros.fuzzy.words import action_words


def ballot(agent: Agent, perception: Array) -> Ballot:
    return agent.ballot(agent.schema.checked(perception))


def leading_rule(agent: Agent, perception: Array) -> str:
    cast = ballot(agent, perception)
    if not len(cast.rows):
        return "No rule applies"
    condition = agent.condition_of(int(cast.rows[0]))
    return f"IF {condition_words(condition, agent.schema)} THEN {action_words(cast.winner, agent.schema)}"


def explain(agent: Agent, perception: Array, made: Array | None = None) -> dict[str, Any]:
    """`made` is the action that was really sent, if that may have been an exploratory one."""
    schema, perception = agent.schema, agent.schema.checked(perception)
    cast, rules, counsel = agent.ballot(perception), Rules(agent), agent.counsel
    decided = cast.weights @ schema.granules
    action = decided if made is None else made
    holds = counsel.matcher.degrees(perception) >= 0.5
    runner_up = cast.runner_up and {
        "action": action_words(cast.runner_up[0], schema),
        "score": cast.runner_up[1],
    }
    return {
        "perception": schema.named(perception),
        "action": schema.named_action(action),
        "exploring": not np.allclose(action, decided, atol=1e-6),
        "winner": {
            "action": action_words(cast.winner, schema),
            "score": float(cast.shares.sum()) + sum(cast.others.values()),
        },
        "runner_up": runner_up,
        "blend": [
            {
                "action": schema.named_action(schema.granules[granule]),
                "weight": float(cast.weights[granule]),
            }
            for granule in np.argsort(-cast.weights)
            if cast.weights[granule]
        ],
        "rules": [
            {"text": str(rules.by_row(row)), "match": degree, "share": share, "lead": lead}
            for row, degree, share, lead in zip(*(each.tolist() for each in cast[:4]), strict=True)
        ],
        "other_shares": cast.others,
        "bans": [
            advice_words(each, schema)
            for each, applies in zip(counsel.advice, holds, strict=False)
            if applies and each.kind == FORBID
        ],
        "expects": schema.named(agent.anticipate(perception, action)),
        "familiarity": agent.familiarity(perception),
    }
