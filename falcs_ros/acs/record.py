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

    def note(self, start: int, actions: Actions, trace: Trace) -> bool:
        """Whether these actions have always led this way from here."""
        traces = self.traces[start]
        if traces.setdefault(actions, trace) != trace:
            traces[actions] = None
        return traces[actions] is not None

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
