"""The classifier list, with the action sets of recent perceptions kept ready."""

from collections import defaultdict
from collections.abc import Iterator

from falcs_ros.acs.classifier import Classifier

Actions = tuple[int, ...]

_MOST_READY = 20_000


class Population:
    def __init__(self) -> None:
        self._by_actions: dict[Actions, dict[object, Classifier]] = defaultdict(dict)
        self._ready: dict[Actions, dict[int, list[Classifier]]] = defaultdict(dict)

    def __iter__(self) -> Iterator[Classifier]:
        return (each for group in self._by_actions.values() for each in group.values())

    def __len__(self) -> int:
        return sum(map(len, self._by_actions.values()))

    def action_set(self, perception: int, actions: Actions) -> list[Classifier]:
        """The list is live: it follows later insertions and deletions."""
        ready = self._ready[actions]
        if perception not in ready:
            if len(ready) >= _MOST_READY:
                ready.clear()
            ready[perception] = [
                each
                for each in self._by_actions[actions].values()
                if perception & each.cares == each.values
            ]
        return ready[perception]

    def twin(self, classifier: Classifier) -> Classifier | None:
        return self._by_actions[classifier.actions].get(classifier.key)

    def add(self, classifier: Classifier) -> None:
        self._by_actions[classifier.actions][classifier.key] = classifier
        for members in self._sets_of(classifier):
            members.append(classifier)

    def remove(self, classifier: Classifier) -> None:
        del self._by_actions[classifier.actions][classifier.key]
        for members in self._sets_of(classifier):
            members.remove(classifier)

    def _sets_of(self, classifier: Classifier) -> list[list[Classifier]]:
        cares, values = classifier.cares, classifier.values
        return [
            members
            for perception, members in self._ready[classifier.actions].items()
            if perception & cares == values
        ]
