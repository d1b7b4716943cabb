"""Recursive best-first search (Korf, 1993), with a list in place of the recursion."""

import math
from dataclasses import dataclass
from typing import Any, Generic, Unpack

from fewest.search.run import (
    Heuristic,
    IsGoal,
    Options,
    Result,
    Run,
    State,
    Steps,
    Successors,
    Ties,
    checked,
    read_ties,
)
from fewest.search.tracer import Node


@dataclass(slots=True)
class _Child(Generic[State]):
    state: State
    cost: float
    estimate: float
    value: float  # No solution through it is cheaper. It rises whenever the search gives up below it.
    tie: Any
    node: Node | None


def rbfs(
    start: State,
    successors: Successors[State],
    is_goal: IsGoal[State],
    heuristic: Heuristic[State] | None = None,
    *,
    ties: Ties = None,
    **options: Unpack[Options],
) -> Result[State]:
    """Find a cheapest path, like `astar` and on the same condition, while holding one path and its siblings.

    Args:
        start, successors, is_goal, heuristic, ties, **options: As for `astar`.

    Returns:
        The path and the counts.

    Raises:
        InputError: As for `astar`.

    >>> rbfs(0, lambda n: [(n + 1, 1), (n - 1, 1)], lambda n: n == 3, lambda n: abs(3 - n)).path
    [0, 1, 2, 3]
    """
    run = Run(successors, options)
    return run.finish(rbfs_steps(start, run, is_goal, heuristic, ties))


def rbfs_steps(
    start: State, run: Run[State], is_goal: IsGoal[State], heuristic: Heuristic[State] | None, ties: Ties
) -> Steps[State]:
    estimate_of, tie_of, tracer = checked(heuristic), read_ties(ties), run.tracer

    def child_of(parent: _Child[State] | None, state: State, cost: float) -> _Child[State]:
        estimate = estimate_of(state)
        value = max(cost + max(estimate, 0), parent.value if parent else 0)
        node = tracer.make(state, parent.node if parent else None, cost, estimate, value) if tracer else None
        return _Child(state, cost, estimate, value, tie_of(state, estimate, run.generated), node)

    # For each depth: the siblings, of which the first is on the path, and the value of the best way elsewhere.
    levels, held = [([child_of(None, start, 0)], math.inf)], 1
    path: dict[State, None] = {}
    while True:
        siblings, limit = levels[-1]
        siblings.sort(key=lambda child: (child.value, child.tie))
        value = siblings[0].value if siblings else math.inf
        if value > limit or value == math.inf:
            held -= len(levels.pop()[0])
            if not levels:
                return run.end("exhausted", held)
            path.popitem()
            levels[-1][0][0].value = value
            continue
        best = siblings[0]
        path[best.state], is_found = None, is_goal(best.state)
        if not is_found and (ending := run.limit_reached(held)):
            return run.end(ending, held)
        if tracer and best.node:
            if best.node.number is not None:  # Its subtree was forgotten, so it is drawn anew.
                best.node = tracer.make(best.state, best.node.parent, best.cost, best.estimate, value)
            tracer.depth = held - len(path)
            yield tracer.reach_goal(tracer.close(best.node)) if is_found else tracer.close(best.node)
        if is_found:
            return run.end("found", held, list(path), best.cost)
        successors = run.expand(best.state, best.cost, best.estimate)
        children = [
            child_of(best, state, best.cost + step) for state, step in successors if state not in path
        ]
        levels.append((children, min([limit, *(each.value for each in siblings[1:2])])))
        held += len(children)
