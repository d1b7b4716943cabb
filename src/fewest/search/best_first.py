"""Dijkstra, A*, weighted A* and greedy search: one loop, which differs only in the order of its frontier."""

import heapq
import math
from collections.abc import Callable
from typing import Unpack

from fewest.model.errors import OptionError
from fewest.search.run import (
    Heuristic,
    IsGoal,
    Options,
    Result,
    Run,
    State,
    Step,
    Successors,
    checked,
    path_to,
    read_limit,
)


def dijkstra(
    start: State,
    successors: Successors[State],
    is_goal: IsGoal[State],
    heuristic: Heuristic[State] | None = None,
    **options: Unpack[Options],
) -> Result[State]:
    """Find a cheapest path, by always expanding the cheapest state.

    Args:
        start, successors, is_goal, heuristic, **options: As for `astar`. The heuristic is ignored.

    Returns:
        The path and the counts.

    Raises:
        InputError: As for `astar`.

    >>> roads = {"a": [("b", 1), ("c", 5)], "b": [("c", 1)]}
    >>> dijkstra("a", roads.get, lambda town: town == "c").path
    ['a', 'b', 'c']
    """
    return _best_first(start, Run(successors, options), is_goal, None, lambda cost, _: cost)


def astar(
    start: State,
    successors: Successors[State],
    is_goal: IsGoal[State],
    heuristic: Heuristic[State] | None = None,
    **options: Unpack[Options],
) -> Result[State]:
    """Find a cheapest path, if the heuristic never overestimates. It need not be consistent.

    Args:
        start: The first state. A state is anything hashable.
        successors: Given a state, it yields pairs of a next state and the cost of that step, which is 0 or more.
        is_goal: Given a state, it tells whether that is a goal.
        heuristic: Given a state, it estimates the cost that remains. Without one, the estimate is 0.
        **options: `time_limit` (seconds), `node_limit` (states expanded) and `state_limit` (states held) stop the
            search. `trace(state, cost, estimate)` is called as each state is expanded.

    Returns:
        The path and the counts.

    Raises:
        InputError: A limit, a step's cost or an estimate is no usable number.

    >>> astar(0, lambda n: [(n + 1, 1), (n - 1, 1)], lambda n: n == 3, lambda n: abs(3 - n)).expanded
    3
    """
    return weighted_astar(start, successors, is_goal, heuristic, weight=1, **options)


def weighted_astar(
    start: State,
    successors: Successors[State],
    is_goal: IsGoal[State],
    heuristic: Heuristic[State] | None = None,
    *,
    weight: float = 2,
    **options: Unpack[Options],
) -> Result[State]:
    """Find a path of at most `weight` times the least cost, if the heuristic never overestimates.

    Args:
        start, successors, is_goal, heuristic, **options: As for `astar`.
        weight: By how much the estimates are multiplied. It is 1 or more.

    Returns:
        The path and the counts.

    Raises:
        InputError: As for `astar`.

    >>> weighted_astar(1, lambda n: [(n + 1, 1), (n * 2, 1)], lambda n: n == 10, lambda n: n != 10, weight=3).cost
    4
    """
    if not 1 <= read_limit("weight", weight) < math.inf:
        raise OptionError(f"The weight must be a finite number of 1 or more, not {weight}.")
    run = Run(successors, options)
    return _best_first(start, run, is_goal, heuristic, lambda cost, h: cost + weight * max(h, 0))


def greedy(
    start: State,
    successors: Successors[State],
    is_goal: IsGoal[State],
    heuristic: Heuristic[State] | None = None,
    **options: Unpack[Options],
) -> Result[State]:
    """Find some path, by always expanding the state that looks nearest to a goal.

    Args:
        start, successors, is_goal, heuristic, **options: As for `astar`.

    Returns:
        The path and the counts.

    Raises:
        InputError: As for `astar`.

    >>> greedy(1, lambda n: [(n + 1, 1), (n * 2, 1)], lambda n: n == 10, lambda n: abs(10 - n)).path
    [1, 2, 4, 8, 9, 10]
    """
    return _best_first(start, Run(successors, options), is_goal, heuristic, lambda _, h: h, reopen=False)


def _best_first(
    start: State,
    run: Run[State],
    is_goal: IsGoal[State],
    heuristic: Heuristic[State] | None,
    priority: Callable[[float, float], float],
    reopen: bool = True,
) -> Result[State]:
    estimate_of = checked(heuristic)
    reached: dict[State, Step[State]] = {start: (start, 0, 0)}
    # Ties go to the lower estimate, then to the older entry, so that states are never compared.
    frontier: list[tuple[float, float, int, float, State]] = [(0, estimate_of(start), 0, 0, start)]
    while frontier:
        _, estimate, _, cost, state = heapq.heappop(frontier)
        if cost > reached[state][1]:
            continue
        # Tested as it is taken, not as it is made: a cheaper way to the goal may still have been waiting.
        if is_goal(state):
            return run.end("found", len(reached), *path_to(state, start, reached))
        if ending := run.limit_reached(len(reached)):
            return run.end(ending, len(reached))
        for child, step in run.expand(state, cost, estimate):
            known, child_cost = reached.get(child), cost + step
            # Reopening a state that is reached more cheaply keeps A* right when a heuristic is inconsistent.
            if known is None or (reopen and child_cost < known[1]):
                reached[child] = (state, child_cost, step)
                estimate = estimate_of(child)
                heapq.heappush(
                    frontier, (priority(child_cost, estimate), estimate, run.generated, child_cost, child)
                )
    return run.end("exhausted", len(reached))
