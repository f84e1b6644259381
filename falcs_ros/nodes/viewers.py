"""The command lines of RViz and rqt, with the shipped layouts. This module needs no ROS."""

from pathlib import Path

from falcs_ros.base.files import shipped, write_text
from falcs_ros.nodes.settings import DrivingSettings, SimulationSettings


def rviz_arguments(settings: DrivingSettings) -> list[str]:
    """The layout's topics are relative, so RViz runs in the robot's namespace."""
    simulated = isinstance(settings, SimulationSettings) or getattr(settings, "use_sim_time", False)
    return [
        *("-d", str(shipped("config") / "falcs.rviz"), "--ros-args"),
        *("-r", f"__ns:=/{settings.namespace.lstrip('/')}"),
        *("-p", f"use_sim_time:={str(simulated).lower()}"),
    ]


def rqt_arguments(settings: DrivingSettings, folder: Path) -> list[str]:
    """rqt_plot takes only absolute names, so `folder` gets a perspective for this namespace."""
    text = (shipped("config") / "falcs.perspective").read_text()
    prefix = f"/{settings.namespace}/".replace("//", "/")
    write_text(folder / "falcs.perspective", text.replace("/sim/", prefix))
    return ["--perspective-file", str(folder / "falcs.perspective")]
