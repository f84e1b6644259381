"""The one error that users are meant to see."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches
from importlib.util import find_spec


class InputError(ValueError):
    """Bad input. The message names the cause, and is shown without a traceback."""


@contextmanager
def blamed_on(source: object) -> Iterator[None]:
    """Say where bad input was found: a file, a key, an item of a list."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{source}: {error}") from None


def unknown(kind: str, word: object, valid: Iterable[str]) -> InputError:
    """The error for a misspelt name, with the nearest valid one."""
    choices, shown = list(valid), str(word)[:80]
    nearest = get_close_matches(shown.lower(), choices, n=1)
    hint = f"did you mean '{nearest[0]}'?" if nearest else f"choose from {', '.join(choices)}"
    return InputError(f"unknown {kind} '{shown}'; {hint}")


def require_extra(extra: str, module: str) -> None:
    if find_spec(module) is None:
        raise InputError(
            f"{module} is not installed: in this package's folder, run pip install -e '.[{extra}]'"
        )
