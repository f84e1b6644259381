"""What the learning benchmarks share: held-out worlds and seeds, scoring, and tables.

Settings were tuned on seeds under 100 and worlds under random:1000. Nothing here uses those.
"""

import argparse
import os
import statistics
from concurrent.futures import ProcessPoolExecutor

import gymnasium as gym
from threadpoolctl import threadpool_limits

from falcs_ros.training.scoring import episodes, score

threadpool_limits(1)


def seeds(count):
    return range(100, 100 + count)


def training_world(seed):
    return f"random:{1000 + seed}"


def make(task, world, **options):
    return gym.make(f"falcs_ros.envs:{task.title()}-v0", world=world, **options)


def unseen_score(task, policy, seed, worlds=10, each=None, wrap=lambda env: env, **options):
    """Each seed is scored in clutter of its own: 200 goals, or 20 episodes of roaming."""
    played = []
    for number in range(worlds):
        env = make(task, f"random:{10_000 + 100 * seed + number}", **options)
        played += episodes(wrap(env), policy, each or (20 if task == "goal" else 2), seed + number)
    return score(played)


def frozen(agent):
    return lambda observation: agent.predict(observation)[0]


def in_parallel(function, jobs):
    with ProcessPoolExecutor(int(os.environ.get("JOBS") or min(os.cpu_count(), 4))) as pool:
        return list(pool.map(function, *zip(*jobs, strict=True)))


def summary(values, worst=min, style=".1%"):
    return f"{statistics.median(values):{style}} (worst {worst(values):{style}})"


def print_table(header, rows):
    for row in (header, ["---"] * len(header), *rows):
        print("| " + " | ".join(map(str, row)) + " |", flush=True)
    print()


def run_parts(description, *parts, count=5):
    """The command line of a benchmark made of functions that each take the seeds."""
    named = {part.__name__: part for part in parts}
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("parts", nargs="*", default=list(named))
    parser.add_argument("--seeds", type=int, default=count)
    options = parser.parse_args()
    for name in options.parts:
        named[name](seeds(options.seeds))
