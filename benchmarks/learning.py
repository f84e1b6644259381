"""How well the default learner learns the goal task, with its rules alone.

python benchmarks/learning.py [--seeds 10] [goals faults ros]
"""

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
    run_parts,
    summary,
    training_world,
    unseen_score,
)

from falcs_ros import FALCS
from falcs_ros.sim.simulator import Faults

FAULTS = {
    "Motor leads swapped": {"swapped_motors": True},
    "Sonar ring turned by two places": {"ring_turn": 2},
    "One wheel at 75%": {"left_wheel": 0.75},
    "A front sonar dead": {"dead_sensor": 3},
}


def anticipation_error(agent, seed, exploration):
    """Mean squared error on sonars within 1.5 m, over that of "nothing changes", in a new world."""
    env, rng, steps = (
        make("goal", f"random:{5000 + seed}"),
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


def success(agent, seed, **options):
    return unseen_score("goal", frozen(agent), seed, **options)["success"]


def learning_curve(seed):
    agent, cpu, row = FALCS(make("goal", training_world(seed)), seed=seed), 0.0, []
    untrained = success(agent, seed, each=2)
    for steps in (2000, 5000):
        started = time.process_time()
        agent.learn(steps - agent.num_timesteps)
        cpu += time.process_time() - started
        row.append(success(agent, seed))
    conditions = agent.agent.population.conditions
    errors = [anticipation_error(agent, seed, share) for share in (0.2, 1.0)]
    by_chance = FALCS(make("goal", training_world(seed)), seed=seed, discovery=False).learn(5000)
    return (
        untrained,
        *row,
        success(by_chance, seed, each=10),
        cpu,
        *errors,
        len(conditions),
        max(map(len, conditions)),
    )


def goals(chosen):
    *shares, cpu, driving, at_random, sizes, terms = zip(
        *in_parallel(learning_curve, [(seed,) for seed in chosen]), strict=True
    )
    names = (
        "Untrained",
        "2,000 steps",
        "5,000 steps",
        "5,000 steps, with as many conditions drawn at random",
    )
    rows = [
        [f"Success: {name.lower()}", summary(each)]
        for name, each in zip(names, shares, strict=True)
    ]
    rows.append(["CPU seconds for 5,000 steps", summary(cpu, max, ".2f")])
    rows.append(
        ["Conditions, and the most inputs in one", f"at most {max(sizes)}, and {max(terms)}"]
    )
    for name, errors in (("driving", driving), ("random actions", at_random)):
        rows.append(
            [
                f"Anticipation error, {name}",
                f"{summary(errors, max, '.2f')}; root {np.median(errors) ** 0.5:.2f}",
            ]
        )
    print_table(["Goal task", "Median"], rows)


def with_fault(faults, seed):
    born = FALCS(make("goal", training_world(seed), faults=faults), seed=seed).learn(5000)
    env = make("goal", training_world(seed))
    later = FALCS(env, seed=seed).learn(5000)
    env.unwrapped.simulator.faults = Faults(**faults)
    later.learn(2000)
    return (
        success(born, seed, faults=faults),
        success(later, seed, faults=faults),
        bool(later.agent.notices),
    )


def faults(chosen):
    rows = []
    for name, fault in FAULTS.items():
        born, later, noticed = zip(
            *in_parallel(with_fault, [(fault, seed) for seed in chosen[:5]]), strict=True
        )
        rows.append([name, summary(born), summary(later), f"{sum(noticed)} of {len(noticed)}"])
    print_table(
        [
            "Fault, untold",
            "From the start, after 5,000 steps",
            "2,000 steps after it arrives",
            "Noticed",
        ],
        rows,
    )


def over_ros(seed):
    with tempfile.TemporaryDirectory() as folder:
        options = ["--world", training_world(seed), "--seed", str(seed), "--out", folder]
        subprocess.run(
            [sys.executable, "-m", "falcs_ros", "sim", *options], check=True, capture_output=True
        )
        return unseen_score("goal", frozen(FALCS.load(f"{folder}/model.json")), seed)["success"]


def ros(chosen):
    print_table(
        ["Goal task", "Success"],
        [
            [
                "5,000 steps through the ROS 2 graph, guard on",
                summary([over_ros(seed) for seed in chosen[:5]]),
            ]
        ],
    )


if __name__ == "__main__":
    run_parts(__doc__, goals, faults, ros, count=10)
