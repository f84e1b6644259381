"""What is known of each driver in config/drivers. This module needs no ROS."""

from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from falcs_ros.base.files import plain_key
from falcs_ros.nodes.settings import RealRobotSettings, SensingSettings
from falcs_ros.robot.readings import SensorSettings


@dataclass(frozen=True)
class InputSettings(RealRobotSettings, SensingSettings, SensorSettings):
    """All that the nodes would be given on this robot, for the tools that stand in for them."""


class Advice(NamedTuple):
    sensors: str = "Start the driver with its range sensors on, and check sensor_topic."
    motors: str = "Turn the motors on, and release the emergency stop."
    watchdog: str = ""


_TURTLEBOT3 = Advice(
    "Start turtlebot3_bringup's robot.launch.py with LDS_MODEL set, and see that the lidar spins.",
    "Call the service motor_power with true, and check the battery.",
    "This driver keeps the last command if the link drops: run guard_node on the robot itself.",
)
_ADVICE = {
    "rosaria2": Advice(
        "Start the driver with sonar_enabled and publish_sonar_pointcloud2 true.",
        "Release the emergency stop, and call the service enable_motors.",
    ),
    "ros2aria": Advice(
        "Start the driver with use_sonar true and num_of_sonars 16; it is 0 as shipped.",
        "Publish true on clutch, false on user_stop and /pioneers/master_stop, and speed limits "
        "on /pioneers/restrictions.",
        "This driver stops only after 1 s without a command: shorten that in its raiibot.cpp.",
    ),
    "pioneer_ros2": Advice(
        "Add sonar (pioneer_modules::Sonar) to the driver's module_plugins, and activate the node.",
        "Activate the driver's node, and call the service drive/enable_motors.",
    ),
    "p2os2": Advice(
        "Start the driver with use_sonar and sonar_publish_ranges true.",
        "Publish 'state: 1' on cmd_motor_state, as its enable_motors_launch.py does.",
    ),
    "khepera4": Advice(
        "See the bridge's connection_status and robot_ip, and turn the ultrasound on.",
        "See the bridge's connection_status, and that the server on the robot runs.",
    ),
    "turtlebot3_jazzy": _TURTLEBOT3,
    "turtlebot3_humble": _TURTLEBOT3,
}


def advice_for(driver: str) -> Advice:
    return _ADVICE.get(plain_key(Path(driver).stem), Advice())
