"""One run of one learner, as a dictionary that is kept in a file."""

import itertools
import json
import statistics
import time
from pathlib import Path

import gymnasium as gym
from dwa import Dwa
from peer_learners import PEERS
from protocol import frozen, make, training_world, unseen_score
from stable_baselines3 import DQN, SAC

from falcs_ros import FALCS
from falcs_ros.training.scoring import episodes, score

RESULTS = Path(__file__).parents[1] / "runs/peers"
TARGET, GOALS = 0.85, 200
MARKS = (200, 500, 1000, 2000, 5000, 10_000, 20_000, 50_000)
LEAST_STEPS = 5000
CAPS = {"falcs": 20_000, "sac": 20_000, "dqn": 50_000, "ppo": 50_000, "xcsf": 20_000}
# The two best peers again, told from their first step what FALCS learns to dread.
DREADING = {"sac+dread": "sac", "dqn+dread": "dqn"}
TUNING_STEPS = {"sac": 2500, "dqn": 4000, "ppo": 10_000, "xcsf": 4000}
AVOID_STEPS = 10_000

# The steps and settings of RL Baselines3 Zoo.
_ZOO_DQN = {"batch_size": 128, "policy_kwargs": {"net_arch": [256, 256]}}
CLASSIC = {
    "MountainCar-v0": (DQN, 120_000, _ZOO_DQN | {
        "learning_rate": 4e-3, "buffer_size": 10_000, "learning_starts": 1000, "gamma": 0.98,
        "target_update_interval": 600, "train_freq": 16, "gradient_steps": 8,
        "exploration_fraction": 0.2, "exploration_final_eps": 0.07,
    }),
    "Pendulum-v1": (SAC, 20_000, {"learning_rate": 1e-3}),
    "Acrobot-v1": (DQN, 100_000, _ZOO_DQN | {
        "learning_rate": 6.3e-4, "buffer_size": 50_000, "learning_starts": 0, "gamma": 0.99,
        "target_update_interval": 250, "train_freq": 4, "gradient_steps": -1,
        "exploration_fraction": 0.12, "exploration_final_eps": 0.1,
    }),
}  # fmt: skip


def files(part, learner):
    return sorted((RESULTS / part / learner).glob("*.json"))


def results(part, learner):
    return [json.loads(path.read_text()) for path in files(part, learner)]


def kept(part, learner, number, run, *arguments):
    """The result of the run, which is made only if it has not been made before."""
    path = RESULTS / part / learner / f"{number}.json"
    if not path.exists():
        result = run(*arguments)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.with_suffix(".part").write_text(json.dumps(result))
        path.with_suffix(".part").replace(path)
        print(part, learner, number, result, flush=True)
    return json.loads(path.read_text())


class OutOfReach(Exception):
    """So many goals were missed that the rest cannot make up the target."""


class Watched(gym.Wrapper):
    def __init__(self, env, on_reset=lambda: None, on_end=lambda info: None):
        super().__init__(env)
        self._on_reset, self._on_end = on_reset, on_end

    def reset(self, **options):
        self._on_reset()
        return self.env.reset(**options)

    def step(self, action):
        *_, terminated, truncated, info = outcome = self.env.step(action)
        if terminated or truncated:
            self._on_end(info)
        return outcome


class Falcs:
    def __init__(self, env, seed):
        self.agent = FALCS(env, seed=seed)
        self.learn = self.agent.learn

    def policy(self):
        return frozen(self.agent)


def timed(learner, steps):
    started = time.process_time()
    learner.learn(steps)
    return time.process_time() - started


def plain(name):
    return DREADING.get(name, name)


def new_peer(name, env, seed, settings):
    return PEERS[plain(name)](env, seed, **settings, **{"dread": True} if name in DREADING else {})


def trial(name, settings):
    learner = new_peer(name, make("goal", "random:0"), 0, settings)
    cpu, played = timed(learner, TUNING_STEPS[plain(name)]), []
    for number in range(1, 6):
        played += episodes(make("goal", f"random:{number}"), learner.policy(), 20, number)
    return {"settings": settings, "cpu": cpu, "success": score(played)["success"]}


def tuned(name):
    trials = [
        kept("tuning", name, number, trial, name, settings)
        for number, settings in enumerate(PEERS[plain(name)].candidates)
    ]
    return max(trials, key=lambda each: each["success"])["settings"]


def new_learner(name, env, seed):
    return Falcs(env, seed) if name == "falcs" else new_peer(name, env, seed, tuned(name))


def checks(name):
    spans = [(500, 3000, 500), (3000, 10_000, 1000), (10_000, 20_000, 2000), (20_000, 50_001, 5000)]
    if name == "falcs":
        spans += [(100, 500, 50), (500, 3000, 100)]
    return sorted({step for span in spans for step in range(*span) if step <= CAPS[plain(name)]})


def success_if_on_target(policy, seed):
    """As `unseen_score`, but None as soon as the target is out of reach."""
    misses = itertools.count(1)

    def count(info):
        if not info["reached"] and next(misses) > round(GOALS * (1 - TARGET)):
            raise OutOfReach

    try:
        scores = unseen_score("goal", policy, seed, wrap=lambda env: Watched(env, on_end=count))
    except OutOfReach:
        return None
    return scores["success"]


def goal_run(name, seed):
    endings = []
    env = make("goal", training_world(seed))
    env.reset(seed=seed)
    env.step(env.action_space.low)  # Loads the compiled simulator before the clock starts.
    learner = new_learner(name, Watched(env, on_end=endings.append), seed)
    curve, reached, cpu, done = [], None, 0.0, 0
    for steps in checks(name):
        if reached and done >= LEAST_STEPS:
            break
        if reached and steps not in MARKS:
            continue
        cpu += timed(learner, steps - done)
        done = steps
        if steps in MARKS:
            success = unseen_score("goal", learner.policy(), seed)["success"]
            curve.append([steps, success])
        else:
            success = success_if_on_target(learner.policy(), seed)
        cost = {"steps": steps, "cpu": cpu, "collisions": sum(end["collision"] for end in endings)}
        if not reached and success is not None and success >= TARGET:
            reached = cost | {"success": success}
    return {"curve": curve, "reached": reached, "spent": cost}


def dwa_run(seed):
    controller = Dwa(make("goal", training_world(seed)).unwrapped.robot)
    return unseen_score("goal", controller, seed, wrap=lambda env: Watched(env, controller.reset))


def avoid_run(name, seed):
    learner = new_learner(name, make("avoid", training_world(seed)), seed)
    return {"cpu": timed(learner, AVOID_STEPS)} | unseen_score("avoid", learner.policy(), seed)


def classic_run(name, task, seed):
    algorithm, steps, settings = CLASSIC[task]
    if name == "falcs":
        agent, steps = FALCS(gym.make(task), seed=seed), steps // 2
        policy = frozen(agent)
    else:
        agent = algorithm("MlpPolicy", gym.make(task), seed=seed, **settings)

        def policy(observation):
            return agent.predict(observation, deterministic=True)[0]

    cpu, env = timed(agent, steps), gym.make(task)
    returns = [episode_return(env, policy, 1000 * seed + number) for number in range(50)]
    return {"steps": steps, "cpu": cpu, "return": statistics.fmean(returns)}


def episode_return(env, policy, seed):
    observation, _ = env.reset(seed=seed)
    total, terminated, truncated = 0.0, False, False
    while not (terminated or truncated):
        observation, reward, terminated, truncated, _ = env.step(policy(observation))
        total += float(reward)
    return total
