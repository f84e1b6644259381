"""The simulator's compiled inner loops, over wall segments held in a uniform grid.

The grid is two arrays, because every argument of a compiled call costs time. Row 0 of `walls` is
the grid's left, bottom, cell side and number of columns. Its other rows are segments (x, y, dx,
dy) with the floor on their right, and those of cell `c` are `walls[first[c]:first[c + 1]]`. After
the last cell's, every segment is listed once more.
"""

import math

import numpy as np
from numba import njit

from falcs_ros.fuzzy.schema import Array

_compiled = njit(cache=True, error_model="numpy")
_inlined = njit(cache=True, error_model="numpy", inline="always")

# Up to this many segments, trying all the rays at once on each beats walking the grid.
_FEW_SEGMENTS = 200


@_inlined
def _gap_squared(walls: Array, row: int, x: float, y: float) -> float:
    east, north, dx, dy = x - walls[row, 0], y - walls[row, 1], walls[row, 2], walls[row, 3]
    along = min(max((east * dx + north * dy) / (dx * dx + dy * dy), 0.0), 1.0)
    return float((east - along * dx) ** 2 + (north - along * dy) ** 2)


@_inlined
def _cells_about(
    low: float, high: float, origin: float, side: float, count: int
) -> tuple[int, int]:
    return max(int((low - origin) / side), 0), min(int((high - origin) / side) + 1, count)


@_compiled
def cells_crossed(
    segments: Array, left: float, bottom: float, side: float, columns: int, rows: int
) -> Array:
    """Pairs of (cell, segment) for every cell that a segment may touch, and one past the last."""
    pairs = []
    for index in range(len(segments)):
        x, y, dx, dy = segments[index]
        pairs.append((rows * columns, index))
        for row in range(
            *_cells_about(min(y, y + dy) - 1e-9, max(y, y + dy) + 1e-9, bottom, side, rows)
        ):
            for column in range(
                *_cells_about(min(x, x + dx) - 1e-9, max(x, x + dx) + 1e-9, left, side, columns)
            ):
                middle_x, middle_y = left + (column + 0.5) * side, bottom + (row + 0.5) * side
                if _gap_squared(segments, index, middle_x, middle_y) <= 0.501 * side * side:
                    pairs.append((row * columns + column, index))
    return np.array(pairs)


@_inlined
def _clearance(walls: Array, first: Array, x: float, y: float, limit: float) -> float:
    left, bottom, side, columns = walls[0, 0], walls[0, 1], walls[0, 2], int(walls[0, 3])
    low_column, high_column = _cells_about(x - limit, x + limit, left, side, columns)
    low_row, high_row = _cells_about(
        y - limit, y + limit, bottom, side, (len(first) - 1) // columns
    )
    least = limit * limit
    if low_column < high_column:
        for row in range(low_row, high_row):
            for wall in range(
                first[row * columns + low_column], first[row * columns + high_column]
            ):
                least = min(least, _gap_squared(walls, wall, x, y))
    return limit if least == limit * limit else math.sqrt(least)


@_compiled
def clearances(walls: Array, first: Array, xs: Array, ys: Array, limit: float) -> Array:
    """The distance from each point to the nearest wall, up to `limit`."""
    distances = np.empty(len(xs))
    for index in range(len(xs)):
        distances[index] = _clearance(walls, first, xs[index], ys[index], limit)
    return distances


@_inlined
def _hit(
    east: float, north: float, wall_dx: float, wall_dy: float, dx: float, dy: float, limit: float
) -> float:
    """The distance along a unit vector to a segment that starts at (east, north), up to `limit`."""
    inverse = 1 / (dx * wall_dy - dy * wall_dx)
    distance = (east * wall_dy - north * wall_dx) * inverse
    along = (east * dy - north * dx) * inverse
    hit = (distance >= 0) & (distance < limit) & (along >= -1e-9) & (along <= 1 + 1e-9)
    return distance if hit else limit


