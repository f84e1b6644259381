"""An ACS's classifiers, as people read them."""

from dataclasses import asdict, dataclass
from typing import Any

from falcs_ros.acs.agent import AcsAgent


@dataclass(frozen=True, repr=False)
class AcsRule:
    text: str
    condition: str
    action: tuple[str, ...]
    effect: str
    payoff: float
    quality: float
    experience: int
    numerosity: int

    def as_dict(self) -> dict[str, Any]:
        return asdict(self)

    def __repr__(self) -> str:
        return self.text


def rules_of(agent: AcsAgent) -> list[AcsRule]:
    """By quality times reward, and then by quality."""
    alphabet = agent.attributes
    return [
        AcsRule(
            f"{each.text(alphabet)} (quality {each.quality:.2f}, payoff {each.reward:+.1f})",
            alphabet.write(each.cares, each.values),
            tuple(alphabet.actions[action] for action in each.actions),
            alphabet.write(each.changes, each.results),
            each.reward,
            each.quality,
            each.experience,
            each.numerosity,
        )
        for each in sorted(
            agent.population,
            key=lambda each: (-each.quality * each.reward, -each.quality, each.key),
        )
    ]
