"""Joining behaviours, and carrying a model over to other inputs (thesis, section 4.2.4)."""

from collections.abc import Sequence
from copy import deepcopy
from dataclasses import replace
from typing import Any

import numpy as np

from falcs_ros.base.errors import InputError
from falcs_ros.fuzzy.advice import SEED, Advice, Counsel
from falcs_ros.fuzzy.agent import Agent
from falcs_ros.fuzzy.conditions import condition_of
from falcs_ros.fuzzy.schema import Schema


def merged(agents: Sequence[Agent], schema: Schema | None = None) -> Agent:
    """One agent with the rules of all. The sources are left as they are.

    Without a `schema`, it has every input of any of them, and the task and settings of the one
    with the most inputs: of the last, among equals.
    """
    lead = max(reversed(agents), key=lambda agent: len(agent.schema.inputs))
    if schema is None:
        inputs = {each.name: each for agent in (lead, *agents) for each in agent.schema.inputs}
        schema = replace(lead.schema, inputs=tuple(inputs.values()))
        if len(inputs) > len(lead.schema.inputs):
            schema = replace(schema, shape=())
    schema = lead.granulated(schema, lead.settings)
    for agent in agents:
        if agent.profile != lead.profile:
            raise InputError(f"a {agent.profile} model cannot be merged with a {lead.profile} one")
        _require_same_meaning(agent.schema, schema)
    joined = type(lead)(schema, lead.settings, deepcopy(lead.rng))
    for agent in agents:
        joined.attachments = joined.attachments | agent.attachments
    joined.steps = sum(agent.steps for agent in agents)
    joined.inherit(list(agents))
    advice = [
        _carried(each, agent.schema, schema) for agent in agents for each in agent.counsel.advice
    ]
    joined.counsel = Counsel([each for each in dict.fromkeys(advice) if each], schema)
    return joined


def _carried(advice: Advice, old: Schema, new: Schema) -> Advice | None:
    names = [old.names[term.input] for term in advice.condition]
    if missing := set(names) - set(new.names):
        if advice.kind == SEED:
            return None
        raise InputError(
            f"a pinned rule or a ban names '{min(missing)}', which is gone; see `falcs edit --drop-advice`"
        )
    terms = (
        term._replace(input=new.names.index(name))
        for term, name in zip(advice.condition, names, strict=True)
    )
    return advice._replace(condition=condition_of(terms))


def _require_same_meaning(old: Schema, new: Schema) -> None:
    if old.choices != new.choices or not np.array_equal(old.granules, new.granules):
        raise InputError("the actions differ")
    inputs = {each.name: each for each in new.inputs}
    if not inputs.keys() & old.names:
        raise InputError("no input has the same name in both")
    pairs: list[Any] = [(each, inputs.get(each.name, each)) for each in old.inputs]
    for each, other in (*pairs, *zip(old.outputs, new.outputs, strict=True)):
        if (each.low, each.high, each.unit) != (other.low, other.high, other.unit):
            raise InputError(
                f"'{each.name}' runs from {each.low:g} to {each.high:g} {each.unit} in one,"
                f" and from {other.low:g} to {other.high:g} {other.unit} in the other"
            )
