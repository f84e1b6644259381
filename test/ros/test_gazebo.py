"""The shipped worlds in a real, headless Gazebo."""

import math
import os

import numpy as np
import pytest

from falcs_ros.base.files import shipped
from falcs_ros.robot.profile import load_robot
from falcs_ros.sim.world import builtin_worlds, load_world

pytestmark = [
    pytest.mark.ros,
    pytest.mark.gazebo,
    pytest.mark.skipif(not os.environ.get("FALCS_GAZEBO"), reason="FALCS_GAZEBO is not set"),
]


def start(lab, name):
    from gazebo_bridge import Gazebo

    return Gazebo(lab.node, shipped("worlds") / f"{name}.sdf", lab.folder / "gazebo.log")


def until(lab, gazebo, condition):
    lab.until(lambda: gazebo.server.poll() is not None or condition(), seconds=240)
    assert gazebo.server.poll() is None, gazebo.log.read_text()


def wait(lab, gazebo, seconds):
    end = gazebo.seconds + seconds
    until(lab, gazebo, lambda: gazebo.seconds > end)


def clearance(world, pose):
    return world.clearance(np.array(pose[:1]), np.array(pose[1:2]), 10.0)[0]


@pytest.mark.parametrize("name", builtin_worlds())
def test_a_shipped_world_loads_and_reads_as_ours(lab, name):
    world, robot = load_world(name), load_robot("khepera1" if name == "tmaze" else "p2dx")
    with start(lab, name) as gazebo:
        until(lab, gazebo, lambda: gazebo.pose and len(gazebo.ranges) == len(robot.sensors))
        assert min(gazebo.ranges.values()) < robot.max_range
        assert np.median(gazebo.range_errors(world, robot)) < robot.radius / 10
        assert "[Err]" not in gazebo.log.read_text()


def test_the_robot_moves_as_commanded_until_a_wall_stops_it(lab):
    with start(lab, "tmaze") as gazebo:

        def drive(*command):
            for _ in range(4):
                gazebo.drive(*command)
                wait(lab, gazebo, 0.15)

        until(lab, gazebo, lambda: gazebo.pose and gazebo.ranges)
        drive(0.05, 0.0)
        assert gazebo.speed == pytest.approx((0.05, 0), abs=0.003)
        wait(lab, gazebo, 3.5)
        assert gazebo.pose[:2] == pytest.approx((0.165, 0.22 - 0.0275), abs=0.003)
        drive(-0.05, 0.0)
        drive(0.0, 1.0)
        assert gazebo.speed == pytest.approx((0, 1.0), abs=0.05)


def test_a_model_from_our_simulator_drives_learner_node_to_a_goal(lab, falcs):
    from geometry_msgs.msg import PoseStamped

    falcs("train --task goal --world env2 --steps 5000 --out run")
    world, goal = load_world("env1"), PoseStamped()
    goal.pose.position.x, goal.pose.position.y = place = 6.0, 4.6  # behind the pillar
    goals = lab.node.create_publisher(PoseStamped, "goal_pose", 1)
    with start(lab, "env1") as gazebo:
        lab.start(
            "learner",
            model=lab.folder / "run/model.json",
            sensor="scans",
            learning=False,
            autostart=True,
            use_sim_time=True,
            sensor_timeout=5.0,
        )
        until(lab, gazebo, lambda: gazebo.pose and gazebo.ranges and goals.get_subscription_count())
        while math.dist(gazebo.pose[:2], (2, 4)) > 0.01:
            gazebo.place(2.0, 4.0, 0.0)
            wait(lab, gazebo, 0.5)
        deadline = gazebo.seconds + 60
        while math.dist(gazebo.pose[:2], place) > 0.4:
            assert gazebo.seconds < deadline and clearance(world, gazebo.pose) > 0.23
            goals.publish(goal)
            wait(lab, gazebo, 0.1)
