import json
import os
import signal
import socket
from contextlib import ExitStack
from select import select

import numpy as np
import pytest

from falcs_ros.envs.navigation import AvoidEnv, GoalEnv
from falcs_ros.fuzzy.model_file import load_model
from falcs_ros.nodes.graph import confined
from falcs_ros.robot.perception import to_action
from falcs_ros.training.history import read_history

pytestmark = pytest.mark.ros


def rows_in(folder):
    history = folder / "history.csv"
    return history.read_text().count("\n") - 1 if history.exists() else 0


def test_a_seed_gives_one_run_even_side_by_side(lab):
    folders = [lab.folder / "one", lab.folder / "two: [é] #2"]
    options = ["--no-guard", "--task", "goal", "--steps", 600, "--seed", 3]
    runs = [lab.sim(*options, "--out", out) for out in folders]
    for run in runs:
        result = json.loads(lab.finish(run))
        assert result["steps"] == 600 and result["rules"] > 0
    for name in ("history.csv", "model.json"):
        assert (folders[0] / name).read_bytes() == (folders[1] / name).read_bytes()
    assert load_model(folders[0] / "model.json").steps == 600
    assert read_history(folders[0] / "history.csv")["collision"].sum() == result["collisions"] > 0


@pytest.mark.parametrize("task", [AvoidEnv, GoalEnv])
def test_the_graph_pays_what_the_gymnasium_task_pays(lab, task):
    from geometry_msgs.msg import Twist

    commands, history = lab.listen(Twist, "cmd_vel"), lab.folder / "history.csv"
    shared = {"task": task.task, "lockstep": True}
    learner = lab.start("learner", **shared, steps=250.0, history=history)
    lab.start("reward", collision_reward=-77)
    lab.start("simulator", **shared, seed=5, world="env3")
    lab.until(lambda: lab.node.count_publishers(f"/{lab.namespace}/cmd_vel"))
    lab.wait(0.5)
    lab.call("falcs/enable", True)
    lab.finish(learner)
    lab.wait(0.2)

    env, expected, ended = task("env3", rewards={"collision_reward": -77}), [], False
    env.reset(seed=5)
    for command in commands:
        if ended:
            env.reset()
            ended = False
        else:
            _, reward, *ends, _ = env.step(
                to_action(env.robot, command.linear.x, command.angular.z)
            )
            expected.append(reward)
            ended = any(ends)
    assert -77 in expected
    assert read_history(history)["reward"] == pytest.approx(expected[:250], abs=1e-3)


def test_a_users_reward_node_takes_the_place_of_ours(lab):
    from sensor_msgs.msg import JointState

    rewards = lab.node.create_publisher(JointState, "falcs/reward", 10)

    def answer(step):
        speed = step.position[step.name.index("speed")]
        rewards.publish(JointState(header=step.header, name=["reward"], position=[-speed]))

    lab.node.create_subscription(JointState, "falcs/step", answer, 10)
    out = lab.folder / "run"
    options = ["--no-reward-node", "--sensor", "scan", "--stamped-cmd-vel"]
    lab.finish(lab.sim(*options, "--steps", 100, "--out", out))
    rows = read_history(out / "history.csv")
    assert len(rows["step"]) == 100 and rows["speed"].max() > 0
    assert rows["reward"] == pytest.approx(-rows["speed"])


def test_real_time_runs_on_the_clock_and_ctrl_c_saves(lab):
    from rosgraph_msgs.msg import Clock

    clocks, out = lab.listen(Clock, "/clock"), lab.folder / "run"
    run = lab.sim("--real-time", "--task", "goal", "--steps", 100_000, "--out", out)
    lab.until(lambda: rows_in(out) >= 8)
    run.send_signal(signal.SIGINT)
    result = json.loads(lab.finish(run))
    assert clocks and result["steps"] >= load_model(out / "model.json").steps > 0
    assert np.ptp(read_history(out / "history.csv")["x"]) > 0


