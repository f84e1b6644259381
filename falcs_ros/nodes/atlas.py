"""Place memory as others see it: `falcs/route` and `falcs/places`, both in odometry's frame."""

import math
import time
from typing import Any

import numpy as np
from geometry_msgs.msg import PoseStamped
from nav_msgs.msg import Path
from visualization_msgs.msg import Marker, MarkerArray

from falcs_ros.nodes.guide import Guide
from falcs_ros.nodes.markers import FIXED_FRAME, marker, points, with_points
from falcs_ros.nodes.messages import LATCHED, QUEUED
from falcs_ros.nodes.process import FalcsNode
from falcs_ros.nodes.senses import Senses

_ROUTE_TIME, _PLACES_TIME = 0.5, 2.0  # s between messages
_MOST_PASSAGES = 1500  # The nearest; building more points would hold up the next step.
_RELIABLE = 0.5


class Atlas:
    """It works only for a listener."""

    def __init__(self, node: FalcsNode, guide: Guide, senses: Senses) -> None:
        self._guide, self._senses = guide, senses
        self._route = node.publisher(Path, "falcs/route", LATCHED)
        self._places = node.publisher(MarkerArray, "falcs/places", QUEUED)
        self._routed_at = self._drawn_at = -math.inf

    def show(self) -> None:
        now, senses = time.monotonic(), self._senses
        if now - self._routed_at >= _ROUTE_TIME:
            self._routed_at = now
            if self._route.get_subscription_count():
                self._route.publish(self._path())
        elif now - self._drawn_at >= _PLACES_TIME and math.isfinite(sum(senses.pose)):
            self._drawn_at = now
            if self._places.get_subscription_count():
                self._places.publish(self._markers())

    def _points(self, places: Any) -> list[Any]:
        moved: Any = self._guide.localiser.to_odometry(places)
        return points(zip(moved.real.tolist(), moved.imag.tolist(), strict=True))

    def _path(self) -> Path:
        path, senses = Path(), self._senses
        path.header.frame_id = senses.frame or FIXED_FRAME
        if senses.goal or senses.wandering:
            for point in self._points(self._guide.navigator.route):
                path.poses.append(pose := PoseStamped(header=path.header))
                pose.pose.position = point
        return path

    def _markers(self) -> MarkerArray:
        memory, senses = self._guide.navigator.memory, self._senses
        starts, ends, quality = memory.passages()
        here = complex(*self._guide.localiser.to_map(senses.pose)[:2])
        nearest = np.abs(starts - here).argsort()[:_MOST_PASSAGES]
        pairs, reliable = np.column_stack([starts, ends])[nearest], quality[nearest] >= _RELIABLE
        dot, line = (memory.cell,) * 3, (memory.cell / 5, 0, 0)
        drawn = [
            with_points(marker(name, kind, size), self._points(places.ravel()))
            for name, kind, size, places in (
                ("places", Marker.SPHERE_LIST, dot, np.unique(pairs)),
                ("passages", Marker.LINE_LIST, line, pairs[reliable]),
                ("doubtful", Marker.LINE_LIST, line, pairs[~reliable]),
            )
        ]
        for each in drawn:
            each.header.frame_id = senses.frame or FIXED_FRAME
        return MarkerArray(markers=drawn)
