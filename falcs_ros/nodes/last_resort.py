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
from rclpy.signals import SignalHandlerOptions

from falcs_ros.base.errors import InputError
from falcs_ros.nodes.settings import WHEELS, LinkSettings
from falcs_ros.nodes.wheels import Wheels

_READY, _BEAT, _DISMISSED = b"ready\n", b".", b"q"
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
        if _READY not in self._process.stdout:
            raise InputError("the guard's last resort did not start; see above for why")

    def beat(self) -> None:
        try:
            os.write(self._pipe, _BEAT)
        except OSError:
            raise InputError("the guard's last resort has ended, so the guard stops") from None

    def dismiss(self) -> None:
        with suppress(OSError, subprocess.TimeoutExpired):
            os.write(self._pipe, _DISMISSED)
            self._process.wait(2)


def _stand_by(node: Node) -> None:
    given = {name: node.get_parameter(name).value for name in ("stamped_cmd_vel", "lockstep")}
    wheels = Wheels(node, LinkSettings(**given))
    os.write(1, _READY)
    heard, frozen = os.read(0, 4096), False
    while heard and _DISMISSED not in heard:
        if select([0], [], [], _REPEAT if frozen else _PATIENCE)[0]:
            heard, frozen = os.read(0, 4096), False
        elif not given["lockstep"]:  # There, a zero would be a step, and nothing moves meanwhile.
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
    rclpy.init(signal_handler_options=SignalHandlerOptions.NO)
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
