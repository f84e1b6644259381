"""What breaks the link from one moment to the next: a stalled or reset clock, and a teleport."""

import math
import time

from rclpy.node import Node

from falcs_ros.robot.profile import RobotProfile

CLOCK_STALLED = "/clock is not advancing"


class WatchedClock:
    """The node's clock, watched by the steady one. `jumped` stays set until its reader clears it."""

    def __init__(self, node: Node, timeout: float) -> None:
        self._clock, self._timeout = node.get_clock(), timeout
        self._reading, self._moved = 0, time.monotonic()
        self.jumped = False

    def now(self) -> int:
        now: int = self._clock.now().nanoseconds
        self.jumped |= now < self._reading
        if now != self._reading:
            self._reading, self._moved = now, time.monotonic()
        return now

    @property
    def stalled(self) -> bool:
        self.now()
        return time.monotonic() - self._moved > self._timeout


def teleported(
    robot: RobotProfile, before: tuple[float, float], after: tuple[float, float], seconds: float
) -> bool:
    return math.dist(before, after) > 2 * robot.max_speed * seconds + robot.radius
