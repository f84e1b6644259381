"""The settings with which ros_gz_bridge joins an exported world to our nodes."""

import yaml

from falcs_ros.robot.inputs import DEFAULT_TOPICS
from falcs_ros.robot.profile import RobotProfile
from falcs_ros.sim.export.layout import identifier
from falcs_ros.sim.world import World

SCAN = DEFAULT_TOPICS["scans"]


def bridge_yaml(world: World, robot: RobotProfile, stamped: bool) -> str:
    scans = map(SCAN.format, range(len(robot.sensors)))
    twist = "TwistStamped" if stamped else "Twist"
    links = [
        ("clock", f"/world/{identifier(world.name)}/clock", "rosgraph_msgs/msg/Clock", "Clock"),
        ("cmd_vel", "/cmd_vel", f"geometry_msgs/msg/{twist}", "Twist"),
        ("odom", "/odom", "nav_msgs/msg/Odometry", "Odometry"),
        ("tf", "/tf", "tf2_msgs/msg/TFMessage", "Pose_V"),
        *((topic, f"/{topic}", "sensor_msgs/msg/LaserScan", "LaserScan") for topic in scans),
    ]
    entries = [
        {
            "ros_topic_name": f"/{ros_topic}" if ros_topic in ("clock", "tf") else ros_topic,
            "gz_topic_name": gz_topic,
            "ros_type_name": ros_type,
            "gz_type_name": f"gz.msgs.{gz_type}",
            "direction": "ROS_TO_GZ" if ros_topic == "cmd_vel" else "GZ_TO_ROS",
        }
        for ros_topic, gz_topic, ros_type, gz_type in links
    ]
    return yaml.safe_dump(entries, sort_keys=False)
