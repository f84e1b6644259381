"""`falcs report`."""

from pathlib import Path

import click

from falcs_ros.cli.common import PATH, emit, json_option


@click.command("report")
@click.argument("folders", metavar="DIR...", type=PATH, nargs=-1, required=True)
@json_option
def command(folders: tuple[Path, ...], as_json: bool) -> None:
    """Write report.html in the first run's folder: curves, a replay and the rules."""
    from falcs_ros.report.page import write_report

    path = write_report(folders)
    emit({"report": str(path), "bytes": path.stat().st_size}, as_json)
