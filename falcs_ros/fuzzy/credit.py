"""Replayed credit: payoffs are refitted to remembered transitions by fitted Q-iteration."""

import numpy as np

from falcs_ros.fuzzy.memory import Batch
from falcs_ros.fuzzy.regression import Ridge
from falcs_ros.fuzzy.schema import Array, Schema
from falcs_ros.fuzzy.settings import DefaultSettings


def typical_reward(rewards: Array) -> float:
    """The scale of this task's rewards; 0 if there have been none."""
    sizes = np.abs(rewards[rewards != 0])
    return float(np.median(sizes)) if sizes.size else 0.0


def tamed(rewards: Array, terminal: Array, typical: float, limit: float) -> Array:
    """Rewards with their order kept, and their rare extremes cut down so as not to drown the rest."""
    if not typical:
        return rewards
    endings = rewards.clip(-limit * typical, limit * typical)
    return np.where(terminal, endings, typical * np.arcsinh(rewards / typical))


def turning(schema: Schema) -> Array:
    """How far to one side each granule acts. Zero in a task with no left and right."""
    return np.asarray(
        schema.granules[:, [output.flips for output in schema.outputs] or [False]].sum(axis=1)
    )


class Credit:
    """The payoff that each remembered step earned, given what the rules say of the next."""

    def __init__(self, batch: Batch, schema: Schema, settings: DefaultSettings) -> None:
        self.typical = typical_reward(batch.reward)
        self._settings = settings
        self._rewards = tamed(batch.reward, batch.terminal, self.typical, settings.reward_limit)
        self._discounts = np.float32(settings.discount) * ~batch.terminal
        self._costs = (settings.steadiness * self.typical * np.abs(turning(schema))).astype(
            np.float32
        )
        # No run of these rewards can add up to more or less.
        endings = np.append(self._rewards[batch.terminal], 0)
        steady = np.append(self._rewards[~batch.terminal], 0) / (1 - settings.discount)
        self._bounds = endings.min() + steady.min(), endings.max() + steady.max()

    def values(self, payoff: Array, degrees: Array) -> Array:
        """What each perception is worth to an agent that now and then acts at random."""
        votes = payoff.T @ degrees - self._costs[:, None]
        wariness = self._settings.wariness
        return np.asarray((1 - wariness) * votes.max(axis=0) + wariness * votes.mean(axis=0))

    def targets(self, payoff: Array, next_degrees: Array) -> Array:
        later = self.values(payoff, next_degrees).clip(*self._bounds)
        return np.asarray(self._rewards + self._discounts * later, np.float32)

    def sweep(self, ridge: Ridge, targets: Array, next_degrees: Array) -> Array:
        """The payoff table after the settings' number of passes, starting from `targets`."""
        payoff = ridge.fit(targets)
        for _ in range(self._settings.sweeps - 1):
            payoff = ridge.fit(self.targets(payoff, next_degrees))
        return payoff
