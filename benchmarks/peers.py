"""FALCS beside SAC, DQN, PPO, XCSF and a dynamic-window controller. Needs the `bench` extra.

Finished runs are kept in runs/peers, so the command resumes. It rewrites the tables and the picture
of docs/peers.md.

    python benchmarks/peers.py [goal] [classic] [avoid] [report] [--only falcs] [--seeds 3]
"""

import argparse

import peer_report
from peer_learners import PEERS
from peer_runs import CLASSIC, DREADING, avoid_run, classic_run, dwa_run, files, goal_run, kept
from protocol import seeds

# For each part: its learners, and how many seeds FALCS and the others get.
PARTS = {
    "goal": (("falcs", "dwa", *PEERS, *DREADING), 10, 5),
    "classic": (("falcs", "sac", "dqn"), 5, 3),
    "avoid": (("falcs", "ppo"), 10, 3),
}


def jobs(part, name):
    """The folder of each kind of run, and a function of the seed that makes one."""
    if part == "goal":
        return {part: dwa_run if name == "dwa" else lambda seed: goal_run(name, seed)}
    if part == "avoid":
        return {part: lambda seed: avoid_run(name, seed)}
    return {
        task: lambda seed, task=task: classic_run(name, task, seed)
        for task, (algorithm, _, _) in CLASSIC.items()
        if name in ("falcs", algorithm.__name__.lower())
    }


def run_part(part, only, count):
    names, ours, theirs = PARTS[part]
    planned = []
    for name in names:
        if only not in (None, name):
            continue
        for folder, run in jobs(part, name).items():
            if only:
                for path in files(folder, name):
                    path.unlink()
            chosen = seeds(count or (ours if name == "falcs" else theirs))
            planned += [
                (place / len(chosen), folder, name, seed, run) for place, seed in enumerate(chosen)
            ]
    # Learners take turns, so that a machine whose speed drifts favours none.
    for _, folder, name, seed, run in sorted(planned, key=lambda job: job[0]):
        kept(folder, name, seed, run, seed)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=["goal"], help="`report` runs nothing")
    parser.add_argument(
        "--only", choices=PARTS["goal"][0], help="discard this learner's runs and make them again"
    )
    parser.add_argument("--seeds", type=int, help="for every learner")
    options = parser.parse_args()
    if not set(options.parts) <= {*PARTS, "report"}:
        parser.error(f"the parts are {', '.join(PARTS)} and report")
    if options.seeds is not None and options.seeds < 1:
        parser.error("--seeds must be at least 1")
    for part in options.parts:
        if part in PARTS:
            run_part(part, options.only, options.seeds)
    peer_report.write()


if __name__ == "__main__":
    main()
