"""Depth-first search, and the two searches that repeat it under a rising bound."""

import math
from collections.abc import Generator, Iterator
from typing import Unpack

from fewest.search.run import (
    Heuristic,
    IsGoal,
    Options,
    Result,
    Run,
    State,
    Steps,
    Successors,
    checked,
    read_limit,
    read_weight,
)
from fewest.search.tracer import Node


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
    run = Run(successors, options)
    return run.finish(depth_first_steps(start, run, is_goal, read_limit("depth_limit", depth_limit)))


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
    run = Run(successors, options)
    return run.finish(deepening_steps(start, run, is_goal, None))


def ida_star(
    start: State,
    successors: Successors[State],
    is_goal: IsGoal[State],
    heuristic: Heuristic[State] | None = None,
    *,
    weight: float = 1,
    **options: Unpack[Options],
) -> Result[State]:
    """Find a cheapest path, like `astar` and on the same condition, while holding only one path.

    Args:
        start, successors, is_goal, heuristic, **options: As for `astar`.
        weight: As for `weighted_astar`. Above 1, the path may cost up to so many times the least.

    Returns:
        The path and the counts.

    Raises:
        InputError: As for `astar`.

    >>> result = ida_star(0, lambda n: [(n + 1, 1), (n - 1, 1)], lambda n: n == 3, lambda n: abs(3 - n))
    >>> result.cost, result.peak_states
    (3, 4)
    """
    run = Run(successors, options)
    return run.finish(deepening_steps(start, run, is_goal, checked(heuristic), read_weight(weight)))


def depth_first_steps(start: State, run: Run[State], is_goal: IsGoal[State], limit: float) -> Steps[State]:
    return (yield from _descend(start, run, is_goal, None, 1, limit, remember=limit == math.inf))[0]


def deepening_steps(
    start: State,
    run: Run[State],
    is_goal: IsGoal[State],
    heuristic: Heuristic[State] | None,
    weight: float = 1,
) -> Steps[State]:
    bound = weight * max(heuristic(start), 0) if heuristic else 0
    while True:
        if run.tracer:
            run.tracer.begin(bound)
        result, bound = yield from _descend(start, run, is_goal, heuristic, weight, bound, remember=False)
        if result.ending != "depth-limit":
            return result


def _descend(
    start: State,
    run: Run[State],
    is_goal: IsGoal[State],
    heuristic: Heuristic[State] | None,
    weight: float,
    bound: float,
    remember: bool,
) -> Generator[Node, None, tuple[Result[State], float]]:
    """One pass, and the least value that passed the bound: steps, or with a heuristic, cost plus estimate."""
    path: list[State] = []
    avoided: set[State] = set()
    # For the path's end and each state before it: its cost, the successors that are still to be tried, and its node.
    untried: list[tuple[float, Iterator[tuple[State, float]], Node | None]] = [(0, iter([(start, 0)]), None)]
    next_bound, tracer = math.inf, run.tracer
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
        value = cost + weight * max(estimate, 0) if heuristic else len(path)
        node = tracer.make(state, untried[-1][2], cost, estimate, value) if tracer else None
        is_found = value <= bound and is_goal(state)
        # Steps are counted before they are taken, so a state at the bound has no successors worth making.
        if not is_found and (beyond := value if heuristic else value + 1) > bound:
            next_bound = min(next_bound, beyond)
            if tracer and node:
                tracer.cut_off(node)
            continue
        path.append(state)
        avoided.add(state)
        if not is_found and (ending := run.limit_reached(len(avoided))):
            return run.end(ending, len(avoided)), bound
        if tracer and node:
            tracer.depth = len(path) - 1
            yield tracer.reach_goal(tracer.close(node)) if is_found else tracer.close(node)
        if is_found:
            return run.end("found", len(avoided), path, cost), bound
        untried.append((cost, run.expand(state, cost, estimate), node))
    return run.end("exhausted" if next_bound == math.inf else "depth-limit", len(avoided)), next_bound
