"""Depth-first search, and the two searches that repeat it under a rising bound."""

import math
from collections.abc import Iterator
from typing import Unpack

from fewest.search.run import Heuristic, IsGoal, Options, Result, Run, State, Successors, checked, read_limit


def depth_first(
    start: State,
    successors: Successors[State],
    is_goal: IsGoal[State],
    heuristic: Heuristic[State] | None = None,
    *,
    depth_limit: int | None = None,
    **options: Unpack[Options],
) -> Result[State]:
    """Find some path, of at most `depth_limit` steps if that is given.

    Without a limit it remembers every state, so that it ends on any finite graph. With one it holds only
    its path: a state that was too deep on one path may be shallow enough on another.

    Args:
        start, successors, is_goal, heuristic, **options: As for `astar`. The heuristic is ignored.
        depth_limit: The most steps that a path may have.

    Returns:
        The path and the counts.

    Raises:
        InputError: As for `astar`.

    >>> depth_first(1, lambda n: [(n + 1, 1), (n * 2, 1)], lambda n: n == 10, depth_limit=6).path
    [1, 2, 3, 4, 5, 10]
    """
    run, limit = Run(successors, options), read_limit("depth_limit", depth_limit)
    return _descend(start, run, is_goal, None, limit, remember=depth_limit is None)[0]


def iterative_deepening(
    start: State,
    successors: Successors[State],
    is_goal: IsGoal[State],
    heuristic: Heuristic[State] | None = None,
    **options: Unpack[Options],
) -> Result[State]:
    """Find a path with the fewest steps, like `breadth_first`, while holding only one path.

    Args:
        start, successors, is_goal, heuristic, **options: As for `astar`. The heuristic is ignored.

    Returns:
        The path and the counts.

    Raises:
        InputError: As for `astar`.

    >>> iterative_deepening(1, lambda n: [(n + 1, 1), (n * 2, 1)], lambda n: n == 10).path
    [1, 2, 4, 5, 10]
    """
    return _deepen(start, Run(successors, options), is_goal, None, 0)


def ida_star(
    start: State,
    successors: Successors[State],
    is_goal: IsGoal[State],
    heuristic: Heuristic[State] | None = None,
    **options: Unpack[Options],
) -> Result[State]:
    """Find a cheapest path, like `astar` and on the same condition, while holding only one path.

    Args:
        start, successors, is_goal, heuristic, **options: As for `astar`.

    Returns:
        The path and the counts.

    Raises:
        InputError: As for `astar`.

    >>> result = ida_star(0, lambda n: [(n + 1, 1), (n - 1, 1)], lambda n: n == 3, lambda n: abs(3 - n))
    >>> result.cost, result.peak_states
    (3, 4)
    """
    estimate_of = checked(heuristic)
    return _deepen(start, Run(successors, options), is_goal, estimate_of, estimate_of(start))


def _deepen(
    start: State, run: Run[State], is_goal: IsGoal[State], heuristic: Heuristic[State] | None, bound: float
) -> Result[State]:
    while True:
        result, bound = _descend(start, run, is_goal, heuristic, bound, remember=False)
        if result.ending != "depth-limit":
            return result


def _descend(
    start: State,
    run: Run[State],
    is_goal: IsGoal[State],
    heuristic: Heuristic[State] | None,
    bound: float,
    remember: bool,
) -> tuple[Result[State], float]:
    """One pass, and the least value that passed the bound: steps, or with a heuristic, cost plus estimate."""
    path: list[State] = []
    avoided: set[State] = set()
    # For the path's end and each state before it: its cost, and the successors that are still to be tried.
    untried: list[tuple[float, Iterator[tuple[State, float]]]] = [(0, iter([(start, 0)]))]
    next_bound = math.inf
    while untried:
        successor = next(untried[-1][1], None)
        if successor is None:
            untried.pop()
            if path and not remember:
                avoided.remove(path[-1])
            del path[-1:]
            continue
        state, cost = successor[0], untried[-1][0] + successor[1]
        if state in avoided:
            continue
        estimate = heuristic(state) if heuristic else 0
        # An estimate below 0 says no more than 0 does, and would let a dear goal slip under the bound.
        value = cost + max(estimate, 0) if heuristic else len(path)
        if value > bound:
            next_bound = min(next_bound, value)
            continue
        path.append(state)
        avoided.add(state)
        if is_goal(state):
            return run.end("found", len(avoided), path, cost), bound
        if not heuristic and value + 1 > bound:
            next_bound = value + 1
            untried.append((cost, iter(())))
        elif ending := run.limit_reached(len(avoided)):
            return run.end(ending, len(avoided)), bound
        else:
            untried.append((cost, run.expand(state, cost, estimate)))
    return run.end("exhausted" if next_bound == math.inf else "depth-limit", len(avoided)), next_bound
