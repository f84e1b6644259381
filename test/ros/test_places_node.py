import json
import math
from importlib.util import find_spec

import pytest

from falcs_ros.base.errors import InputError
from falcs_ros.fuzzy.model_file import load_model, save_model
from falcs_ros.fuzzy.profiles import new_agent
from falcs_ros.nodes.graph import simulation_graph
from falcs_ros.nodes.settings import GraphSettings
from falcs_ros.robot.perception import robot_schema
from falcs_ros.robot.places.keeping import kept
from falcs_ros.robot.profile import load_robot
from falcs_ros.sim.world import load_world

pytestmark = pytest.mark.ros


def listen_to_status(lab):
    from std_msgs.msg import String

    from falcs_ros.nodes.messages import LATCHED

    heard = [{"state": None}]
    lab.node.create_subscription(
        String, "falcs/goal_status", lambda sent: heard.append(json.loads(sent.data)), LATCHED
    )
    return lambda: heard[-1]


def repeat(lab, topic, message):
    publisher = lab.node.create_publisher(type(message), topic, 1)
    return lab.node.create_timer(0.1, lambda: publisher.publish(message))


def explored(lab, model):
    """The places in the model, once a learner has been localised, looked about and ended."""
    from sensor_msgs.msg import JointState

    given = {"sensor": "scan", "task": "goal", "building": "lab", "explore": 10**6}
    learner = lab.start("learner", model=model, autostart=True, **given)
    lab.until(lambda: "Places of 'lab' in 'map'" in learner.log())
    steps = lab.listen(JointState, "falcs/step")
    lab.until(lambda: len(steps) > 4)
    learner.terminate()
    lab.finish(learner)
    return kept(load_model(model))["lab", "map"]


def test_our_simulator_names_the_building_and_exploring_needs_place_memory():
    learner = simulation_graph(GraphSettings(task="goal", world="env2"))[0]
    assert f'building:="{load_world("env2").identity}"' in learner.ros_arguments
    for given in ({"lockstep": True}, {"rules_only": True}, {"task": "avoid"}):
        with pytest.raises(InputError, match="explore needs place memory"):
            simulation_graph(GraphSettings(**{"task": "goal", "explore": 5} | given))


def test_it_explores_and_saves_only_localised_places_and_only_when_asked(lab, base):
    from geometry_msgs.msg import PoseStamped, PoseWithCovarianceStamped
    from nav_msgs.msg import Path
    from visualization_msgs.msg import MarkerArray

    model = lab.folder / "model.json"
    save_model(new_agent(robot_schema(load_robot("p2dx"), "goal")), model)
    status, routes = listen_to_status(lab), lab.listen(Path, "falcs/route")
    drawn = lab.listen(MarkerArray, "falcs/places")
    given = {"learning": False, "building": "lab", "explore": 3, "autosave": 0.2}
    learner = lab.start("learner", sensor="scan", model=model, **given)
    lab.until(lambda: status()["state"] == "exploring")
    lab.wait(0.4)
    assert not base.commands
    lab.call("falcs/enable", True)
    lab.until(lambda: status()["state"] == "idle" and base.stopped())
    assert learner.log().count("only odometry") == 1 and not lab.call("falcs/save").success

    fix, goal = PoseWithCovarianceStamped(), PoseStamped()
    fix.header.frame_id = goal.header.frame_id = "map"
    fix.pose.pose.position.x, goal.pose.position.x = 20.0, 21.5
    fixes = repeat(lab, "amcl_pose", fix)
    repeat(lab, "goal_pose", goal)
    lab.until(lambda: status()["state"] == "active" and status()["distance"] == 1.5)
    lab.until(lambda: routes and routes[-1].poses and drawn and drawn[-1].markers[1].points)
    assert routes[-1].poses[-1].pose.position.x == pytest.approx(1.5)

    fixes.cancel()
    lab.wait(0.2)
    base.odometry.pose.pose.position.x = -30.0
    lab.wait(0.8)
    assert lab.call("falcs/cancel").success
    lab.wait(0.5)  # The goal is still being repeated.
    assert status()["state"] == "cancelled" and base.stopped()
    assert not kept(load_model(model)) and lab.call("falcs/save").success
    ((key, memory),) = kept(load_model(model)).items()
    assert key == ("lab", "map") and abs(memory.passages()[0] - 20).max() < 4


def test_a_step_has_one_goal_and_only_the_real_one_is_reached(lab, base):
    from geometry_msgs.msg import PoseStamped
    from sensor_msgs.msg import JointState

    status, steps, goal = listen_to_status(lab), lab.listen(JointState, "falcs/step"), PoseStamped()
    goal.pose.position.x = 9.0
    repeat(lab, "goal_pose", goal)
    learner = lab.start("learner", sensor="scan", task="goal", autostart=True, goal_patience=2.5)
    lab.until(lambda: status()["state"] == "failed" and base.stopped())
    assert "no progress" in status()["reason"] and "no 'building'" in learner.log()
    steps = [dict(zip(each.name, each.position, strict=True)) for each in steps]
    # It stood still, so it came no nearer, whichever waypoint it was shown.
    assert len(steps) > 3
    for step in steps:
        assert step["goal_distance_before"] == pytest.approx(step["goal_distance"])
        assert 1 < step["goal_distance"] < 9 and math.isfinite(step["goal_bearing"])
    goal.pose.position.x = 0.1
    lab.until(lambda: status()["state"] == "reached")


def test_places_localised_on_amcl_pose_are_recalled_after_a_restart(lab, base):
    from geometry_msgs.msg import PoseWithCovarianceStamped

    model, fix = lab.folder / "model.json", PoseWithCovarianceStamped()
    fix.header.frame_id, fix.pose.pose.position.x = "map", 20.0
    repeat(lab, "amcl_pose", fix)
    first = explored(lab, model)
    fix.pose.pose.position.x = 40.0  # Where the first run has seen nothing.
    second = explored(lab, model)
    assert second.steps > first.steps
    assert {round(each.real / 20) for each in first.passages()[0]} == {1}
    assert {round(each.real / 20) for each in second.passages()[0]} == {1, 2}


@pytest.mark.skipif(not find_spec("tf2_msgs"), reason="tf2_msgs is not installed")
def test_places_lie_where_tf_puts_the_robot(lab, base):
    from geometry_msgs.msg import TransformStamped
    from tf2_msgs.msg import TFMessage

    # Odometry's origin is at (20, 5) of the map, facing along the map's y.
    link = TransformStamped(child_frame_id="odom")
    link.header.frame_id = "map"
    link.transform.translation.x, link.transform.translation.y = 20.0, 5.0
    link.transform.rotation.z = link.transform.rotation.w = math.sqrt(0.5)
    repeat(lab, "/tf", TFMessage(transforms=[link]))
    base.odometry.pose.pose.position.x = 10.0
    centre = explored(lab, lab.folder / "model.json").passages()[0].mean()
    assert abs(centre.real - 20) < 0.4 and 15.4 < centre.imag < 17  # It sees only ahead.
