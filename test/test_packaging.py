"""The package as pip installs it, used away from the checkout."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

import falcs_ros

CHECKOUT = Path(__file__).parents[1]
pytestmark = pytest.mark.xdist_group("packaging")


def run(*command, cwd, **environment):
    done = subprocess.run(
        command, cwd=cwd, env=os.environ | environment, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def files_under(folder):
    paths = (path for path in folder.rglob("*") if "__pycache__" not in path.parts)
    return {path.relative_to(folder) for path in paths if path.is_file()}


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """By way of a source archive and a wheel, from a copy that is then deleted."""
    scratch = tmp_path_factory.mktemp("packaging")
    source, target = scratch / "source", scratch / "installed"
    source.mkdir()
    for name in ("config", "falcs_ros", "launch", "resource", "worlds"):
        shutil.copytree(CHECKOUT / name, source / name)
    for name in ("MANIFEST.in", "package.xml", "pyproject.toml", "setup.cfg", "setup.py"):
        shutil.copy(CHECKOUT / name, source)
    run(sys.executable, "setup.py", "sdist", "--dist-dir", scratch, cwd=source)
    shutil.rmtree(source)
    install = "-m pip install --no-deps --no-index --no-build-isolation --no-cache-dir --target"
    run(sys.executable, *install.split(), target, *scratch.glob("*.tar.gz"), cwd=scratch)
    return target


def test_every_file_is_installed(installed):
    assert files_under(installed / "falcs_ros") == files_under(CHECKOUT / "falcs_ros")
    for folder in ("config", "launch", "worlds"):
        assert files_under(installed / "share/falcs_ros" / folder) == files_under(CHECKOUT / folder)
    assert (installed / "share/ament_index/resource_index/packages/falcs_ros").is_file()
    commands = {"falcs", "learner_node", "reward_node", "simulator_node"}
    assert commands <= {path.name for path in (installed / "bin").iterdir()}


def test_the_installed_command_trains_in_its_own_worlds(installed, tmp_path):
    away = {"cwd": tmp_path, "PYTHONPATH": str(installed)}
    where = "from falcs_ros.base.files import shipped; print(shipped('worlds'))"
    worlds = Path(run(sys.executable, "-c", where, **away).strip())
    assert worlds.samefile(installed / "share/falcs_ros/worlds")
    train = "train --task goal --world env3 --steps 300 --out run --json"
    assert json.loads(run(installed / "bin/falcs", *train.split(), **away))["steps"] == 300
    assert (tmp_path / "run/model.json").is_file()


def test_the_version_is_the_manifests():
    assert falcs_ros.__version__ == ElementTree.parse(CHECKOUT / "package.xml").findtext("version")


def test_importing_the_package_loads_nothing_heavy():
    loaded = run(sys.executable, "-c", "import sys, falcs_ros; print(*sys.modules)", cwd=CHECKOUT)
    assert not {"numpy", "gymnasium", "numba", "rclpy"} & set(loaded.split())
