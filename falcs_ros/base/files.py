"""Reading users' files within limits, and writing ours so that a crash loses nothing."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any
from uuid import uuid4

import yaml

from falcs_ros.base.errors import InputError

MAX_YAML_BYTES = 1_000_000
MAX_YAML_DEPTH = 16
MAX_YAML_VALUES = 200_000


def shipped(folder: str) -> Path:
    """The package's `worlds` or `config` folder: in the checkout, or under the install prefix."""
    for parent in Path(__file__).resolve().parents[2:]:
        for root in (parent, parent / "share" / "falcs_ros"):
            if (root / "worlds" / "env1.yaml").is_file():
                return root / folder
    raise FileNotFoundError("falcs_ros is installed without its share/falcs_ros folder")


def read_bytes(path: Path, limit: int) -> bytes:
    try:
        with path.open("rb") as file:
            content = file.read(limit + 1)
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}") from None
    if len(content) > limit:
        raise InputError(f"is larger than the limit of {limit / 1e6:g} MB")
    return content


def plain_key(key: object) -> str:
    """A name as we spell it, whatever its letter case and word separator."""
    return re.sub(r"[\s-]+", "_", str(key).strip().lower())


class _TextLoader(yaml.CBaseLoader):
    """Leaves scalars as text, for the declared type to read: YAML takes 1e-3 for a word."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        seen: set[str] = set()
        for key, _ in node.value:
            if not isinstance(key, yaml.ScalarNode):
                raise InputError(f"line {key.start_mark.line + 1}: a key must be a plain name")
            if plain_key(key.value) in seen:
                raise InputError(f"line {key.start_mark.line + 1}: '{key.value}' is given twice")
            seen.add(plain_key(key.value))
        return super().construct_mapping(node, deep)


def _check_extent(content: bytes) -> None:
    """Refuse a document too deep or too large to build. An alias counts as all that it repeats."""
    values = 0
    unclosed: list[tuple[str | None, int]] = []
    sizes: dict[str | None, int] = {}
    for event in yaml.parse(content, _TextLoader):
        if isinstance(event, yaml.CollectionStartEvent):
            unclosed.append((event.anchor, values))
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, before = unclosed.pop()
            sizes[anchor] = values - before
        if isinstance(event, yaml.NodeEvent):
            values += sizes.get(event.anchor, 1) if isinstance(event, yaml.AliasEvent) else 1
        if len(unclosed) > MAX_YAML_DEPTH:
            raise InputError(f"is nested deeper than the limit of {MAX_YAML_DEPTH}")
        if values > MAX_YAML_VALUES:
            raise InputError(f"holds more values than the limit of {MAX_YAML_VALUES}")


def read_yaml(path: Path) -> dict[str, Any]:
    """A YAML mapping whose scalars are all text."""
    content = read_bytes(path, MAX_YAML_BYTES)
    try:
        _check_extent(content)
        document = yaml.load(content, _TextLoader)
    except yaml.YAMLError as error:
        problem = " ".join(str(error).replace('in "<byte string>",', "at").split())
        raise InputError(f"is not valid YAML: {problem}") from None
    if not isinstance(document, dict):
        raise InputError("must hold 'name: value' lines" if document else "is empty")
    return document


@contextmanager
def replacing(path: Path) -> Iterator[IO[bytes]]:
    """Write a file that takes the place of `path` only once it is whole and on the disk."""
    path = path.resolve()
    draft = path.with_name(f".{path.name}.{uuid4().hex[:8]}.part")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with draft.open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    except OSError as error:
        raise InputError(f"{path}: cannot be written: {error.strerror}") from None
    finally:
        with suppress(OSError):
            draft.unlink()


def write_text(path: Path, text: str) -> None:
    with replacing(path) as file:
        file.write(text.encode())
