"""Reading YAML within limits, declared settings, and writing that loses nothing."""

from dataclasses import dataclass

import pytest

from falcs_ros.base.errors import InputError
from falcs_ros.base.files import read_yaml, replacing, write_text
from falcs_ros.base.settings import parse, setting

DOUBLING = "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(40))


@dataclass(frozen=True)
class Example:
    count: int = setting(1, "A count", 0, 5000)
    rate: float = setting(0.5, "A rate", 0, 1)
    on: bool = setting(False, "A switch")
    method: str = setting("max_qr", "A choice", choices=("max_qr", "roulette"))


def test_values_as_people_type_them():
    typed = {"Count": "1e3", "rate": 1, "on": "Yes", "method": " Max-QR"}
    parsed = parse(Example, typed)
    assert parsed == Example(1000, 1.0, True, "max_qr")
    assert (type(parsed.count), type(parsed.rate)) == (int, float)


@pytest.mark.parametrize(
    "values, cause",
    [
        ({"count": 1.5}, "count: expected a whole number"),
        ({"count": True}, "count: expected a number"),
        ({"rate": -1}, "rate: -1 is below the least allowed, 0"),
        ({"rate": [1]}, "rate: expected a single value"),
        ({"on": "maybe"}, "on: expected true or false"),
        ({"method": "rulette"}, "did you mean 'roulette'"),
        ({"zzz": 1}, "choose from count, rate, on, method"),
        ([1], "expected 'name: value' pairs"),
    ],
)
def test_a_bad_setting_is_named(values, cause):
    with pytest.raises(InputError, match=cause):
        parse(Example, values)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_yaml_from_windows_with_an_alias(tmp_path, encoding):
    (tmp_path / "a.yaml").write_bytes("a: &x [1, é]\r\n\r\nb: *x\r\n".encode(encoding))
    assert read_yaml(tmp_path / "a.yaml") == {"a": ["1", "é"], "b": ["1", "é"]}


@pytest.mark.parametrize(
    "content, cause",
    [
        (b"# nothing", "is empty"),
        (b"- 1", "must hold 'name: value' lines"),
        (b"a: 1\nA: 2", "line 2: 'A' is given twice"),
        (b"\x89PNG\r\n", "not valid YAML"),
        (b"a: &a [*a]", "not valid YAML"),
        (b"a: " + b"[" * 100, "nested deeper than the limit"),
        (b"#" * 1_000_001, "larger than the limit of 1 MB"),
        (DOUBLING.encode(), "more values than the limit"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_named(tmp_path, content, cause):
    (tmp_path / "a.yaml").write_bytes(content)
    with pytest.raises(InputError, match=cause):
        read_yaml(tmp_path / "a.yaml")


def test_an_interrupted_write_keeps_the_old_file(tmp_path):
    path = tmp_path / "run" / "model.json"
    write_text(path, "old")
    with pytest.raises(KeyboardInterrupt), replacing(path) as file:
        file.write(b"half")
        raise KeyboardInterrupt
    assert [(kept.name, kept.read_text()) for kept in path.parent.iterdir()] == [(path.name, "old")]


@pytest.mark.parametrize("name", ["file/model.json", "x" * 300], ids=["under a file", "overlong"])
def test_a_place_that_cannot_be_written_is_named(tmp_path, name):
    (tmp_path / "file").touch()
    with pytest.raises(InputError, match="cannot be written"):
        write_text(tmp_path / name, "text")
