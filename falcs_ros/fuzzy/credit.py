"""Replayed credit: payoffs are refitted to remembered transitions by fitted Q-iteration."""

import numpy as np

from falcs_ros.fuzzy.dread import dreaded
from falcs_ros.fuzzy.memory import Batch
from falcs_ros.fuzzy.regression import Ridge
from falcs_ros.fuzzy.schema import Array, Schema
from falcs_ros.fuzzy.settings import DefaultSettings

# With a goal to reach; and with none, so that life just goes on, or with sparse rewards.
_DISCOUNT, _PATIENT_DISCOUNT = 0.95, 0.97
_LONG_ENOUGH = 2000
_MANY_MISHAPS = 100
# A longer horizon already holds more random actions.
_ENDLESS_WARINESS = 0.6
# A memory of this many steps is half grown. A newborn one has these shares of the usual values.
_HALF_GROWN = 2000
_YOUNG_HORIZON, _YOUNG_WARINESS, _YOUNG_LIMIT = 0.6, 4.5, 0.35
# With this many bad endings a step, a memory of any size counts as newborn.
_CLUMSY_RATE = 0.016
# Dread does most of the work of wariness.
_DREADING_WARINESS = 0.35
# In typical rewards.
_GOOD_ENDING, _SURPRISE = 3.0, 9.0
# The most that bad endings cost an average step: more would teach only to stand still.
_TOLL = 0.15
# Where steps pay alike, actions differ by less than the fit's error, so their gaps are widened.
_WIDENING = 0.7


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
    endings = rewards.clip(-limit * typical, min(_GOOD_ENDING, limit) * typical)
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
        mishaps = batch.terminal & (batch.reward < usual)
        # With this many, what sets mishaps apart is no longer likely to be luck.
        self.seasoned = bool(mishaps.sum() >= _MANY_MISHAPS)
        dread = dreaded(batch, mishaps, schema) if settings.dread else None
        # Dread speaks at once, so a young learner can lean on it and leave the far future for later.
        # A memory full of mishaps, as from a random drive, says as little of that future.
        grown = _HALF_GROWN + len(batch.step)
        mishap_rate = mishaps.sum() / grown
        youth = min(max(_HALF_GROWN / grown, mishap_rate / _CLUMSY_RATE), 1) if dread else 0
        discount = settings.discount
        if discount is None:
            discount = _PATIENT_DISCOUNT if self.sparse or endless else _DISCOUNT
            discount = 1 - (1 - discount) / _YOUNG_HORIZON**youth
        self._sweeps = min(max(settings.sweeps, round(0.3 / (1 - discount))), 10 * settings.sweeps)
        # Where nothing has ever ended badly, there is nothing to keep a margin from.
        wariness = settings.wariness * bool(mishaps.any()) * (_ENDLESS_WARINESS if endless else 1)
        wariness *= _DREADING_WARINESS if dread else 1
        self._wariness = min(wariness * _YOUNG_WARINESS**youth, 1)
        limit = min(settings.reward_limit * _YOUNG_LIMIT**youth, _TOLL / max(mishap_rate, 1e-9))
        self._rewards = tamed(batch.reward, batch.terminal, self.typical, limit)
        self._surprise = _SURPRISE * self.typical if dread else np.inf
        if dread:
            cost = dread.cost(batch.perception, batch.next_perception)
            self._rewards = self._rewards - settings.dread * self.typical * cost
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
            targets = self.targets(payoff, next_degrees)
            if self.sparse:
                best = (payoff.T @ ridge.degrees).max(axis=0)
                targets -= _WIDENING * (best - ridge.predict(payoff))
            if self._surprise < np.inf:
                now = ridge.predict(payoff)
                targets = targets.clip(now - self._surprise, now + self._surprise)
            payoff = prior + ridge.fit(targets - expected)
        return np.asarray(payoff)
