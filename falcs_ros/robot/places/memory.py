"""Rules about places: near here, heading that way, I get there, this reliably.

Places lie on a lattice about a robot's width apart. Each has its roomiest spot, and a passage to
each of its eight neighbours. A passage's quality comes from the room that the sensors have shown
along it, and from whether driving it has worked.
"""

from typing import Any

import numpy as np
from scipy import ndimage

from falcs_ros.base.arrays import packed, unpacked
from falcs_ros.fuzzy.schema import Array
from falcs_ros.robot.perception import Pose
from falcs_ros.robot.places.evidence import CELLS_A_PLACE, Sonars, weigh
from falcs_ros.robot.profile import RobotProfile

# Rows up and columns across. The other four ways are these, seen from the far end.
WAYS = ((0, 1), (1, -1), (1, 0), (1, 1))
MAX_SIDE = 600
UNSEEN_QUALITY = 0.4
CLOSED_QUALITY = 0.0002
_LEAST_TRUST = 0.03
_GROWTH = 8
_TILE = 16
_ROOMY = 6.0
# Quality by clearance in cells, of which the robot's radius is 2.2.
_CLEARANCES, _QUALITIES = (1.5, 2.2, 3.0, 4.0, 5.5), (CLOSED_QUALITY, 0.04, 0.3, 0.75, 1.0)
_ALONG = np.linspace(0, 1, 9)[:, None, None]
_FADING_STEPS, _FADING = 500, 6
_KEPT = ("solid", "driven", "trust", "visited")
_JUDGED = ("room", "seen", "spots", "quality", "lengths")
_N = CELLS_A_PLACE
_OFFSETS = np.add.outer(1j * np.arange(_N), np.arange(_N)).ravel() + 0.5 + 0.5j


