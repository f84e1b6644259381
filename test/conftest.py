"""What holds for every test: one thread each, no network, and ROS tests that cannot hide."""

import json
import os
import shlex
from importlib.util import find_spec

import pytest

os.environ.update(
    OMP_NUM_THREADS="1",
    OPENBLAS_NUM_THREADS="1",
    GZ_IP="127.0.0.1",
    ROS_AUTOMATIC_DISCOVERY_RANGE="LOCALHOST",
    ROS_PYTHON_CHECK_FIELDS="1",
)
os.environ.pop("ROS_STATIC_PEERS", None)

HAS_ROS = find_spec("rclpy") is not None
REQUIRE_ROS = os.environ.get("FALCS_REQUIRE_ROS") == "1"

collect_ignore = [] if HAS_ROS else ["ros"]


def pytest_configure():
    if REQUIRE_ROS and not HAS_ROS:
        raise pytest.UsageError("FALCS_REQUIRE_ROS is set, but rclpy is not installed")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if item.get_closest_marker("ros"):
            # In turn, so that one test's nodes neither hear nor starve another's.
            item.add_marker(pytest.mark.xdist_group("ros"))
            item.add_marker(pytest.mark.skipif(not HAS_ROS, reason="rclpy is not installed"))


def fail_if_skipped(report):
    """Only outside data, which CI does not have, may excuse a ROS test there."""
    if REQUIRE_ROS and report.skipped and "FALCS_TEST_DATA" not in str(report.longrepr):
        report.outcome = "failed"
        report.longrepr = f"FALCS_REQUIRE_ROS forbids this skip: {report.longrepr}"


@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_makereport(item):
    report = (yield).get_result()
    if item.get_closest_marker("ros"):
        fail_if_skipped(report)


@pytest.hookimpl(hookwrapper=True)
def pytest_make_collect_report():
    report = (yield).get_result()
    if report.nodeid.startswith("test/ros"):
        fail_if_skipped(report)


def pytest_terminal_summary(terminalreporter):
    if not HAS_ROS:
        terminalreporter.write_line(
            "rclpy is not installed: the ROS tests did not run", yellow=True
        )


@pytest.fixture
def falcs(tmp_path, monkeypatch):
    """Runs a command line in an empty folder, and returns what it printed."""
    from click.testing import CliRunner

    from falcs_ros.cli.main import falcs as group

    def run(command, status=0):
        result = CliRunner().invoke(group, shlex.split(command), catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result.output if status else result.stdout

    monkeypatch.chdir(tmp_path)
    run.json = lambda command: json.loads(run(f"{command} --json"))
    return run
