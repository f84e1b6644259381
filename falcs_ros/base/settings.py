"""Settings are dataclass fields, declared once with `setting` and read with `parse`.

Files, the command line, ROS parameters and the reference page all come from those fields.
"""

import math
import reprlib
import types
from collections.abc import Iterator, Mapping
from dataclasses import MISSING, dataclass, field, fields, is_dataclass
from functools import cache
from typing import Any, TypeVar, get_args, get_origin, get_type_hints

from falcs_ros.base.errors import InputError, blamed_on, unknown
from falcs_ros.base.files import plain_key

Declared = TypeVar("Declared")

REQUIRED: Any = MISSING
MAX_ITEMS = 10_000
_TRUTH = {"true": True, "yes": True, "on": True, "1": True}
_TRUTH |= {"false": False, "no": False, "off": False, "0": False}


@dataclass(frozen=True)
class Declaration:
    name: str
    kind: Any
    default: Any
    help: str
    unit: str
    low: float
    high: float
    choices: tuple[str, ...]


def setting(
    default: Any,
    help: str,
    low: float = -math.inf,
    high: float = math.inf,
    unit: str = "",
    choices: tuple[str, ...] = (),
) -> Any:
    """Declare a field. The bounds are inclusive, and hold for each number of a list."""
    metadata = {"help": help, "unit": unit, "low": low, "high": high, "choices": choices}
    return field(default=default, metadata=metadata)


@cache
def declarations(cls: Any) -> dict[str, Declaration]:
    kinds = get_type_hints(cls)
    return {
        f.name: Declaration(f.name, kinds[f.name], f.default, **f.metadata) for f in fields(cls)
    }


def parse(cls: type[Declared], values: object) -> Declared:
    """Build `cls` from a user's mapping of values or of their text, checking every one."""
    if not isinstance(values, Mapping):
        raise InputError(f"expected 'name: value' pairs, not {reprlib.repr(values)}")
    declared, given = declarations(cls), {}  # type: ignore[arg-type]
    for key, value in values.items():
        name = plain_key(key)
        if name not in declared:
            raise unknown("key", key, declared)
        with blamed_on(name):
            given[name] = _convert(value, declared[name].kind, declared[name])
    for name, declaration in declared.items():
        if name not in given and declaration.default is REQUIRED:
            raise InputError(f"'{name}' is missing ({declaration.help})")
    return cls(**given)


def _absent(value: Any) -> bool:
    return value is None or (isinstance(value, str) and value.lower() in ("", "null", "~"))


def _convert(value: Any, kind: Any, declaration: Declaration) -> Any:
    if isinstance(kind, types.UnionType):
        return None if _absent(value) else _convert(value, get_args(kind)[0], declaration)
    if is_dataclass(kind):
        return value if type(value) is kind else parse(kind, value)  # type: ignore[arg-type]
    if get_origin(kind) is tuple:
        return tuple(_items(value, get_args(kind), declaration))
    if value is None or isinstance(value, Mapping | list | tuple):
        raise InputError(f"expected a single value, not {reprlib.repr(value)}")
    text = str(value).strip()
    if kind is bool:
        if text.lower() not in _TRUTH:
            raise InputError(f"expected true or false, not {reprlib.repr(value)}")
        return _TRUTH[text.lower()]
    if kind is str:
        if declaration.choices and plain_key(text) not in declaration.choices:
            raise unknown("value", text, declaration.choices)
        return plain_key(text) if declaration.choices else text
    return _number(text, kind, declaration)


def _items(value: Any, kinds: tuple[Any, ...], declaration: Declaration) -> Iterator[Any]:
    items = [] if _absent(value) else value
    if not isinstance(items, list | tuple):
        raise InputError(f"expected a list, not {reprlib.repr(value)}")
    if len(items) > MAX_ITEMS:
        raise InputError(f"has {len(items)} items; the limit is {MAX_ITEMS}")
    if kinds[-1] is Ellipsis:
        kinds = kinds[:1] * len(items)
    if len(items) != len(kinds):
        raise InputError(f"expected {len(kinds)} values, not {len(items)}")
    for number, (item, kind) in enumerate(zip(items, kinds, strict=True), start=1):
        with blamed_on(f"item {number}"):
            converted = _convert(item, kind, declaration)
        yield converted


def _number(text: str, kind: type, declaration: Declaration) -> float | int:
    unit = f" {declaration.unit}" if declaration.unit else ""
    try:
        number = float(text)
    except ValueError:
        in_unit = f" in{unit}" if unit else ""
        raise InputError(f"expected a number{in_unit}, not {reprlib.repr(text)}") from None
    if not math.isfinite(number):
        raise InputError(f"expected a finite number, not {reprlib.repr(text)}")
    if kind is int and not number.is_integer():
        raise InputError(f"expected a whole number, not {text}")
    if number < declaration.low:
        raise InputError(f"{number:g} is below the least allowed, {declaration.low:g}{unit}")
    if number > declaration.high:
        raise InputError(f"{number:g} is above the most allowed, {declaration.high:g}{unit}")
    return int(number) if kind is int else number
