"""The internal model: where reliable classifiers lead from each perception that has been met."""

from collections import defaultdict

from falcs_ros.acs.alphabet import Alphabet
from falcs_ros.acs.planning import Plan, search
from falcs_ros.acs.population import Actions, Population
from falcs_ros.acs.record import Record, steps_of

REWARD = -1  # Where every best-paid step leads.


def is_known(
    population: Population, start: int, actions: Actions, end: int, changed: int, reliable: float
) -> bool:
    """Whether a reliable classifier anticipates this."""
    return any(
        each.quality > reliable and each.foresees(start, end, changed)
        for each in population.action_set(start, actions)
    )


class InternalModel:
    """A classifier is trusted only where it agrees with the record, so aliasing makes no short cut."""

    def __init__(
        self, population: Population, record: Record, alphabet: Alphabet, reliable: float
    ) -> None:
        self._successors: dict[int, list[tuple[int, Plan]]] = defaultdict(list)
        self._predecessors: dict[int, list[tuple[int, Plan]]] = defaultdict(list)
        goals, hazards = record.goals_and_hazards()
        for start, traces in record.traces.items():
            for actions, trace in traces.items():
                if not trace or not is_known(
                    population,
                    start,
                    actions,
                    trace[-1],
                    alphabet.differing(start, trace[-1]),
                    reliable,
                ):
                    continue
                moves = tuple(zip(actions, trace, strict=True))
                *passed, last = steps_of(start, moves)
                if goals.isdisjoint(passed) and hazards.isdisjoint([*passed, last]):
                    end = REWARD if last in goals else trace[-1]
                    self._successors[start].append((end, moves))
                    self._predecessors[end].append((start, moves))

    def plan(self, start: int, goal: int, direction: str) -> Plan | None:
        return search(
            start, goal, self._successors.__getitem__, self._predecessors.__getitem__, direction
        )
