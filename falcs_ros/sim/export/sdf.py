"""A world for Gazebo Harmonic, with the robot in it."""

import math
from xml.etree.ElementTree import Element

from falcs_ros.robot.profile import RobotProfile
from falcs_ros.sim.export import layout
from falcs_ros.sim.export.bridge import SCAN
from falcs_ros.sim.export.markup import Value, document, fields, tag
from falcs_ros.sim.world import World

_STEP = 0.005  # s
_MASS = 10.0  # kg for every robot: the wheels are driven by speed, and tiny inertias upset DART
_WHEEL, _HALF_TRACK, _CASTER, _CASTER_OFFSET = 0.25, 0.74, 0.1, 0.8  # in radii of the robot
_RED, _BLACK = (0.8, 0.1, 0.1, 1), (0.1, 0.1, 0.1, 1)
_GREY, _WHITE = (0.4, 0.4, 0.45, 1), (0.9, 0.9, 0.9, 1)

Numbers = tuple[float, ...]


def sdf(world: World, robot: RobotProfile) -> str:
    content = (
        tag("physics", *fields(max_step_size=_STEP, real_time_factor=1), name="paced", type="dart"),
        _plugin("physics", "Physics"),
        _plugin("user-commands", "UserCommands"),
        _plugin("scene-broadcaster", "SceneBroadcaster"),
        _plugin("sensors", "Sensors", render_engine="ogre2"),
        tag("scene", *fields(ambient=_WHITE, shadows="false")),
        _room(world, robot),
        _robot(world, robot),
    )
    name = layout.identifier(world.name)
    return document(tag("sdf", tag("world", *content, name=name), version="1.9"))


def _plugin(library: str, kind: str, **values: Value) -> Element:
    filename, name = f"gz-sim-{library}-system", f"gz::sim::systems::{kind}"
    return tag("plugin", *fields(**values), filename=filename, name=name)


def _solid(
    name: str, pose: Numbers, shape: Element, colour: Numbers, friction: float | None = None
) -> list[Element]:
    """The collision that stops the robot and the visual that its sensors see."""
    collision, visual = (
        tag(kind, *fields(pose=pose), tag("geometry", shape), name=f"{name}_{kind}")
        for kind in ("collision", "visual")
    )
    visual.append(tag("material", *fields(ambient=colour)))
    if friction is not None:
        grip = tag("ode", *fields(mu=friction, mu2=friction))
        collision.append(tag("surface", tag("friction", grip)))
    return [collision, visual]


def _room(world: World, robot: RobotProfile) -> Element:
    left, bottom, right, top = world.bounds
    plane = tag("plane", *fields(normal=(0, 0, 1), size=(world.width, world.height)))
    solids = _solid("floor", ((left + right) / 2, (bottom + top) / 2, 0, 0, 0, 0), plane, _WHITE)
    height, thickness = layout.WALL_HEIGHT * robot.radius, layout.WALL_THICKNESS * robot.radius
    for number, slab in enumerate(layout.slabs(world, robot)):
        box = tag("box", *fields(size=(slab.length, thickness, height)))
        pose = (*slab.corners.mean(axis=0), height / 2, 0, 0, slab.heading)
        solids += _solid(f"wall_{number}", pose, box, _GREY)
    return tag("model", *fields(static="true"), tag("link", *solids, name="room"), name="room")


def _inertial(mass: float, radius: float, height: float) -> Element:
    moment = 0.4 * mass * radius**2
    inertia = tag("inertia", *fields(ixx=moment, iyy=moment, izz=moment))
    return tag("inertial", *fields(pose=(0, 0, height, 0, 0, 0), mass=mass), inertia)


def _ball(radius: float) -> Element:
    return tag("sphere", *fields(radius=radius))


def _robot(world: World, robot: RobotProfile) -> Element:
    x, y, heading = layout.start_pose(world, robot)
    drive = _plugin(
        "diff-drive",
        "DiffDrive",
        left_joint="left_axle",
        right_joint="right_axle",
        wheel_separation=2 * _HALF_TRACK * robot.radius,
        wheel_radius=_WHEEL * robot.radius,
        topic="/cmd_vel",
    )
    # DiffDrive's own odometry counts on against a wall. This is the true pose.
    odometry = _plugin(
        "odometry-publisher",
        "OdometryPublisher",
        odom_frame="odom",
        robot_base_frame="base_link",
        odom_topic="/odom",
        tf_topic="/tf",
        odom_publish_frequency=math.ceil(5 / robot.period),
    )
    return tag(
        "model",
        *fields(pose=(x, y, 0, 0, 0, heading)),
        _body(robot),
        *_wheel("left", _HALF_TRACK, robot.radius),
        *_wheel("right", -_HALF_TRACK, robot.radius),
        drive,
        odometry,
        name="robot",
    )


def _body(robot: RobotProfile) -> Element:
    size, bottom, top = robot.radius, layout.BODY_BOTTOM, layout.BODY_TOP
    disc = tag("cylinder", *fields(radius=size, length=(top - bottom) * size))
    parts = _solid("body", (0, 0, (bottom + top) / 2 * size, 0, 0, 0), disc, _RED)
    for name, offset in (("front", _CASTER_OFFSET), ("rear", -_CASTER_OFFSET)):
        # A hair off the floor, so that the wheels carry the weight.
        pose = (offset * size, 0, (_CASTER + 0.002) * size, 0, 0, 0)
        parts += _solid(f"{name}_caster", pose, _ball(_CASTER * size), _BLACK, friction=0)
    sensors = (_sensor(robot, number) for number in range(len(robot.sensors)))
    return tag("link", _inertial(_MASS, size, bottom * size), *parts, *sensors, name="base_link")


def _wheel(side: str, offset: float, size: float) -> list[Element]:
    """A ball touches the floor at one point, so the robot turns at the commanded rate."""
    radius = _WHEEL * size
    link = tag(
        "link",
        *fields(pose=(0, offset * size, radius, 0, 0, 0)),
        _inertial(_MASS / 10, radius, 0),
        *_solid("tyre", (0,) * 6, _ball(radius), _BLACK),
        name=f"{side}_wheel",
    )
    ends = fields(parent="base_link", child=f"{side}_wheel")
    axis = tag("axis", *fields(xyz=(0, 1, 0)))
    return [link, tag("joint", *ends, axis, name=f"{side}_axle", type="revolute")]


def _sensor(robot: RobotProfile, number: int) -> Element:
    sensor, size = robot.sensors[number], robot.radius
    half = math.radians(max(robot.cone, layout.NARROWEST_CONE)) / 2
    fan = tag("horizontal", *fields(samples=layout.RAYS, min_angle=-half, max_angle=half))
    # A wall nearer than `min` reads as free space, so this is far under the sensor's own.
    limits = tag("range", *fields(min=size / 100, max=robot.limits(sensor)[1]))
    return tag(
        "sensor",
        *fields(
            pose=(
                sensor.x,
                sensor.y,
                layout.SENSOR_HEIGHT * size,
                0,
                0,
                math.radians(sensor.angle),
            ),
            topic=f"/{SCAN.format(number)}",
            gz_frame_id=f"sonar_{number}",
            update_rate=layout.SWEEPS / robot.period,
        ),
        tag("lidar", tag("scan", fan), limits),
        name=f"sonar_{number}",
        type="gpu_lidar",
    )
