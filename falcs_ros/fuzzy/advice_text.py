"""The file of expert rules: a rule to a line, in the words that `falcs rules` prints."""

import re
from functools import cache, partial
from pathlib import Path

import numpy as np

from falcs_ros.base.errors import InputError, blamed_on, unknown
from falcs_ros.base.files import read_bytes
from falcs_ros.fuzzy.advice import FORBID, PIN, SEED, Advice
from falcs_ros.fuzzy.conditions import Condition, condition_of
from falcs_ros.fuzzy.schema import Schema
from falcs_ros.fuzzy.words import NUMBER, read_action, read_term, term_words

MAX_BYTES, MAX_LINE, MAX_CONDITIONS = 2_000_000, 1000, 300
_OPENINGS = {"if": SEED, "seed": SEED, "pin": PIN, "pinned": PIN, "forbid": FORBID}


def condition_words(condition: Condition, schema: Schema) -> str:
    return (
        " AND ".join(term_words(term, schema.inputs[term.input]) for term in condition) or "always"
    )


def advice_words(advice: Advice, schema: Schema) -> str:
    opening = "" if advice.kind == SEED else f"{advice.kind.upper()} "
    payoff = "" if advice.payoff is None else f" (payoff {advice.payoff:+g})"
    return f"{opening}IF {condition_words(advice.condition, schema)} THEN {advice.action}{payoff}"


def _read_condition(schema: Schema, text: str) -> Condition:
    # An "and" before a number belongs to "between".
    parts = [] if text == "always" else re.split(r" and (?![-+.\d])", text)
    terms = [read_term(part, schema) for part in parts]
    if len(condition_of(terms)) < len(terms):
        raise InputError("an input is named twice; give it one range, as in '0.3 to 1 m'")
    return condition_of(terms)


def parse_advice(text: str, schema: Schema) -> list[Advice]:
    advice, read_condition = [], cache(partial(_read_condition, schema))
    for number, raw in enumerate(text.splitlines(), start=1):
        line = " ".join(raw.partition("#")[0].lower().replace("−", "-").split()).rstrip(".")
        if not line:
            continue
        with blamed_on(f"line {number}"):
            if len(line) > MAX_LINE:
                raise InputError(f"is longer than the limit of {MAX_LINE} characters")
            opening = line.split()[0].rstrip(":")
            if opening not in _OPENINGS:
                raise unknown("first word", opening, _OPENINGS)
            parts = re.fullmatch(r"(?:\w+:? )?if (.+?),? then (never )?([^;(]+)(.*)", line)
            if not parts:
                raise InputError("write a rule as 'IF ... THEN ...'; is 'IF' or 'THEN' misspelt?")
            kind = FORBID if parts[2] else _OPENINGS[opening]
            stated = re.search(rf"payoff:? ?({NUMBER}) ?\)$", parts[4])
            payoff = float(stated[1]) if stated else None
            if (parts[4] and not stated and not re.match(r"; ?expect [^(]*$", parts[4])) or not abs(
                payoff or 0
            ) < 1e15:
                raise InputError(
                    f"cannot read '{parts[4][:60]}'; a rule may end like '(payoff +10)'"
                )
            action = parts[3].strip()
            granules = read_action(action, schema, exact="quality" in parts[4])
            if kind == FORBID and granules.all():
                raise InputError("it forbids every action")
            advice.append(
                Advice(
                    kind,
                    read_condition(parts[1]),
                    action,
                    tuple(np.flatnonzero(granules).tolist()),
                    payoff,
                )
            )
            if read_condition.cache_info().currsize > MAX_CONDITIONS:
                raise InputError(
                    f"there are more than the limit of {MAX_CONDITIONS} different conditions"
                )
    if not advice:
        raise InputError("holds no rule")
    return advice


def read_advice(path: str | Path, schema: Schema) -> list[Advice]:
    with blamed_on(path):
        return parse_advice(
            read_bytes(Path(path), MAX_BYTES).decode("utf-8-sig", errors="replace"), schema
        )
