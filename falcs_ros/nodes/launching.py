"""Turns a graph into what `ros2 launch` runs. Only launch files import this."""

from collections.abc import Callable, Iterable
from typing import Any

from launch.actions import DeclareLaunchArgument, OpaqueFunction, Shutdown
from launch_ros.actions import Node

from falcs_ros.base.settings import declarations
from falcs_ros.nodes.graph import Driving, GraphNode, confined, graph_settings
from falcs_ros.nodes.settings import SimulationSettings
from launch import LaunchDescription


def launch_description(
    kind: type[Driving],
    graph: Callable[[Driving], Iterable[GraphNode]],
    others: Callable[[Driving, dict[str, str]], Iterable[Any]] = lambda settings, environment: (),
) -> Any:
    """Each setting of `kind` is a launch argument. A `SimulationSettings` confines the nodes.

    `others` gives further actions, such as a simulator, and is handed the nodes' environment.
    """

    def start(context: Any) -> list[Any]:
        texts = {name: context.launch_configurations[name] for name in declarations(kind)}
        settings = graph_settings(kind, {name: text for name, text in texts.items() if text})
        # More threads would only take the control loop's core.
        environment = {"OMP_NUM_THREADS": "1", **context.environment}
        if isinstance(settings, SimulationSettings):
            environment = confined(environment)
        nodes = [_action(node, environment) for node in graph(settings)]
        return [*nodes, *others(settings, environment)]

    # An empty argument is one that was not given, which leaves it to the parameter files.
    arguments = [
        DeclareLaunchArgument(
            name,
            default_value="",
            description=each.help + ("" if each.default in ("", None) else f" [{each.default}]"),
        )
        for name, each in declarations(kind).items()
    ]
    return LaunchDescription([*arguments, OpaqueFunction(function=start)])


def _action(node: GraphNode, environment: dict[str, str]) -> Any:
    return Node(
        package="falcs_ros",
        executable=node.executable,
        ros_arguments=node.ros_arguments,
        env=environment,
        output="screen",
        on_exit=Shutdown(),
        sigterm_timeout="30",  # Time to save.
    )
