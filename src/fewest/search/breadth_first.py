"""Breadth-first search."""

from collections import deque
from typing import Unpack

from fewest.search.run import Heuristic, IsGoal, Options, Result, Run, State, Step, Successors, path_to


def breadth_first(
    start: State,
    successors: Successors[State],
    is_goal: IsGoal[State],
    heuristic: Heuristic[State] | None = None,
    **options: Unpack[Options],
) -> Result[State]:
    """Find a path with the fewest steps. It is the cheapest only if all steps cost the same.

    Args:
        start, successors, is_goal, heuristic, **options: As for `astar`. The heuristic is ignored.

    Returns:
        The path and the counts.

    Raises:
        InputError: As for `astar`.

    >>> breadth_first(1, lambda n: [(n + 1, 1), (n * 2, 1)], lambda n: n == 10).path
    [1, 2, 4, 5, 10]
    """
    run = Run(successors, options)
    reached: dict[State, Step[State]] = {start: (start, 0, 0)}
    if is_goal(start):
        return run.end("found", 1, [start], 0)
    frontier = deque([start])
    while frontier:
        if ending := run.limit_reached(len(reached)):
            return run.end(ending, len(reached))
        state = frontier.popleft()
        cost = reached[state][1]
        for child, step in run.expand(state, cost):
            if child not in reached:
                reached[child] = (state, cost + step, step)
                # No later path has fewer steps, so the goal can be tested as it is made.
                if is_goal(child):
                    return run.end("found", len(reached), *path_to(child, start, reached))
                frontier.append(child)
    return run.end("exhausted", len(reached))
