"""`falcs sweep` and `falcs tune`, on the local cores and on a loopback cluster."""

import csv
import json
import os
import signal
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from falcs_ros.base.files import shipped
from falcs_ros.training import workers

TINY = "--steps 40 --episodes 1"


@pytest.fixture
def in_process(monkeypatch):
    """Spares a test the start of a worker."""
    monkeypatch.setattr(workers, "local_workers", lambda _: ThreadPoolExecutor(1))


def table(folder):
    return list(csv.DictReader(Path(folder, "summary.csv").read_text().splitlines()))


def test_a_sweep_makes_the_runs_that_train_would(falcs):
    world = (shipped("worlds") / "env1.yaml").read_text().splitlines()
    Path("=1+1.yaml").write_text("\n".join(line for line in world if not line.startswith("name")))
    result = falcs.json(
        f"sweep {TINY} --world =1+1.yaml --seeds 3,4 --vary ridge=1,1.0,9 --jobs 1 --out s"
    )
    assert result["finished"] == 4 and [each["ridge"] for each in result["medians"]] == [1, 9]
    rows = table("s")
    assert [(row["world"], row["seed"]) for row in rows] == [("'=1+1", "3"), ("'=1+1", "4")] * 2
    Path("nine.yaml").write_text("ridge: 9")
    falcs("train --steps 40 --world env1 --seed 4 --settings nine.yaml --out t")
    run = Path("s", rows[3]["run"])
    assert (run / "history.csv").read_text() == Path("t/history.csv").read_text()
    assert {path.name for path in Path("t").iterdir()} < {path.name for path in run.iterdir()}
    scores = falcs.json(f"eval {run} --world env1 --episodes 1 --seed 4 --rules-only")
    assert scores == {name: float(rows[3][name]) for name in scores}


def test_a_sweep_prints_a_row_for_each_combination(falcs, in_process):
    lines = falcs(f"sweep {TINY} --seeds 0 --vary ridge=0.0012,3 --out s").splitlines()
    assert [line.split()[0] for line in lines[-3:]] == ["ridge", "0.0012", "3.0"]


def test_a_sweep_resumes_and_keeps_to_its_plan(falcs, in_process):
    command = f"sweep {TINY} --task pet --seeds 0-2 --out s"
    falcs(command)
    before = table("s")
    Path("s", before[1]["run"], "result.json").unlink()
    assert "other steps" in falcs(f"{command} --steps 41", 2)
    assert "other settings" in falcs(f"{command} --vary ridge=2", 2)
    assert "is in use" in falcs(f"{command} --out s/{before[0]['run']}", 2)
    falcs(command)
    after = table("s")
    assert [a == b for a, b in zip(before, after, strict=True)] == [True, False, True]
    assert after[1] | {"seconds": 0} == before[1] | {"seconds": 0}


def test_tuning_resumes_and_writes_its_best_settings(falcs, in_process):
    pytest.importorskip("optuna")
    Path("base.yaml").write_text("Memory: 500")
    command = f"tune {TINY} --task pet --seeds 0 --batch 2 --settings base.yaml"
    falcs(f"{command} --trials 3 --out a")
    kept = Path("a/trial2_world1_seed0/result.json").read_text()
    result = falcs.json(f"{command} --trials 4 --out a")
    assert Path("a/trial2_world1_seed0/result.json").read_text() == kept
    rows = table("a")
    assert len({row["ridge"] for row in rows}) == 4
    assert result["best"] == max(float(row["lifetime"]) for row in rows) >= result["baseline"]
    falcs("train --task pet --steps 1 --settings a/settings.yaml --out t")
    used = json.loads(Path("t/model.json").read_text())["settings"]
    assert (used["memory"], used["ridge"]) == (500, float(rows[result["best_trial"]]["ridge"]))


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("sweep --seeds 4-2", "rising range"),
        ("sweep --seeds 0-99999999", "the limit is"),
        ("sweep --vary rigde=1", "did you mean 'ridge'"),
        ("sweep --vary exploration=0.1,2", "above the most"),
        ("sweep --vary ridge", "list its values"),
        ("tune --world random:101", "is trained in"),
        ("tune --search ridge=9..1", "rising range"),
        ("tune --search ridge=0.3-30", "ridge=0.3..30"),
        ("tune --metric lifetime", "unknown metric"),
    ],
)
def test_a_bad_plan_is_refused_before_any_run(falcs, command, cause):
    if command.startswith("tune"):
        pytest.importorskip("optuna")
    assert cause in falcs(f"{command} --out s", 2) and not Path("s").exists()


@pytest.mark.parametrize(
    ("command", "module"), [("tune", "optuna"), ("sweep --cluster 127.0.0.1:0", "distributed")]
)
def test_a_missing_extra_is_named(falcs, monkeypatch, command, module):
    monkeypatch.setitem(sys.modules, module, None)
    assert "pip install -e '.[tune]'" in falcs(command, 2)


@pytest.mark.timeout(180)
def test_a_cluster_outlives_a_killed_worker(falcs, tmp_path):
    distributed = pytest.importorskip("distributed")
    with (
        distributed.LocalCluster(
            n_workers=1,
            threads_per_worker=1,
            host="127.0.0.1",
            dashboard_address=None,
            scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
            local_directory=str(tmp_path / "dask"),
        ) as cluster,
        ThreadPoolExecutor(1) as thread,
    ):

        def kill_midway():
            deadline = time.monotonic() + 120
            while not any(tmp_path.glob("s/*/result.json")) and time.monotonic() < deadline:
                time.sleep(0.005)
            os.kill(cluster.workers[0].pid, signal.SIGKILL)
            return cluster.workers[0].pid, len(list(tmp_path.glob("s/*/result.json")))

        killing = thread.submit(kill_midway)
        result = falcs.json(
            f"sweep --steps 200 --episodes 1 --seeds 0-5 --out s --cluster {cluster.scheduler_address}"
        )
        killed, finished_then = killing.result()
        assert 0 < finished_then < 6 and cluster.workers[0].pid != killed
    assert result["finished"] == 6 and [row["steps"] for row in table("s")] == ["200"] * 6
