"""A world for Stage 4, with the robot in it. It includes no other file."""

import math

import numpy as np

from falcs_ros.fuzzy.schema import Array
from falcs_ros.robot.profile import RobotProfile, Sensor
from falcs_ros.sim.export import layout
from falcs_ros.sim.export.layout import numbers
from falcs_ros.sim.world import World

_CELLS_IN_A_RADIUS = 22  # Stage casts rays on a grid: 1 cm for a Pioneer
_BODY_CORNERS = 24


def stage(world: World, robot: RobotProfile) -> str:
    walls = [slab.corners for slab in layout.slabs(world, robot)]
    low, high = np.min(walls, axis=(0, 1)), np.max(walls, axis=(0, 1))
    size, centre = robot.radius, (low + high) / 2
    x, y, heading = layout.start_pose(world, robot)
    turns = np.linspace(0, math.tau, _BODY_CORNERS, endpoint=False)
    speed, turn = robot.max_speed, math.degrees(robot.max_turn_rate)
    lines = [
        f'name "{layout.identifier(world.name)}"',
        f"resolution {numbers(size / _CELLS_IN_A_RADIUS)}",
        f"interval_sim {numbers(1000 * robot.period / 5)}",
        f"window( size [700 700] center [{numbers(*centre)}]"
        f" scale {numbers(640 / (high - low).max())} )",
        "",
        "# Stage stretches a model's blocks to fill its size: keep the two in step.",
        "model(",
        '  name "room" color "gray30" gui_move 0 obstacle_return 1 ranger_return 1',
        f"  pose [{numbers(*centre, 0, 0)}]",
        f"  size [{numbers(*(high - low), layout.WALL_HEIGHT * size)}]",
        *map(_block, walls),
        ")",
        "",
        "position(",
        '  name "robot" color "red" drive "diff" obstacle_return 1',
        '  localization "gps" localization_origin [0 0 0 0]',
        f"  update_interval {numbers(1000 * robot.period / 5)}",
        f"  pose [{numbers(x, y, 0, math.degrees(heading))}]",
        f"  size [{numbers(2 * size, 2 * size, layout.BODY_TOP * size)}]",
        f"  velocity_bounds [{numbers(-speed, speed, 0, 0, 0, 0, -turn, turn)}]",
        _block(size * np.column_stack([np.cos(turns), np.sin(turns)])),
        "  # A ranger for each sensor: stage_ros2 publishes only the first sensor of a ranger.",
        *(_ranger(robot, sensor) for sensor in robot.sensors),
        ")",
    ]
    return "\n".join(lines) + "\n"


def _block(corners: Array) -> str:
    points = " ".join(f"point[{index}] [{numbers(*at)}]" for index, at in enumerate(corners))
    return f"  block( points {len(corners)} {points} z [0 1] )"


def _ranger(robot: RobotProfile, sensor: Sensor) -> str:
    speck = numbers(*[robot.radius / 20] * 3)
    return (
        f"  ranger( pose [{numbers(sensor.x, sensor.y, 0, sensor.angle)}] size [{speck}]"
        f" obstacle_return 0 update_interval {numbers(1000 * robot.period / 5)}"
        f" sensor( size [{speck}] range [0 {numbers(robot.limits(sensor)[1])}]"
        f" fov {numbers(max(robot.cone, layout.NARROWEST_CONE))} samples {layout.RAYS} ) )"
    )
