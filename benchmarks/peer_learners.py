"""The peers behind one interface, `learn(steps)` and `policy()`, and the settings tried for each."""

import numpy as np
import torch
import xcsf
from peer_aids import GRANULES, Aided, MirroredReplay
from stable_baselines3 import DQN, PPO, SAC

torch.set_num_threads(1)

DISCOUNT, RETURN_STEPS, MEMORY, WARM_UP = 0.95, 3, 100_000, 200


def epsilon(step):
    return max(0.1, 1 - step / 2000)


def replay_options(task):
    return {
        "gamma": DISCOUNT,
        "buffer_size": MEMORY,
        "learning_starts": WARM_UP,
        "replay_buffer_class": MirroredReplay,
        "replay_buffer_kwargs": {"task": task, "n_steps": RETURN_STEPS, "gamma": DISCOUNT},
    }


def in_numpy(layers):
    """The network without torch's cost for each call, which would be most of the time to score."""
    bends = {torch.nn.ReLU: lambda values: np.maximum(values, 0), torch.nn.Tanh: np.tanh}

    def converted(layer):
        if type(layer) in bends:
            return bends[type(layer)]
        weight, bias = layer.weight.detach().numpy(), layer.bias.detach().numpy()
        return lambda values: weight @ values + bias

    functions = [converted(layer) for layer in layers]

    def forward(values):
        for function in functions:
            values = function(values)
        return values

    return forward


class Neural:
    def learn(self, steps):
        self.model.learn(steps, reset_num_timesteps=False)

    def policy(self):
        task, forward = self.task, in_numpy(self.layers())
        choose = np.argmax if task.discrete else np.asarray
        return lambda observation: task.command(choose(forward(task.features(observation))))


class Sac(Neural):
    candidates = (
        {"learning_rate": 1e-3, "ent_coef": "auto_0.1", "tau": 0.02, "width": 128},
        {"learning_rate": 3e-3, "ent_coef": "auto_0.1", "tau": 0.02, "width": 64},
        {"learning_rate": 1e-3, "ent_coef": 0.02, "tau": 0.05, "width": 64},
    )

    def __init__(self, env, seed, width, dread=False, **settings):
        self.task = Aided(env, discrete=False, dread=dread)
        settings |= replay_options(self.task) | {"policy_kwargs": {"net_arch": [width] * 2}}
        self.model = SAC("MlpPolicy", self.task, batch_size=128, seed=seed, **settings)

    def layers(self):
        return [*self.model.actor.latent_pi, self.model.actor.mu, torch.nn.Tanh()]


class Dqn(Neural):
    candidates = (
        {"learning_rate": 1e-3, "train_freq": 1, "target_update_interval": 100, "width": 128},
        {"learning_rate": 1e-3, "train_freq": 2, "target_update_interval": 250, "width": 64},
        {"learning_rate": 3e-3, "train_freq": 4, "target_update_interval": 100, "width": 64},
    )

    def __init__(self, env, seed, width, dread=False, **settings):
        self.task = Aided(env, discrete=True, dread=dread)
        settings |= replay_options(self.task) | {"policy_kwargs": {"net_arch": [width] * 2}}
        self.model = DQN("MlpPolicy", self.task, batch_size=128, seed=seed, **settings)
        # The library's schedule would start again at each call of `learn`.
        self.model.exploration_schedule = lambda _: epsilon(self.model.num_timesteps)

    def layers(self):
        return self.model.q_net.q_net


class Ppo(Neural):
    candidates = (
        {"learning_rate": 1e-3, "n_steps": 500, "gae_lambda": 0.9, "log_std": -0.5},
        {"learning_rate": 3e-3, "n_steps": 500, "gae_lambda": 0.8, "log_std": -0.5},
        {"learning_rate": 1e-3, "n_steps": 250, "gae_lambda": 0.8, "log_std": -1.0},
    )

    def __init__(self, env, seed, log_std, **settings):
        self.task = Aided(env, discrete=False)
        settings |= {"gamma": DISCOUNT, "policy_kwargs": {"log_std_init": log_std}}
        self.model = PPO("MlpPolicy", self.task, batch_size=125, seed=seed, **settings)

    def layers(self):
        return [*self.model.policy.mlp_extractor.policy_net, self.model.policy.action_net]


class Xcsf:
    """XCSF as the Q function of the same replay as DQN's: two remembered steps for each new one."""

    candidates = (
        {"pop_size": 500, "spread": 1.0, "prediction": "nlms_linear"},
        {"pop_size": 500, "spread": 2.0, "prediction": "rls_linear"},
        {"pop_size": 200, "spread": 2.0, "prediction": "nlms_quadratic"},
    )

    def __init__(self, env, seed, pop_size, spread, prediction):
        task = self.task = Aided(env, discrete=True)
        self.model = xcsf.XCS(
            x_dim=task.observation_space.shape[0],
            y_dim=1,
            n_actions=len(GRANULES),
            omp_num_threads=1,
            random_state=seed + 1,
            pop_size=pop_size,
            pop_init=False,
            e0=0.1,
            condition={
                "type": "hyperrectangle_csr",
                "args": {"min": -1, "max": 1, "spread_min": spread},
            },
            prediction={"type": prediction},
        )
        options = replay_options(task)["replay_buffer_kwargs"]
        self.replay = MirroredReplay(MEMORY, task.observation_space, task.action_space, **options)
        np.random.seed(seed)  # The replay draws from numpy's global generator.
        self.rng, self.steps = np.random.default_rng(seed), 0
        self.seen, _ = task.reset(seed=seed)

    def payoffs(self, features):
        return self.model.predict(np.atleast_2d(np.asarray(features, float)))

    def learn(self, steps):
        for _ in range(steps):
            self.steps += 1
            explores = self.rng.random() < epsilon(self.steps)
            action = (
                self.rng.integers(len(GRANULES)) if explores else self.payoffs(self.seen).argmax()
            )
            after, reward, terminated, truncated, _ = self.task.step(action)
            ended, infos = terminated or truncated, [{"TimeLimit.truncated": truncated}]
            self.replay.add(self.seen, after, np.array([action]), reward, ended, infos)
            self.seen = self.task.reset()[0] if ended else after
            if self.steps > WARM_UP:
                self._fit(self.replay.sample(2))

    def _fit(self, batch):
        # Linear payoffs can run away, so they are held to what the task can pay.
        future = self.payoffs(batch.next_observations.numpy()).max(axis=1).clip(-1.5, 5)
        weights = (batch.discounts * (1 - batch.dones)).numpy().ravel()
        targets = batch.rewards.numpy().ravel() + weights * future
        for seen, action, target in zip(
            batch.observations.numpy(), batch.actions, targets, strict=True
        ):
            self.model.fit(seen.astype(float), int(action), float(target))

    def policy(self):
        task = self.task
        return lambda observation: task.command(self.payoffs(task.features(observation)).argmax())


PEERS = {"sac": Sac, "dqn": Dqn, "ppo": Ppo, "xcsf": Xcsf}
