"""Seeded rooms: random clutter, and dead ends."""

import math

import numpy as np

from falcs_ros.sim.shapes import Obstacle, Point, Room

SIDE = 10.0


def clutter(seed: int) -> Room:
    """Twelve boxes, posts, wedges and thin walls, with centres at least 1.9 m apart."""
    rng = np.random.default_rng([1, seed])
    centres = _scatter(rng, count=12, spacing=1.9, margin=1.0)
    shapes = [_box, _post, _wedge, _thin_wall] * 3
    obstacles = tuple(shape(rng, centre) for shape, centre in zip(shapes, centres, strict=True))
    return Room((SIDE, SIDE), f"random:{seed}", obstacles)


def dead_ends(seed: int) -> Room:
    """Six U shapes, 2 m wide and 1.6 m deep, that open in random directions."""
    rng = np.random.default_rng([2, seed])
    u_shape = [(-1.0, 0.8), (-1.0, -0.8), (1.0, -0.8), (1.0, 0.8)]
    obstacles = tuple(
        Obstacle("wall", points=_placed(rng, u_shape, centre), thickness=0.08)
        for centre in _scatter(rng, count=6, spacing=3.0, margin=1.7)
    )
    return Room((SIDE, SIDE), f"deadends:{seed}", obstacles)


def _scatter(rng: np.random.Generator, count: int, spacing: float, margin: float) -> list[Point]:
    while True:
        centres: list[Point] = []
        for x, y in rng.uniform(margin, SIDE - margin, (200, 2)).round(2).tolist():
            if all(math.dist((x, y), centre) >= spacing for centre in centres):
                centres.append((x, y))
            if len(centres) == count:
                return centres


def _placed(rng: np.random.Generator, points: list[Point], centre: Point) -> tuple[Point, ...]:
    turn = np.exp(1j * rng.uniform(0, math.tau))
    moved = (complex(complex(*point) * turn + complex(*centre)) for point in points)
    return tuple((round(point.real, 3), round(point.imag, 3)) for point in moved)


def _box(rng: np.random.Generator, centre: Point) -> Obstacle:
    size = (rng.uniform(0.4, 1.1), rng.uniform(0.4, 1.1))
    return Obstacle("box", centre, size, angle=rng.uniform(0, 180))


def _post(rng: np.random.Generator, centre: Point) -> Obstacle:
    return Obstacle("circle", centre, radius=rng.uniform(0.15, 0.45))


def _wedge(rng: np.random.Generator, centre: Point) -> Obstacle:
    reach, half_base = rng.uniform(0.4, 0.65), rng.uniform(0.3, 0.5)
    corners = [(reach, 0.0), (-reach / 2, half_base), (-reach / 2, -half_base)]
    return Obstacle("polygon", points=_placed(rng, corners, centre))


def _thin_wall(rng: np.random.Generator, centre: Point) -> Obstacle:
    half = rng.uniform(0.4, 0.7)
    return Obstacle(
        "wall", points=_placed(rng, [(-half, 0.0), (half, 0.0)], centre), thickness=0.08
    )
