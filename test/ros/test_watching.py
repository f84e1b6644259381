"""What RViz and rqt rely on, since neither can run here, and the learner's live controls."""

import ast
import json
import math
from importlib.util import find_spec

import numpy as np
import pytest
import yaml

from falcs_ros.base.files import shipped
from falcs_ros.fuzzy.model_file import load_model
from falcs_ros.nodes.settings import GraphSettings, RealRobotSettings
from falcs_ros.nodes.viewers import rqt_arguments, rviz_arguments
from falcs_ros.robot.frames import Frames
from falcs_ros.robot.profile import load_robot

pytestmark = pytest.mark.ros

LAYOUT = yaml.safe_load((shipped("config") / "falcs.rviz").read_text())["Visualization Manager"]
FIXED_FRAME = LAYOUT["Global Options"]["Fixed Frame"]


def qos_of(topic):
    from rclpy.qos import DurabilityPolicy, QoSProfile, ReliabilityPolicy

    return QoSProfile(
        depth=topic["Depth"],
        reliability=ReliabilityPolicy[topic["Reliability Policy"].upper().replace(" ", "_")],
        durability=DurabilityPolicy[topic["Durability Policy"].upper().replace(" ", "_")],
    )


def listen_as_rviz(lab):
    from nav_msgs.msg import Odometry, Path
    from visualization_msgs.msg import MarkerArray

    kinds, heard = {"MarkerArray": MarkerArray, "Odometry": Odometry, "Path": Path}, {}
    for display in LAYOUT["Displays"]:
        if topic := display.get("Topic"):
            name = display["Class"].rpartition("/")[2]
            kind, heard[name] = kinds[name], heard.get(name, [])
            lab.node.create_subscription(kind, topic["Value"], heard[name].append, qos_of(topic))
    return heard


def shown(heard):
    newest = {each.ns: each for array in heard["MarkerArray"] for each in array.markers}
    return {name: each for name, each in newest.items() if each.action == each.ADD}


def plotted_fields(settings, folder):
    with open(rqt_arguments(settings, folder)[1]) as file:
        manager = json.load(file)["groups"]["pluginmanager"]
    numbers = ast.literal_eval(manager["keys"]["running-plugins"]["repr"])["rqt_plot/Plot"]
    plots = [manager["groups"][f"plugin__rqt_plot__Plot__{number}"] for number in numbers]
    return [ast.literal_eval(each["groups"]["plugin"]["keys"]["topics"]["repr"]) for each in plots]


def listen_to_diagnostics(lab):
    from diagnostic_msgs.msg import DiagnosticArray

    reports = lab.listen(DiagnosticArray, "diagnostics")
    return lambda: {each.name.split()[-1]: each for report in reports for each in report.status}


def set_parameter(lab, name, value):
    from rclpy.parameter import Parameter
    from rclpy.parameter_client import AsyncParameterClient

    client = AsyncParameterClient(lab.node, "learner_node")
    lab.until(client.services_are_ready)
    return lab.answer(lambda: client.set_parameters([Parameter(name, value=value)])).results[0]


def test_the_viewers_follow_the_namespace(tmp_path):
    assert plotted_fields(RealRobotSettings(), tmp_path)[0] == "/falcs/plot/reward/data"
    nested = RealRobotSettings(namespace="/a/b")
    assert plotted_fields(nested, tmp_path)[0] == "/a/b/falcs/plot/reward/data"
    assert {"__ns:=/sim", "use_sim_time:=true"} < {*rviz_arguments(GraphSettings())}
    assert {"__ns:=/", "use_sim_time:=false"} < {*rviz_arguments(RealRobotSettings())}


def test_ranges_are_drawn_from_their_sensors_and_unknown_ones_are_not():
    from falcs_ros.nodes.markers import Picture

    robot = load_robot("p2dx")
    ranges, sensor = np.full(16, math.nan), robot.sensors[0]
    ranges[0] = 2.0
    picture = Picture(robot)
    for x in (5.0, 0.8, 0.9, 1.0):
        picture.visit((x, 2.0, 0.0))
    array = picture.draw("odom", (1.0, 2.0, 0.0), ranges, np.full(16, 1.5), None, "IF")
    drawn = shown({"MarkerArray": [array]})
    assert sensor.angle == 90 and "goal" not in drawn and len(drawn["cones"].points) == 3
    for name, distance in (("real", 2.0), ("anticipated", 1.5)):
        (point,) = drawn[name].points
        assert (point.x, point.y) == pytest.approx((sensor.x, sensor.y + distance))
    assert [point.x for point in drawn["trail"].points] == [0.8, 0.9, 1.0]


