"""Exploration that seeks out what is not yet known."""

from collections import Counter, deque
from random import Random

from falcs_ros.acs.planning import Plan
from falcs_ros.acs.population import Actions
from falcs_ros.acs.record import Record, steps_of

UNKNOWN = -2  # In a move: any perception may follow.
_FARTHEST = 2000


class Curiosity:
    """`doubts` holds, for each perception, the actions and sequences that no reliable classifier covers."""

    def __init__(self, record: Record, action_count: int) -> None:
        self._record, self._actions = record, range(action_count)
        self.doubts: dict[int, dict[Actions, None]] = {}
        self.tries: Counter[tuple[int, ...]] = Counter()
        self._met: set[int] = set()

    def meet(self, perception: int) -> None:
        if perception not in self._met:
            self._met.add(perception)
            for action in self._actions:
                if (action,) not in self._record.traces[perception]:
                    self.judge(perception, (action,), settled=False)

    def judge(self, start: int, actions: Actions, settled: bool) -> None:
        if not settled:
            self.doubts.setdefault(start, {})[actions] = None
        elif start in self.doubts:
            self.doubts[start].pop(actions, None)
            if not self.doubts[start]:
                del self.doubts[start]

    def errand(self, here: int, rng: Random) -> Plan:
        """The way to the nearest doubt, and its trial. Empty if none can be reached."""
        traces, outcomes = self._record.traces, self._record.outcomes
        ways: dict[int, Plan] = {here: ()}
        queue = deque([here] if self.doubts else [])
        while queue and len(ways) < _FARTHEST:
            place = queue.popleft()
            if place in self.doubts:
                actions = rng.choice(list(self.doubts[place]))
                trace = traces[place].get(actions) or (UNKNOWN,) * len(actions)
                return ways[place] + tuple(zip(actions, trace, strict=True))
            for actions, known in traces[place].items():
                if known and known[-1] not in ways:
                    moves = tuple(zip(actions, known, strict=True))
                    if not any(outcomes[step][1] for step in steps_of(place, moves)):
                        ways[known[-1]] = ways[place] + moves
                        queue.append(known[-1])
        return ()

    def least_tried(self, context: tuple[int, ...], rng: Random) -> int:
        """After each short history every action is taken in turn, which brings aliasing to light."""
        action = min(self._actions, key=lambda each: self.tries[(*context, each)] + rng.random())
        self.tries[(*context, action)] += 1
        return action
