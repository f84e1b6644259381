"""The simulator, the learner and the reward node, confined to this machine."""

from launch.actions import DeclareLaunchArgument, OpaqueFunction, Shutdown
from launch_ros.actions import Node

from falcs_ros.base.settings import declarations, parse
from falcs_ros.nodes.graph import confined, simulation_graph
from falcs_ros.nodes.settings import GraphSettings
from launch import LaunchDescription


def start_nodes(context):
    given = {name: context.launch_configurations[name] for name in declarations(GraphSettings)}
    return [
        Node(
            package="falcs_ros",
            executable=node.executable,
            ros_arguments=node.ros_arguments,
            env=confined(context.environment),
            output="screen",
            on_exit=Shutdown(),
            sigterm_timeout="30",  # Time to save.
        )
        for node in simulation_graph(parse(GraphSettings, given))
    ]


def generate_launch_description():
    arguments = [
        DeclareLaunchArgument(
            name,
            default_value="" if each.default is None else str(each.default),
            description=each.help,
        )
        for name, each in declarations(GraphSettings).items()
    ]
    return LaunchDescription([*arguments, OpaqueFunction(function=start_nodes)])
