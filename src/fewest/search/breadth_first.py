"""Breadth-first search."""

from collections import deque
from typing import Unpack

from fewest.search.run import Heuristic, IsGoal, Options, Result, Run, State, Step, Steps, Successors, path_to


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
    return run.finish(breadth_first_steps(start, run, is_goal))


def breadth_first_steps(start: State, run: Run[State], is_goal: IsGoal[State]) -> Steps[State]:
    reached: dict[State, Step[State]] = {start: (start, 0, 0)}
    frontier, goals, tracer = deque([start]), [start] * bool(is_goal(start)), run.tracer
    if tracer:
        tracer.wait(start, tracer.make(start, None, 0, 0, 0), 0)
    while frontier and not goals:
        if ending := run.limit_reached(len(reached)):
            return run.end(ending, len(reached))
        state = frontier.popleft()
        cost, node = reached[state][1], tracer.take(state) if tracer else None
        for child, step in run.expand(state, cost):
            if child not in reached:
                reached[child] = (state, cost + step, step)
                if tracer and node:
                    tracer.wait(child, tracer.make(child, node, cost + step, 0, node.f + 1), run.generated)
                # No later path has fewer steps, so the goal can be tested as it is made.
                if is_goal(child):
                    goals = [child]
                    break
                frontier.append(child)
        if node:
            yield node
    if not goals:
        return run.end("exhausted", len(reached))
    if tracer:
        yield tracer.reach_goal(tracer.take(goals[0]))
    return run.end("found", len(reached), *path_to(goals[0], start, reached))
