"""The nodes' parameters. This module needs no ROS."""

from dataclasses import dataclass

from falcs_ros.base.settings import setting
from falcs_ros.robot.inputs import SENSOR_KINDS
from falcs_ros.robot.perception import ROBOT_TASKS

WHEELS = "cmd_vel"
WISH = "falcs/cmd_vel"  # The learner's commands, on their way to the guard


@dataclass(frozen=True)
class RobotSettings:
    robot: str = setting("p2dx", "A built-in robot, or a profile file")
    task: str | None = setting(
        None, "What to learn; by default the model's task, or avoid", choices=ROBOT_TASKS
    )


@dataclass(frozen=True)
class LinkSettings(RobotSettings):
    """What the learner and the simulator must agree on."""

    sensor: str = setting("range", "How the range sensors are published", choices=SENSOR_KINDS)
    stamped_cmd_vel: bool = setting(False, "cmd_vel is a TwistStamped")
    lockstep: bool = setting(False, "The simulator makes one step for each command, unpaced")
    seed: int = setting(0, "Seeds every random choice", 0, 2**53)


@dataclass(frozen=True)
class SensingSettings(LinkSettings):
    sensor_timeout: float = setting(0.4, "Stop when a sensor is silent this long", 0.05, 5, "s")


@dataclass(frozen=True)
class WatchdogSettings(SensingSettings):
    command_timeout: float = setting(0.3, "Stop when a command is this old", 0.05, 5, "s")
    use_odometry: bool = setting(True, "False, for a robot with none, forgets echoes at once")
    teleop_hold: float = setting(2.0, "The learner's wait after teleoperation", 0, 600, "s")


@dataclass(frozen=True)
class LearningSettings(LinkSettings):
    model: str = setting("", "The model file, resumed if it exists; by default under ~/.ros/falcs")
    profile: str = setting("", "The learner's profile; by default the model's, or default")
    settings: str = setting("", "A YAML file of learner settings")
    rules: str = setting("", "A text file of expert rules")
    learning: bool = setting(True, "Explore, learn and save; if false, only drive")
    history: str = setting("", "A CSV file that gets a row for each rewarded step")
    steps: int = setting(0, "Save and exit after this many steps; 0 for never", 0, 2**53)
    rules_only: bool = setting(False, "Drive straight for a goal, with no place memory")
    explore: int = setting(0, "Wander this many steps first, with no goal", 0, 2**53)
    building: str = setting("", "The name under which places are saved; with none, they are not")


@dataclass(frozen=True)
class LearnerSettings(LearningSettings, SensingSettings):
    guard: bool = setting(False, "Learn only from steps that guard_node has reported on")
    autostart: bool = setting(False, "Move without waiting for falcs/enable")
    autosave: float = setting(30.0, "The time between saves", 0.1, 86400, "s")
    lockstep_timeout: float = setting(5.0, "In lockstep, the wait for a reward", 0.01, 600, "s")
    map_frame: str = setting("map", "The localiser's frame on /tf")
    odom_is_map: bool = setting(
        False, "Odometry is the true pose in map_frame, as in our simulator"
    )
    goal_patience: float = setting(120.0, "Give up after no progress for this long", 0.1, 1e9, "s")
    goal_failures: int = setting(20, "Give up after this many failed passages", 1, 10**9)


@dataclass(frozen=True)
class SimulatorSettings(LinkSettings):
    sensor: str = setting("range", "Range topics, or one LaserScan", choices=("range", "scan"))
    world: str = setting("env3", "A built-in world, random:SEED, deadends:SEED or a world file")


@dataclass(frozen=True)
class DrivingSettings(LearningSettings):
    """What every launch file takes."""

    namespace: str = setting("", "The namespace of every node")
    guard: bool = setting(True, "Drive through guard_node; only a simulation may do without")
    reward_node: bool = setting(True, "Start reward_node; false leaves its place to your own")
    driver: str = setting("", "The robot's driver: a name in config/drivers, or such a file")
    params_file: str = setting("", "A ROS parameter file with the nodes' other parameters")
    rviz: bool = setting(False, "Open RViz with the shipped layout")
    rqt: bool = setting(False, "Open rqt with the shipped plots")


@dataclass(frozen=True)
class RealRobotSettings(DrivingSettings):
    autostart: bool = setting(False, "Move without waiting for falcs/enable")
    use_sim_time: bool = setting(False, "Take the time from /clock")


@dataclass(frozen=True)
class SimulationSettings(DrivingSettings):
    """What every simulation's launch file takes."""

    namespace: str = setting("sim", "The namespace of every node")


@dataclass(frozen=True)
class GraphSettings(SimulationSettings, SimulatorSettings):
    """For our own simulator."""
