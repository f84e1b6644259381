"""`falcs doctor`."""

from typing import Any

import click

from falcs_ros.base.errors import InputError
from falcs_ros.cli.common import emit, json_option
from falcs_ros.cli.inputs import input_options, input_settings


@click.command("doctor")
@input_options
@click.option("--stamped-cmd-vel/--no-stamped-cmd-vel", default=None, help="Send TwistStamped.")
@click.option("--use-sim-time", is_flag=True, default=None, help="The time comes from /clock.")
@click.option("--seconds", type=click.FloatRange(0.5, 60), default=4.0, help="How long to listen.")
@json_option
def command(seconds: float, as_json: bool, **inputs: Any) -> None:
    """Say why a robot gives no data, or does not move. It sends no command.

    The status is 1 if something would keep the robot from driving.
    """
    from falcs_ros.nodes.drivers import advice_for
    from falcs_ros.nodes.runner import ros_available

    settings = input_settings(inputs)
    if not ros_available():
        raise InputError("rclpy is not installed: source your ROS 2, or install the extra 'ros'")
    from falcs_ros.nodes.doctor import examine

    findings = examine(settings, seconds)
    ok = all(finding.level != "error" for finding in findings)
    if as_json:
        emit({"ok": ok, "findings": [finding._asdict() for finding in findings]}, as_json)
    else:
        for finding in findings:
            click.echo(f"{finding.level}: {finding.problem}\n  {finding.fix}")
        if ok:
            click.echo("Sensors, odometry and cmd_vel are in order. If the robot will not move:")
            click.echo(f"  Call falcs/enable. {advice_for(settings.driver).motors}")
    click.get_current_context().exit(0 if ok else 1)
