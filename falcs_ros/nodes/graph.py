"""Which nodes run, for the launch files and `falcs sim` alike. This module needs no ROS."""

import json
import re
import signal
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from falcs_ros.base.errors import InputError, blamed_on, unknown
from falcs_ros.base.files import plain_key, read_yaml, shipped
from falcs_ros.base.settings import declarations, parse
from falcs_ros.fuzzy.model_file import load_model
from falcs_ros.nodes.settings import (
    WHEELS,
    WISH,
    DrivingSettings,
    GraphSettings,
    LearningSettings,
    LinkSettings,
    RealRobotSettings,
    RobotSettings,
    SimulationSettings,
    SimulatorSettings,
)

Driving = TypeVar("Driving", bound=DrivingSettings)

PARENT_VARIABLE = "FALCS_PARENT_PID"  # A node that is given this ends when that process does.
STOP_SIGNALS = [signal.SIGINT, signal.SIGTERM]
if signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:  # as it is under nohup
    STOP_SIGNALS.append(signal.SIGHUP)

RANGE_VARIABLE = "ROS_AUTOMATIC_DISCOVERY_RANGE"
PROFILE_VARIABLES = ("FASTRTPS_DEFAULT_PROFILES_FILE", "FASTDDS_DEFAULT_PROFILES_FILE")
THIS_HOST_ONLY = shipped("launch") / "this_host_only.xml"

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


def uses_places(settings: LearningSettings, task: str | None) -> bool:
    """Learning in lockstep goes without, so that it equals `falcs train`."""
    uses = task == "goal" and not (settings.rules_only or (settings.lockstep and settings.learning))
    if settings.explore and not uses:
        raise InputError(
            "explore needs place memory, which is for the goal task, and is off with rules_only "
            "and while learning in lockstep"
        )
    return uses


def parameter_files(driver: str, params_file: str) -> list[Path]:
    """The driver's file and then the user's, which overrides it."""
    drivers = {path.stem: path for path in (shipped("config") / "drivers").glob("*.yaml")}
    if driver and plain_key(driver) not in drivers and not Path(driver).suffix:
        raise unknown("driver", driver, sorted(drivers))
    names = (drivers.get(plain_key(driver), driver), params_file)
    return [Path(name).expanduser() for name in names if name]


def graph_settings(kind: type[Driving], given: Mapping[str, Any]) -> Driving:
    """What is not `given` comes from the parameter files, so that all nodes get the same."""
    values: dict[str, Any] = {}
    for path in parameter_files(given.get("driver", ""), given.get("params_file", "")):
        with blamed_on(path):
            sections = read_yaml(path)
        for name in ("/**", "/**/learner_node"):
            section = sections.get(name)
            found = section.get("ros__parameters") if isinstance(section, dict) else None
            if isinstance(found, dict):
                values |= {plain_key(key): value for key, value in found.items()}
    declared = declarations(kind)  # type: ignore[arg-type]
    return parse(kind, {key: values[key] for key in declared if key in values} | {**given})


def graph_node(settings: DrivingSettings, name: str, kind: type, **more: Any) -> GraphNode:
    """One of our nodes, with those of `settings` that `kind` declares, and `more` parameters."""
    if not re.fullmatch(r"/?([A-Za-z]\w*(/[A-Za-z]\w*)*)?", settings.namespace, re.ASCII):
        raise InputError(
            f"namespace: '{settings.namespace}' will not do; use letters, digits and underscores"
        )
    arguments = ["-r", f"__ns:=/{settings.namespace.lstrip('/')}"]
    for path in parameter_files(settings.driver, settings.params_file):
        with blamed_on(path):
            read_yaml(path)
        arguments += ["--params-file", str(path)]
    for key, value in ({key: getattr(settings, key) for key in declarations(kind)} | more).items():
        # JSON's quotes keep a path such as 1e3 or [a] text in ROS's YAML.
        text = str(value) if isinstance(value, int) and not isinstance(value, bool) else value
        if text is not None:
            arguments += ["-p", f"{key}:={json.dumps(text, ensure_ascii=False)}"]
    return GraphNode(name, arguments)


def driving_nodes(settings: DrivingSettings, autostart: bool, **more: Any) -> list[GraphNode]:
    """The learner, the guard and the reward node. The first two also get `more` parameters."""
    settings = replace(settings, task=task_of(settings))
    learner = graph_node(
        settings, "learner", LearningSettings, autostart=autostart, guard=settings.guard, **more
    )
    nodes = [learner]
    if settings.guard:
        learner.ros_arguments.extend(["-r", f"{WHEELS}:={WISH}"])
        nodes.append(graph_node(settings, "guard", LinkSettings, **more))
    if settings.reward_node:
        nodes.append(graph_node(settings, "reward", RobotSettings))
    return nodes


def robot_graph(settings: RealRobotSettings) -> list[GraphNode]:
    if not settings.guard or settings.lockstep:
        raise InputError("guard:=false and lockstep:=true are for simulations only")
    return driving_nodes(settings, settings.autostart, use_sim_time=settings.use_sim_time)


def simulated_robot_graph(settings: SimulationSettings, **more: Any) -> list[GraphNode]:
    """The driving nodes for any simulator. Start them `confined`."""
    if not settings.namespace.strip("/"):
        raise InputError(
            f"namespace: '{settings.namespace}' will not do. A simulation needs one of its own, "
            "to stay off a real robot's topics"
        )
    # In lockstep the nodes take their time from the readings.
    return driving_nodes(settings, True, use_sim_time=not settings.lockstep, **more)


def simulation_graph(settings: GraphSettings) -> list[GraphNode]:
    settings = replace(settings, task=task_of(settings))
    if uses_places(settings, settings.task) and not settings.building:
        from falcs_ros.sim.world import load_world  # A real robot's nodes do without shapely.

        settings = replace(settings, building=load_world(settings.world).identity)
    simulator = graph_node(settings, "simulator", SimulatorSettings)
    return [*simulated_robot_graph(settings, odom_is_map=True), simulator]


def confined(environment: Mapping[str, str]) -> dict[str, str]:
    """The environment of a simulation's nodes, in which they find only this machine's nodes."""
    return {
        name: value for name, value in environment.items() if not name.startswith(_REACHING)
    } | {
        RANGE_VARIABLE: "LOCALHOST",
        # Every ROS 2 has this middleware. Zenoh would ignore the discovery range.
        "RMW_IMPLEMENTATION": "rmw_fastrtps_cpp",
        **dict.fromkeys(PROFILE_VARIABLES, str(THIS_HOST_ONLY)),
        "SKIP_DEFAULT_XML_FILE": "1",
    }
