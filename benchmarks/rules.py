"""What three hand-written rules gain, and what pruning loses.

python benchmarks/rules.py [--seeds 10] [advice pruning]
"""

from statistics import fmean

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
from falcs_ros.base.files import shipped


def first_steps(task, advised, seed):
    agent, steps = FALCS(make(task, training_world(seed)), seed=seed), []
    if advised:
        agent.advise((shipped("config") / "expert_rules.txt").read_text())
    agent.learn(1000, steps.append)
    return sum(step.collision for step in steps), fmean(step.speed for step in steps)


def advice(chosen):
    rows = []
    for task in ("goal", "avoid"):
        for advised in (False, True):
            collisions, speeds = zip(
                *in_parallel(first_steps, [(task, advised, seed) for seed in chosen]), strict=True
            )
            rows.append(
                [
                    f"{task}, {'three rules' if advised else 'no advice'}",
                    f"{fmean(collisions):.1f}",
                    f"{fmean(speeds):.2f}",
                ]
            )
    print_table(["Means of the first 1,000 steps", "Collisions", "Speed, m/s"], rows)


def pruned(seed):
    agent = FALCS(make("goal", training_world(seed)), seed=seed).learn(5000)
    whole = unseen_score("goal", frozen(agent), seed)["success"]
    return whole, unseen_score("goal", frozen(agent.prune(30)), seed)["success"]


def pruning(chosen):
    columns = zip(*in_parallel(pruned, [(seed,) for seed in chosen]), strict=True)
    print_table(
        ["Unseen goals", "Whole", "Pruned to 30 conditions"],
        [["5,000 steps", *map(summary, columns)]],
    )


if __name__ == "__main__":
    run_parts(__doc__, advice, pruning, count=10)
