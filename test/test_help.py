"""`falcs --help` lists the commands without importing them."""

import subprocess
import sys

from falcs_ros.cli.main import COMMANDS
from falcs_ros.cli.main import falcs as group


def test_help_loads_nothing_heavy():
    code = (
        "import sys; from falcs_ros.cli.main import falcs;"
        "falcs(['--help'], standalone_mode=False); print(*sys.modules, file=sys.stderr)"
    )
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    heavy = {"numpy", "scipy", "numba", "gymnasium", "yaml", "rich", "rclpy", "optuna", "dask"}
    assert "sweep" in done.stdout and not heavy & set(done.stderr.split())


def test_help_gives_each_command_its_own_summary(falcs):
    lines = dict(
        line.split(None, 1) for line in falcs("--help").split("Commands:\n")[1].splitlines()
    )
    for name in COMMANDS:
        assert group.get_command(None, name).help.startswith(lines[name].removesuffix("..."))
