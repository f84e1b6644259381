"""The Khepera in the T-maze, the ACS and the guard, confined to this machine."""

from falcs_ros.nodes.launching import launch_description
from falcs_ros.nodes.tmaze_graph import TMazeSettings, tmaze_graph


def generate_launch_description():
    return launch_description(TMazeSettings, tmaze_graph)
