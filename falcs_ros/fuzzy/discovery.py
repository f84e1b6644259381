"""Discovery: which conditions join the population, and which leave it.

Conditions are judged by the error that they take out of the payoffs and the anticipations.
"""

import numpy as np
from scipy import linalg

from falcs_ros.fuzzy.conditions import Condition, Sample, mirrored
from falcs_ros.fuzzy.effects import spread
from falcs_ros.fuzzy.regression import Ridge
from falcs_ros.fuzzy.schema import Array, Schema
from falcs_ros.fuzzy.settings import DefaultSettings
from falcs_ros.fuzzy.variation import Breeder

_ALIKE = 0.998
_RIVAL = 0.5
# Errors are in standard deviations. They are capped, so that no rule is made for one crash alone.
# Neither limit applies once the memory is seasoned with many.
_OUTLIER = 2.5
_SIGNIFICANT = 35.0


class Discovery:
    """One round. `targets` has a row for each transition: its payoff, then each input's change."""

    def __init__(
        self,
        conditions: list[Condition],
        ridge: Ridge,
        targets: Array,
        prior: Array,
        settings: DefaultSettings,
        seasoned: bool = False,
    ) -> None:
        outlier, self._significant = (np.inf, 0.0) if seasoned else (_OUTLIER, _SIGNIFICANT)
        self._conditions = conditions
        self._given = {each for each, row in zip(conditions, prior, strict=True) if row.any()}
        self._ridge = ridge
        self._settings = settings
        targets[:, 0] -= ridge.predict(prior)
        self._coefficients = ridge.coefficients(targets)
        self._table = ridge.table(self._coefficients)
        errors = targets - ridge.predict(self._table)
        self._table[..., 0] += prior
        self._coefficients[..., 0] += np.linalg.pinv(ridge.design.basis) @ prior.T
        inputs = targets.shape[1] - 1
        weights = np.sqrt([1, *[settings.effect_weight / inputs] * inputs]) / spread(errors)
        self._weights = weights.astype(np.float32)
        self._errors = (errors * self._weights).clip(-outlier, outlier)
        self._overlap = (ridge.degrees @ ridge.degrees.T).astype(float)

    def candidates(
        self, perceptions: Array, schema: Schema, rng: np.random.Generator
    ) -> list[Condition]:
        """Offspring of the influential conditions that matched where the errors were large."""
        surprise = np.einsum("ij,ij->i", self._errors, self._errors, dtype=float) + 1e-12
        steps = rng.choice(len(surprise), self._settings.candidates, p=surprise / surprise.sum())
        payoff, degrees = self._table[..., 0], self._ridge.degrees
        influence = np.sqrt(
            (payoff.var(axis=1) + 0.1 * payoff.mean(axis=1) ** 2) * degrees[:, ::8].var(axis=1)
        )
        chances = (degrees[:, steps].T * (influence + 1e-9)).cumsum(axis=1)
        draws = rng.random((2, len(steps), 1)) * chances[:, -1:]
        parents, mates = (chances < draws).sum(axis=-1)
        breeder, known = Breeder(perceptions, schema, rng), self._conditions
        brood = dict.fromkeys(
            breeder.offspring(perceptions[step], known[parent], known[mate])
            for step, parent, mate in zip(steps, parents, mates, strict=True)
        )
        taken = set(known)
        return [
            each for each in brood if len(each) <= self._settings.max_terms and each not in taken
        ]

    def recruits(
        self, candidates: list[Condition], sample: Sample, mirror: Schema | None
    ) -> list[Condition]:
        """The candidates that would explain the most, each unlike the others."""
        degrees, design, penalty = self._ridge.degrees, self._ridge.design, self._settings.ridge
        fresh = sample.degrees(candidates)
        overlap = self._overlap + np.diag(penalty + 1e-5 * self._overlap.diagonal())
        fresh -= (
            linalg.solve(overlap, degrees @ fresh.T, assume_a="pos").T.astype(np.float32) @ degrees
        )
        sizes = (fresh * fresh) @ (design.basis**2).astype(np.float32)[design.granule]
        gains = ((design.moments(fresh, self._errors) ** 2).sum(axis=-1) / (sizes.T + penalty)).sum(
            axis=0
        )
        lengths = np.sqrt(sizes[:, 0]) / design.basis[0, 0] + 1e-9
        chosen: list[Condition] = []
        for _ in range(self._settings.recruits // (2 if mirror else 1)):
            if gains.max() <= self._significant:
                break
            best = int(gains.argmax())
            chosen += (
                [candidates[best], mirrored(candidates[best], mirror)]
                if mirror
                else [candidates[best]]
            )
            gains[np.abs(fresh @ fresh[best]) > _RIVAL * lengths * lengths[best]] = 0
            gains[best] = 0
        return [each for each in dict.fromkeys(chosen) if each not in self._conditions]

    def survivors(self, numerosity: dict[Condition, float], room: int) -> dict[Condition, float]:
        """At most `room` conditions, each with its numerosity.

        Of two that match the same perceptions, the one that names fewer inputs subsumes the
        other; on the same inputs, they merge. Then those that would be missed least are pruned.
        """
        conditions = self._conditions
        kept = {each: numerosity.get(each, 1.0) for each in conditions}
        lengths = np.sqrt(self._overlap.diagonal())
        for first, second in np.argwhere(
            np.triu(self._overlap > _ALIKE * np.outer(lengths, lengths), 1)
        ):
            general, specific = sorted((conditions[first], conditions[second]), key=len)
            nested = {term.input for term in general} <= {term.input for term in specific}
            if (
                general
                and nested
                and {general, specific} <= kept.keys()
                and specific not in self._given
            ):
                kept[general] += kept.pop(specific)
        if len(kept) > room:
            losses = dict(
                zip(
                    conditions,
                    self._ridge.losses(self._coefficients) @ self._weights**2,
                    strict=True,
                )
            )
            for each in sorted(filter(None, kept), key=losses.__getitem__)[: len(kept) - room]:
                del kept[each]
        return kept
