"""The `falcs` command."""

import ast
import io
import os
import sys
from importlib import import_module
from pathlib import Path
from typing import Any

import click

from falcs_ros import __version__
from falcs_ros.base.errors import InputError

COMMANDS = (
    "demo",
    "train",
    "eval",
    "sim",
    "doctor",
    "replay",
    "rules",
    "explain",
    "edit",
    "report",
    "chain",
    "merge",
    "rescore",
    "maze",
    "tmaze",
    "world",
    "experiments",
    "sweep",
    "tune",
)


class _Refused(click.ClickException):
    exit_code = 2


def _summary(name: str) -> str:
    """A command's help, read from its source: importing every command would make `--help` slow."""
    module = ast.parse(Path(__file__).with_name(f"{name}.py").read_bytes())
    functions = {each.name: each for each in module.body if isinstance(each, ast.FunctionDef)}
    return ast.get_docstring(functions["command"]) or ""


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = import_module(f"falcs_ros.cli.{cmd_name}").command
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        width = formatter.width - 6 - max(map(len, COMMANDS))
        outlines = {name: click.Command(name, help=_summary(name)) for name in COMMANDS}
        with formatter.section("Commands"):
            formatter.write_dl(
                [(name, each.get_short_help_str(width)) for name, each in outlines.items()]
            )

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except InputError as error:
            raise _Refused(str(error)) from None


@click.group(
    cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "show_default": True}
)
@click.version_option(__version__)
def falcs() -> None:
    """Train, score and read a robot that learns fuzzy rules."""


def main() -> None:
    # The learner's matrices are small: more threads only burn CPU.
    os.environ.setdefault("OMP_NUM_THREADS", "1")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    falcs(prog_name="falcs")