@_inlined
def _cast(
    walls: Array, first: Array, x: float, y: float, dx: float, dy: float, limit: float
) -> float:
    """The distance along a unit vector to the first wall, up to `limit`, walking cell by cell."""
    side, columns = walls[0, 2], int(walls[0, 3])
    across, up = (x - walls[0, 0]) / side, (y - walls[0, 1]) / side
    column, row = int(across), int(up)
    per_column, per_row = side / max(abs(dx), 1e-12), side / max(abs(dy), 1e-12)
    next_column = (column + 1 - across if dx > 0 else across - column) * per_column
    next_row = (row + 1 - up if dy > 0 else up - row) * per_row
    column_step, row_step = 1 if dx > 0 else -1, columns if dy > 0 else -columns
    cell = row * columns + column
    while 0 <= cell < len(first) - 1:
        # Unsigned indices need no check for counting from the end.
        for wall in range(np.uint64(first[cell]), np.uint64(first[cell + 1])):
            east, north = walls[wall, 0] - x, walls[wall, 1] - y
            limit = _hit(east, north, walls[wall, 2], walls[wall, 3], dx, dy, limit)
        if min(next_column, next_row) >= limit:
            break
        if next_column < next_row:
            cell, next_column = cell + column_step, next_column + per_column
        else:
            cell, next_row = cell + row_step, next_row + per_row
    return limit


@_compiled
def sense(
    walls: Array, first: Array, rays: Array, pose: Array, gains: Array, ranges: Array
) -> float:
    """Fill `ranges` with each sensor's nearest echo times its gain, and return the least.

    `rays[sensor, ray]` is x, y, dx, dy in the robot's frame, then the least and the greatest
    reading, and what a shorter-ranged sensor is perceived as when it has no echo.
    """
    cos, sin = math.cos(pose[2]), math.sin(pose[2])
    sensors, fan = rays.shape[:2]
    table = np.empty((5, sensors * fan))
    xs, ys, dxs, dys, echoes = table[0], table[1], table[2], table[3], table[4]
    horizon = offset = 0.0
    for sensor in range(sensors):
        ahead, left, reach = rays[sensor, 0, 0], rays[sensor, 0, 1], rays[sensor, 0, 5]
        horizon, offset = max(horizon, reach), max(offset, math.sqrt(ahead**2 + left**2))
        x, y = pose[0] + cos * ahead - sin * left, pose[1] + sin * ahead + cos * left
        for ray in range(fan):
            dx, dy, at = rays[sensor, ray, 2], rays[sensor, ray, 3], np.uint64(sensor * fan + ray)
            xs[at], ys[at], echoes[at] = x, y, reach
            dxs[at], dys[at] = cos * dx - sin * dy, sin * dx + cos * dy

    few = len(walls) - first[-1] <= _FEW_SEGMENTS
    if few:
        for wall in range(np.uint64(first[-1]), np.uint64(len(walls))):
            x, y, dx, dy = walls[wall, 0], walls[wall, 1], walls[wall, 2], walls[wall, 3]
            # A wall that has its back to every sensor is hidden by another.
            behind = dx * (pose[1] - y) - dy * (pose[0] - x)
            if behind * abs(behind) > offset**2 * (dx * dx + dy * dy):
                continue
            if _gap_squared(walls, wall, pose[0], pose[1]) <= (horizon + offset) ** 2:
                for i in range(len(echoes)):  # With no branch, so it compiles to SIMD.
                    echoes[i] = _hit(x - xs[i], y - ys[i], dx, dy, dxs[i], dys[i], echoes[i])

    least = math.inf
    for sensor in range(sensors):
        echo = reach = rays[sensor, 0, 5]
        for i in range(sensor * fan, (sensor + 1) * fan):
            echo = min(echo, echoes[i])
            if not few:
                echo = _cast(walls, first, xs[i], ys[i], dxs[i], dys[i], echo)
        ranges[sensor] = min(max(echo * gains[sensor], rays[sensor, 0, 4]), reach)
        if ranges[sensor] == reach or echo == reach < rays[sensor, 0, 6]:
            ranges[sensor] = rays[sensor, 0, 6]
        least = min(least, ranges[sensor])
    return least


@_compiled
def drive(
    walls: Array, first: Array, pose: Array, radius: float, distance: float, turn: float
) -> float:
    """Move a disc along an arc until it meets a wall, and return the share of the arc driven."""
    # Pieces shorter than the body cannot jump a thin wall.
    pieces = int(abs(distance) / (radius / 4)) + 1
    half_turn = turn / pieces / 2
    chord = distance / pieces * (math.sin(half_turn) / half_turn if half_turn else 1.0)
    in_the_open = _clearance(
        walls, first, pose[0], pose[1], radius + abs(distance)
    ) >= radius + abs(distance)
    for piece in range(pieces):
        x = pose[0] + chord * math.cos(pose[2] + half_turn)
        y = pose[1] + chord * math.sin(pose[2] + half_turn)
        if not in_the_open and _clearance(walls, first, x, y, radius) < radius:
            return piece / pieces
        pose[0], pose[1] = x, y
        pose[2] = (pose[2] + 2 * half_turn + math.pi) % math.tau - math.pi
    return 1.0
