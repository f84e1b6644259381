"""Discrete perceptions, packed into integers so that matching is one AND and one comparison."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate

from falcs_ros.base.errors import InputError
from falcs_ros.base.settings import REQUIRED, setting

MAX_ATTRIBUTES = 256


@dataclass(frozen=True)
class Alphabet:
    sizes: tuple[int, ...] = setting(REQUIRED, "How many values each attribute has", 1, 2**31)
    actions: tuple[str, ...] = setting(REQUIRED, "The actions' names")
    symbols: str = setting("", "A character for each value; numbers if empty")
    lowest: tuple[int, ...] = setting((), "The task's own number for each attribute's first value")
    first_action: int = setting(0, "The task's own number for the first action")

    def __post_init__(self) -> None:
        if not (0 < len(self.sizes) <= MAX_ATTRIBUTES and self.actions):
            raise InputError(f"a task needs an action, and 1 to {MAX_ATTRIBUTES} attributes")

    @cached_property
    def _shifts(self) -> list[int]:
        return [0, *accumulate(max(size - 1, 1).bit_length() for size in self.sizes)]

    @cached_property
    def fields(self) -> list[int]:
        """The bits of each attribute."""
        return [
            (1 << end) - (1 << start)
            for start, end in zip(self._shifts, self._shifts[1:], strict=False)
        ]

    @cached_property
    def everything(self) -> int:
        return sum(self.fields)

    def pack(self, values: Iterable[int]) -> int:
        values = list(values)
        if len(values) != len(self.sizes) or not all(
            0 <= v < size for v, size in zip(values, self.sizes, strict=True)
        ):
            raise InputError(
                f"the observation {values} does not fit attributes of sizes {list(self.sizes)}"
            )
        return sum(value << shift for value, shift in zip(values, self._shifts, strict=False))

    def differing(self, one: int, other: int) -> int:
        """The bits of every attribute in which two perceptions differ."""
        bits = one ^ other
        return sum(field for field in self.fields if field & bits)

    def write(self, mask: int, value: int) -> str:
        """As in `0#1#`: `#` for each attribute outside the mask."""
        values = [
            (value & field) >> shift if mask & field else None
            for field, shift in zip(self.fields, self._shifts, strict=False)
        ]
        words = [
            "#" if each is None else self.symbols[each] if self.symbols else str(each)
            for each in values
        ]
        return ("" if self.symbols or max(self.sizes) <= 10 else ",").join(words)

    def read(self, text: str) -> tuple[int, int]:
        """The inverse of `write`."""
        words = text if self.symbols or max(self.sizes) <= 10 else text.split(",")
        value = self.pack(
            0 if word == "#" else self.symbols.index(word) if self.symbols else int(word)
            for word in words
        )
        return sum(
            field for field, word in zip(self.fields, words, strict=True) if word != "#"
        ), value
