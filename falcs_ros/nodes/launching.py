"""Turns a graph into what `ros2 launch` runs. Only launch files import this."""

import atexit
import shutil
import tempfile
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from launch.actions import DeclareLaunchArgument, OpaqueFunction, Shutdown, TimerAction
from launch.launch_description import LaunchDescription
from launch_ros.actions import Node

from falcs_ros.base.settings import declarations
from falcs_ros.nodes.graph import Driving, GraphNode, confined, graph_settings
from falcs_ros.nodes.settings import DrivingSettings, SimulationSettings
from falcs_ros.nodes.viewers import rqt_arguments, rviz_arguments

_RQT_DELAY = 8.0  # s; rqt_plot drops a topic that does not exist when it starts


def launch_description(
    kind: type[Driving],
    graph: Callable[[Driving], Iterable[GraphNode]],
    others: Callable[[Driving, dict[str, str]], Iterable[Any]] = lambda settings, environment: (),
) -> Any:
    """Each setting of `kind` is a launch argument. A `SimulationSettings` confines the nodes.

    `others` gives further actions, such as a simulator, and is handed the nodes' environment.
    """
    declared = declarations(kind)  # type: ignore[arg-type]

    def start(context: Any) -> list[Any]:
        texts = {name: context.launch_configurations[name] for name in declared}
        settings = graph_settings(kind, {name: text for name, text in texts.items() if text})
        # More threads would only take the control loop's core.
        environment = {"OMP_NUM_THREADS": "1", **context.environment}
        if isinstance(settings, SimulationSettings):
            environment = confined(environment)
        nodes = [_action(node, environment) for node in graph(settings)]
        return [*nodes, *others(settings, environment), *_viewers(settings, environment)]

    # An empty argument is one that was not given, which leaves it to the parameter files.
    arguments = [
        DeclareLaunchArgument(
            name,
            default_value="",
            description=each.help + ("" if each.default in ("", None) else f" [{each.default}]"),
        )
        for name, each in declared.items()
    ]
    return LaunchDescription([*arguments, OpaqueFunction(function=start)])


def _viewers(settings: DrivingSettings, environment: dict[str, str]) -> Iterable[Any]:
    """Closing one leaves the robot running."""
    if settings.rviz:
        arguments = rviz_arguments(settings)
        yield Node(package="rviz2", executable="rviz2", arguments=arguments, env=environment)
    if settings.rqt:
        folder = Path(tempfile.mkdtemp(prefix="falcs_"))
        atexit.register(shutil.rmtree, folder, ignore_errors=True)
        arguments = rqt_arguments(settings, folder)
        rqt = Node(package="rqt_gui", executable="rqt_gui", arguments=arguments, env=environment)
        yield TimerAction(period=_RQT_DELAY, actions=[rqt])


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
