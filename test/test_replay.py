import csv
import os
from pathlib import Path

import numpy as np
import pytest
from recordings import Recorder, record_wandering

from falcs_ros.fuzzy.model_file import load_model
from falcs_ros.robot.perception import perceive, to_command
from falcs_ros.robot.profile import load_robot

ROBOT = load_robot("p2dx")


def rows(folder):
    with Path(folder, "replay.csv").open() as file:
        return [{k: float(v or "nan") for k, v in row.items()} for row in csv.DictReader(file)]


@pytest.mark.parametrize("storage, bag", [("ros1", "a.bag"), ("sqlite3", "a"), ("mcap", "a")])
def test_a_model_decides_on_each_period_of_any_format(falcs, storage, bag):
    with Recorder(Path(bag), storage) as recorder:
        for tick in range(40):
            recorder.scan(tick / 20, 1.13, "/lidar")
    falcs("train --task avoid --steps 300 --out run")
    result = falcs.json(f"replay {bag} --model run/model.json --out seen")
    assert (result["sensor"], result["steps"]) == ("scan", 8)
    row = rows("seen")[-1]
    assert row["time"] == 1.75 and row["left"] == pytest.approx(0.99, abs=0.01)
    perception = perceive(ROBOT, np.array([row[sensor.name] for sensor in ROBOT.sensors]))
    command = to_command(ROBOT, load_model(Path("run/model.json")).act(perception, explore=False))
    assert (row["speed"], row["turn_rate"]) == pytest.approx(command, abs=0.01)
    assert "already exists" in falcs(f"replay {bag} --out seen", status=2)


def test_learning_from_a_random_drive_beats_no_learning(falcs):
    record_wandering(Path("drive"), "mcap", 4000)
    assert falcs.json("replay drive --learn --out learnt")["learnt"] > 3700
    falcs("train --task avoid --steps 0 --out blank")
    learnt, blank = (
        falcs.json(f"eval {run}/model.json --world env2 --episodes 5 --rules-only")
        for run in ("learnt", "blank")
    )
    assert learnt["collisions_per_km"] < 20 and learnt["speed"] > 0.1
    assert learnt["coverage"] > 0.3 > blank["coverage"]


def test_no_gap_reversal_or_stale_command_is_learnt_from(falcs):
    commands = {0: 0.2, 0.25: 0.4, 0.5: -0.1, 0.75: 0.2, 5: 0.2}
    with Recorder(Path("a"), "sqlite3") as recorder:
        for now in (0, 0.25, 0.5, 0.75, 1, 5, 5.25, 5.5, 5.75, 6):
            recorder.scan(now, 2)
            if now in commands:
                recorder.command(now + 1e-6, commands[now], 0)
    # Of nine intervals, two start with no command, one reverses, one is a gap, and two are stale.
    assert falcs.json("replay a --learn --out b")["learnt"] == 3
    assert [row["begins"] for row in rows("b")] == [1, 0, 0, 0, 0, 1, 0, 0, 0, 0]
    assert rows("b")[2]["recorded_speed"] == 0.4


def test_the_goal_task_takes_its_goal_from_the_bag(falcs):
    with Recorder(Path("a"), "mcap") as recorder:
        odometry = recorder.blank("nav_msgs/msg/Odometry")
        goal = recorder.blank("geometry_msgs/msg/PoseStamped")
        odometry.pose.pose.orientation.w, goal.pose.position.y = 1, 2
        for now in range(2):
            recorder.write("/one/odom", now, odometry)
            recorder.scan(now + 0.01, 2, "/one/scan")
            recorder.write("/one/goal_pose", now + 0.02, goal)
    result = falcs.json("replay a --task goal --namespace one --out b")
    [row] = rows("b")
    assert (row["goal_distance"], row["goal_bearing"]) == (2, 1.5708)
    assert result["skipped"] == {"no goal in odometry's frame": 1}


def test_bad_bags_and_options_are_named_and_nothing_is_written(falcs):
    with Recorder(Path("a.bag"), "ros1") as recorder:
        recorder.scan(0, 2)
    Path("cut.bag").write_bytes(Path("a.bag").read_bytes()[:4200])
    Path("text.mcap").write_text("no bag")
    for options, words in {
        "absent": "no such file",
        "cut.bag": "cannot be read as a ROS bag",
        "text.mcap": "cannot be read as a ROS bag",
        "a.bag --learn": "no commands to learn from on /cmd_vel; it has /scan (LaserScan)",
        "a.bag --driver p2os2": "no sensor_msgs/msg/Range on /sonar/range_0",
        "a.bag --driver p2os": "did you mean 'p2os2'",
    }.items():
        assert words in falcs(f"replay {options} --out out", status=2)
    assert not Path("out").exists()


@pytest.mark.skipif("FALCS_TEST_DATA" not in os.environ, reason="needs FALCS_TEST_DATA")
def test_a_real_laser_recording(falcs):
    bag = Path(os.environ["FALCS_TEST_DATA"], "bags/laser_scan_matcher_demo.bag")
    result = falcs.json(f"replay '{bag}'")
    assert result["steps"] == pytest.approx(result["duration"] / ROBOT.period, abs=2)
    assert not result["skipped"]
