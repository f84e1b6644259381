"""The envelope of a model file: versioned JSON, written atomically."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from falcs_ros.base.errors import InputError, blamed_on
from falcs_ros.base.files import read_bytes, write_text

FORMAT = "falcs_ros model"
VERSION = 1
MODEL_FILE = "model.json"
MAX_MODEL_BYTES = 200_000_000


def write_model(path: Path, content: dict[str, Any]) -> None:
    """A key to a line, so that the head of the file says what it is."""
    document = {"format": FORMAT, "version": VERSION, **content}
    lines = (
        f"{json.dumps(key)}: {json.dumps(value, allow_nan=False)}"
        for key, value in document.items()
    )
    text = "{\n" + ",\n".join(lines) + "\n}\n"
    if len(text) > MAX_MODEL_BYTES:
        raise InputError(f"{path}: the model is over {MAX_MODEL_BYTES / 1e6:g} MB; lower 'memory'")
    write_text(path, text)


def _document(path: Path) -> dict[str, Any]:
    content = read_bytes(path / MODEL_FILE if path.is_dir() else path, MAX_MODEL_BYTES)
    try:
        document = json.loads(content)
    except (ValueError, RecursionError) as error:
        raise InputError(f"is not valid JSON, so it may be cut short: {error}") from None
    return document if isinstance(document, dict) else {}


def format_of(path: Path) -> object:
    with blamed_on(path):
        return _document(path).get("format")


@contextmanager
def reading_model(path: Path, form: str = FORMAT) -> Iterator[dict[str, Any]]:
    """Yields the content of a model, or of a run's. What then fails to fit is reported as damage."""
    with blamed_on(path):
        document = _document(path)
        if document.get("format") != form:
            hint = "; `falcs edit` imports exported rules" if "rules" in document else ""
            raise InputError(f"is not a {form}{hint}")
        if document.get("version") != VERSION:
            version = str(document.get("version"))[:20]
            raise InputError(f"has format version {version}, and this release reads {VERSION}")
        try:
            yield document
        except InputError:
            raise
        except KeyError as error:
            raise InputError(f"is damaged: {error} is missing") from None
        except (ValueError, TypeError, IndexError, AttributeError, OverflowError) as error:
            raise InputError(f"is damaged: {error}") from None
