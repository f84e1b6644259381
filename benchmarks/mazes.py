"""The ACS beside pyalcs in grid mazes, and the T-maze experiment.

pyalcs needs an environment of its own: python -m venv .venv-pyalcs; .venv-pyalcs/bin/pip install pyalcs numpy
PYALCS=.venv-pyalcs/bin/python python benchmarks/mazes.py [--seeds 3] [peer tmaze]
"""

import json
import os
import subprocess
import tempfile
import time
from pathlib import Path
from statistics import fmean, median

import numpy as np
from protocol import in_parallel, print_table, run_parts

from falcs_ros import ACS
from falcs_ros.base.errors import InputError
from falcs_ros.envs.maze import MazeEnv
from falcs_ros.envs.tmaze import TMazeEnv
from falcs_ros.training.latent import latent_run
from falcs_ros.training.maze_scores import knowledge, steps_to_food


def generated(path, side, seed):
    """The first random maze that is connected and has no two cells alike."""
    rng = np.random.default_rng(seed)
    while True:
        inside = np.where(rng.random((side, side)) < 0.35, "#", ".")
        inside[tuple(rng.integers(side, size=2))] = "F"
        path.write_text("\n".join(map("".join, np.pad(inside, 1, constant_values="#"))))
        try:
            maze = MazeEnv(path)
        except InputError:
            continue
        if len({maze.perceptions[cell].tobytes() for cell in maze.free}) == len(maze.free):
            return path


def side_by_side(name, seed):
    maze = MazeEnv(name)
    acs, seconds = ACS(maze, seed), 0.0
    while knowledge(acs, maze) < 1:
        started = time.process_time()
        acs.learn(20)
        seconds += time.process_time() - started
    ours = acs.num_timesteps, acs.num_timesteps / seconds, len(acs.rules), steps_to_food(acs, maze)
    number = {cell: index for index, cell in enumerate(maze.moves)}
    job = {
        "perceptions": [maze.perceptions[cell].tolist() for cell in number],
        "moves": [[number[each] for each in maze.moves[cell]] for cell in number],
        "free": [number[cell] for cell in maze.free],
        "limit": maze.step_limit,
        "seed": seed,
    }
    command = [os.environ["PYALCS"], Path(__file__).with_name("pyalcs_peer.py")]
    theirs = subprocess.run(
        command, input=json.dumps(job), capture_output=True, text=True, check=True
    )
    return *ours, *json.loads(theirs.stdout)


def peer(chosen):
    with tempfile.TemporaryDirectory() as folder:
        made = [
            generated(Path(folder, f"Generated {side}x{side}.txt"), side, side)
            for side in (5, 6, 7)
        ]
        rows = []
        for name in ("Woods1", "MazeF1", "MazeF2", "MazeF3", "Maze4", "Maze5", "Maze6", *made):
            runs = list(
                zip(*in_parallel(side_by_side, [(name, seed) for seed in chosen]), strict=True)
            )
            pairs = [
                f"{median(runs[ours]):,.0f} / {median(runs[ours + 4]):,.0f}" for ours in range(3)
            ]
            rows.append(
                [Path(name).stem, *pairs, f"{max(runs[3]):.3f} / {MazeEnv(name).optimum:.3f}"]
            )
    maze = MazeEnv("MazeF4")
    worst = max(steps_to_food(ACS(maze, seed).learn(5000), maze) for seed in chosen)
    rows.append(["MazeF4 (two cells alike)", "", "", "", f"{worst:.3f} / {maze.optimum:.3f}"])
    header = [
        "Steps to 100% knowledge, ours / pyalcs",
        "Steps a second",
        "Rules",
        "Steps to food, worst / optimum",
    ]
    print_table(["Maze", *header], rows)


def subject(food, seed, explore, longest):
    return latent_run(TMazeEnv(), food, seed, explore, settings={"longest_sequence": longest})


def tmaze(_):
    rows = []
    for name, explore, longest in (
        ("Explored", True, 3),
        ("Explored, with no sequences", True, 1),
        ("Controls", False, 3),
    ):
        row = [name]
        for food in "FE":
            runs = in_parallel(
                subject, [(food, seed, explore, longest) for seed in range(1000, 1100)]
            )
            row.append(
                f"{sum(each.first_try for each in runs)}, in {fmean(each.actions for each in runs):.1f} actions"
            )
        rows.append(row)
    print_table(["First try, of 100", "Food in F", "Food in E"], rows)


if __name__ == "__main__":
    run_parts(__doc__, peer, tmaze, count=3)
