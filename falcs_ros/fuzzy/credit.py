"""Replayed credit: payoffs are refitted to remembered transitions by fitted Q-iteration."""

import numpy as np

from falcs_ros.fuzzy.memory import Batch
from falcs_ros.fuzzy.regression import Ridge
from falcs_ros.fuzzy.schema import Array, Schema
from falcs_ros.fuzzy.settings import DefaultSettings

# With a goal to reach; with none, so that life just goes on; and with sparse rewards.
_DISCOUNT, _ENDLESS_DISCOUNT, _PATIENT_DISCOUNT = 0.95, 0.97, 0.99
_LONG_ENOUGH = 2000
_MANY_MISHAPS = 100
# A longer horizon already holds more random actions.
_ENDLESS_WARINESS = 0.6


def is_sparse(batch: Batch) -> bool:
    """Whether nearly every step pays the same, so that only the distant future tells actions apart."""
    # Episodes that end with no reward at all are latent learning, where nothing distant is sought.
    latent = batch.terminal.any() and not batch.reward.any()
    return bool(np.mean(batch.reward == np.median(batch.reward)) > 0.95 and not latent)


def typical_reward(rewards: Array) -> float:
    """The scale of this task's rewards; 0 if there have been none."""
    sizes = np.abs(rewards[rewards != 0])
    return float(np.median(sizes)) if sizes.size else 0.0


def tamed(rewards: Array, terminal: Array, typical: float, limit: float) -> Array:
    """Rewards with their order kept, and their rare extremes cut down so as not to drown the rest."""
    if not typical:
        return rewards
    # A good ending need only outweigh going on; a bad one must outweigh the short cut that risks it.
    endings = rewards.clip(-limit * typical, 0.3 * limit * typical)
    return np.where(terminal, endings, typical / 2 * np.arcsinh(2 * rewards / typical))


class Credit:
    """The payoff that each remembered step earned, given what the rules say of the next."""

    def __init__(self, batch: Batch, schema: Schema, settings: DefaultSettings) -> None:
        self.typical = typical_reward(batch.reward)
        self.sparse = is_sparse(batch)
        usual = np.median(batch.reward)
        # Of a task that is not one of ours, only experience can tell whether it has a destination.
        aimless = (
            schema.roams if schema.task else not (batch.terminal & (batch.reward > usual)).any()
        )
        endless = aimless and len(batch.step) > _LONG_ENOUGH
        discount = settings.discount
        if discount is None:
            discount = (
                _PATIENT_DISCOUNT if self.sparse else _ENDLESS_DISCOUNT if endless else _DISCOUNT
            )
        self._sweeps = min(max(settings.sweeps, round(0.3 / (1 - discount))), 10 * settings.sweeps)
        # Where nothing has ever ended badly, there is nothing to keep a margin from.
        mishaps = batch.terminal & (batch.reward < usual)
        # With this many, what sets mishaps apart is no longer likely to be luck.
        self.seasoned = bool(mishaps.sum() >= _MANY_MISHAPS)
        self._wariness = (
            settings.wariness * bool(mishaps.any()) * (_ENDLESS_WARINESS if endless else 1)
        )
        self._rewards = tamed(batch.reward, batch.terminal, self.typical, settings.reward_limit)
        self._discounts = np.float32(discount) * ~batch.terminal
        # No run of these rewards can add up to more or less.
        endings = np.append(self._rewards[batch.terminal], 0)
        steady = np.append(self._rewards[~batch.terminal], 0) / (1 - discount)
        self._bounds = endings.min() + steady.min(), endings.max() + steady.max()

    def values(self, payoff: Array, degrees: Array) -> Array:
        """What each perception is worth to an agent that now and then acts at random."""
        votes = payoff.T @ degrees
        wariness = self._wariness
        return np.asarray((1 - wariness) * votes.max(axis=0) + wariness * votes.mean(axis=0))

    def targets(self, payoff: Array, next_degrees: Array) -> Array:
        later = self.values(payoff, next_degrees).clip(*self._bounds)
        return np.asarray(self._rewards + self._discounts * later, np.float32)

    def sweep(self, ridge: Ridge, targets: Array, next_degrees: Array, prior: Array) -> Array:
        """The payoff table after several passes, starting from `targets`."""
        expected = ridge.predict(prior)
        payoff = prior + ridge.fit(targets - expected)
        for _ in range(self._sweeps - 1):
            payoff = prior + ridge.fit(self.targets(payoff, next_degrees) - expected)
        return np.asarray(payoff)
