"""What FALCS does for itself, done for the peers: scaling, action granules, mirroring, n-step returns, dread."""

import itertools
import math

import gymnasium as gym
import numpy as np
import torch
from stable_baselines3.common.buffers import NStepReplayBuffer

from falcs_ros.fuzzy.dread import Dread
from falcs_ros.robot.perception import SPEED_GRANULES, TURN_GRANULES

GRANULES = np.array(list(itertools.product(SPEED_GRANULES, TURN_GRANULES)))
MIRRORED_GRANULES = torch.arange(len(GRANULES)).reshape(len(SPEED_GRANULES), -1).flip(1).ravel()
CRASH, REWARD_UNIT = -30, 20
# What FALCS usually has found after 1,000 steps in the tuning worlds.
DREAD_REACH, DREAD_WEIGHT = 0.36 / 5, 4.5


class Aided(gym.Wrapper):
    def __init__(self, env, discrete, dread=False):
        super().__init__(env)
        schema = env.unwrapped.schema
        self.discrete, self.has_goal = discrete, schema.task == "goal"
        self.dread = Dread(schema.alike[0], 0, DREAD_REACH) if dread else None
        self.mirror_order = schema.mirror_order.tolist()
        self.mirror_signs = [-1.0 if each.flips else 1.0 for each in schema.inputs]
        if self.has_goal:
            self.mirror_order += [len(schema.inputs), len(schema.inputs) + 1]
            self.mirror_signs += [-1.0, 1.0]
        self.observation_space = gym.spaces.Box(-1, 1, (len(self.mirror_order),), np.float32)
        if discrete:
            self.action_space = gym.spaces.Discrete(len(GRANULES))

    def features(self, observation):
        """Centred square roots of the distances; then the bearing, its sine and its cosine."""
        features = np.empty(len(self.mirror_order), np.float32)
        features[: len(observation)] = 2 * np.sqrt(observation) - 1
        if self.has_goal:
            bearing = 2 * float(observation[-1]) - 1
            features[-3:] = bearing, math.sin(math.pi * bearing), math.cos(math.pi * bearing)
        return features

    def command(self, action):
        if self.discrete:
            return GRANULES[action]
        return np.array([max(action[0], SPEED_GRANULES[0]), action[1]])

    def reset(self, **options):
        self._seen, info = self.env.reset(**options)
        return self.features(self._seen), info

    def step(self, action):
        observation, reward, *rest = self.env.step(self.command(action))
        cost = DREAD_WEIGHT * self.dread.cost(self._seen, observation) if self.dread else 0
        self._seen = observation
        return self.features(observation), (max(reward, CRASH) - cost) / REWARD_UNIT, *rest


class MirroredReplay(NStepReplayBuffer):
    """Half of each batch is seen in a mirror."""

    def __init__(self, *arguments, task, **options):
        super().__init__(*arguments, **options)
        self._order, self._signs = torch.tensor(task.mirror_order), torch.tensor(task.mirror_signs)
        self._discrete = task.discrete

    def sample(self, batch_size, env=None):
        batch, half = super().sample(batch_size, env), batch_size // 2
        for seen in (batch.observations, batch.next_observations):
            seen[:half] = seen[:half, self._order] * self._signs
        if self._discrete:
            batch.actions[:half] = MIRRORED_GRANULES[batch.actions[:half]]
        else:
            batch.actions[:half, 1] *= -1
        return batch
