"""Dijkstra, A*, weighted A* and greedy search: one loop, which differs only in the order of its frontier."""

import heapq
from typing import Any, Unpack

from fewest.search.run import (
    Heuristic,
    IsGoal,
    Options,
    Result,
    Run,
    State,
    Step,
    Steps,
    Successors,
    Ties,
    checked,
    path_to,
    read_ties,
    read_weight,
)


def dijkstra(
    start: State,
    successors: Successors[State],
    is_goal: IsGoal[State],
    heuristic: Heuristic[State] | None = None,
    *,
    ties: Ties = None,
    **options: Unpack[Options],
) -> Result[State]:
    """Find a cheapest path, by always expanding the cheapest state.

    Args:
        start, successors, is_goal, heuristic, ties, **options: As for `astar`. The heuristic is ignored.

    Returns:
        The path and the counts.

    Raises:
        InputError: As for `astar`.

    >>> roads = {"a": [("b", 1), ("c", 5)], "b": [("c", 1)]}
    >>> dijkstra("a", roads.get, lambda town: town == "c").path
    ['a', 'b', 'c']
    """
    run = Run(successors, options)
    return run.finish(best_first_steps(start, run, is_goal, None, 1, ties))


def astar(
    start: State,
    successors: Successors[State],
    is_goal: IsGoal[State],
    heuristic: Heuristic[State] | None = None,
    *,
    ties: Ties = None,
    **options: Unpack[Options],
) -> Result[State]:
    """Find a cheapest path, if the heuristic never overestimates. It need not be consistent.

    Args:
        start: The first state. A state is anything hashable.
        successors: Given a state, it yields pairs of a next state and the cost of that step, which is 0 or more.
        is_goal: Given a state, it tells whether that is a goal.
        heuristic: Given a state, it estimates the cost that remains. Without one, the estimate is 0.
        ties: Which of equal nodes is first: `"lowest-h"` (the default), `"oldest"`, `"newest"`, `"alphabetical"`, or
            the least by your own function of a state. What is still equal goes to the oldest.
        **options: `time_limit` (seconds), `node_limit` (states expanded) and `state_limit` (states held) stop the
            search. `trace(state, cost, estimate)` is called as each state is expanded. A `trace` with one parameter
            is given the rows of `Solver.trace` instead, with the state as `position`.

    Returns:
        The path and the counts.

    Raises:
        InputError: A limit, a step's cost or an estimate is no usable number.

    >>> astar(0, lambda n: [(n + 1, 1), (n - 1, 1)], lambda n: n == 3, lambda n: abs(3 - n)).expanded
    3
    """
    return weighted_astar(start, successors, is_goal, heuristic, weight=1, ties=ties, **options)


def weighted_astar(
    start: State,
    successors: Successors[State],
    is_goal: IsGoal[State],
    heuristic: Heuristic[State] | None = None,
    *,
    weight: float = 2,
    ties: Ties = None,
    **options: Unpack[Options],
) -> Result[State]:
    """Find a path of at most `weight` times the least cost, if the heuristic never overestimates.

    Args:
        start, successors, is_goal, heuristic, ties, **options: As for `astar`.
        weight: By how much the estimates are multiplied. It is 1 or more.

    Returns:
        The path and the counts.

    Raises:
        InputError: As for `astar`.

    >>> weighted_astar(1, lambda n: [(n + 1, 1), (n * 2, 1)], lambda n: n == 10, lambda n: n != 10, weight=3).cost
    4
    """
    run = Run(successors, options)
    return run.finish(best_first_steps(start, run, is_goal, heuristic, read_weight(weight), ties))


def greedy(
    start: State,
    successors: Successors[State],
    is_goal: IsGoal[State],
    heuristic: Heuristic[State] | None = None,
    *,
    ties: Ties = None,
    **options: Unpack[Options],
) -> Result[State]:
    """Find some path, by always expanding the state that looks nearest to a goal.

    Args:
        start, successors, is_goal, heuristic, ties, **options: As for `astar`.

    Returns:
        The path and the counts.

    Raises:
        InputError: As for `astar`.

    >>> greedy(1, lambda n: [(n + 1, 1), (n * 2, 1)], lambda n: n == 10, lambda n: abs(10 - n)).path
    [1, 2, 4, 8, 9, 10]
    """
    run = Run(successors, options)
    return run.finish(best_first_steps(start, run, is_goal, heuristic, None, ties))


def best_first_steps(
    start: State,
    run: Run[State],
    is_goal: IsGoal[State],
    heuristic: Heuristic[State] | None,
    weight: float | None,
    ties: Ties,
) -> Steps[State]:
    """Without a weight it is greedy."""
    estimate_of, tie_of, tracer, node = checked(heuristic), read_ties(ties), run.tracer, None
    reached: dict[State, Step[State]] = {start: (start, 0, 0)}
    # The count in each entry settles the last ties, so that states are never compared.
    frontier: list[tuple[float, Any, int, float, float, State]] = []

    def push(state: State, cost: float) -> None:
        estimate = estimate_of(state)
        priority = estimate if weight is None else cost + weight * max(estimate, 0)
        entry = (priority, tie_of(state, estimate, run.generated), run.generated, cost, estimate, state)
        heapq.heappush(frontier, entry)
        if tracer:
            tracer.wait(state, tracer.make(state, node, cost, estimate, priority), entry)

    push(start, 0)
    while frontier:
        _, _, _, cost, estimate, state = heapq.heappop(frontier)
        if cost > reached[state][1]:
            continue
        # Tested as it is taken, not as it is made: a cheaper way to the goal may still have been waiting.
        if is_goal(state):
            if tracer:
                yield tracer.reach_goal(tracer.take(state))
            return run.end("found", len(reached), *path_to(state, start, reached))
        if ending := run.limit_reached(len(reached)):
            return run.end(ending, len(reached))
        node = tracer.take(state) if tracer else None
        for child, step in run.expand(state, cost, estimate):
            known = reached.get(child)
            # Reopening a state that is reached more cheaply keeps A* right when a heuristic is inconsistent.
            if known is None or (weight is not None and cost + step < known[1]):
                reached[child] = (state, cost + step, step)
                push(child, cost + step)
        if node:
            yield node
    return run.end("exhausted", len(reached))
