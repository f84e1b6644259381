import json
import math
import time
from importlib.util import find_spec

import numpy as np
import pytest
from geometry_msgs.msg import PoseStamped, TransformStamped, Twist
from rclpy.qos import DurabilityPolicy, QoSProfile
from sensor_msgs.msg import JointState, LaserScan, Range
from stand_ins import ECHOES, StandIn, fire_in_turn

from falcs_ros.base.files import shipped
from falcs_ros.nodes.messages import from_stamp, unpack

pytestmark = pytest.mark.ros

PIONEER = {"left": 0.6, "right": 1.5, "tail_left": 5, "wide_right": 5, "nearest": 0.6}
TURTLEBOT = {"left": 0.6, "right": 1.5, "ahead": 3.5, "nearest": 0.6}
KHEPERA = {"ir_left": 0.06, "ir_ahead": 1, "us_left": 0.25, "us_front_left": 1, "us_ahead": 0.8}
SEEN = {
    "rosaria2": PIONEER,
    "ros2aria": PIONEER,
    "pioneer_ros2": PIONEER,
    "p2os2": PIONEER,
    "khepera4": KHEPERA | {"us_right": 0.4, "nearest": 0.06},
    "turtlebot3_jazzy": TURTLEBOT,
    "turtlebot3_humble": TURTLEBOT,
}


@pytest.fixture
def stand_in(lab):
    nodes = []

    def start(driver, configured=True):
        nodes.append(StandIn(lab, driver, configured))
        return nodes[-1]

    yield start
    for node in nodes:
        lab.executor.remove_node(node)
        node.destroy_node()


def first_step(lab):
    steps = lab.listen(JointState, "falcs/step")
    lab.until(lambda: steps)
    return unpack(steps[-1])


def doctor(lab, *options, seconds=2.5):
    command = ["-m", "falcs_ros", "doctor", "--json", "--namespace", lab.namespace]
    return lab.python(*command, "--seconds", seconds, *options)


def findings(lab, process, status=1):
    lab.until(lambda: process.poll() is not None)
    report = json.loads(process.stdout.read())
    assert (report["ok"], process.returncode) == (status == 0, status), report
    return {each["check"]: f"{each['problem']}. {each['fix']}" for each in report["findings"]}


def test_every_settings_file_has_a_stand_in():
    assert {path.stem for path in (shipped("config") / "drivers").iterdir()} == set(SEEN)


@pytest.mark.parametrize("driver", SEEN)
def test_the_learner_perceives_and_commands_each_driver(lab, stand_in, driver):
    robot = stand_in(driver)
    lab.python(
        *("-m", "falcs_ros.nodes.learner", "--ros-args", "-r", f"__ns:=/{lab.namespace}"),
        *("--params-file", shipped("config") / "drivers" / f"{driver}.yaml"),
        *("-p", "autostart:=true"),
    )
    step = first_step(lab)
    assert {name: step[name] for name in SEEN[driver]} == pytest.approx(SEEN[driver], abs=0.002)
    lab.until(lambda: any(command.linear.x > 0 for command in robot.commands))
    assert 0 < getattr(robot, "watchdog", 0.6) <= 0.6


def test_a_scan_for_each_sonar_as_stage_sends_it(lab, stand_in):
    robot = stand_in("p2os2", configured=False)
    for n, echo in enumerate(ECHOES):
        scan = LaserScan(angle_increment=math.inf, range_max=5.0, ranges=[echo])
        robot.send(f"base_scan{n + 1}", 0.1, lambda scan=scan: scan)
    topics = {"sensor": "scans", "sensor_topic": "base_scan{}", "first_sensor_number": 1}
    lab.start("learner", autostart=True, **topics)
    step = first_step(lab)
    assert {name: step[name] for name in PIONEER} == pytest.approx(PIONEER)


def test_eight_slow_sonars_keep_the_step_and_their_silence_stops_the_robot(lab, stand_in):
    robot, steps = stand_in("p2os2", configured=False), lab.listen(JointState, "falcs/step")
    fire_in_turn(robot, 8, rate=3)
    learner = lab.start("learner", autostart=True, rear_ring=False)
    lab.until(lambda: len(steps) > 10 and robot.commands[-1].linear.x > 0)
    assert (unpack(steps[-1])["left"], unpack(steps[-1])["tail_left"]) == pytest.approx((0.6, 5))
    assert np.median(np.diff([from_stamp(step.header.stamp) for step in steps])) < 0.32e9
    robot.on = False
    lab.until(lambda: robot.commands[-1] == Twist() and "no data on sonar/range_" in learner.log())


