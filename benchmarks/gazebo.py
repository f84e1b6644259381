"""A model trained in our simulator, driving learner_node in Gazebo with no retraining.

FALCS_GAZEBO=FOLDER .ci/on-loopback python benchmarks/gazebo.py [GOALS]
"""

import math
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import rclpy
from geometry_msgs.msg import PoseStamped
from protocol import make, print_table, training_world

from falcs_ros.nodes.graph import confined

sys.path.append(str(Path(__file__).parents[1] / "test/ros"))
from gazebo_bridge import Gazebo

WORLD, SEED = "env3", 100


def falcs(*arguments):
    subprocess.run([sys.executable, "-m", "falcs_ros", *map(str, arguments)], check=True)


def start_learner(model):
    parameters = {
        "model": model,
        "sensor": "scans",
        "learning": False,
        "autostart": True,
        "use_sim_time": True,
        "sensor_timeout": 5.0,  # Rendering in software is slower than real time.
    }
    arguments = [word for key, value in parameters.items() for word in ("-p", f"{key}:={value}")]
    command = [sys.executable, "-m", "falcs_ros.nodes.learner", "--ros-args", "-r", "__ns:=/sim"]
    return subprocess.Popen([*command, *arguments])


def trials(node, gazebo, task, count):
    """Yields each goal's outcome, and the range errors at its start."""
    robot, goals = task.robot, node.create_publisher(PoseStamped, "goal_pose", 1)

    def until(condition):
        while not condition():
            if gazebo.server.poll() is not None:
                sys.exit(gazebo.log.read_text())
            rclpy.spin_once(node, timeout_sec=0.02)

    def wait(seconds):
        end = gazebo.seconds + seconds
        until(lambda: gazebo.seconds > end)

    def send_goal(x, y):
        goal = PoseStamped()
        goal.pose.position.x, goal.pose.position.y = x, y
        goals.publish(goal)

    def outcome(deadline):
        x, y, _ = gazebo.pose
        clearance = task.world.clearance(np.array([x]), np.array([y]), 1.0)[0]
        if (
            clearance < 1.02 * robot.radius
            or min(gazebo.ranges.values()) < robot.collision_distance
        ):
            return "collision"
        if math.dist((x, y), task.goal) < robot.goal_tolerance:
            return "reached"
        return "timeout" if gazebo.seconds > deadline else None

    until(lambda: gazebo.pose and len(gazebo.ranges) == len(robot.sensors))
    until(goals.get_subscription_count)
    for number in range(count):
        task.reset(seed=1000 * SEED + number)
        while math.dist(gazebo.pose[:2], task.start) > 0.01:
            send_goal(*gazebo.pose[:2])  # The learner stops at a goal.
            wait(2 * robot.period)
            gazebo.place(*task.simulator.pose.tolist())
            wait(2 * robot.period)
        errors = gazebo.range_errors(task.world, robot)
        send_goal(*task.goal)
        deadline = gazebo.seconds + task.step_limit * robot.period
        while not (result := outcome(deadline)):
            wait(0.0)
        print(f"goal {number + 1}: {result} at {gazebo.seconds:.0f} s", file=sys.stderr, flush=True)
        yield result, errors


def main(folder, count):
    training = ["--task", "goal", "--world", training_world(SEED), "--steps", 5000, "--seed", SEED]
    falcs("train", *training, "--out", folder)
    falcs("world", "export", WORLD, "--to", "sdf", "--out", folder)
    environment = confined(os.environ)
    os.environ.clear()
    os.environ.update(environment)
    rclpy.init()
    node = rclpy.create_node("benchmark", namespace="sim")
    learner = start_learner(folder / "model.json")
    try:
        with Gazebo(node, folder / f"{WORLD}.sdf", folder / "gazebo.log") as gazebo:
            played = trials(node, gazebo, make("goal", WORLD).unwrapped, count)
            results, errors = zip(*played, strict=True)
    finally:
        learner.terminate()
        learner.wait()
    kinds = ("reached", "collision", "timeout")
    spread = [f"{1000 * error:.1f} mm" for error in np.percentile(errors, [50, 95, 100])]
    header = [*kinds, "range error: median", "95th percentile", "worst"]
    print_table(header, [[*map(results.count, kinds), *spread]])


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch), int(sys.argv[1]) if sys.argv[1:] else 30)
