"""Forward, backward and bidirectional search for the plan with the fewest actions."""

from collections.abc import Callable, Iterable
from heapq import heappop, heappush
from math import inf

# An action, and the perception that it should bring.
Move = tuple[int, int]
Plan = tuple[Move, ...]
Edges = Callable[[int], Iterable[tuple[int, Plan]]]


class _Front:
    """One half of Dijkstra's search."""

    def __init__(self, origin: int, edges: Edges) -> None:
        self._edges = edges
        self.queue = [(0, origin)]
        self.costs = {origin: 0}
        self._came_by: dict[int, tuple[int, Plan]] = {}

    def expand(self) -> list[int]:
        """Returns the perceptions to which it has found a better way."""
        cost, here = heappop(self.queue)
        improved = []
        for there, moves in self._edges(here) if cost == self.costs[here] else ():
            if cost + len(moves) < self.costs.get(there, inf):
                self.costs[there], self._came_by[there] = cost + len(moves), (here, moves)
                heappush(self.queue, (cost + len(moves), there))
                improved.append(there)
        return improved

    def legs(self, place: int) -> list[Plan]:
        """From `place` back to the origin."""
        legs = []
        while place in self._came_by:
            place, moves = self._came_by[place]
            legs.append(moves)
        return legs


def search(
    start: int, goal: int, successors: Edges, predecessors: Edges, direction: str
) -> Plan | None:
    ahead, behind = _Front(start, successors), _Front(goal, predecessors)
    best, meeting = (0, start) if start == goal else (inf, None)
    while ahead.queue and behind.queue and ahead.queue[0][0] + behind.queue[0][0] < best:
        forward = (
            len(ahead.queue) <= len(behind.queue)
            if direction == "bidirectional"
            else direction == "forward"
        )
        for place in (ahead if forward else behind).expand():
            cost = ahead.costs.get(place, inf) + behind.costs.get(place, inf)
            if cost < best:
                best, meeting = cost, place
    if meeting is None:
        return None
    return sum([*reversed(ahead.legs(meeting)), *behind.legs(meeting)], ())
