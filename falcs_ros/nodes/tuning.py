"""The learner's settings as the live parameters `learner.NAME`."""

from dataclasses import asdict
from typing import Any

from rcl_interfaces.msg import ParameterDescriptor, SetParametersResult
from rclpy.node import Node
from rclpy.parameter import Parameter

from falcs_ros.base.errors import InputError
from falcs_ros.base.settings import declarations
from falcs_ros.fuzzy.agent import Agent

_GROUP = "learner"


def given_settings(node: Node) -> dict[str, Any]:
    """Those that the node was started with."""
    names = node.get_parameters_by_prefix(_GROUP)
    return {name: node.get_parameter(f"{_GROUP}.{name}").value for name in names}


def offer_settings(node: Node, agent: Agent) -> None:
    for name in given_settings(node):
        node.undeclare_parameter(f"{_GROUP}.{name}")
    declared = declarations(agent.Settings)
    for name, value in asdict(agent.settings).items():
        # ROS's own check of types would refuse 1 for 1.0. It has no null, and no untyped [].
        descriptor = ParameterDescriptor(description=declared[name].help, dynamic_typing=True)
        shown = "" if value in (None, ()) else list(value) if isinstance(value, tuple) else value
        node.declare_parameter(f"{_GROUP}.{name}", shown, descriptor, ignore_override=True)

    def change(parameters: list[Parameter]) -> SetParametersResult:
        changes = {
            each.name.removeprefix(f"{_GROUP}."): each.value
            for each in parameters
            if each.name.startswith(f"{_GROUP}.")
        }
        try:
            if None in changes.values():
                raise InputError("a setting cannot be deleted")
            if changes:
                agent.reconfigure(changes)
                node.get_logger().info(f"Changed the settings {changes}")
        except InputError as error:
            return SetParametersResult(successful=False, reason=str(error))
        return SetParametersResult(successful=True)

    node.add_on_set_parameters_callback(change)
