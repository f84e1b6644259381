"""How fast a 2,000 x 1,500 pixel map loads and simulates, beside a small room.

The map is the shipped building, tiled over 100 x 75 m with openings between the tiles, and with
ragged walls and speckle as a mapper leaves them. Name map files to measure those too. Rounds
alternate between the worlds, with the same random commands, and only CPU time counts.

    python benchmarks/maps.py [MAP.yaml ...]
"""

import io
import statistics
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from PIL import Image
from protocol import make, print_table
from scipy import ndimage

from falcs_ros.sim.export.grid import map_files
from falcs_ros.sim.world import load_world

ROUNDS, STEPS = 5, 2000


def large_map(folder, rng):
    (name, text), (image, content) = map_files(load_world("building"), 0.05).items()
    tile = np.array(Image.open(io.BytesIO(content))) > 0
    tile[150:170, [0, -1]] = tile[[0, -1], 140:160] = True
    free = np.tile(tile, (7, 5))[:1500, :2000]
    beside_a_wall = ndimage.binary_dilation(~free)
    free &= rng.random(free.shape) > np.where(beside_a_wall, 0.1, 0.0002)
    Image.fromarray(free.astype(np.uint8) * 254).save(folder / image)
    (folder / name).write_bytes(text)
    return folder / name


def timed(function, *arguments):
    began = time.process_time()
    return function(*arguments), time.process_time() - began


def stepping_rate(env, actions):
    """Steps a second, and the mean seconds of a reset."""
    stepping, resets, remaining, ended = 0.0, [], iter(actions), True
    while ended:
        resets.append(timed(env.reset)[1])
        ended, seconds = timed(any, (any(env.step(action)[2:4]) for action in remaining))
        stepping += seconds
    return len(actions) / stepping, statistics.mean(resets)


def main():
    rng = np.random.default_rng(0)
    with tempfile.TemporaryDirectory() as folder:
        worlds = {"env3": "env3", "2,000 x 1,500": large_map(Path(folder), rng)}
        worlds |= {Path(path).stem: path for path in sys.argv[1:]}
        make("goal", "building").reset(seed=0)  # Imports, and compiles the kernels.
        loaded = {name: timed(make, "goal", world) for name, world in worlds.items()}
    rounds = {name: [] for name in worlds}
    for env, _ in loaded.values():
        env.reset(seed=0)
    for _ in range(ROUNDS):
        actions = list(rng.uniform(-1, 1, (STEPS, 2)).astype(np.float32))
        for name, (env, _) in loaded.items():
            rounds[name].append(stepping_rate(env, actions))
    medians = {name: np.median(measured, axis=0) for name, measured in rounds.items()}
    rows = []
    for name, (env, seconds) in loaded.items():
        (rate, reset), edges = medians[name], len(env.unwrapped.world.segments)
        share = rate / medians["env3"][0]
        rows.append(
            [
                name,
                f"{edges:,}",
                f"{seconds:.2f} s",
                f"{rate:,.0f}",
                f"{share:.0%}",
                f"{1000 * reset:.1f} ms",
            ]
        )
    print_table(["World", "Edges", "`gym.make`", "Steps a second", "Of `env3`", "Reset"], rows)


if __name__ == "__main__":
    main()
