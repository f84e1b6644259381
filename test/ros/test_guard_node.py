"""The guard's behaviours, with generous bounds. benchmarks/ros_timing.py has the times."""

import json
import math
import os
import signal
from pathlib import Path

import pytest

from falcs_ros.base.errors import InputError
from falcs_ros.base.files import shipped
from falcs_ros.fuzzy.model_file import load_model
from falcs_ros.nodes.graph import graph_settings, robot_graph
from falcs_ros.nodes.settings import RealRobotSettings
from falcs_ros.training.history import read_history

pytestmark = pytest.mark.ros


def said(lab):
    """Whether the guard's newest status holds some words."""
    from std_msgs.msg import String

    from falcs_ros.nodes.messages import LATCHED

    statuses = [String()]
    lab.node.create_subscription(String, "falcs/guard_status", statuses.append, LATCHED)
    return lambda words: words in statuses[-1].data


def commander(lab, topic, speed, on=True):
    from types import SimpleNamespace

    from geometry_msgs.msg import Twist

    source = SimpleNamespace(on=on, speed=speed)
    publisher = lab.node.create_publisher(Twist, topic, 1)

    def publish():
        if source.on:
            twist = Twist()
            twist.linear.x = source.speed
            publisher.publish(twist)

    lab.node.create_timer(0.04, publish)
    return source


def speed(base):
    return base.commands[-1].linear.x if base.commands else None


def test_the_guard_stops_says_why_and_goes_on(lab, base):
    from rclpy.qos import qos_profile_sensor_data
    from std_msgs.msg import Bool

    base.obeys, says, learner = 1, said(lab), commander(lab, "falcs/cmd_vel", 9.0)
    button = lab.node.create_publisher(Bool, "emergency_stop", qos_profile_sensor_data)
    pressed = Bool()
    lab.node.create_timer(0.1, lambda: button.publish(pressed))
    guard = lab.start("guard", sensor="scan")
    for words, thing, name, value in (
        ("no data on scan", base, "on", False),
        ("the learner is silent", learner, "on", False),
        ("not finite", learner, "speed", math.nan),
        ("emergency stop", pressed, "data", True),
        ("no range reading", base.scan, "ranges", [0.0] * 315),
    ):
        lab.until(lambda: speed(base) == 0.5)
        before = getattr(thing, name)
        setattr(thing, name, value)
        lab.until(lambda words=words: base.stopped() and says(words) and words in guard.log())
        count = len(base.commands)
        lab.until(lambda count=count: len(base.commands) > count + 3 and base.stopped())
        setattr(thing, name, before)
    assert all(0 <= command.linear.x <= 0.5 for command in base.commands)
    assert any(0 < command.linear.x < 0.25 for command in base.commands)

    lab.until(lambda: speed(base) == 0.5)
    base.scan.ranges = [0.36] * 315
    lab.until(lambda: speed(base) <= 0 and (says("obstacle") or says("Backing off")))


@pytest.mark.parametrize("end", ["SIGINT", "SIGTERM", "SIGKILL", "SIGSTOP"])
def test_the_last_command_is_zero_however_the_guard_ends(lab, base, end):
    base.obeys = 1
    commander(lab, "falcs/cmd_vel", 0.3)
    guard = lab.start("guard", sensor="scan")
    lab.until(base.moving)  # From its first move, the last resort must be connected.
    guard.send_signal(signal.Signals[end])
    lab.until(base.stopped, seconds=10)
    lab.wait(0.3)
    assert base.stopped()
    if end == "SIGSTOP":
        guard.send_signal(signal.SIGCONT)
        lab.until(base.moving)
    elif end == "SIGKILL":
        assert "guard_node has died" in guard.log()
    else:
        lab.finish(guard)
        assert "has died" not in guard.log()


def test_a_person_overrides_the_learner_and_a_latched_stop_overrides_both(lab, base):
    from std_msgs.msg import Bool

    from falcs_ros.nodes.messages import LATCHED

    base.obeys, says = 1, said(lab)
    commander(lab, "falcs/cmd_vel", 0.3)
    person = commander(lab, "cmd_vel_teleop", -4.0)
    button = lab.node.create_publisher(Bool, "emergency_stop", LATCHED)
    button.publish(Bool(data=True))
    lab.start("guard", sensor="scan", teleop_hold=1)
    lab.until(lambda: says("emergency stop") and base.stopped())
    base.on = False
    button.publish(Bool(data=False))
    lab.until(lambda: speed(base) == -0.5 and says("teleoperation"))
    base.on, person.on = True, False
    lab.until(base.stopped)
    lab.until(base.moving)


def test_a_stalled_clock_and_a_base_that_runs_backwards_stop_it(lab, base):
    from rosgraph_msgs.msg import Clock

    base.obeys, says = 1, said(lab)
    commander(lab, "falcs/cmd_vel", 0.4)
    clocks = lab.node.create_publisher(Clock, "clock", 1)
    timer = lab.node.create_timer(
        0.02, lambda: clocks.publish(Clock(clock=lab.node.get_clock().now().to_msg()))
    )
    lab.python(
        *("-m", "falcs_ros.nodes.guard", "--ros-args", "-r", f"__ns:=/{lab.namespace}"),
        *("-r", "/clock:=clock", "-p", "use_sim_time:=true", "-p", "sensor:=scan"),
    )
    lab.until(base.moving)
    timer.cancel()
    lab.until(lambda: base.stopped() and says("/clock is not advancing"))
    timer.reset()
    base.obeys = -1
    lab.until(lambda: base.stopped() and says("falcs/reset_guard"))
    base.obeys = 1
    lab.wait(0.5)
    assert base.stopped() and lab.call("falcs/reset_guard").message
    lab.until(base.moving)


