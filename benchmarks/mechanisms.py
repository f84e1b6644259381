"""What each part of the default learner gains, and the thesis's uses of a model.

python benchmarks/mechanisms.py [--seeds 5] [departures effects pet latent merging]
"""

from contextlib import nullcontext
from dataclasses import replace
from statistics import fmean
from unittest.mock import patch

import numpy as np
from gymnasium.wrappers import TransformReward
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
from falcs_ros.envs.pet import PetEnv
from falcs_ros.fuzzy import credit, penalty, refit
from falcs_ros.sim.simulator import Faults
from falcs_ros.training.scoring import episodes, lives, score, score_lives

DEPARTURES = {
    "Nothing": {},
    "Discovery (random conditions)": {"discovery": False},
    "Short conditions (random ones of 6 or 7 terms)": {"discovery": False, "max_terms": 8},
    "Replayed credit (a memory of 100 steps)": {"memory": 100, "refit_interval": 100},
    "Smooth payoffs": {"smoothing": False},
    "Mirroring": {"mirroring": False},
    "Dread": {"dread": 0},
    "Kinship of alike sensors": {},
    "Compressed rewards": {},
    "Wariness": {"wariness": 0},
    "The margin for low quality": {"caution": 0},
    "Roaming": {"roaming": 0},
}
# What no setting switches off.
PATCHES = {
    "Kinship of alike sensors": patch.object(penalty, "_KINSHIP", 0),
    "Compressed rewards": patch.object(credit, "tamed", lambda rewards, *_: rewards),
}


def departure(name, seed):
    def scored(task, steps, each):
        with PATCHES.get(name, nullcontext()):
            agent = FALCS(make(task, training_world(seed)), seed=seed, **DEPARTURES[name])
            return unseen_score(task, frozen(agent.learn(steps)), seed, each=each)

    early = {"early": scored("goal", 300, 10)["success"]}
    return early | scored("goal", 2000, 10) | scored("avoid", 5000, 1)


def departures(chosen):
    rows = []
    for name in DEPARTURES:
        runs = in_parallel(departure, [(name, seed) for seed in chosen])
        early, success, collisions, coverage = (
            [run[key] for run in runs]
            for key in ("early", "success", "collisions_per_km", "coverage")
        )
        rows.append(
            [
                name,
                summary(early, style=".0%"),
                summary(success, style=".0%"),
                summary(collisions, max, ".1f"),
                summary(coverage, style=".0%"),
            ]
        )
    print_table(
        [
            "Switched off",
            "Goals, 300 steps",
            "2,000 steps",
            "Collisions per km, 5,000 steps",
            "Coverage",
        ],
        rows,
    )


def with_effects(shuffled, seed):
    fit, rng = refit.fit_effects, np.random.default_rng(seed)

    def fit_and_shuffle(*arguments):
        effect = fit(*arguments)
        return rng.permutation(effect.reshape(-1, effect.shape[-1])).reshape(effect.shape)

    with patch.object(refit, "fit_effects", fit_and_shuffle if shuffled else fit):
        env = make("goal", training_world(seed))
        agent = FALCS(env, seed=seed).learn(5000)
        sound = unseen_score("goal", frozen(agent), seed, each=10)["success"]

        wish = {"selection": "desired_effect", "desired": ("goal_distance = 0", "goal_bearing = 0")}
        seeker = type(agent.agent)(agent.agent.schema, replace(agent.agent.settings, **wish), rng)
        seeker.restore(agent.agent.population, agent.agent.state())
        sought = score(list(episodes(make("goal", "env1"), seeker.decide, 100, seed)))["success"]

        env.unwrapped.simulator.faults = Faults(swapped_motors=True)
        steps = []
        agent.learn(2000, steps.append)
    recovered = unseen_score("goal", frozen(agent), seed, each=10, faults={"swapped_motors": True})
    return sound, sought, recovered["success"], sum(step.collision for step in steps)


def effects(chosen):
    rows = []
    for shuffled in (False, True):
        runs = in_parallel(with_effects, [(shuffled, seed) for seed in chosen])
        *shares, collisions = zip(*runs, strict=True)
        figures = [
            *(summary(each, style=".0%") for each in shares),
            summary(collisions, max, ".0f"),
        ]
        rows.append(["Shuffled" if shuffled else "As learnt", *figures])
    after = ["Goals 2,000 steps after the motor leads are swapped", "Collisions in those steps"]
    print_table(
        ["Effects", "Goals, 5,000 steps", "Goals in env1 by Desired Effect alone", *after], rows
    )


def one_pet(seed):
    agent = FALCS(PetEnv(), seed=seed).learn(10_000)
    return score_lives(lives(PetEnv(), frozen(agent), 60, seed))["survived"]


def pet(chosen):
    print_table(
        ["Pet", "Lives of 1,000 steps"],
        [["10,000 steps", summary(in_parallel(one_pet, [(seed,) for seed in chosen]))]],
    )


def one_latent(seed):
    env = make("goal", training_world(seed))
    agent = FALCS(TransformReward(env, lambda _: 0.0), seed=seed).learn(5000)
    before = unseen_score("goal", frozen(agent), seed, each=2)["success"]
    agent.set_reward(env.unwrapped.rewards.observed)
    return before, unseen_score("goal", frozen(agent), seed)["success"]


def latent(chosen):
    columns = zip(*in_parallel(one_latent, [(seed,) for seed in chosen]), strict=True)
    print_table(
        ["No reward", "Goals", "Goals, once given the reward"],
        [["5,000 steps", *map(summary, columns)]],
    )


def one_merging(merge, seed):
    env = make("goal", training_world(seed))
    agent = FALCS(env, seed=seed)
    if merge:
        avoider = FALCS(make("avoid", "env2"), seed=seed).learn(5000)
        seeker = FALCS(make("goal", "env1"), seed=seed).learn(2000)
        agent = FALCS.merge(avoider, seeker, env=env)
    steps = []
    agent.learn(1000, steps.append)
    totals = [
        sum(getattr(step, name) for step in steps) for name in ("reward", "reached", "collision")
    ]
    return *totals, 100 * unseen_score("goal", frozen(agent), seed, each=10)["success"]


def merging(chosen):
    rows = []
    for name, merge in (("From scratch", False), ("Merged", True)):
        runs = in_parallel(one_merging, [(merge, seed) for seed in chosen])
        rows.append([name, *(f"{fmean(each):.1f}" for each in zip(*runs, strict=True))])
    print_table(
        [
            "Means of the first 1,000 steps",
            "Reward",
            "Goals",
            "Collisions",
            "Then, % of unseen goals",
        ],
        rows,
    )


if __name__ == "__main__":
    run_parts(__doc__, departures, effects, pet, latent, merging)
