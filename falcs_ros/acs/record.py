"""What has been seen to follow each action and sequence: the evidence of aliasing, and of goals."""

from collections import defaultdict
from statistics import median

from falcs_ros.acs.planning import Plan
from falcs_ros.acs.population import Actions

Trace = tuple[int, ...]
Step = tuple[int, int, int]


class Record:
    def __init__(self) -> None:
        # The perceptions passed through, for each start and actions. None where they have varied.
        self.traces: dict[int, dict[Actions, Trace | None]] = defaultdict(dict)
        # The latest reward of each (perception, action, next perception), and whether it was an ending.
        self.outcomes: dict[Step, tuple[float, bool]] = {}
        self._aliased: set[int] = set()

    def note(self, start: int, actions: Actions, trace: Trace) -> bool:
        """Whether these actions can be relied on to lead this way from here.

        A sequence from an aliased perception cannot: it may have been tried in only one of its places.
        """
        traces = self.traces[start]
        aliased = start in self._aliased
        if aliased and len(actions) > 1:
            return False
        if traces.setdefault(actions, trace) != trace:
            for sequence in traces if not aliased else ():
                traces[sequence] = traces[sequence] if len(sequence) == 1 else None
            traces[actions] = None
            self._aliased.add(start)
        return traces[actions] is not None

    def restore(self, start: int, actions: Actions, trace: Trace | None) -> None:
        self.traces[start][actions] = trace
        if trace is None:
            self._aliased.add(start)

    def goals_and_hazards(self) -> tuple[set[Step], set[Step]]:
        """The best-paid steps that pay or end an episode; other endings, and unusually costly steps.

        A goal is a step and not a perception, because two places may look alike.
        """
        usual = median([reward for reward, _ in self.outcomes.values()] or [0])
        prizes = {
            step: reward
            for step, (reward, ends) in self.outcomes.items()
            if reward > usual or (ends and reward == usual < 0)
        }
        best = max(prizes.values(), default=0)
        goals = {step for step, reward in prizes.items() if reward == best}
        return goals, {
            step for step, (reward, ends) in self.outcomes.items() if ends or reward < usual
        } - goals


def steps_of(start: int, moves: Plan) -> list[Step]:
    places = (start, *(after for _, after in moves))
    return [(before, action, after) for before, (action, after) in zip(places, moves, strict=False)]
