"""Learning behind the guard, never teleported, and the cost of a step over a long life.

python benchmarks/guard.py [--seeds 5] [guarded lifelong]
"""

import resource
import time

import gymnasium as gym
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
from falcs_ros.envs.guarded import Guarded
from falcs_ros.envs.unreliable import Unreliable


class Tally(gym.Wrapper):
    def __init__(self, env):
        super().__init__(env)
        self.contacts, self.interventions = 0, []

    def step(self, action):
        outcome = self.env.step(action)
        self.contacts += outcome[4]["contact"]
        self.interventions.append(outcome[4]["intervention"] > 0)
        return outcome


def one_life(flawed, seed):
    hardware = Unreliable if flawed else lambda env: env
    env = Tally(Guarded(hardware(make("goal", training_world(seed))), teleport=False))
    agent = FALCS(env, seed=seed).learn(20_000)
    success = unseen_score(
        "goal", frozen(agent), seed, each=10, wrap=lambda env: Guarded(hardware(env))
    )
    alone = unseen_score("goal", frozen(agent), seed, each=10, wrap=hardware)
    early, late = sum(env.interventions[:1000]) / 1000, sum(env.interventions[-5000:]) / 5000
    return env.contacts, early, late, success["success"], alone["success"]


def guarded(chosen):
    rows = []
    for name, flawed in (("Sound", False), ("Flawed", True)):
        contacts, early, late, *scores = zip(
            *in_parallel(one_life, [(flawed, seed) for seed in chosen]), strict=True
        )
        shares = [summary(each, max, ".0%") for each in (early, late)]
        rows.append(
            [name, sum(contacts), *shares, *(summary(each, style=".0%") for each in scores)]
        )
    header = ["Hardware", "Contacts, all seeds", "Interventions, first 1,000 steps", "Last 5,000"]
    print_table([*header, "Unseen goals", "Without the guard"], rows)


def lifelong(chosen):
    agent, rows = FALCS(make("goal", training_world(chosen[0])), seed=chosen[0]), []
    for _ in range(5):
        started = time.process_time()
        agent.learn(200_000)
        each, peak = (
            (time.process_time() - started) / 200,
            resource.getrusage(resource.RUSAGE_SELF).ru_maxrss,
        )
        success = unseen_score("goal", frozen(agent), chosen[0])["success"]
        rows.append(
            [
                f"{agent.num_timesteps:,}",
                f"{each:.2f}",
                peak // 1024,
                f"{success:.1%}",
                len(agent.agent.notices),
            ]
        )
    print_table(["Steps", "CPU ms a step", "Peak MB", "Unseen goals", "Changes noticed"], rows)


if __name__ == "__main__":
    run_parts(__doc__, guarded, lifelong)
