"""How the `default` profile decides: matching rules vote by adding."""

import numpy as np

from falcs_ros.fuzzy.conditions import Matcher
from falcs_ros.fuzzy.refit import Knowledge
from falcs_ros.fuzzy.schema import Array, Schema
from falcs_ros.fuzzy.selection import blend, centre_of_gravity, neighbours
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

    def command(self, votes: Array, winner: Array) -> Array:
        granules = self._schema.granules
        if self._near is None:
            return np.asarray(granules[winner]).copy()
        return centre_of_gravity(
            blend(votes, winner, self._near, self._settings.blending), granules
        )

    def decide(self, perceptions: Array) -> Array:
        votes = self.votes(perceptions)
        return self.command(votes, votes.argmax(axis=-1))

    def anticipate(self, perceptions: Array, actions: Array) -> Array:
        changes = np.tensordot(self.matcher.degrees(perceptions), self._effect, 1)
        change = (self._schema.granule_weights(actions)[..., None] * changes).sum(axis=-2)
        return self._schema.moved(perceptions, change)
