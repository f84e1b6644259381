"""The robot for RViz: the frames base_link and sonar_N."""

import math

from falcs_ros.robot.profile import RobotProfile
from falcs_ros.sim.export.layout import BODY_BOTTOM, BODY_TOP, SENSOR_HEIGHT, identifier
from falcs_ros.sim.export.markup import document, tag


def urdf(robot: RobotProfile) -> str:
    size = robot.radius
    body = tag(
        "visual",
        tag("origin", xyz=(0, 0, (BODY_BOTTOM + BODY_TOP) / 2 * size)),
        tag("geometry", tag("cylinder", radius=size, length=(BODY_TOP - BODY_BOTTOM) * size)),
        tag("material", tag("color", rgba=(0.8, 0.1, 0.1, 1)), name="red"),
    )
    root = tag("robot", tag("link", body, name="base_link"), name=identifier(robot.name))
    for number, sensor in enumerate(robot.sensors):
        frame = f"sonar_{number}"
        place = sensor.x, sensor.y, SENSOR_HEIGHT * size
        joint = tag(
            "joint",
            tag("parent", link="base_link"),
            tag("child", link=frame),
            tag("origin", xyz=place, rpy=(0, 0, math.radians(sensor.angle))),
            name=f"{frame}_mount",
            type="fixed",
        )
        root.extend([tag("link", name=frame), joint])
    return document(root)
