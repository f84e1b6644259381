"""stage_ros2, the learner, the guard and the reward node, confined to this machine."""

from launch.actions import Shutdown
from launch_ros.actions import Node

from falcs_ros.nodes.graph import simulated_robot_graph
from falcs_ros.nodes.launching import launch_description
from falcs_ros.nodes.outside import OutsideSettings, export_for_this_run, stage_remappings


def stage(settings, environment):
    parameters = {
        "world_file": export_for_this_run(settings, "stage")[0],
        "enable_gui": True,  # Without its window Stage runs flat out, and no node keeps up.
        "use_stamped_velocity": settings.stamped_cmd_vel,
        "base_watchdog_timeout": 0.5,
    }
    return [
        Node(
            package="stage_ros2",
            executable="stage_ros2",
            namespace=settings.namespace,
            parameters=[parameters],
            remappings=stage_remappings(settings),
            env=environment,
            output="screen",
            on_exit=Shutdown(),
        )
    ]


def generate_launch_description():
    return launch_description(OutsideSettings, simulated_robot_graph, stage)
