"""Keeps our nodes off Fast DDS's shared memory, where a killed node can block the base's driver."""

import os
import socket
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from xml.etree import ElementTree

import rclpy
from rclpy.signals import SignalHandlerOptions

from falcs_ros.base.errors import InputError
from falcs_ros.base.files import shipped
from falcs_ros.nodes.graph import PROFILE_VARIABLES, RANGE_VARIABLE, THIS_HOST_ONLY

_PROFILES_IN_FOLDER = ("DEFAULT_FASTRTPS_PROFILES.xml", "DEFAULT_FASTDDS_PROFILES.xml")


@contextmanager
def joining(arguments: list[str] | None = None) -> Iterator[None]:
    """Starts rclpy. Make the process's node inside, for only then is the profile read.

    rclpy's own signal handlers would shut it down before a last command could be sent.
    """
    with tempfile.NamedTemporaryFile(prefix="falcs_", suffix=".xml") as file:
        changes = {"FASTDDS_BUILTIN_TRANSPORTS": os.getenv("FASTDDS_BUILTIN_TRANSPORTS", "UDPv4")}
        if profile := _localhost_profile():
            profile.write(file.name)
            # LOCALHOST itself adds shared memory, whatever a profile or the variable above says.
            changes |= {RANGE_VARIABLE: "SYSTEM_DEFAULT", "ROS_LOCALHOST_ONLY": ""}
            changes |= {"ROS_STATIC_PEERS": "", **dict.fromkeys(PROFILE_VARIABLES, file.name)}
        before = {name: os.environ[name] for name in changes if name in os.environ}
        os.environ.update(changes)
        try:
            rclpy.init(args=arguments, signal_handler_options=SignalHandlerOptions.NO)
            yield
        finally:
            # A child that inherited the range would multicast, once the file has gone.
            for name in changes.keys() - before.keys():
                del os.environ[name]
            os.environ.update(before)


def _localhost_profile() -> "ElementTree.ElementTree[ElementTree.Element] | None":
    """What rmw_fastrtps makes of LOCALHOST, less shared memory. None if that was not asked for."""
    # Jazzy is the last release to read this variable, which also drops static peers.
    alone = os.getenv("ROS_LOCALHOST_ONLY") == "1" and os.getenv("ROS_DISTRO", "jazzy") == "jazzy"
    local = alone or os.getenv(RANGE_VARIABLE) == "LOCALHOST"
    if not (local and "fastrtps" in rclpy.get_rmw_implementation_identifier()):
        return None
    given = {os.getenv(name, "") for name in PROFILE_VARIABLES} - {""}
    if os.getenv("SKIP_DEFAULT_XML_FILE") != "1":
        given |= {name for name in _PROFILES_IN_FOLDER if Path(name).exists()}
    ours = shipped("launch") / "localhost_over_udp.xml"
    if own := given - {str(THIS_HOST_ONLY)}:
        # Were the two merged and Fast DDS to refuse a line, it would drop both and multicast.
        print(
            f"Warning: with the Fast DDS profile {min(own)}, LOCALHOST keeps shared memory, which "
            f"can delay a stop by seconds. Add to it what {ours} holds, and then set "
            f"{RANGE_VARIABLE}=SYSTEM_DEFAULT.",
            file=sys.stderr,
        )
        return None
    ElementTree.register_namespace("", "http://www.eprosima.com")
    profile = ElementTree.parse(ours)
    (discovery,), (peers,) = (
        profile.findall(f".//{{*}}{n}") for n in ("discovery_config", "initialPeersList")
    )
    if given:
        discovery.extend(ElementTree.parse(THIS_HOST_ONLY).findall(".//{*}discovery_config/*"))
    for name in filter(None, [] if alone else os.getenv("ROS_STATIC_PEERS", "").split(";")):
        try:
            address = f"<address>{socket.gethostbyname(name)}</address>"
        except (OSError, UnicodeError):
            raise InputError(f"ROS_STATIC_PEERS: '{name}' has no IPv4 address") from None
        peers.append(ElementTree.fromstring(f"<locator><udpv4>{address}</udpv4></locator>"))
    return profile
