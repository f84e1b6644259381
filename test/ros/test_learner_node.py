import json
import math
import signal

import pytest

from falcs_ros.fuzzy.model_file import load_model, save_model
from falcs_ros.fuzzy.profiles import new_agent
from falcs_ros.robot.perception import robot_schema
from falcs_ros.robot.profile import load_robot
from falcs_ros.training.history import read_history

pytestmark = pytest.mark.ros


def saved_model(folder, task="avoid"):
    path = folder / "model.json"
    save_model(new_agent(robot_schema(load_robot("p2dx"), task)), path)
    return path


def listen_to_steps(lab):
    from sensor_msgs.msg import JointState

    return lab.listen(JointState, "falcs/step")


def values(message):
    return dict(zip(message.name, message.position, strict=True))


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_a_frozen_learner_alone_drives_only_when_it_should(lab, base, stop):
    model = saved_model(lab.folder)
    written = model.stat().st_mtime_ns
    learner = lab.start("learner", sensor="scan", model=model, learning=False, autosave=1)
    rules = lab.call("falcs/dump_classifiers")
    assert rules.success and json.loads(rules.message) is not None
    assert not lab.call("falcs/save").success
    lab.wait(0.5)
    assert not base.commands

    lab.call("falcs/enable", True)
    lab.until(base.moving)
    base.on = False
    lab.until(base.stopped)
    lab.until(lambda: "no data on scan" in learner.log())
    base.on = True
    lab.until(base.moving)
    lab.call("falcs/enable", False)
    lab.until(base.stopped)
    lab.call("falcs/enable", True)
    lab.until(base.moving)

    learner.send_signal(stop)
    lab.finish(learner)
    lab.until(base.stopped)
    lab.wait(0.2)
    assert base.stopped() and model.stat().st_mtime_ns == written


def test_goals_blind_sectors_and_stamped_commands(lab, base):
    from geometry_msgs.msg import PoseStamped, Twist, TwistStamped

    lab.node.destroy_subscription(next(iter(lab.node.subscriptions)))
    commands, steps = lab.listen(TwistStamped, "cmd_vel"), listen_to_steps(lab)
    goals, goal = lab.node.create_publisher(PoseStamped, "goal_pose", 1), PoseStamped()
    lab.node.create_timer(0.1, lambda: goals.publish(goal))
    goal.header.frame_id, goal.pose.position.x, goal.pose.position.y = "map", -2.0, 5.0
    pose = base.odometry.pose.pose
    pose.position.x = pose.position.y = 1.0
    pose.orientation.z = pose.orientation.w = math.sqrt(0.5)
    model = saved_model(lab.folder, "goal")
    given = {"autostart": 1, "stamped_cmd_vel": True, "rules_only": True}
    learner = lab.start("learner", sensor="scan", model=model, **given)
    lab.until(lambda: "the goal is in the frame 'map'" in learner.log())
    assert not steps

    goal.header.frame_id = "odom"
    lab.until(lambda: len(steps) > 4 and commands and commands[-1].twist.linear.x > 0)
    step = values(steps[-1])
    assert (step["goal_distance"], step["goal_bearing"]) == pytest.approx((5, math.atan2(3, 4)))
    assert commands[-1].header.stamp.sec > 0

    base.scan.ranges[120:195] = type(base.scan.ranges)("f", [0.0] * 75)
    lab.until(lambda: "ahead is unknown" in learner.log() and not commands[-1].twist.linear.x)
    goal.pose.position.x = goal.pose.position.y = 1.1
    lab.until(lambda: "Reached the goal" in learner.log() and commands[-1].twist == Twist())


def test_a_users_rewards_land_on_their_own_steps_and_the_model_resumes(lab, base):
    from sensor_msgs.msg import JointState

    rewards, steps = lab.node.create_publisher(JointState, "falcs/reward", 10), []

    def send(step, reward):
        rewards.publish(JointState(header=step.header, name=["reward"], position=[reward]))

    def answer(step):
        # Each step is known by the speed that odometry reported for it.
        base.odometry.twist.twist.linear.x += 0.001
        steps.append(step)
        if len(steps) % 2:
            send(step, values(step)["speed"])
        elif len(steps) > 4:
            send(steps[-5], -1.0)  # A second late.
            send(step, math.nan)

    lab.node.create_subscription(JointState, "falcs/step", answer, 10)
    model, history = lab.folder / "model.json", lab.folder / "history.csv"
    options = {"sensor": "scan", "model": model, "history": history, "autostart": True}
    learner = lab.start("learner", **options, autosave=0.2)
    lab.until(lambda: len(steps) > 10 and load_model(model).steps >= 3)
    assert len(base.commands) > 2.5 * len(steps)
    lab.call("falcs/set_learning", False)
    saved = json.loads(lab.call("falcs/save").message)["steps"]
    more = len(steps) + 3
    lab.until(lambda: len(steps) > more)
    learner.terminate()
    lab.finish(learner)
    rows = read_history(history)
    assert rows["reward"] == pytest.approx(rows["speed"])
    assert 3 <= load_model(model).steps == saved < len(rows["step"]) <= len(steps) / 2 + 1

    lab.finish(lab.start("learner", **options, steps=6))
    assert saved < load_model(model).steps <= saved + 4


def test_no_step_spans_a_jump_or_a_stall_of_the_clock(lab, base):
    from rosgraph_msgs.msg import Clock

    clock, steps = Clock(), listen_to_steps(lab)
    clock.clock.sec = 1000

    def tick():
        carry, clock.clock.nanosec = divmod(clock.clock.nanosec + 50_000_000, 10**9)
        clock.clock.sec += carry
        clocks.publish(clock)

    # /clock has no namespace, so give this test a clock of its own.
    clocks = lab.node.create_publisher(Clock, "clock", 1)
    timer = lab.node.create_timer(0.05, tick)
    learner = lab.python(
        *("-m", "falcs_ros.nodes.learner", "--ros-args", "-r", f"__ns:=/{lab.namespace}"),
        *("-r", "/clock:=clock", "-p", "use_sim_time:=true", "-p", "autostart:=true"),
        *("-p", "sensor:=scan"),
    )
    lab.until(
        lambda: steps and steps[-1].header.stamp.sec >= 1000 and not values(steps[-1])["begins"]
    )
    steps.clear()
    clock.clock.sec = 0
    lab.until(lambda: sum(step.header.stamp.sec < 1000 for step in steps) > 2 and base.moving())
    assert next(values(step)["begins"] for step in steps if step.header.stamp.sec < 1000)
    timer.cancel()
    lab.until(lambda: base.stopped() and "/clock is not advancing" in learner.log())


def test_bad_parameters_and_models_are_named(lab):
    broken = lab.folder / "broken.json"
    broken.write_text('{"version": ')
    cases = {
        "did you mean 'learning'": lab.start("learner", learnig=False),
        "did you mean 'scan'": lab.start("learner", sensor="scann"),
        "broken.json": lab.start("learner", model=broken),
        "absent.json": lab.start("learner", model=lab.folder / "absent.json", learning=False),
    }
    for words, process in cases.items():
        lab.finish(process, status=2)
        assert words in process.log()
    assert broken.read_text() == '{"version": '
