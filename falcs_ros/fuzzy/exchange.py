"""A model's rules as JSON in the task's own units, and back. Every decision is kept; the memory is not."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np

from falcs_ros.base.arrays import packed
from falcs_ros.base.errors import InputError, blamed_on, unknown
from falcs_ros.base.models import reading_model
from falcs_ros.fuzzy.agent import Agent
from falcs_ros.fuzzy.conditions import Condition
from falcs_ros.fuzzy.model_file import advice_entries, agent_from, arrays_like, read_condition
from falcs_ros.fuzzy.population import Population
from falcs_ros.fuzzy.rules import NUMBERS, Rules
from falcs_ros.fuzzy.schema import Schema

FORMAT = "falcs_ros rules"


def exported(agent: Agent) -> str:
    return json.dumps(
        {
            "rules": [rule.as_dict() for rule in Rules(agent)],
            "format": FORMAT,
            "version": 1,
            "profile": agent.profile,
            "steps": agent.steps,
            "settings": asdict(agent.settings),
            "schema": asdict(agent.schema),
            "advice": advice_entries(agent),
            "state": {name: packed(array) for name, array in agent.rule_state().items()},
        }
    )


def imported(path: str | Path) -> Agent:
    with reading_model(Path(path), FORMAT) as document:
        agent = agent_from(document)
        schema, rules = (
            agent.schema,
            sorted(document["rules"], key=lambda rule: rule.get("id", np.inf)),
        )
        conditions = [_condition(rule["condition"], schema) for rule in rules]
        distinct = {each: row for row, each in enumerate(dict.fromkeys(conditions))}
        effects = [
            [rule.get("effect", {}).get(each.name, 0) / each.span for each in schema.inputs]
            for rule in rules
        ]
        numbers = {
            name: np.array(
                [rule["payoff"] if name == "payoff" else rule.get(name, 0) for rule in rules], float
            )
            for name in NUMBERS
        }
        population = Population(
            tuple(distinct),
            np.array([distinct[each] for each in conditions]),
            np.array([_granule(rule["action"], schema) for rule in rules]),
            np.array(effects, np.float32),
            **numbers,
        )
        if not rules or not all(np.isfinite(each).all() for each in population.arrays().values()):
            raise InputError("has no rules, or a number that is not finite")
        agent.take_rules(population, arrays_like(document["state"], agent.rule_state()))
        return agent


def _condition(terms: dict[str, dict[str, float]], schema: Schema) -> Condition:
    inputs, scaled = dict(zip(schema.names, schema.inputs, strict=True)), {}
    for name, term in terms.items():
        if name not in inputs:
            raise unknown("input", name, inputs)
        # Rounding takes out what the change of unit put in.
        scaled[name] = [
            round(inputs[name].scaled(term["centre"]), 13),
            round(term["width"] / inputs[name].span, 13),
            term["sharpness"],
        ]
    return read_condition(scaled, schema)


def _granule(action: Any, schema: Schema) -> int:
    with blamed_on("action"):
        if schema.choices and action not in schema.choices:
            raise unknown("action", action, schema.choices)
        if schema.choices:
            return schema.choices.index(action)
        return int(
            schema.nearest_granule(
                np.array([each.scaled(action[each.name]) for each in schema.outputs])
            )
        )
