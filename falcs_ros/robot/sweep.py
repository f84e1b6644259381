"""When the messages of several topics add up to one look around."""

import math
from collections.abc import Iterable


class Sweep:
    """Sonars that fire in turn may take longer than a control step to go round.

    So once a round has lasted `patience` seconds, the latest of each will do.
    """

    def __init__(self, topics: Iterable[str], patience: float) -> None:
        self._topics, self._patience = frozenset(topics), patience
        self._heard: dict[str, float] = {}
        self.restart()

    def restart(self) -> None:
        """The readings so far are from another place: wait for all to be replaced."""
        self._awaited, self._due, self._primed = set(self._topics), math.inf, False

    def hear(self, topic: str, now: float) -> None:
        self._heard[topic] = now
        if topic in self._awaited:
            self._awaited.remove(topic)
            self._due = min(self._due, now + self._patience)

    def take(self, now: float) -> bool:
        """Whether the readings are fit for a step. Ask after each message."""
        if self._awaited:
            return self._primed and now >= self._due
        self.restart()
        self._primed = True
        return True

    def silent(self, topics: Iterable[str], since: float) -> list[str]:
        return [topic for topic in topics if self._heard.get(topic, -math.inf) < since]
