"""A model's place memory, as rules in words."""

import math
from dataclasses import asdict, dataclass
from typing import Any

from falcs_ros.fuzzy.agent import Agent
from falcs_ros.robot.places.keeping import kept

_COMPASS = (
    "east",
    "north-east",
    "north",
    "north-west",
    "west",
    "south-west",
    "south",
    "south-east",
)


@dataclass(frozen=True, repr=False)
class PlaceRule:
    """It holds both ways."""

    building: str
    frame: str
    start: tuple[float, float]
    end: tuple[float, float]
    quality: float

    def as_dict(self) -> dict[str, Any]:
        return {"text": str(self), **asdict(self)}

    def __repr__(self) -> str:
        angle = math.atan2(self.end[1] - self.start[1], self.end[0] - self.start[0])
        way = _COMPASS[round(8 * angle / math.tau)]
        return f"IF near {self.start} THEN head {way}; EXPECT to be near {self.end} (quality {self.quality:.2f})"


def _point(place: complex) -> tuple[float, float]:
    return round(place.real, 2), round(place.imag, 2)


def place_rules(agent: object) -> list[PlaceRule]:
    """A building at a time, the most reliable first."""
    rules = []
    for (building, frame), memory in kept(agent).items() if isinstance(agent, Agent) else ():
        passages = zip(*(each.tolist() for each in memory.passages()), strict=True)
        for start, end, quality in sorted(passages, key=lambda passage: -passage[2]):
            rules.append(PlaceRule(building, frame, _point(start), _point(end), quality))
    return rules


def places_summary(agent: object) -> list[str]:
    """A comment for each building, so that the listing still reads back as expert rules."""
    return [
        f"# Place memory of {building!r} in the frame {frame!r}: "
        f"{len(memory.passages()[2])} passages; see --places"
        for (building, frame), memory in (kept(agent).items() if isinstance(agent, Agent) else ())
    ]
