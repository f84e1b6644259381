"""Options and output that several commands share."""

import json
import signal
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from threading import Event
from typing import Any, TypeVar

import click

from falcs_ros.base.errors import InputError

Decorator = Callable[[Any], Any]
Item = TypeVar("Item")

PATH = click.Path(path_type=Path)


def options(*decorators: Decorator) -> Decorator:
    def apply(command: Any) -> Any:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return apply


json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
seed_option = click.option(
    "--seed",
    type=click.IntRange(0, 2**31 - 1),
    default=0,
    metavar="N",
    help="The same seed gives the same run.",
)
world_option = click.option(
    "--world", default="env3", help="A built-in world, random:SEED, deadends:SEED, or a file."
)
perception_option = click.option(
    "--perception",
    required=True,
    metavar="1.2,0.4,...",
    help="Every input, in order, in metres and radians.",
)
robot_option = click.option("--robot", default="p2dx", help="A built-in robot, or a profile file.")
settings_option = click.option(
    "--settings", "settings_file", type=PATH, help="A YAML file of learner settings."
)
rules_option = click.option("--rules", "rules_file", type=PATH, help="A text file of expert rules.")
overwrite_option = click.option("--overwrite", is_flag=True, help="Replace what is already there.")


def run_options(*tasks: str) -> Decorator:
    return options(
        click.option("--task", type=click.Choice(tasks, case_sensitive=False), default="goal"),
        world_option,
        robot_option,
        click.option("--profile", default="default", help="The learner."),
        settings_option,
        click.option(
            "--steps",
            type=click.IntRange(0),
            default=5000,
            metavar="N",
            help="Control steps to take.",
        ),
        seed_option,
        click.option(
            "--out", type=PATH, help="The run's folder; a new one under runs/ if not given."
        ),
        overwrite_option,
        json_option,
    )


def given(name: str) -> Any:
    """An option's value if the user gave it, and None if it is only the default."""
    context = click.get_current_context()
    is_default = context.get_parameter_source(name) is click.core.ParameterSource.DEFAULT
    return None if is_default else context.params[name]


def fresh_path(ending: str = "") -> Path:
    stem = time.strftime("runs/%Y-%m-%d_%H%M%S")
    names = (
        Path(f"{stem}_{number}{ending}" if number > 1 else stem + ending) for number in count(1)
    )
    return next(name for name in names if not name.exists())


def claim_run_folder(out: Path | None, overwrite: bool) -> Path:
    """The folder for a new run. It is neither made nor emptied here."""
    from falcs_ros.training.history import HISTORY_FILE, MODEL_FILE

    if out is None:
        return fresh_path()
    for part in (out, *out.parents):
        if part.is_file():
            raise InputError(f"{part} is a file; --out takes a folder")
    if not overwrite and any((out / name).exists() for name in (MODEL_FILE, HISTORY_FILE)):
        raise InputError(f"{out} already holds a run; choose another --out, or add --overwrite")
    return out


def claim_file(path: Path, overwrite: bool) -> Path:
    if path.exists() and not overwrite:
        raise InputError(f"{path} already exists; choose another --out, or add --overwrite")
    return path


@contextmanager
def progress_bar(description: str, total: int) -> Iterator[Callable[[int], None]]:
    """Yields a function that takes the number done."""
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    with Progress(
        *columns, console=Console(stderr=True), redirect_stdout=False, refresh_per_second=4
    ) as bar:
        task = bar.add_task(description, total=total)
        yield lambda done: bar.update(task, completed=done)


def tracked(items: Iterable[Item], description: str, total: int) -> Iterator[Item]:
    with progress_bar(description, total) as show:
        for done, item in enumerate(items, start=1):
            show(done)
            yield item


@contextmanager
def stop_request() -> Iterator[Event]:
    """Turns Ctrl-C and its kin into an event, so that work stops between two steps and is saved."""
    stop = Event()
    numbers = [
        getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)
    ]
    caught = [
        number
        for number in numbers
        if number == signal.SIGINT or signal.getsignal(number) != signal.SIG_IGN
    ]
    previous = {number: signal.signal(number, lambda *_: stop.set()) for number in caught}
    try:
        yield stop
    finally:
        for number, handler in previous.items():
            signal.signal(number, handler)


def emit(result: dict[str, Any], as_json: bool) -> None:
    if as_json:
        click.echo(json.dumps(result))
        return
    width = max(map(len, result))
    for name, value in result.items():
        click.echo(f"{name:{width}}  {_shown(value)}")


def emit_table(rows: list[dict[str, Any]]) -> None:
    lines = [list(rows[0]), *([_shown(value) for value in row.values()] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    for line in lines:
        click.echo("  ".join(map(str.ljust, line, widths)).rstrip())


def _shown(value: Any) -> str:
    """Three decimals, or three figures of a number too small for them."""
    if not isinstance(value, float):
        return str(value)
    return str(float(f"{value:.3g}") if abs(value) < 0.1 else round(value, 3))
