from concurrent.futures import ThreadPoolExecutor

import pytest

from falcs_ros.envs.khepera_maze import KheperaTMazeEnv
from falcs_ros.envs.tmaze import TMazeEnv
from falcs_ros.nodes.graph import graph_settings
from falcs_ros.nodes.tmaze_graph import TMazeSettings, tmaze_graph

pytestmark = pytest.mark.ros


def walk(env):
    seen = []
    for route in ("flflffllfrffrf", "lfrfrfrf"):
        seen.append(env.reset()[0].tolist())
        for letter in route:
            bits, *rest = env.step("lrf".index(letter))
            seen.append((bits.tolist(), rest))
    return seen


def test_a_walk_through_the_guard_agrees_with_the_grid(lab):
    from rclpy.node import Node

    from falcs_ros.nodes.khepera_link import KheperaLink

    settings = graph_settings(TMazeSettings, {"namespace": lab.namespace})
    agent, *others = tmaze_graph(settings)
    for each in others:
        lab.python("-m", f"falcs_ros.nodes.{each.name}", "--ros-args", *each.ros_arguments)
    node = Node("walker", cli_args=["--ros-args", *agent.ros_arguments])
    lab.executor.add_node(node)
    link = KheperaLink(node, settings)
    with ThreadPoolExecutor(1) as worker:
        seen = worker.submit(walk, KheperaTMazeEnv(body=link))
        try:
            lab.until(seen.done)
        finally:
            link.cancel()
    wheels = lab.node.get_publishers_info_by_topic(f"/{lab.namespace}/cmd_vel")
    node.destroy_node()
    assert seen.result() == walk(TMazeEnv()) and link.touches == 0
    assert {each.node_name for each in wheels} - {"guard_last_resort"} == {"guard_node"}