def test_a_simulation_reaches_no_real_robot(lab):
    from geometry_msgs.msg import Twist

    # The robot on the network is these sockets, at a loopback address that localhost is not.
    with ExitStack() as stack:
        server, peer = (stack.enter_context(socket.socket(type=socket.SOCK_DGRAM)) for _ in "ab")
        server.bind(("127.0.0.2", 0))
        lab_network = {
            "ROS_STATIC_PEERS": "127.0.0.2",
            "ROS_DISCOVERY_SERVER": f"127.0.0.2:{server.getsockname()[1]}",
            "ROS_AUTOMATIC_DISCOVERY_RANGE": "SUBNET",
        }
        assert confined(lab_network)["ROS_AUTOMATIC_DISCOVERY_RANGE"] == "LOCALHOST"
        # The discovery port of the domain's participant number 30, which no node here will take.
        peer.bind(("127.0.0.2", 7410 + 250 * int(os.environ["ROS_DOMAIN_ID"]) + 2 * 30))

        wheels = lab.listen(Twist, "/cmd_vel")
        simulated = lab.listen(Twist, "/sim/cmd_vel")
        command = ["-m", "falcs_ros", "sim", "--steps", 10**6, "--out", lab.folder / "run"]
        run = lab.python(*command, **lab_network)
        lab.until(lambda: len(simulated) > 100)
        run.send_signal(signal.SIGINT)
        lab.finish(run)
        assert not wheels
        assert not select([server, peer], [], [], 0)[0]

        # A node that is not confined does call on each of them.
        for name, robot in (("ROS_STATIC_PEERS", peer), ("ROS_DISCOVERY_SERVER", server)):
            lab.python("-m", "falcs_ros.nodes.reward", **{name: lab_network[name]})
            lab.until(lambda robot=robot: select([robot], [], [], 0)[0])


def test_nodes_end_with_a_killed_command_and_save(lab):
    out = lab.folder / "run"
    run = lab.sim("--steps", 10**6, "--out", out)
    lab.until(lambda: rows_in(out) > 0)
    run.kill()
    lab.until(lambda: load_model(out / "model.json").steps > 0)
    lab.until(lambda: not lab.node.count_publishers(f"/{lab.namespace}/odom"))


def test_bad_input_leaves_an_earlier_run_alone(lab):
    (lab.folder / "model.json").write_text("earlier")
    for option, value in (("--world", "env33"), ("--namespace", "/")):
        run = lab.sim(option, value, "--out", lab.folder, "--overwrite")
        lab.finish(run, status=2)
        assert option[2:] in run.log() and (lab.folder / "model.json").read_text() == "earlier"


def test_a_host_that_calls_on_a_simulation_is_ignored(lab):
    # Fast DDS knows a node's host by the third and fourth bytes of its GUID.
    profile = lab.folder / "other_host.xml"
    profile.write_text(
        '<profiles xmlns="http://www.eprosima.com">'
        '<participant profile_name="other" is_default_profile="true">'
        "<rtps><prefix>01.0f.aa.55.01.02.03.04.05.06.07.08</prefix></rtps></participant></profiles>"
    )
    names = ("FASTRTPS_DEFAULT_PROFILES_FILE", "FASTDDS_DEFAULT_PROFILES_FILE")
    topic = f"/{lab.namespace}/falcs/reward"
    stranger = ["-m", "falcs_ros.nodes.reward", "--ros-args", "-r", f"__ns:=/{lab.namespace}"]
    lab.python(*stranger, **dict.fromkeys(names, str(profile)))

    profile = lab.folder / "plain.xml"
    profile.write_text('<profiles xmlns="http://www.eprosima.com"/>')
    finds_it = (
        "import rclpy; rclpy.init(); node = rclpy.create_node('unconfined')\n"
        f"while not node.count_publishers({topic!r}): rclpy.spin_once(node, timeout_sec=0.05)"
    )
    lab.finish(lab.python("-c", finds_it, **dict.fromkeys(names, str(profile))))
    lab.wait(1)
    assert not lab.node.count_publishers(topic)  # The lab's node is confined as a simulation's are.
