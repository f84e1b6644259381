"""The guard's second process, which sends zero when the guard dies or freezes.

Starting a node and being discovered take longer than a robot may run on, so it waits connected.
"""

import os
import signal
import subprocess
import sys
import time
from contextlib import suppress
from select import select

import rclpy
from rclpy.node import Node

from falcs_ros.base.errors import InputError
from falcs_ros.nodes.settings import WHEELS, LinkSettings
from falcs_ros.nodes.transport import joining
from falcs_ros.nodes.wheels import Wheels

_CONNECTED = b"\0"  # No log line of the middleware holds this.
_DISMISSED = 255  # Any other byte is a beat, and counts the guard's listeners.
_PATIENCE = 0.3  # s without a beat
_REPEAT = 0.04  # s between zeros
_ZEROS = 25


class LastResort:
    """The guard's end of the pipe. The kernel closes it, however the guard ends."""

    def __init__(self, node: Node, settings: LinkSettings, topic: str) -> None:
        parameters = {
            "stamped_cmd_vel": settings.stamped_cmd_vel,
            "lockstep": settings.lockstep,
            "use_sim_time": node.get_parameter("use_sim_time").value,
        }
        arguments = ["-r", f"__ns:={node.get_namespace()}", "-r", f"{WHEELS}:={topic}"]
        for name, value in parameters.items():
            arguments += ["-p", f"{name}:={value}"]
        self._process = subprocess.Popen(
            [sys.executable, "-m", __name__, "--ros-args", *arguments],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            bufsize=0,
            start_new_session=True,  # It must outlive a kill of the guard's whole group.
        )
        assert self._process.stdin and self._process.stdout
        self._pipe = self._process.stdin.fileno()
        os.set_blocking(self._pipe, False)
        self._answers = self._process.stdout
        os.set_blocking(self._answers.fileno(), False)
        self.connected = False

    def beat(self, listeners: int) -> None:
        """`connected` is set once a zero from the last resort has reached all these listeners."""
        self.connected |= _CONNECTED in (self._answers.read(4096) or b"")
        try:
            os.write(self._pipe, bytes([min(listeners, _DISMISSED - 1)]))
        except OSError:
            raise InputError("the guard's last resort has ended, so the guard stops") from None

    def dismiss(self) -> None:
        with suppress(OSError, subprocess.TimeoutExpired):
            os.write(self._pipe, bytes([_DISMISSED]))
            self._process.wait(2)


def _stand_by(node: Node) -> None:
    given = {name: node.get_parameter(name).value for name in ("stamped_cmd_vel", "lockstep")}
    wheels = Wheels(node, LinkSettings(**given))
    # In lockstep a zero is a step, so none is sent while the guard lives.
    heard, frozen, connected = os.read(0, 4096), False, given["lockstep"]
    while heard and _DISMISSED not in heard:
        if not connected and 0 < heard[-1] <= wheels.listeners and wheels.halt():
            connected = True
            with suppress(BrokenPipeError):
                os.write(1, _CONNECTED)
        if select([0], [], [], _REPEAT if frozen else _PATIENCE)[0]:
            heard, frozen = os.read(0, 4096), False
        elif not given["lockstep"]:
            wheels.send(0.0, 0.0)
            if not frozen:
                node.get_logger().error("Stopped: guard_node does not answer")
            frozen = True
    if not heard:
        for _ in range(_ZEROS):
            wheels.send(0.0, 0.0)
            node.get_logger().error("Stopped: guard_node has died", once=True)
            time.sleep(_REPEAT)


def main() -> None:
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, signal.SIG_IGN)
    with joining():
        node = Node(
            "guard_last_resort",
            automatically_declare_parameters_from_overrides=True,
            start_parameter_services=False,  # It never spins, so they would not answer.
        )
    _stand_by(node)
    node.destroy_node()
    rclpy.shutdown()


if __name__ == "__main__":
    main()
