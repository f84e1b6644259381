"""The nodes of tmaze.launch.py and their parameters. This module needs no ROS."""

from dataclasses import dataclass
from typing import Any

from falcs_ros.base.errors import InputError
from falcs_ros.base.settings import declarations, setting
from falcs_ros.envs.khepera_maze import KHEPERA
from falcs_ros.nodes.graph import GraphNode, graph_node, simulated_robot_graph
from falcs_ros.nodes.settings import WHEELS, WISH, LinkSettings, SimulationSettings
from falcs_ros.training.latent import EXPLORING_STEPS

INFRARED = "ir/range_{}"
LIGHT = "light"
PLACING = "initialpose"

# A Khepera stops at once, and here it must drive to within 26 mm of a wall. Turning on the spot
# for a long while is not being stuck.
_GUARD: dict[str, Any] = {
    "sensor_topic": INFRARED,
    "reaction_time": 0.25,
    "braking_time": 0.1,
    "speed_up_time": 0.25,
    "stuck_time": 3600.0,
}
_FIXED = (
    *("robot", "task", "sensor", "driver", "reward_node"),
    *("model", "profile", "learning", "history"),
    *("rules", "rviz", "rqt", "rules_only", "building"),
)


@dataclass(frozen=True)
class KheperaSettings(LinkSettings):
    robot: str = setting(KHEPERA, "The T-maze fits no other robot", choices=(KHEPERA,))
    lockstep: bool = setting(True, "The simulator makes one step for each command, unpaced")


@dataclass(frozen=True)
class SubjectSettings(KheperaSettings):
    food: str = setting("f", "The box in which food appears", choices=("f", "e"))
    explore: bool = setting(True, "Explore first; false makes a control")
    steps: int = setting(EXPLORING_STEPS, "The moves spent exploring", 1, 10**6)
    settings: str = setting("", "A YAML file of ACS settings")


@dataclass(frozen=True)
class TMazeSettings(SubjectSettings, SimulationSettings):  # type: ignore[misc]  # Its own explore
    """What tmaze.launch.py takes."""


def tmaze_graph(settings: TMazeSettings) -> list[GraphNode]:
    for name in _FIXED:
        if getattr(settings, name) != declarations(TMazeSettings)[name].default:
            raise InputError(f"{name}: the T-maze has no use for this argument")
    guards = [node for node in simulated_robot_graph(settings, **_GUARD) if node.name == "guard"]
    agent = graph_node(settings, "tmaze_agent", SubjectSettings)
    if guards:
        agent.ros_arguments.extend(["-r", f"{WHEELS}:={WISH}"])
    return [agent, *guards, graph_node(settings, "tmaze_simulator", KheperaSettings)]
