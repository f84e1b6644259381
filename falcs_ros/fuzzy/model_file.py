"""Saving and loading an agent, with all that it needs to go on learning."""

from collections.abc import Mapping
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np

from falcs_ros.base.arrays import packed, unpacked
from falcs_ros.base.errors import InputError, blamed_on, unknown
from falcs_ros.base.files import plain_key
from falcs_ros.base.models import reading_model, write_model
from falcs_ros.base.settings import parse
from falcs_ros.fuzzy.advice import KINDS, Advice, Counsel
from falcs_ros.fuzzy.agent import Agent
from falcs_ros.fuzzy.conditions import Condition, Term, condition_of
from falcs_ros.fuzzy.population import Population
from falcs_ros.fuzzy.profiles import new_agent
from falcs_ros.fuzzy.schema import Array, Schema


def save_model(agent: Agent, path: str | Path) -> None:
    population = agent.population
    write_model(
        Path(path),
        {
            "profile": agent.profile,
            "steps": agent.steps,
            "settings": asdict(agent.settings),
            "schema": asdict(agent.schema),
            "random_state": agent.rng.bit_generator.state,
            "advice": advice_entries(agent),
            "conditions": [_written(each, agent.schema) for each in population.conditions],
            "classifiers": {name: packed(array) for name, array in population.arrays().items()},
            "state": {name: packed(array) for name, array in agent.state().items()},
            "attachments": agent.attachments,
        },
    )


def _written(condition: Condition, schema: Schema) -> dict[str, Any]:
    return {schema.names[term.input]: term[1:] for term in condition}


def advice_entries(agent: Agent) -> list[dict[str, Any]]:
    return [
        each._asdict() | {"condition": _written(each.condition, agent.schema)}
        for each in agent.counsel.advice
    ]


def agent_from(document: dict[str, Any], settings: Mapping[str, Any] | None = None) -> Agent:
    """An agent with a document's schema, settings and advice, and no rules yet."""
    if document["profile"] == "acs":
        raise InputError("is a model of the discrete ACS, not of FALCS")
    with blamed_on("schema"):
        schema = parse(Schema, document["schema"])
    changed = {plain_key(name): value for name, value in (settings or {}).items()}
    agent = new_agent(schema, document["profile"], document["settings"] | changed)
    agent.steps = int(document["steps"])
    advice = []
    for each in document["advice"]:
        if each["kind"] not in KINDS:
            raise unknown("kind of advice", each["kind"], KINDS)
        condition = read_condition(each["condition"], schema)
        advice.append(
            Advice(**each | {"condition": condition, "granules": tuple(each["granules"])})
        )
    agent.counsel = Counsel(advice, agent.schema)
    return agent


def load_model(path: str | Path, settings: Mapping[str, Any] | None = None) -> Agent:
    """`settings` replace those that were saved."""
    with reading_model(Path(path)) as document:
        agent = agent_from(document, settings)
        schema = agent.schema
        agent.attachments = dict(document["attachments"])
        agent.rng.bit_generator.state = document["random_state"]
        with blamed_on("conditions"):
            conditions = tuple(read_condition(each, schema) for each in document["conditions"])
        population = Population(
            conditions, **arrays_like(document["classifiers"], agent.population.arrays())
        )
        _check(population, schema)
        agent.restore(population, arrays_like(document["state"], agent.state()))
        return agent


def read_condition(document: dict[str, list[float]], schema: Schema) -> Condition:
    terms = []
    for name, numbers in document.items():
        if name not in schema.names:
            raise unknown("input", name, schema.names)
        term = Term(schema.names.index(name), *map(float, numbers))
        if not (np.isfinite(term).all() and term.width > 0 and term.sharpness > 0):
            raise InputError(f"'{name}' needs a finite centre, and a positive width and sharpness")
        terms.append(term)
    return condition_of(terms)


def arrays_like(documents: dict[str, Any], examples: dict[str, Array]) -> dict[str, Array]:
    """Arrays like those of a new agent in all but their number of rows."""
    arrays = {}
    for name, example in examples.items():
        with blamed_on(name):
            array = arrays[name] = unpacked(documents[name])
            if (array.ndim, array.shape[1:], array.dtype.kind) != (
                example.ndim,
                example.shape[1:],
                example.dtype.kind,
            ):
                raise InputError("has the wrong shape or type")
    return arrays


def _check(population: Population, schema: Schema) -> None:
    if {len(array) for array in population.arrays().values()} != {len(population)} or not len(
        population
    ):
        raise InputError("the classifiers' arrays are empty or differ in length")
    for indices, count in (
        (population.condition, len(population.conditions)),
        (population.granule, len(schema.granules)),
    ):
        if indices.min() < 0 or indices.max() >= count:
            raise InputError("a classifier refers to a condition or granule that is not there")
