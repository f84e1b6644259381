"""Terms and actions in a task's own names and units, written and read.

The words are derived from the memberships: the numbers are where a term holds by half.
"""

import math
import re
from functools import cache

import numpy as np

from falcs_ros.base.errors import InputError, unknown
from falcs_ros.base.files import plain_key
from falcs_ros.fuzzy.conditions import Term
from falcs_ros.fuzzy.schema import Array, Input, Output, Schema

NUMBER = r"[-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?"
_QUANTITY = rf"({NUMBER}) ?([a-z°/]*)"
_UNITS = {
    "m": {
        "m": 1,
        "metres": 1,
        "meters": 1,
        "metre": 1,
        "meter": 1,
        "cm": 0.01,
        "centimetres": 0.01,
        "centimeters": 0.01,
        "mm": 0.001,
    },
    "m/s": {"m/s": 1, "cm/s": 0.01, "mm/s": 0.001},
    "rad": {"rad": 1, "°": math.pi / 180, "deg": math.pi / 180, "degrees": math.pi / 180},
    "rad/s": {"rad/s": 1, "°/s": math.pi / 180, "deg/s": math.pi / 180},
}
# What each word stands for alone: where it begins and ends to hold, as shares of the input's range.
_DISTANCES = {
    "very near": (0, 0.06),
    "near": (0, 0.12),
    "fairly near": (0, 0.25),
    "not far": (0, 0.6),
    "not near": (0.2, 1),
    "far": (0.6, 1),
    "at a middle distance": (0.25, 0.6),
}
_LEVELS = {
    "very low": (0, 0.15),
    "low": (0, 0.33),
    "not high": (0, 0.67),
    "not low": (0.33, 1),
    "high": (0.67, 1),
    "very high": (0.85, 1),
    "medium": (0.33, 0.67),
}
_DIRECTIONS = {
    word: (0.5 + eighth / 8 - 0.08, 0.5 + eighth / 8 + 0.08)
    for eighth, word in enumerate(
        (
            "behind",
            "behind-right",
            "right",
            "ahead-right",
            "ahead",
            "ahead-left",
            "left",
            "behind-left",
        ),
        start=-4,
    )
}
_SPEEDS = ("barely moving", "slowly", "fast")
_TURNS = ("turn hard right", "turn right", "go straight", "turn left", "turn hard left")
_SYNONYMS = {
    "close": "near",
    "very close": "very near",
    "straight": "go straight",
    "straight on": "go straight",
    "slow": "slowly",
    "go slowly": "slowly",
    "go fast": "fast",
}
_RANGE = re.compile(
    rf"(?:(under|below|over|above) {_QUANTITY}|(?:between )?{_QUANTITY} (?:to|and) {_QUANTITY})"
    rf"(?: ?, ?sharpness ({NUMBER}))?"
)


def _adjectives(each: Input) -> dict[str, tuple[float, float]]:
    return _DIRECTIONS if each.wraps else _DISTANCES if each.unit == "m" else _LEVELS  # type: ignore[return-value]


def spoken(name: str) -> str:
    return name.replace("_", "-")


def _subject(each: Input) -> str:
    """The word after it tells the goal's distance from its bearing."""
    return spoken(
        each.name.removesuffix("_distance" if each.unit == "m" else "_bearing")
        if each.name.startswith("goal_")
        else each.name
    )


def amount(value: float, unit: str, signed: bool = False) -> str:
    sign = "+" if signed else ""
    if unit == "rad":
        return f"{round(math.degrees(value)) + 0:{sign}d}°"
    return f"{float(f'{value:.{2 if signed else 3}g}') + 0:{sign}g} {unit}".strip()


def _usual_sharpness(centre: float, each: Input) -> float:
    return 2.0 if centre in (0, 1) and not each.wraps else 1.0


def term_words(term: Term, each: Input) -> str:
    low, high = term.centre - term.width / 2, term.centre + term.width / 2
    first, last = (amount(each.physical(end), each.unit) for end in (low, high))
    if each.wraps or term.centre not in (0, 1):
        span = f"{first} to {last}"
    else:
        span = f"over {first}" if term.centre else f"under {last}"
    if term.sharpness != _usual_sharpness(term.centre, each):
        span += f", sharpness {term.sharpness:g}"

    def misfit(ends: tuple[float, float]) -> float:
        if each.wraps:
            return abs(math.remainder(sum(ends) / 2 - term.centre, 1))
        return (
            abs(ends[0] - max(low, 0))
            + abs(ends[1] - min(high, 1))
            + 0.3 * ((ends[0] == 0) != (low <= 0))
        )

    adjectives = _adjectives(each)
    return (
        f"{_subject(each)} is {min(adjectives, key=lambda word: misfit(adjectives[word]))} ({span})"
    )


def _value(number: str, unit: str, quantity: Input | Output) -> float:
    units = _UNITS.get(quantity.unit, {quantity.unit.lower(): 1})
    if not unit and quantity.unit.startswith("rad") and float(number):
        raise InputError(f"{number} needs a unit: {' or '.join(list(units)[:2])}")
    if unit and unit not in units:
        raise unknown(f"unit of {spoken(quantity.name)}", unit, units)
    return float(quantity.scaled(float(number) * units.get(unit, 1)))


