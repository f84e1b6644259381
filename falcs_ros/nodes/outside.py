"""What gazebo.launch.py and stage.launch.py need besides our nodes. This module needs no ROS."""

import atexit
import shutil
import tempfile
from dataclasses import dataclass
from pathlib import Path

from falcs_ros.base.errors import InputError
from falcs_ros.base.files import write_text
from falcs_ros.base.settings import setting
from falcs_ros.nodes.settings import SimulationSettings, SimulatorSettings
from falcs_ros.robot.profile import load_robot
from falcs_ros.sim.export import exported
from falcs_ros.sim.export.bridge import SCAN
from falcs_ros.sim.world import load_world


@dataclass(frozen=True)
class OutsideSettings(SimulationSettings, SimulatorSettings):
    sensor: str = setting("scans", "A LaserScan for each sensor", choices=("scans",))

    def __post_init__(self) -> None:
        if self.lockstep:
            raise InputError("lockstep:=true is for sim.launch.py only")


@dataclass(frozen=True)
class GazeboSettings(OutsideSettings):
    gui: bool = setting(True, "Show Gazebo's window")


def export_for_this_run(settings: OutsideSettings, to: str) -> list[str]:
    """The paths of the exported files, the world's first. They last as long as this process."""
    world, robot = load_world(settings.world), load_robot(settings.robot)
    texts = exported(world, robot, to, settings.stamped_cmd_vel)
    folder = Path(tempfile.mkdtemp(prefix="falcs_"))
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    for name, text in texts.items():
        write_text(folder / name, text)
    return [str(folder / name) for name in texts]


def gazebo_confined(environment: dict[str, str], namespace: str) -> dict[str, str]:
    """Gazebo has a discovery of its own, which by default reaches the whole network."""
    partition = "falcs_" + namespace.strip("/").replace("/", "_")
    local = {name: value for name, value in environment.items() if name != "GZ_RELAY"}
    return local | {"GZ_IP": "127.0.0.1", "GZ_PARTITION": partition}


def stage_remappings(settings: OutsideSettings) -> list[tuple[str, str]]:
    """stage_ros2 counts rangers from 1, and gives a lone ranger no number."""
    count = len(load_robot(settings.robot).sensors)
    scans = [(f"base_scan{n + 1 if count > 1 else ''}", SCAN.format(n)) for n in range(count)]
    return [*scans, ("tf", "/tf"), ("tf_static", "/tf_static")]
