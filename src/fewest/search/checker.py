"""Finds a state at which a heuristic breaks the rules that A* relies on."""

import heapq
import math
from collections import defaultdict, deque
from dataclasses import dataclass
from typing import Generic, Unpack

from fewest.search.run import Heuristic, IsGoal, Options, Run, State, Successors, checked

TOLERANCE = 1e-9
"""Sums of floats may differ by this fraction without a flaw."""

DEFAULT_NODE_LIMIT = 200_000


@dataclass(frozen=True)
class Flaw(Generic[State]):
    """A state at which a heuristic estimates too much.

    Attributes:
        state: The state.
        estimate: The heuristic's value there.
        allowed: The cost of a path to a goal; or, if there is a successor, the step to it plus its estimate.
        successor: The state that shows an inconsistency, or None.
    """

    state: State
    estimate: float
    allowed: float
    successor: State | None = None


@dataclass(frozen=True)
class Verdict(Generic[State]):
    """What `check_heuristic` found. A flaw is always real.

    Attributes:
        inadmissible: A state whose estimate is above its true cost, or None.
        inconsistent: A state whose estimate falls by more than a step costs, or None.
        states: How many states were seen.
        complete: Whether those were all. Only then does the lack of a flaw prove that there is none.
    """

    inadmissible: Flaw[State] | None
    inconsistent: Flaw[State] | None
    states: int
    complete: bool


def check_heuristic(
    start: State,
    successors: Successors[State],
    is_goal: IsGoal[State],
    heuristic: Heuristic[State],
    **options: Unpack[Options],
) -> Verdict[State]:
    """Look for a state at which a heuristic is inadmissible or inconsistent, the nearest states first.

    Args:
        start: Where to begin. In a large space where moves can be undone, give the goal, so that true costs are
            known.
        successors, is_goal, heuristic: As for `astar`.
        **options: As for `astar`, except that `node_limit` is 200,000 unless it is given.

    Returns:
        The first flaw of each kind.

    Raises:
        InputError: As for `astar`.

    >>> steps = lambda n: [(n - 1, 1)] if n else []
    >>> check_heuristic(3, steps, lambda n: n == 0, lambda n: n * n).inadmissible
    Flaw(state=2, estimate=4, allowed=2, successor=None)
    """
    options.setdefault("node_limit", DEFAULT_NODE_LIMIT)
    run, estimate_of = Run(successors, options), checked(heuristic)
    estimates, frontier = {start: estimate_of(start)}, deque([start])
    predecessors: dict[State, list[tuple[State, float]]] = defaultdict(list)
    inconsistent = None
    while frontier and not run.limit_reached(len(estimates)):
        state = frontier.popleft()
        for child, step in run.expand(state, math.nan, estimates[state]):
            if child not in estimates:
                estimates[child] = estimate_of(child)
                frontier.append(child)
            predecessors[child].append((state, step))
            if inconsistent is None and _exceeds(estimates[state], step + estimates[child]):
                inconsistent = Flaw(state, estimates[state], step + estimates[child], child)
    inadmissible = _nearest_overestimate(estimates, predecessors, is_goal)
    return Verdict(inadmissible, inconsistent, len(estimates), complete=not frontier)


def _nearest_overestimate(
    estimates: dict[State, float],
    predecessors: dict[State, list[tuple[State, float]]],
    is_goal: IsGoal[State],
) -> Flaw[State] | None:
    """Dijkstra's algorithm, backward from every goal."""
    states = list(estimates)
    numbers = {state: number for number, state in enumerate(states)}
    frontier: list[tuple[float, int]] = [(0, number) for number, state in enumerate(states) if is_goal(state)]
    settled = set()
    while frontier:
        cost, number = heapq.heappop(frontier)
        if number not in settled:
            settled.add(number)
            state = states[number]
            if _exceeds(estimates[state], cost):
                return Flaw(state, estimates[state], cost)
            for parent, step in predecessors[state]:
                heapq.heappush(frontier, (cost + step, numbers[parent]))
    return None


def _exceeds(estimate: float, allowed: float) -> bool:
    return estimate > allowed and not math.isclose(estimate, allowed, rel_tol=TOLERANCE)