class PlaceMemory:
    """Spots are complex, x + iy in cells from `corner`. `quality` is indexed [row, column, way]."""

    def __init__(self, robot: RobotProfile) -> None:
        self.sonars = Sonars(robot)
        self.cell, self.steps = self.sonars.cell, 0
        self.corner = 0j
        self._allot(0, 0)

    def _allot(self, rows: int, columns: int) -> None:
        self.solid = np.zeros((rows * _N, columns * _N), np.int8)
        self.driven = np.zeros(self.solid.shape, bool)
        self.room = np.full(self.solid.shape, _ROOMY, np.float32)
        self.trust = np.ones((rows, columns), np.float32)
        self.visited = np.zeros((rows, columns), np.int32)
        self.seen = np.zeros((rows, columns), bool)
        self.spots = np.add.outer(1j * np.arange(rows), np.arange(columns)) * _N + _OFFSETS.mean()
        self.quality = np.full((rows, columns, len(WAYS)), UNSEEN_QUALITY, np.float32)
        self.lengths = (
            np.ones_like(self.quality) * np.hypot(*np.transpose(WAYS), dtype=np.float32) * _N
        )
        self._stale: list[int] | None = None

    def spot(self, x: float, y: float) -> complex:
        return complex(x, y) / self.cell - self.corner

    def metres(self, spot: Any) -> Any:
        return (spot + self.corner) * self.cell

    def place(self, spot: complex) -> tuple[int, int]:
        return int(spot.imag // _N), int(spot.real // _N)

    def cover(self, x: float, y: float) -> bool:
        """Grow to hold this point and all that can be sensed from it. False if that is past the limit."""
        margin = self.sonars.reach // _N + 3
        if not self.seen.size:
            self.corner = complex(x // (_N * self.cell), y // (_N * self.cell)) * _N
        place, shape = np.array(self.place(self.spot(x, y)), float), np.array(self.seen.shape)
        lacking = np.array([margin - place, place + margin + 1 - shape]).clip(0)
        if not lacking.any():
            return True
        before, after = np.ceil(lacking / _GROWTH) * _GROWTH
        if (shape + before + after).max() > MAX_SIDE:
            return False
        # What is new lies beyond all that was sensed, so the judgements only move.
        self.refresh()
        shift = complex(before[1], before[0]) * _N
        self.corner -= shift
        self.spots += shift
        old = {name: getattr(self, name) for name in _KEPT + _JUDGED}
        self._allot(*(shape + before + after).astype(int))
        for name, values in old.items():
            grown = getattr(self, name)
            row, column = before.astype(int) * (len(grown) // len(self.seen))
            grown[row : row + values.shape[0], column : column + values.shape[1]] = values
        return True

    def observe(self, ranges: Array, pose: Pose) -> None:
        """One sweep, in metres and NaN where unknown."""
        if not self.cover(*pose[:2]):
            return
        here, self.steps = self.spot(*pose[:2]), self.steps + 1
        weigh(self.solid, here, *self.sonars.read(ranges, pose[2]))
        row, column = self.place(here)
        self.visited[row - 2 : row + 3, column - 2 : column + 3] = self.steps
        up, across = int(here.imag), int(here.real)
        self.driven[up - 3 : up + 4, across - 3 : across + 4] |= (
            self.solid[up - 3 : up + 4, across - 3 : across + 4] < -4
        )
        self._touch(row, column, self.sonars.reach // _N + 1)
        if self.steps % _FADING_STEPS == 0:
            self._fade()

    def fail(self, spot: complex) -> None:
        """The robot could not get through here."""
        row, column = self.place(spot)
        self.trust[row, column] = max(self.trust[row, column] / 3, _LEAST_TRUST)
        self._touch(row, column, 1)

    def _fade(self) -> None:
        """Doubts fade, and so does a wall where the robot has itself been: it may be a door."""
        doors = self.driven & (self.solid > 0)
        self.solid[doors] = np.maximum(self.solid[doors] - _FADING, 0)
        doubted = self.trust < 1
        self.trust[doubted] = np.minimum(self.trust[doubted] * 1.25, 1)
        # Tile by tile: judging a large map afresh takes longer than a command may wait.
        changed = np.concatenate([np.argwhere(doubted), np.argwhere(doors) // _N])
        for row, column in np.unique(changed // _TILE, axis=0) * _TILE + _TILE // 2:
            self.refresh()
            self._touch(row, column, _TILE // 2 + 2)
        self.refresh()

    def _touch(self, row: int, column: int, reach: int) -> None:
        box = [row - reach, column - reach, row + reach + 1, column + reach + 1]
        old = self._stale or box
        self._stale = [*map(min, old[:2], box[:2]), *map(max, old[2:], box[2:])]

    def refresh(self) -> None:
        """Bring the places and passages up to date with what has been sensed since the last time."""
        if self._stale is None:
            return
        (top, left), (bottom, right) = (
            np.maximum(self._stale[:2], 0),
            np.minimum(self._stale[2:], self.seen.shape),
        )
        self._stale = None
        self._judge_places(top, left, bottom, right)
        rows, columns = self.seen.shape
        self._judge_passages(
            max(top - 1, 0), max(left - 1, 1), min(bottom, rows - 1), min(right + 1, columns - 1)
        )

    def _judge_places(self, top: int, left: int, bottom: int, right: int) -> None:
        first_row, first_column = max(top - 2, 0) * _N, max(left - 2, 0) * _N
        around = self.solid[first_row : (bottom + 2) * _N, first_column : (right + 2) * _N] <= 0
        room = (
            ndimage.distance_transform_edt(around).clip(max=_ROOMY)
            if not around.all()
            else around * _ROOMY
        )
        cells = np.s_[top * _N : bottom * _N, left * _N : right * _N]
        self.room[cells] = room[
            top * _N - first_row : bottom * _N - first_row,
            left * _N - first_column : right * _N - first_column,
        ]

        def by_place(grid: Array) -> Array:
            return (
                grid.reshape(bottom - top, _N, right - left, _N)
                .swapaxes(1, 2)
                .reshape(bottom - top, right - left, -1)
            )

        floor = by_place(self.solid[cells]) < 0
        # Known floor before the unknown, which lies as often behind a wall as not.
        best = (
            by_place(self.room[cells]) + 2.5 * floor - 0.05 * np.abs(_OFFSETS - _OFFSETS.mean())
        ).argmax(axis=-1)
        places = np.s_[top:bottom, left:right]
        self.spots[places] = (
            np.add.outer(1j * np.arange(top, bottom), np.arange(left, right)) * _N + _OFFSETS[best]
        )
        self.seen[places] = np.take_along_axis(floor, best[..., None], axis=-1)[..., 0]

    def _judge_passages(self, top: int, left: int, bottom: int, right: int) -> None:
        here = np.s_[top:bottom, left:right]
        for way, (up, across) in enumerate(WAYS):
            there = np.s_[top + up : bottom + up, left + across : right + across]
            stride = self.spots[there] - self.spots[here]
            points = self.spots[here] + _ALONG * stride
            cells = points.imag.astype(int), points.real.astype(int)
            unseen = (self.solid[cells] == 0).mean(axis=0)
            quality = (
                np.interp(self.room[cells].min(axis=0), _CLEARANCES, _QUALITIES)
                * UNSEEN_QUALITY**unseen
            )
            trust = np.minimum(self.trust[here], self.trust[there])
            self.quality[(*here, way)], self.lengths[(*here, way)] = quality * trust, np.abs(stride)

    def passages(self, least: float = 0.1) -> tuple[Array, Array, Array]:
        """Between places that have been seen: both ends in metres, as x + iy, and the quality."""
        self.refresh()
        rows, columns, ways = np.nonzero((self.quality >= least) & self.seen[..., None])
        up, across = np.array(WAYS)[ways].T
        there = rows + up, columns + across
        known = self.seen[there]
        ends = self.metres(self.spots[rows, columns]), self.metres(self.spots[there])
        return ends[0][known], ends[1][known], self.quality[rows, columns, ways][known]

    def document(self) -> dict[str, Any]:
        arrays = {name: packed(getattr(self, name)) for name in _KEPT}
        return {
            "cell": self.cell,
            "corner": [self.corner.real, self.corner.imag],
            "steps": self.steps,
            **arrays,
        }

    @classmethod
    def restored(cls, document: dict[str, Any]) -> "PlaceMemory":
        """It needs `sonars` before it can observe."""
        memory = cls.__new__(cls)
        memory.cell, memory.corner, memory.steps = (
            float(document["cell"]),
            complex(*document["corner"]),
            int(document["steps"]),
        )
        memory._allot(*unpacked(document["trust"]).shape)
        for name in _KEPT:
            getattr(memory, name)[:] = unpacked(document[name])
        if memory.seen.size:
            memory._stale = [0, 0, *memory.seen.shape]
            memory.refresh()
        return memory
