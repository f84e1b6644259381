"""A world and a robot as files for Gazebo, Stage and RViz."""

from falcs_ros.robot.profile import RobotProfile
from falcs_ros.sim.export.bridge import bridge_yaml
from falcs_ros.sim.export.layout import identifier
from falcs_ros.sim.export.sdf import sdf
from falcs_ros.sim.export.stage import stage
from falcs_ros.sim.export.urdf import urdf
from falcs_ros.sim.world import World


def exported(world: World, robot: RobotProfile, to: str, stamped: bool = False) -> dict[str, str]:
    """Each file's name and text, the world's first. `to` is sdf or stage."""
    name = identifier(world.name)
    description = {f"{name}.urdf": urdf(robot)}
    if to == "stage":
        return {f"{name}.world": stage(world, robot), **description}
    # Not .yaml, which among worlds would be taken for one.
    bridge = bridge_yaml(world, robot, stamped)
    return {f"{name}.sdf": sdf(world, robot), f"{name}.bridge.yml": bridge, **description}
