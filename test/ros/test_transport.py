"""Our nodes keep off shared memory, and reach as far as the user asked and no farther."""

import os
import socket
from contextlib import suppress
from pathlib import Path
from select import select

import pytest

from falcs_ros.nodes.graph import PROFILE_VARIABLES, RANGE_VARIABLE

pytestmark = pytest.mark.ros

ORDINARY = """
import rclpy
from sensor_msgs.msg import JointState
rclpy.init()
node, heard = rclpy.create_node("ordinary", namespace="{}"), []
node.create_subscription(JointState, "falcs/reward", heard.append, 1)
steps = node.create_publisher(JointState, "falcs/step", 1)
while not heard:
    steps.publish(JointState(name=["begins", "nearest", "contact"], position=[1.0, 2.0, 0.0]))
    rclpy.spin_once(node, timeout_sec=0.1)
"""


@pytest.fixture(autouse=True)
def no_profile(lab, monkeypatch):
    for name in (*PROFILE_VARIABLES, "SKIP_DEFAULT_XML_FILE"):
        monkeypatch.delenv(name)
    monkeypatch.chdir(lab.folder)


def port(offset):
    return 7400 + 250 * int(os.environ["ROS_DOMAIN_ID"]) + offset


def shares_memory(pid):
    return "/dev/shm/fast" in Path(f"/proc/{pid}/maps").read_text()


def hears_multicast(pid):
    held = set()
    for link in Path(f"/proc/{pid}/fd").iterdir():
        with suppress(FileNotFoundError):
            held.add(os.readlink(link))
    rows = [line.split() for line in Path("/proc/net/udp").read_text().splitlines()[1:]]
    ports = {int(row[1][-4:], 16) for row in rows if f"socket:[{row[9]}]" in held}
    assert ports
    return port(0) in ports


def reward_node(lab, **environment):
    command = ["-m", "falcs_ros.nodes.reward", "--ros-args", "-r", f"__ns:=/{lab.namespace}"]
    node = lab.python(*command, **environment)
    lab.until(lambda: lab.node.count_publishers(f"/{lab.namespace}/falcs/reward"))
    return node


def test_a_robots_nodes_drive_under_localhost_with_no_shared_memory_or_multicast(lab, base):
    base.obeys = 1
    learner, guard, reward = lab.start_robot(sensor="scan", autostart=True)
    lab.until(lambda: base.moving() and lab.node.count_publishers(f"/{lab.namespace}/falcs/reward"))
    (last_resort,) = Path(f"/proc/{guard.pid}/task/{guard.pid}/children").read_text().split()
    for pid in (learner.pid, guard.pid, reward.pid, last_resort):
        assert not shares_memory(pid) and not hears_multicast(pid)
    assert f"{RANGE_VARIABLE}=LOCALHOST" in Path(f"/proc/{last_resort}/environ").read_text()


def test_an_ordinary_localhost_node_talks_to_ours_and_a_static_peer_is_called(lab):
    with socket.socket(type=socket.SOCK_DGRAM) as peer:
        peer.bind(("127.0.0.2", port(10 + 2 * 30)))  # No node here will be participant 30.
        node = reward_node(lab, ROS_STATIC_PEERS="localhost;;127.0.0.2")
        lab.until(lambda: select([peer], [], [], 0)[0])
    lab.finish(lab.python("-c", ORDINARY.format(lab.namespace)))
    assert not shares_memory(node.pid) and not hears_multicast(node.pid)


@pytest.mark.parametrize("where", ["variable", "folder"])
def test_a_users_profile_stays_in_force_and_confined_and_the_risk_is_named(lab, where):
    names = [f"DEFAULT_{each}_PROFILES.xml" for each in ("FASTRTPS", "FASTDDS")]
    with socket.socket(type=socket.SOCK_DGRAM) as peer:
        peer.bind(("127.0.0.2", 0))
        for name in names if where == "folder" else ["own.xml"]:
            Path(name).write_text(
                '<profiles xmlns="http://www.eprosima.com">'
                '<participant profile_name="own" is_default_profile="true"><rtps><builtin>'
                "<initialPeersList><locator><udpv4><address>127.0.0.2</address>"
                f"<port>{peer.getsockname()[1]}</port></udpv4></locator></initialPeersList>"
                "</builtin></rtps></participant></profiles>"
            )
        given = dict.fromkeys(PROFILE_VARIABLES if where == "variable" else (), "own.xml")
        node = reward_node(lab, **given)
        lab.until(lambda: select([peer], [], [], 0)[0])
    assert shares_memory(node.pid) and not hears_multicast(node.pid)
    assert "localhost_over_udp.xml" in node.log()


if len(socket.if_nameindex()) == 1:  # Only under .ci/on-loopback, where multicast reaches no one.

    def test_subnet_still_multicasts_and_has_no_shared_memory(lab):
        node = reward_node(lab, **{RANGE_VARIABLE: "SUBNET", "ROS_STATIC_PEERS": "127.0.0.1"})
        assert hears_multicast(node.pid) and not shares_memory(node.pid)

    def test_jazzys_localhost_only_is_kept_without_shared_memory(lab):
        given = {RANGE_VARIABLE: "SUBNET", "ROS_LOCALHOST_ONLY": "1", "ROS_DISTRO": "jazzy"}
        node = reward_node(lab, **given)
        assert not hears_multicast(node.pid) and not shares_memory(node.pid)


def test_a_static_peer_that_is_no_name_is_refused(lab):
    node = lab.python("-m", "falcs_ros.nodes.reward", ROS_STATIC_PEERS="a..b")
    lab.finish(node, status=2)
    assert "ROS_STATIC_PEERS: 'a..b'" in node.log()