def test_a_simulation_feeds_the_layout_and_the_perspective(lab):
    from geometry_msgs.msg import PoseStamped
    from std_msgs.msg import Float64

    from falcs_ros.nodes.graph import simulation_graph

    settings = GraphSettings(namespace=lab.namespace, task="goal", model=str(lab.folder / "m.json"))
    for node in simulation_graph(settings):
        lab.python("-m", f"falcs_ros.nodes.{node.name}", "--ros-args", *node.ros_arguments)
    heard, findings = listen_as_rviz(lab), listen_to_diagnostics(lab)
    fields = plotted_fields(settings, lab.folder)
    plots = [lab.listen(Float64, field.removesuffix("/data")) for field in fields]
    parts = {"world", "robot", "heading", "cones", "real", "anticipated", "trail", "goal", "rule"}
    parts |= {"places", "passages"}
    lab.until(lambda: set(shown(heard)) >= parts and all(heard.values()) and all(plots))
    assert len(plots) == 4
    frames = {each.header.frame_id for each in [*shown(heard).values(), *heard["Odometry"]]}
    assert frames == {FIXED_FRAME}
    lab.until(lambda: set(findings()) == {"sensors", "guard", "learning"})

    tool, goal = LAYOUT["Tools"][-1]["Topic"], PoseStamped()
    goal.header.frame_id, goal.pose.position.x = FIXED_FRAME, 1.25
    goals = lab.node.create_publisher(PoseStamped, tool["Value"], qos_of(tool))
    lab.node.create_timer(0.2, lambda: goals.publish(goal))
    lab.until(lambda: "goal" in shown(heard) and shown(heard)["goal"].pose.position.x == 1.25)


@pytest.mark.skipif(not find_spec("tf2_msgs"), reason="tf2_msgs is not installed")
def test_every_frame_of_the_simulator_reaches_the_fixed_frame(lab):
    from nav_msgs.msg import Odometry
    from sensor_msgs.msg import Range
    from tf2_msgs.msg import TFMessage

    from falcs_ros.nodes.messages import LATCHED

    lab.start("simulator")
    odometry, frames = lab.listen(Odometry, "odom"), Frames()
    sonars = [lab.listen(Range, f"sonar/range_{index}") for index in range(16)]
    lab.until(lambda: odometry and all(sonars))
    for topic, qos in (("/tf", 100), ("/tf_static", LATCHED)):
        lab.node.create_subscription(TFMessage, topic, lambda tf: frames.take(tf.transforms), qos)
    lab.until(lambda: frames.convert((0, 0, 0), "sonar_0", FIXED_FRAME))
    pose = odometry[-1].pose.pose
    turn = complex(pose.orientation.w, pose.orientation.z) ** 2
    for sensor, readings in zip(load_robot("p2dx").sensors, sonars, strict=True):
        ahead = complex(sensor.x, sensor.y) + np.exp(1j * math.radians(sensor.angle))
        place = complex(pose.position.x, pose.position.y) + turn * ahead
        converted = frames.convert((1, 0, 0), readings[-1].header.frame_id, FIXED_FRAME)
        assert converted == pytest.approx((place.real, place.imag))


def test_a_robot_is_explained_advised_tuned_and_diagnosed(lab, base):
    rules, model = lab.folder / "rules.txt", lab.folder / "model.json"
    rules.write_text("FORBID IF front-left is under 4 m THEN turn left\n")
    base.odometry.header.frame_id = "wheels"
    given = {"learner.exploration": 1, "learner.ridge": 5}
    lab.start("learner", sensor="scan", model=model, rules=rules, **given)
    heard, findings = listen_as_rviz(lab), listen_to_diagnostics(lab)
    refusal = lab.call("falcs/explain")
    assert not refusal.success and "no decision" in json.loads(refusal.message)["error"]
    lab.until(lambda: "cones" in shown(heard) and "falcs/enable" in shown(heard)["rule"].text)
    assert shown(heard)["robot"].header.frame_id == "wheels"

    lab.call("falcs/enable", True)
    lab.until(base.moving)
    answer = json.loads(lab.call("falcs/explain").message)
    assert answer["action"] == pytest.approx(answer["sent"], abs=1e-5) and answer["bans"]
    sent = answer["sent"]["speed"], answer["sent"]["turn"]
    lab.until(lambda: sent in [(each.linear.x, each.angular.z) for each in base.commands])
    assert all(each.angular.z <= 0 for each in base.commands)

    for name, value, reason in (
        ("learner.exploration", 1.5, "above the most"),
        ("learner.selection", "roulete", "roulette"),
        ("learner.hold", None, "deleted"),
        ("sensor", "range", "read-only"),
    ):
        result = set_parameter(lab, name, value)
        assert not result.successful and reason in result.reason
    assert set_parameter(lab, "learner.exploration", 0).successful
    assert set_parameter(lab, "learner.disallowed", ["speed > 0.3"]).successful
    assert lab.call("falcs/save").success
    saved = load_model(model).settings
    assert (saved.exploration, saved.ridge, saved.disallowed) == (0, 5, ("speed > 0.3",))

    lab.until(lambda: findings() and findings()["sensors"].message == "Reading")
    assert "falcs/reward" in findings()["learning"].message
    base.on = False
    lab.until(lambda: findings()["sensors"].level == findings()["sensors"].ERROR)
    assert "no data on scan" in findings()["sensors"].message
