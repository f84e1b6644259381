"""Saving and loading an ACS."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

from falcs_ros.acs.agent import AcsAgent
from falcs_ros.acs.alphabet import Alphabet
from falcs_ros.acs.classifier import Classifier
from falcs_ros.acs.settings import AcsSettings
from falcs_ros.base.errors import InputError
from falcs_ros.base.models import reading_model, write_model
from falcs_ros.base.settings import parse

PROFILE = "acs"
_NUMBERS = {"quality": float, "reward": float, "experience": int, "numerosity": int, "bred_at": int}


def save_acs(agent: AcsAgent, path: str | Path) -> None:
    write, record = agent.attributes.write, agent.record
    classifiers = [
        {
            "condition": write(each.cares, each.values),
            "actions": each.actions,
            "effect": write(each.changes, each.results),
            "marks": sorted(each.marks),
            **{name: getattr(each, name) for name in _NUMBERS},
        }
        for each in sorted(agent.population, key=lambda each: each.actions)
    ]
    write_model(
        Path(path),
        {
            "profile": PROFILE,
            "steps": agent.steps,
            "settings": asdict(agent.settings),
            "alphabet": asdict(agent.alphabet),
            "random_state": agent.rng.getstate()[1],
            "classifiers": classifiers,
            "traces": [
                (start, *each) for start, traces in record.traces.items() for each in traces.items()
            ],
            "outcomes": list(record.outcomes.items()),
            "doubts": [
                (start, each) for start, doubts in agent.curiosity.doubts.items() for each in doubts
            ],
            "tries": list(agent.curiosity.tries.items()),
        },
    )


def load_acs(path: str | Path) -> AcsAgent:
    with reading_model(Path(path)) as document:
        if document["profile"] != PROFILE:
            raise InputError("is a FALCS model, not an ACS one")
        agent = AcsAgent(
            parse(Alphabet, document["alphabet"]), parse(AcsSettings, document["settings"]), 0
        )
        agent.steps = int(document["steps"])
        agent.rng.setstate((3, tuple(document["random_state"]), None))
        for each in list(agent.population):
            agent.population.remove(each)
        for each in document["classifiers"]:
            agent.population.add(_classifier(each, agent.attributes))
        for start, actions, trace in document["traces"]:
            agent.record.restore(start, tuple(actions), tuple(trace) if trace else None)
        agent.record.outcomes.update(
            {tuple(step): (float(reward), ends) for step, (reward, ends) in document["outcomes"]}
        )
        for start, actions in document["doubts"]:
            agent.curiosity.judge(start, tuple(actions), settled=False)
        agent.curiosity.tries.update(
            {tuple(context): count for context, count in document["tries"]}
        )
        return agent


def _classifier(document: dict[str, Any], alphabet: Alphabet) -> Classifier:
    actions = tuple(document["actions"])
    if not actions or not set(actions) <= set(range(len(alphabet.actions))):
        raise InputError(f"a classifier has the unknown action {actions}")
    classifier = Classifier(
        *alphabet.read(document["condition"]), actions, *alphabet.read(document["effect"])
    )
    for name, kind in _NUMBERS.items():
        setattr(classifier, name, kind(document[name]))
    classifier.marks = set(document["marks"])
    return classifier