def read_term(text: str, schema: Schema) -> Term:
    """The inverse of `term_words`, from lower-case text. The word or the numbers may be left out."""
    name, verb, rest = text.partition(" is ")
    if not verb:
        raise InputError(
            f"cannot read '{text[:60]}'; write it like '{spoken(schema.names[0])} is under 0.5'"
        )
    named = [
        index
        for index, each in enumerate(schema.inputs)
        if plain_key(name) in (each.name, plain_key(_subject(each)))
    ]
    if not named:
        raise unknown("input", name, dict.fromkeys(_subject(each) for each in schema.inputs))
    span = _RANGE.search(rest)
    word = (rest[: span.start()] + rest[span.end() :] if span else rest).strip("() ")
    words = {
        plain_key(known): (index, known)
        for index in named
        for known in _adjectives(schema.inputs[index])
    }
    if word or not span:
        if plain_key(_SYNONYMS.get(word, word)) not in words:
            raise unknown("word", word, [*(known for _, known in words.values()), "under", "over"])
        index, word = words[plain_key(_SYNONYMS.get(word, word))]
    else:
        angular = bool({span[3], span[5], span[7]} & _UNITS["rad"].keys())
        index = max(named, key=lambda each: schema.inputs[each].wraps == angular)
    each = schema.inputs[index]
    if not span:
        low, high = _adjectives(each)[word]
        side = "" if each.wraps else "under" if low == 0 else "over" if high == 1 else ""
    elif span[1]:
        side = "under" if span[1] in ("under", "below") else "over"
        low = high = _value(span[2], span[3], each)
        if each.wraps:
            side, low, high = "", *((0.0, high) if side == "under" else (low, 1.0))
        elif not 0 < low < (math.inf if side == "under" else 1):
            raise InputError(
                f"{spoken(each.name)} runs from {amount(each.low, each.unit)} to {amount(each.high, each.unit)}"
            )
    else:
        side, low, high = (
            "",
            _value(span[4], span[5] or span[7], each),
            _value(span[6], span[7] or span[5], each),
        )
        high += each.wraps and high < low
    centre, width = {"under": (0, 2 * high), "over": (1, 2 - 2 * low)}.get(
        side, ((low + high) / 2, high - low)
    )
    sharpness = float(span[8]) if span and span[8] else _usual_sharpness(centre, each)
    if not (1e-6 <= width <= 20 and 0 < sharpness <= 100):
        raise InputError(
            f"'{text[:60]}' is empty, the wrong way round, or far outside the input's range"
        )
    return Term(
        index, round(float(centre % 1 if each.wraps else centre), 6), round(width, 6), sharpness
    )


def _drives_in_words(schema: Schema) -> bool:
    return bool(schema.robot) and [len(each.granules) for each in schema.outputs] == [
        len(_SPEEDS),
        len(_TURNS),
    ]


def command_words(action: Array, schema: Schema) -> str:
    if schema.choices:
        return spoken(schema.choices[int(action[0])])
    pairs = zip(schema.outputs, action.tolist(), strict=True)
    return ", ".join(
        f"{spoken(each.name)} {amount(each.physical(value), each.unit)}" for each, value in pairs
    )


def action_words(granule: int, schema: Schema) -> str:
    if not _drives_in_words(schema):
        return command_words(schema.granules[granule], schema)
    speed, turn = divmod(granule, len(_TURNS))
    return f"{_TURNS[turn]}, {_SPEEDS[speed]}"


@cache
def _phrases(schema: Schema, exact: bool) -> dict[str, Array]:
    granules = np.arange(len(schema.granules))
    if not _drives_in_words(schema):
        return {spoken(name): granules == index for index, name in enumerate(schema.choices)}
    speed, turn = divmod(granules, len(_TURNS))
    phrases = {word: speed == index for index, word in enumerate(_SPEEDS)} | {
        word: turn == index for index, word in enumerate(_TURNS)
    }
    return (
        phrases
        if exact
        else phrases | {"turn right": turn < 2, "turn left": turn > 2, "turn": turn != 2}
    )


def read_action(text: str, schema: Schema, exact: bool = False) -> Array:
    """Which granules the words allow. Unless `exact`, "turn left" takes in "turn hard left"."""
    phrases, chosen = _phrases(schema, exact), np.ones(len(schema.granules), bool)
    outputs = [spoken(each.name) for each in schema.outputs]
    for part in map(str.strip, re.split(r",| and ", text)):
        numeric = re.fullmatch(rf"([\w-]+) (?:(under|below|over|above) )?{_QUANTITY}", part)
        if numeric and spoken(numeric[1]) in outputs:
            index = outputs.index(spoken(numeric[1]))
            offsets = schema.granules[:, index] - _value(
                numeric[3], numeric[4], schema.outputs[index]
            )
            if numeric[2]:
                chosen &= offsets * (1 if numeric[2] in ("over", "above") else -1) > 1e-9
            else:
                chosen &= np.abs(offsets) == np.abs(offsets).min()
            continue
        if part == "stop" and "barely moving" in phrases:
            raise InputError("no action stands still; the nearest is 'go straight, barely moving'")
        part = _SYNONYMS.get(part, spoken(part) if schema.choices else part)
        # "Turn left slowly" needs no comma.
        pairs = [(one, other) for one in phrases for other in _SPEEDS if part == f"{one} {other}"]
        for phrase in pairs[0] if pairs else (part,):
            if phrase not in phrases and schema.robot and not phrases:
                raise InputError(
                    f"'{part[:60]}': this profile's actions are numbers, as in 'turn over 0.3 rad/s'"
                )
            if phrase not in phrases:
                raise unknown("action", part, [*phrases, *(f"{name} 0" for name in outputs)])
            chosen &= phrases[phrase]
    if not chosen.any():
        raise InputError(f"no action is all of '{text[:60]}'")
    return chosen
