"""The `desired` and `disallowed` settings, read against a task's names and units."""

import operator
import re
from collections.abc import Iterable, Mapping

import numpy as np

from falcs_ros.base.errors import InputError, unknown
from falcs_ros.base.files import plain_key
from falcs_ros.fuzzy.schema import Array, Schema

_COMPARISON = re.compile(r"([^<>=]{1,200})([<>]=?|=)\s*([-+]?(?:\d+\.?\d*|\.\d+))\s*")
_OPERATORS = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "=": operator.eq,
}


def _comparison(text: str, example: str) -> tuple[str, str, float]:
    found = _COMPARISON.fullmatch(text[:300])
    if not found:
        raise InputError(f"cannot read '{text[:80]}'; write it like '{example}'")
    return plain_key(found[1]), found[2], float(found[3])


def desired_perception(wishes: Iterable[str] | Mapping[str, float], schema: Schema) -> Array:
    """From names and values, or from texts like `hunger = 0`. NaN stands for any value."""
    if not isinstance(wishes, Mapping):
        parts = [_comparison(text, f"{schema.names[-1]} = 0") for text in wishes]
        if any(sign != "=" for _, sign, _ in parts):
            raise InputError("a desired input takes '=' and one value")
        wishes = {name: value for name, _, value in parts}
    desired = np.full(len(schema.inputs), np.nan)
    for name, value in wishes.items():
        if plain_key(name) not in schema.names:
            raise unknown("input", name, schema.names)
        index = schema.names.index(plain_key(name))
        desired[index] = schema.inputs[index].scaled(value)
    return desired


def typed_perception(text: str, schema: Schema) -> Array:
    """From a value for every input, in its own unit, with commas or spaces between."""
    words = text.strip("[]() ").replace(",", " ").split()
    if len(words) != len(schema.inputs):
        raise InputError(
            f"expected {len(schema.inputs)} values ({', '.join(schema.names)}), not {len(words)}"
        )
    try:
        values = [each.scaled(float(word)) for each, word in zip(schema.inputs, words, strict=True)]
    except ValueError as error:
        raise InputError(f"the perception must be numbers: {error}") from None
    for each, word, value in zip(schema.inputs, words, values, strict=True):
        # A range or distance beyond the top reads as the top, unless it is so far beyond as to be a slip.
        if value < -0.01 or value > (1.01 if each.wraps or not each.unit else 10):
            raise InputError(
                f"{each.name} runs from {each.low:.3g} to {each.high:.3g} {each.unit}, and cannot be {word}"
            )
    return schema.moved(schema.checked(values), np.zeros(len(values)))


def actable_granules(disallowed: Iterable[str], schema: Schema) -> Array:
    """Formula 3.7, from the names of choices, or from texts like `speed > 0.3`."""
    allowed, names = np.ones(len(schema.granules), bool), [each.name for each in schema.outputs]
    for text in disallowed:
        if schema.choices:
            if plain_key(text) not in schema.choices:
                raise unknown("action", text, schema.choices)
            allowed[schema.choices.index(plain_key(text))] = False
            continue
        name, sign, value = _comparison(text, f"{names[0]} > 0.3")
        if name not in names:
            raise unknown("output", name, names)
        index = names.index(name)
        allowed &= ~_OPERATORS[sign](
            schema.outputs[index].physical(schema.granules[:, index]).round(6), value
        )
    if not allowed.any():
        raise InputError("no action is left")
    return allowed
