"""How the `default` profile decides: matching rules vote by adding."""

import numpy as np
from scipy.spatial.distance import cdist

from falcs_ros.fuzzy.ballot import Ballot
from falcs_ros.fuzzy.conditions import Matcher
from falcs_ros.fuzzy.knowledge import Knowledge
from falcs_ros.fuzzy.schema import Array, Schema
from falcs_ros.fuzzy.selection import (
    best_known,
    blend,
    centre_of_gravity,
    desired_effect,
    max_qr,
    neighbours,
)
from falcs_ros.fuzzy.settings import DefaultSettings

# High enough that sensor noise redraws the whim, so that no loop repeats exactly.
_WHIM_FREQUENCY = 30


class Policy:
    """Frozen and free of chance. Its methods take one perception or a batch."""

    def __init__(self, known: Knowledge, schema: Schema, settings: DefaultSettings) -> None:
        population = known.population
        self.matcher = Matcher(population.conditions, schema)
        self.payoff = population.table("payoff").astype(float)
        self.quality = population.table("quality").astype(float)
        self._effect = population.table("effect")
        self._known, self._schema, self._settings = known, schema, settings
        self._turning = schema.granules @ np.array(
            [each.flips for each in schema.outputs] or [False]
        )
        self._specific = np.array([bool(each) for each in population.conditions])
        self._near = neighbours(schema) if schema.outputs else None

    def qualities(self, degrees: Array) -> Array:
        """The mean quality of the matching rules, for each granule."""
        return centre_of_gravity(degrees, self.quality)

    def leanings(self, perceptions: Array, degrees: Array, payoffs: Array) -> dict[str, Array]:
        """What is added to each granule's summed payoff, by name."""
        known, settings = self._known, self._settings
        unit = known.typical_reward
        leanings = {"caution": settings.caution * unit * (self.qualities(degrees) - 1)}
        if self._schema.roams:
            comfort = payoffs.max(axis=-1, keepdims=True) - known.uneasy_payoff
            ease = (comfort / (known.easy_payoff - known.uneasy_payoff + 1e-9)).clip(0, 1)
            whim = np.sin(_WHIM_FREQUENCY * perceptions.sum(axis=-1, keepdims=True))
            leanings["roaming"] = -settings.roaming * unit * ease * np.abs(self._turning - whim)
        return leanings

    def votes(self, perceptions: Array) -> Array:
        """Max Q-R's score of each granule."""
        degrees = self.matcher.degrees(perceptions)
        payoffs = degrees @ self.payoff
        return np.asarray(sum(self.leanings(perceptions, degrees, payoffs).values(), payoffs))

    def winner(self, perceptions: Array, votes: Array, allowed: Array, desired: Array) -> Array:
        """The granule that the settings' selection method takes, chance aside."""
        method = self._settings.selection
        if method == "desired_effect":
            gaps = self._schema.change(np.nan_to_num(desired), self.outcomes(perceptions))
            return desired_effect(np.where(allowed[..., None], gaps, np.inf), 0 * desired)[..., 0]
        if method == "best_known":
            # The unconditional rule matches everything and knows nothing in particular.
            degrees = self.matcher.degrees(perceptions) * self._specific
            votes = self.payoff[best_known(degrees)[..., 0]]
        return max_qr(np.where(allowed, votes, -np.inf))[..., 0]

    def weights(self, votes: Array, winner: Array, allowed: Array) -> Array:
        """Each granule's share of the command."""
        alone = np.arange(votes.shape[-1]) == winner[..., None]
        if self._near is None or self._settings.selection != "max_qr":
            return np.asarray(alone, float)
        weights = blend(votes, winner, self._near, self._settings.blending) * allowed
        if allowed.all():
            return np.asarray(weights)
        # A blend of allowed granules may yet lie on a forbidden one between them.
        nearest = self._schema.nearest_granule(centre_of_gravity(weights, self._schema.granules))
        safe = np.take_along_axis(np.broadcast_to(allowed, votes.shape), nearest[..., None], -1)
        return np.where(safe, weights, alone)

    def decide(
        self, perceptions: Array, allowed: Array, desired: Array, pinned: Array | float
    ) -> Array:
        votes = self.votes(perceptions) + pinned
        winner = self.winner(perceptions, votes, allowed, desired)
        return centre_of_gravity(self.weights(votes, winner, allowed), self._schema.granules)

    def ballot(self, perception: Array, allowed: Array, desired: Array, pinned: Array) -> Ballot:
        degrees = self.matcher.degrees(perception)
        payoffs = degrees @ self.payoff
        others = self.leanings(perception, degrees, payoffs) | {"pinned rules": pinned}
        votes = np.asarray(sum(others.values(), payoffs))
        chosen = self.winner(perception, votes, allowed, desired)
        winner, weights = int(chosen), self.weights(votes, chosen, allowed)
        rivals = [int(each) for each in np.argsort(-votes) if allowed[each] and each != winner]
        leads = degrees * (self.payoff[:, winner] - self.payoff.mean(axis=1))
        order = np.argsort(-leads, kind="stable")
        return Ballot(
            order * len(votes) + winner,
            degrees[order],
            (degrees * self.payoff[:, winner])[order],
            leads[order],
            {name: float(each[winner]) for name, each in others.items()},
            weights / weights.sum(),
            winner,
            (rivals[0], float(votes[rivals[0]])) if rivals else None,
        )

    def changes(self, perceptions: Array) -> Array:
        """Indexed [..., granule, input]: the summed effects of the matching rules."""
        return np.tensordot(self.matcher.degrees(perceptions), self._effect, 1)

    def outcomes(self, perceptions: Array) -> Array:
        return self._schema.moved(perceptions[..., None, :], self.changes(perceptions))

    def anticipate(self, perceptions: Array, actions: Array) -> Array:
        weights = self._schema.granule_weights(actions)[..., None, :]
        return self._schema.moved(perceptions, (weights @ self.changes(perceptions))[..., 0, :])

    def expectations(self, perceptions: Array) -> Array:
        """Indexed [condition, granule, input]: the mean anticipation over the perceptions that each matches."""
        degrees = self.matcher.degrees(perceptions)
        weights = degrees**2 + 1e-12
        return np.tensordot(centre_of_gravity(weights.T, degrees), self._effect, 1)

    def familiarity(self, perception: Array, remembered: Array) -> float:
        """How near the nearest memory is, by the rules that match, against how near it usually is."""
        here, usual, known = (
            self.matcher.degrees(each)
            for each in (perception[None], remembered[::10], np.delete(remembered, np.s_[::10], 0))
        )
        gap, gaps = (cdist(each, known).min(axis=1) for each in (here, usual))
        return float(min(1, 2 * (gaps >= gap).mean()))