@pytest.mark.parametrize("name", ["guard", "learner"])
def test_a_base_that_listens_for_the_other_type_is_named(lab, name):
    from geometry_msgs.msg import TwistStamped

    lab.listen(TwistStamped, "cmd_vel")
    node = lab.start(name)
    lab.until(lambda: "for a TwistStamped" in node.log())
    assert "set stamped_cmd_vel to true" in node.log()


def test_learning_pauses_while_commands_give_no_motion(lab, base):
    says = said(lab)
    lab.start_robot(sensor="scan", autostart=True)

    def learnt():
        return json.loads(lab.call("falcs/save").message)["steps"]

    lab.until(lambda: says("commands give no motion"))
    lab.wait(0.6)
    before = learnt()
    lab.wait(1.5)
    assert learnt() == before
    base.obeys = 1
    while learnt() < before + 2:
        lab.wait(0.3)


def test_the_learner_remembers_the_motion_that_was_made(lab, base):
    base.obeys, model = 1, lab.folder / "model.json"
    slow = lab.folder / "slow.yaml"
    slow.write_text("/**: {ros__parameters: {speed_up_time: 60, sensor: scan}}")
    learner, *_ = lab.start_robot(model=model, params_file=slow, autostart=True, steps=12)
    lab.finish(learner)
    fastest = max(command.linear.x for command in base.commands)
    speeds = (load_model(model).memory.batch().action[:, 0] + 1) / 2 * 0.5
    assert len(speeds) > 3 and 0 < speeds.max() <= fastest + 1e-6 < 0.2


def test_a_robot_with_no_rear_sonars_drives_and_never_reverses(lab, base):
    from sensor_msgs.msg import Range

    (robot,) = (path.stem for path in (shipped("config") / "robots").glob("p2dx*8*.yaml"))
    base.obeys, says, learner = 1, said(lab), commander(lab, "falcs/cmd_vel", 0.3)
    echo = Range(range=3.0, max_range=5.0)
    sonars = [lab.node.create_publisher(Range, f"sonar/range_{n}", 1) for n in range(8)]
    lab.node.create_timer(0.1, lambda: [sonar.publish(echo) for sonar in sonars])
    lab.start("guard", robot=robot)
    lab.until(base.moving)
    learner.speed = -0.3
    lab.until(lambda: says("behind is unknown"))
    echo.range = 0.1
    lab.until(lambda: says("Backing off"))
    lab.wait(0.5)
    assert min(command.linear.x for command in base.commands) == 0


def test_two_robots_side_by_side_heed_only_their_own(lab, base, neighbour):
    base.obeys = neighbour.base.obeys = 1
    learner, *_ = lab.start_robot(sensor="scan")
    neighbour.start_robot(sensor="scan")
    neighbour.call("falcs/enable", True)
    lab.until(lambda: neighbour.base.moving() and base.stopped())
    assert not any(command.linear.x for command in base.commands)
    lab.call("falcs/enable", True)
    lab.until(base.moving)
    learner.kill()
    lab.until(base.stopped)
    neighbour.base.commands.clear()
    lab.until(neighbour.base.moving)
    assert base.stopped()


def test_falcs_sim_sends_zero_when_its_guard_is_killed(lab):
    from geometry_msgs.msg import Twist

    commands = lab.listen(Twist, "cmd_vel")
    run = lab.sim("--real-time", "--steps", 10**6, "--out", lab.folder / "run")
    # This listener is not the base, so the guard does not wait for it to find the last resort.
    lab.until(lambda: lab.node.count_publishers(f"/{lab.namespace}/cmd_vel") == 2)
    lab.until(lambda: commands and commands[-1].linear.x > 0)
    children = Path(f"/proc/{run.pid}/task/{run.pid}/children").read_text().split()
    (guard,) = (
        pid for pid in children if "nodes.guard" in Path(f"/proc/{pid}/cmdline").read_text()
    )
    os.kill(int(guard), signal.SIGKILL)
    lab.until(lambda: commands[-1] == Twist(), seconds=10)
    lab.finish(run, status=2)
    assert "guard_node failed" in run.log()


def test_a_guarded_lockstep_run_is_repeatable_and_collides_less(lab):
    folders = [lab.folder / name for name in ("one", "two", "bare")]
    flags = ["--guard", "--guard", "--no-guard"]
    runs = [
        lab.sim(flag, "--sensor", "scan", "--steps", 400, "--seed", 3, "--out", out)
        for flag, out in zip(flags, folders, strict=True)
    ]
    guarded, _, bare = (json.loads(lab.finish(run)) for run in runs)
    for name in ("history.csv", "model.json"):
        assert (folders[0] / name).read_bytes() == (folders[1] / name).read_bytes()
    assert guarded["collisions"] < bare["collisions"]
    assert read_history(folders[0] / "history.csv")["speed"].mean() > 0.05


def test_a_launch_argument_beats_the_users_file_which_beats_the_drivers(tmp_path):
    driver, own = tmp_path / "driver.yaml", tmp_path / "own.yaml"
    driver.write_text("/**: {ros__parameters: {sensor: scan, seed: 1, stamped_cmd_vel: true}}")
    own.write_text("/**: {ros__parameters: {seed: 2, stamped_cmd_vel: true}}")
    given = {"driver": str(driver), "params_file": str(own), "stamped_cmd_vel": "false"}
    settings = graph_settings(RealRobotSettings, given)
    assert (settings.sensor, settings.seed, settings.stamped_cmd_vel) == ("scan", 2, False)
    assert not settings.autostart
    with pytest.raises(InputError, match="simulations only"):
        robot_graph(graph_settings(RealRobotSettings, {"guard": "false"}))
    with pytest.raises(InputError, match="driver"):
        graph_settings(RealRobotSettings, {"driver": "rosaria3"})
