import csv
import json
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from falcs_ros import FALCS


def test_train_resume_score_and_read(falcs):
    result = falcs.json("train --task goal --steps 1500 --out run")
    rows = list(csv.DictReader(Path("run/history.csv").read_text().splitlines()))
    assert [int(row["step"]) for row in rows] == list(range(1, 1501))
    assert sum(int(row["collision"]) for row in rows) == result["collisions"] > 0
    falcs("train --from run/model.json --steps 500 --out run --overwrite")
    assert len(Path("run/history.csv").read_text().splitlines()) == 2001

    scores = falcs.json(
        "eval run/model.json --world random:3 --episodes 20 --rules-only --picture p.png"
    )
    assert scores["success"] + scores["collision"] + scores["timeout"] == pytest.approx(1)
    assert 0.6 < scores["spl"] <= scores["success"] and Path("p.png").stat().st_size > 5000
    rules = falcs.json("rules run/model.json")["rules"]
    assert [rule["text"] for rule in rules[:9]] == falcs(
        "rules run/model.json --top 9"
    ).splitlines()
    assert len(falcs("rules run/model.json --format csv").splitlines()) == len(rules) + 1


def test_world_show(falcs):
    Path("w.yaml").write_text("size: [4, 3]\nobstacles: [{shape: box, at: [2, 1], size: [1, 1]}]")
    assert falcs.json("world show w.yaml") == {"width": 4, "height": 3, "free_area": 11}
    assert "#     " in falcs("world show w.yaml")


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("train --out run", "already holds a run"),
        ("train --out run --overwrite --world evn3", "did you mean 'env3'"),
        ("train --out run --overwrite --robot p2xd", "did you mean 'p2dx'"),
        ("train --out run --overwrite --settings s.yaml", "did you mean 'discount'"),
        ("train --out run --overwrite --from cut.json", "cut short"),
        ("eval nowhere.json", "No such file"),
    ],
)
def test_bad_input_exits_2_and_loses_nothing(falcs, command, message):
    falcs("train --steps 10 --out run")
    before = {path: path.read_bytes() for path in Path("run").iterdir()}
    Path("s.yaml").write_text("discont: 0.9")
    Path("cut.json").write_bytes(before[Path("run/model.json")][:500])
    assert message in falcs(command, status=2)
    assert {path: path.read_bytes() for path in Path("run").iterdir()} == before


def test_ctrl_c_saves(tmp_path):
    command = [sys.executable, "-m", "falcs_ros", "train", "--steps", "9999999", "--json"]
    process = subprocess.Popen([*command, "--out", tmp_path], stdout=subprocess.PIPE)
    history = tmp_path / "history.csv"
    while process.poll() is None and not (history.exists() and history.stat().st_size):
        time.sleep(0.05)
    process.send_signal(signal.SIGINT)
    steps = json.loads(process.communicate()[0])["steps"]
    assert (
        process.returncode == 0 and steps == FALCS.load(tmp_path / "model.json").num_timesteps > 0
    )


def test_the_demo_says_so_when_it_has_no_ros(falcs, monkeypatch):
    monkeypatch.setattr("falcs_ros.nodes.runner.ros_available", lambda: False)
    output = falcs("demo --steps 300")
    assert "ROS 2 is not available" in output and "success" in output and output.count("IF ") == 5
    assert len(list(Path("runs").glob("*/paths.png"))) == 1