def test_ranges_over_the_maximum_do_not_flood_the_log_and_all_at_the_minimum_stop(lab, stand_in):
    robot, steps = stand_in("p2os2", configured=False), lab.listen(JointState, "falcs/step")
    reading = Range(min_range=0.2, max_range=1.5, range=1.6)
    for n in range(8):
        robot.send(f"sonar/range_{n}", 0.05, lambda: reading)
    learner = lab.start("learner", autostart=True, robot="p2dx8")
    lab.until(lambda: len(steps) > 4)
    assert unpack(steps[-1])["nearest"] == 5 and len(learner.log().splitlines()) < 10

    reading.range = 0.2
    lab.until(lambda: "or its minimum" in learner.log() and robot.commands[-1] == Twist())
    lab.wait(0.2)
    steps.clear()
    lab.wait(0.6)
    assert not steps


def test_a_goal_in_another_frame_is_transformed_or_refused_with_the_reason(lab, base):
    goals, goal = lab.node.create_publisher(PoseStamped, "goal_pose", 1), PoseStamped()
    goal.header.frame_id, goal.pose.position.x, goal.pose.position.y = "map", 1.0, 5.0
    lab.node.create_timer(0.1, lambda: goals.publish(goal))
    learner = lab.start("learner", sensor="scan", task="goal", autostart=True, rules_only=True)
    reason = "no transform on /tf" if find_spec("tf2_msgs") else "needs the package tf2_msgs"
    lab.until(lambda: reason in learner.log())
    assert not base.moving()
    if find_spec("tf2_msgs"):
        from tf2_msgs.msg import TFMessage

        # Odometry's origin is at (1, 2) of the map, facing along the map's y.
        link = TransformStamped(child_frame_id="odom")
        link.header.frame_id = "map"
        link.transform.translation.x, link.transform.translation.y = 1.0, 2.0
        link.transform.rotation.z = link.transform.rotation.w = math.sqrt(0.5)
        latched = QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)
        static = lab.node.create_publisher(TFMessage, "/tf_static", latched)
        static.publish(TFMessage(transforms=[link]))
        step = first_step(lab)
        assert (step["goal_distance"], step["goal_bearing"]) == pytest.approx((3, 0))


def test_the_doctor_passes_a_sound_robot_and_names_each_wrong_setting(lab, stand_in):
    robot = stand_in("pioneer_ros2")
    sound = doctor(lab, "--driver", "pioneer_ros2")
    wrong = doctor(lab, "--sensor", "scan", "--sensor-topic", "sonar", "--use-sim-time")
    assert findings(lab, sound, status=0) == {}
    found = findings(lab, wrong)
    assert "stamped_cmd_vel:=true" in found["type"] and "not advancing" in found["clock"]
    assert not robot.commands and not lab.node.count_publishers(f"/{lab.namespace}/cmd_vel")


def test_the_doctor_gives_the_drivers_own_fix_for_sonars_and_motors_that_are_off(lab, stand_in):
    stand_in("rosaria2", configured=False).motors.data = False
    off, absent = doctor(lab, "--driver", "rosaria2"), doctor(lab, "--driver", "p2os2")
    found = findings(lab, off)
    assert "sonar_enabled" in found["silent"] and "enable_motors" in found["motors"]
    assert "15 more" in (missing := findings(lab, absent)["missing"]) and "use_sonar" in missing


def test_the_doctor_sees_still_wheels_a_clash_of_qos_and_a_skewed_clock(lab, base):
    latched = QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)
    lab.node.create_subscription(Twist, "cmd_vel", lambda _: None, latched)
    teleop, forward = lab.node.create_publisher(Twist, "cmd_vel", latched), Twist()
    forward.linear.x, base.scan.header.stamp.sec = 0.2, int(time.time()) - 3600
    base.odometry.header.stamp.sec = int(time.time())
    lab.node.create_timer(0.1, lambda: teleop.publish(forward))
    found = findings(lab, doctor(lab, "--sensor", "scan", seconds=3.5))
    assert "odometry stays still" in found["motors"] and "scan are -36" in found["clock"]
    assert "volatile" in found["qos"].lower()
