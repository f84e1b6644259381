"""Gazebo, ros_gz_bridge, the learner, the guard and the reward node, confined to this machine."""

from launch.actions import ExecuteProcess, Shutdown
from launch_ros.actions import Node

from falcs_ros.nodes.graph import simulated_robot_graph
from falcs_ros.nodes.launching import launch_description
from falcs_ros.nodes.outside import GazeboSettings, export_for_this_run, gazebo_confined


def gazebo(settings, environment):
    world, bridge, _ = export_for_this_run(settings, "sdf")
    window = [] if settings.gui else ["-s", "--headless-rendering"]
    common = {"env": gazebo_confined(environment, settings.namespace), "output": "screen"}
    return [
        ExecuteProcess(cmd=["gz", "sim", "-r", *window, world], on_exit=Shutdown(), **common),
        Node(
            package="ros_gz_bridge",
            executable="parameter_bridge",
            namespace=settings.namespace,
            parameters=[{"config_file": bridge}],
            on_exit=Shutdown(),
            **common,
        ),
    ]


def generate_launch_description():
    return launch_description(GazeboSettings, simulated_robot_graph, gazebo)
