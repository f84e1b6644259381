"""Our simulator, the learner, the guard and the reward node, confined to this machine."""

from falcs_ros.nodes.graph import simulation_graph
from falcs_ros.nodes.launching import launch_description
from falcs_ros.nodes.settings import GraphSettings


def generate_launch_description():
    return launch_description(GraphSettings, simulation_graph)
