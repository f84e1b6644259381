"""The learner, the guard and the reward node, for a robot whose driver is already running."""

from falcs_ros.nodes.graph import robot_graph
from falcs_ros.nodes.launching import launch_description
from falcs_ros.nodes.settings import RealRobotSettings


def generate_launch_description():
    return launch_description(RealRobotSettings, robot_graph)
