"""Search from both ends that meets in the middle: MM (Holte, Felner, Sharon and Sturtevant, 2016)."""

import heapq
import itertools
import math
from typing import Generic, Unpack

from fewest.search.run import (
    Heuristic,
    Options,
    Result,
    Run,
    State,
    Step,
    Steps,
    Successors,
    checked,
    path_to,
)
from fewest.search.tracer import Node, Tracer


class _Side(Generic[State]):
    def __init__(
        self,
        root: State,
        neighbours: Successors[State],
        heuristic: Heuristic[State] | None,
        tracer: Tracer | None,
    ) -> None:
        self._tracer = tracer
        self.neighbours, self._estimate, self._order = neighbours, checked(heuristic), itertools.count()
        self.reached: dict[State, Step[State]] = {}
        self.frontier: list[tuple[float, float, int, float, State]] = []
        self.add(root, (root, 0, 0), None)

    def add(self, state: State, step: Step[State], parent: Node | None) -> None:
        self.reached[state], cost, estimate = step, step[1], self._estimate(state)
        # With twice its cost as its least priority, no state beyond the middle of the path is expanded.
        priority = cost + max(cost, estimate)
        heapq.heappush(self.frontier, (priority, cost, next(self._order), estimate, state))
        if self._tracer:
            self._tracer.wait(
                (self, state), self._tracer.make(state, parent, cost, estimate, priority), priority
            )

    def least_priority(self) -> float:
        while self.frontier and self.frontier[0][1] > self.reached[self.frontier[0][-1]][1]:
            heapq.heappop(self.frontier)
        return self.frontier[0][0] if self.frontier else math.inf


def bidirectional(
    start: State,
    successors: Successors[State],
    goal: State,
    heuristic: Heuristic[State] | None = None,
    *,
    predecessors: Successors[State] | None = None,
    backward_heuristic: Heuristic[State] | None = None,
    **options: Unpack[Options],
) -> Result[State]:
    """Find a cheapest path by searching from both ends, if neither heuristic overestimates.

    Args:
        start, successors, heuristic, **options: As for `astar`. The rows of a trace come from both searches.
        goal: The one state to reach. It is a state and not a test, since a search starts there.
        predecessors: Given a state, it yields pairs of a state that leads to it and the cost of that step. Leave it
            out only if every step can be taken back at the same cost.
        backward_heuristic: Given a state, it estimates the cost from the start.

    Returns:
        The path, and the counts of both searches together.

    Raises:
        InputError: As for `astar`.

    >>> bidirectional(0, lambda n: [(n + 1, 1), (n - 1, 1)], 4).path
    [0, 1, 2, 3, 4]
    """
    run = Run(successors, options)
    forward = _Side(start, successors, heuristic, run.tracer)
    backward = _Side(goal, predecessors or successors, backward_heuristic, run.tracer)
    return run.finish(_meet(start, goal, run, forward, backward))


def _meet(
    start: State, goal: State, run: Run[State], forward: _Side[State], backward: _Side[State]
) -> Steps[State]:
    best, meeting = (0.0 if start == goal else math.inf), start
    while True:
        held = len(forward.reached) + len(backward.reached)
        side, other = sorted((forward, backward), key=_Side.least_priority)
        # A side that has run out has met every state from which its root can be joined.
        if best <= side.least_priority() or not other.frontier:
            break
        if ending := run.limit_reached(held):
            return run.end(ending, held)
        _, cost, _, estimate, state = heapq.heappop(side.frontier)
        node = run.tracer.take((side, state)) if run.tracer else None
        for child, step in run.expand(state, cost, estimate, side.neighbours):
            if child not in side.reached or cost + step < side.reached[child][1]:
                side.add(child, (state, cost + step, step), node)
                if child in other.reached and (total := cost + step + other.reached[child][1]) < best:
                    best, meeting = total, child
        if node:
            yield node
    if best == math.inf:
        return run.end("exhausted", held)
    there, first = path_to(meeting, start, forward.reached)
    back, second = path_to(meeting, goal, backward.reached)
    return run.end("found", held, there + back[-2::-1], first + second)
