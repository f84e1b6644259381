"""The options that say how a robot's readings are published."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import click

from falcs_ros.cli.common import options

if TYPE_CHECKING:
    from falcs_ros.nodes.drivers import InputSettings

input_options = options(
    click.option("--driver", help="The robot's driver: a name in config/drivers, or such a file."),
    click.option("--params-file", help="A ROS parameter file, which overrides the driver's."),
    click.option("--namespace", help="The namespace of the robot's topics."),
    click.option("--robot", help="A built-in robot, or a profile file."),
    click.option("--sensor", help="range, scan, scans, cloud or khepera."),
    click.option("--sensor-topic", help="The sensors' topic, with {} where several differ."),
    click.option("--odom-topic", help="The odometry's topic."),
)


def input_settings(given: Mapping[str, Any]) -> "InputSettings":
    from falcs_ros.nodes.drivers import InputSettings
    from falcs_ros.nodes.graph import graph_settings

    return graph_settings(
        InputSettings, {name: value for name, value in given.items() if value is not None}
    )
