"""The latest transforms between coordinate frames, as /tf and /tf_static give them."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from scipy.spatial.transform import Rotation

from falcs_ros.fuzzy.schema import Array

Point = tuple[float, float, float]


def frame_name(header: Any) -> str:
    return str(header.frame_id).lstrip("/")


class Frames:
    def __init__(self) -> None:
        self._parents: dict[str, tuple[str, Any]] = {}

    def take(self, transforms: Iterable[Any]) -> None:
        """TransformStamped messages."""
        for each in transforms:
            self._parents[each.child_frame_id.lstrip("/")] = frame_name(each.header), each.transform

    def convert(self, point: Point, source: str, target: str) -> tuple[float, float] | None:
        """The point's x and y in `target`, or None if no valid transforms join the two frames."""
        from_source, from_target = self._ancestors(source), self._ancestors(target)
        for frame, matrix in from_source.items():
            if frame in from_target:
                x, y, _, _ = np.linalg.solve(from_target[frame], matrix @ (*point, 1.0)).tolist()
                return x, y
        return None

    def _ancestors(self, frame: str) -> dict[str, Array]:
        """For the frame and each one above it, the matrix that takes its points there."""
        matrices: dict[str, Array] = {frame: np.eye(4)}
        while frame in self._parents:
            parent, transform = self._parents[frame]
            t, q = transform.translation, transform.rotation
            shift, turn = [t.x, t.y, t.z], [q.x, q.y, q.z, q.w]
            if parent in matrices or not np.isfinite(shift + turn).all() or np.allclose(turn, 0):
                break
            step = np.eye(4)
            step[:3, :3], step[:3, 3] = Rotation.from_quat(turn).as_matrix(), shift
            matrices[parent], frame = step @ matrices[frame], parent
        return matrices
