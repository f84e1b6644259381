"""A classifier: condition, action or sequence of actions, and expectation."""

from dataclasses import dataclass, field

from falcs_ros.acs.alphabet import Alphabet


def passthrough(first: tuple[int, int], second: tuple[int, int]) -> tuple[int, int]:
    """Of two (mask, value) patterns: the second, and the first where the second has `#`."""
    return first[0] | second[0], first[1] & ~second[0] | second[1]


@dataclass(eq=False, slots=True)
class Classifier:
    """It matches where `cares` has `values`, and expects the attributes `changes` to become `results`.

    `marks` are the perceptions at which it has been wrong.
    """

    cares: int
    values: int
    actions: tuple[int, ...]
    changes: int = 0
    results: int = 0
    quality: float = 0.5
    reward: float = 0.0
    experience: int = 0
    numerosity: int = 1
    bred_at: int = 0
    marks: set[int] = field(default_factory=set)

    @property
    def key(self) -> tuple[int, int, tuple[int, ...], int, int]:
        return self.cares, self.values, self.actions, self.changes, self.results

    def matches(self, perception: int) -> bool:
        return perception & self.cares == self.values

    def anticipate(self, perception: int) -> int:
        return perception & ~self.changes | self.results

    def foresees(self, before: int, after: int, changed: int) -> bool:
        """Whether it expects just this change. `changed` is `Alphabet.differing` of the two."""
        return self.changes == changed and after & changed == self.results

    def generalises(self, other: "Classifier") -> bool:
        """Whether it does and expects the same, wherever `other` matches."""
        alike = (self.actions, self.changes, self.results) == (
            other.actions,
            other.changes,
            other.results,
        )
        return alike and not self.cares & ~other.cares and self.matches(other.values)

    def child(self, cares: int, values: int) -> "Classifier":
        """An unmarked copy with another condition."""
        return Classifier(
            cares,
            values & cares,
            self.actions,
            self.changes,
            self.results,
            max(self.quality, 0.5),
            self.reward,
            bred_at=self.bred_at,
        )

    def followed_by(self, second: "Classifier", alphabet: Alphabet) -> "Classifier":
        """The behavioural sequence of the two."""
        cares, values = passthrough((second.cares, second.values), (self.cares, self.values))
        changes, results = passthrough(
            (self.changes, self.results), (second.changes, second.results)
        )
        # What the second undoes is no change at all.
        changes &= ~cares | alphabet.differing(values, results)
        return Classifier(cares, values, self.actions + second.actions, changes, results & changes)

    def text(self, alphabet: Alphabet) -> str:
        """C-A-E, as the slides write it: what is specified and unchanging is in the expectation too."""
        expectation = passthrough((self.cares, self.values), (self.changes, self.results))
        actions = " ".join(alphabet.actions[action] for action in self.actions)
        return f"{alphabet.write(self.cares, self.values)}-{actions}-{alphabet.write(*expectation)}"
