"""The simulation's graph, for `sim.launch.py` and `falcs sim` alike. This module needs no ROS."""

import json
import re
import signal
from collections.abc import Mapping
from dataclasses import asdict, replace
from pathlib import Path
from typing import NamedTuple

from falcs_ros.base.errors import InputError, blamed_on
from falcs_ros.base.files import read_yaml, shipped
from falcs_ros.base.settings import declarations
from falcs_ros.fuzzy.model_file import load_model
from falcs_ros.nodes.settings import (
    GraphSettings,
    LearningSettings,
    RobotSettings,
    SimulatorSettings,
)

PARENT_VARIABLE = "FALCS_PARENT_PID"  # A node that is given this ends when that process does.
STOP_SIGNALS = [signal.SIGINT, signal.SIGTERM]
if signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:  # as it is under nohup
    STOP_SIGNALS.append(signal.SIGHUP)

# The starts of the names of variables that can send discovery beyond this machine.
_REACHING = (
    "ROS_STATIC_PEERS",
    "ROS_DISCOVERY_SERVER",
    "ROS_SUPER_CLIENT",
    "ROS_LOCALHOST_ONLY",
    "ROS2_EASY_MODE",
    "RMW_FASTRTPS_",
    "FASTDDS_",
    "FASTRTPS_",
)


class GraphNode(NamedTuple):
    name: str
    ros_arguments: list[str]

    @property
    def executable(self) -> str:
        return f"{self.name}_node"


def task_of(settings: LearningSettings) -> str:
    if settings.task:
        return settings.task
    model = Path(settings.model).expanduser()
    return (settings.model and model.exists() and load_model(model).schema.task) or "avoid"


def simulation_graph(settings: GraphSettings) -> list[GraphNode]:
    if not re.fullmatch(r"/?[A-Za-z]\w*(/[A-Za-z]\w*)*", settings.namespace, re.ASCII):
        raise InputError(
            f"namespace: '{settings.namespace}' will not do. A simulation needs one of its own, "
            "of letters, digits and underscores, to stay off a real robot's topics"
        )
    common = ["-r", f"__ns:=/{settings.namespace.lstrip('/')}"]
    if settings.params_file:
        path = Path(settings.params_file).expanduser()
        with blamed_on(path):
            read_yaml(path)
        common += ["--params-file", str(path)]
    values = asdict(replace(settings, task=task_of(settings)))

    def node(name: str, kind: type, **more: bool) -> GraphNode:
        arguments = list(common)
        for key, value in ({key: values[key] for key in declarations(kind)} | more).items():
            # JSON's quotes keep a path such as 1e3 or [a] text in ROS's YAML.
            text = str(value) if isinstance(value, int) and not isinstance(value, bool) else value
            arguments += ["-p", f"{key}:={json.dumps(text, ensure_ascii=False)}"]
        return GraphNode(name, arguments)

    # In lockstep the learner takes its time from the readings.
    learner = node("learner", LearningSettings, autostart=True, use_sim_time=not settings.lockstep)
    rewards = [node("reward", RobotSettings)] if settings.reward_node else []
    return [learner, *rewards, node("simulator", SimulatorSettings)]


def confined(environment: Mapping[str, str]) -> dict[str, str]:
    """The environment of a simulation's nodes, in which they find only this machine's nodes."""
    profile = str(shipped("launch") / "this_host_only.xml")
    return {
        name: value for name, value in environment.items() if not name.startswith(_REACHING)
    } | {
        "ROS_AUTOMATIC_DISCOVERY_RANGE": "LOCALHOST",
        # Every ROS 2 has this middleware. Zenoh would ignore the discovery range.
        "RMW_IMPLEMENTATION": "rmw_fastrtps_cpp",
        "FASTRTPS_DEFAULT_PROFILES_FILE": profile,
        "FASTDDS_DEFAULT_PROFILES_FILE": profile,
        "SKIP_DEFAULT_XML_FILE": "1",
    }
