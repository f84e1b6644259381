"""How well the default learner learns the goal and avoid tasks, with its rules alone.

python benchmarks/learning.py [--seeds 5] [--ros]
"""

import argparse
import subprocess
import sys
import tempfile
import time

import numpy as np
from protocol import (
    frozen,
    in_parallel,
    make,
    print_table,
    seeds,
    summary,
    training_world,
    unseen_score,
)

from falcs_ros import FALCS

CASES = {
    "Untrained": (0, {}, {}),
    "5,000 steps": (5000, {}, {}),
    "5,000 steps, random conditions": (5000, {}, {"discovery": False}),
    "5,000 steps, motor leads swapped": (5000, {"swapped_motors": True}, {}),
}


def anticipation_error(agent, seed, exploration, faults):
    """Mean squared error on sonars within 1.5 m, over that of "nothing changes", in a new world."""
    env, rng, steps = (
        make("goal", f"random:{5000 + seed}", faults=faults),
        np.random.default_rng(seed),
        [],
    )
    before, _ = env.reset(seed=seed)
    for _ in range(3000):
        action = rng.uniform(-1, 1, 2) if rng.random() < exploration else agent.predict(before)[0]
        after, _, terminated, truncated, _ = env.step(action)
        steps.append((before, action, after))
        before = env.reset()[0] if terminated or truncated else after
    before, actions, after = map(np.array, zip(*steps, strict=True))
    expected, near = agent.anticipate(before, actions), before[:, :16] < 1.5 / 5
    errors = [((guess - after)[:, :16][near] ** 2).mean() for guess in (expected, before)]
    return errors[0] / errors[1]


def goal(case, seed):
    steps, faults, settings = CASES[case]
    agent = FALCS(make("goal", training_world(seed), faults=faults), seed=seed, **settings)
    agent.learn(min(steps, 1))  # Loads the compiled simulator.
    started = time.process_time()
    agent.learn(steps - agent.num_timesteps)
    cpu = time.process_time() - started
    conditions = agent.agent.population.conditions
    return unseen_score("goal", frozen(agent), seed, faults=faults) | {
        "cpu": cpu,
        "conditions": len(conditions),
        "terms": max(map(len, conditions)),
        "driving": anticipation_error(agent, seed, 0.2, faults),
        "random": anticipation_error(agent, seed, 1.0, faults),
    }


def avoid(seed):
    agent = FALCS(make("avoid", training_world(seed)), seed=seed).learn(10_000)
    return unseen_score("avoid", frozen(agent), seed)


def over_ros(seed):
    with tempfile.TemporaryDirectory() as folder:
        options = ["--world", training_world(seed), "--seed", str(seed), "--out", folder]
        subprocess.run(
            [sys.executable, "-m", "falcs_ros", "sim", *options], check=True, capture_output=True
        )
        return unseen_score("goal", frozen(FALCS.load(f"{folder}/model.json")), seed)["success"]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=5)
    parser.add_argument("--ros", action="store_true", help="also train through the ROS 2 graph")
    options = parser.parse_args()
    chosen, rows = seeds(options.seeds), []
    for case in CASES:
        runs = in_parallel(goal, [(case, seed) for seed in chosen])
        column = {name: [run[name] for run in runs] for name in runs[0]}
        size = f"{max(column['conditions'])} of {max(column['terms'])}"
        costs = [summary(column[name], max, ".2f") for name in ("cpu", "driving", "random")]
        rows.append([case, summary(column["success"]), size, *costs])
    if options.ros:
        rows.append(
            ["5,000 steps over ROS 2", summary([over_ros(seed) for seed in chosen]), *[""] * 4]
        )
    errors = ["Anticipation error, driving", "Anticipation error, random actions"]
    print_table(
        ["Goal task", "Success", "Conditions, of at most ... inputs", "CPU s", *errors], rows
    )

    runs = in_parallel(avoid, [(seed,) for seed in chosen])
    row = [
        summary([run["collisions_per_km"] for run in runs], max, ".2f"),
        summary([run["speed"] for run in runs], min, ".2f"),
        summary([run["coverage"] for run in runs]),
    ]
    print_table(
        ["Avoid task", "Collisions per km", "Speed, m/s", "Coverage"], [["10,000 steps", *row]]
    )


if __name__ == "__main__":
    main()
