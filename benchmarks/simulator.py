"""Steps a second: `env.step` and the vector environment beside ir-sim. Needs the `bench` extra.

Both drive the same disc through the same obstacles with the same random commands, with 16 noisy
range readings of up to 5 m. Ours casts three rays for each reading and also computes a reward.
Rounds alternate between the two, and only the CPU time of `step` counts. The vector
environment begins new episodes inside `step`, so its time includes them, and not its count.

    python benchmarks/simulator.py
"""

import argparse
import math
import statistics
import tempfile
import time
from pathlib import Path

import gymnasium as gym
import irsim
import numpy as np
import yaml

from falcs_ros.robot.perception import to_command
from falcs_ros.sim import generate


def ir_sim_shape(obstacle):
    """Circles stay circles, which ir-sim has a shape for."""
    if obstacle.shape == "circle":
        return {"shape": {"name": "circle", "radius": obstacle.radius}, "state": [*obstacle.at, 0]}
    corners = np.array(obstacle.outline().exterior.coords)[:-1].tolist()
    return {"shape": {"name": "polygon", "vertices": corners}, "state": [0, 0, 0]}


def make_ir_sim(room, robot, start):
    width, height = room.size
    outer_wall = [[0, 0], [width, 0], [width, height], [0, height], [0, 0]]
    lidar = {"name": "lidar2d", "number": 16, "angle_range": math.tau, "noise": True, "std": 0.01}
    description = {
        "world": {"width": width, "height": height, "step_time": robot.period},
        "robot": {
            "kinematics": {"name": "diff"},
            "shape": {"name": "circle", "radius": robot.radius},
            "state": list(start),
            "goal": [-10, -10, 0],
            "sensors": [lidar | {"range_max": robot.max_range}],
        },
        "obstacle": [
            {"shape": {"name": "linestring", "vertices": outer_wall}, "state": [0, 0, 0]},
            *map(ir_sim_shape, room.obstacles),
        ],
    }
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "world.yaml"
        path.write_text(yaml.safe_dump(description))
        return irsim.make(str(path), headless=True, log_level="ERROR")


def steps_a_second(crashes, reset, actions):
    """`crashes` takes a step, and says whether a reset must follow."""
    seconds, remaining = 0.0, iter(actions)
    while True:
        reset()
        began = time.process_time()
        crashed = any(map(crashes, remaining))
        seconds += time.process_time() - began
        if not crashed:
            return len(actions) / seconds


def vector_steps_a_second(envs, batches):
    steps, began = 0, time.process_time()
    for actions in batches:
        steps += envs.step(actions)[4]["_speed"].sum()
    return steps / (time.process_time() - began)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1, help="of the world and the commands")
    parser.add_argument("--rounds", type=int, default=7)
    parser.add_argument("--steps", type=int, default=1000, help="in a round")
    parser.add_argument("--envs", type=int, default=1024, help="robots in the vector")
    arguments = parser.parse_args()

    rng = np.random.default_rng(arguments.seed)
    ours = gym.make("falcs_ros.envs:Goal-v0", world=f"random:{arguments.seed}")
    robot, start = ours.unwrapped.robot, ours.unwrapped.floor.start(rng)
    theirs = make_ir_sim(generate.clutter(arguments.seed), robot, start)

    envs = gym.make_vec("falcs_ros.envs:Goal-v0", arguments.envs, world=ours.unwrapped.world)
    envs.reset(seed=arguments.seed)

    def our_step(action):
        return ours.step(action)[2]

    def their_step(command):
        theirs.step(command)
        return theirs.robot.collision

    rates = []
    for _ in range(1 + arguments.rounds):
        actions = list(rng.uniform(-1, 1, (arguments.steps, 2)).astype(np.float32))
        commands = [np.array(to_command(robot, action)).reshape(2, 1) for action in actions]
        our_rate = steps_a_second(our_step, lambda: ours.reset(options={"start": start}), actions)
        vector_rate = vector_steps_a_second(envs, rng.uniform(-1, 1, (100, arguments.envs, 2)))
        rates.append((our_rate, vector_rate, steps_a_second(their_step, theirs.reset, commands)))
    del rates[0]  # It compiles the kernels and warms the caches.

    *_, their_rates = columns = np.transpose(rates)
    for name, column in zip(("env.step", "vector", "ir-sim"), columns, strict=True):
        ratios = column / their_rates
        print(
            f"{name:9} {statistics.median(column):8,.0f} steps a second (median),"
            f" {statistics.median(ratios):.1f} times ir-sim ({min(ratios):.1f} to {max(ratios):.1f})"
        )


if __name__ == "__main__":
    main()
