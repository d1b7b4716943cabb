"""Starts the search that an `Algorithm` names."""

import math

from fewest.model.algorithms import Algorithm
from fewest.model.errors import OptionError
from fewest.model.option_names import option
from fewest.search.best_first import best_first_steps
from fewest.search.breadth_first import breadth_first_steps
from fewest.search.depth_first import deepening_steps, depth_first_steps
from fewest.search.recursive import rbfs_steps
from fewest.search.run import Heuristic, IsGoal, Run, State, Steps, Ties, checked


def steps_of(
    algorithm: Algorithm,
    start: State,
    run: Run[State],
    is_goal: IsGoal[State],
    heuristic: Heuristic[State],
    ties: Ties,
) -> Steps[State]:
    kind = algorithm.kind
    if kind in ("dijkstra", "astar", "weighted-astar", "greedy"):
        return best_first_steps(
            start, run, is_goal, heuristic, None if kind == "greedy" else algorithm.weight, ties
        )
    if kind == "rbfs":
        return rbfs_steps(start, run, is_goal, heuristic, ties)
    if ties is not None:
        raise OptionError(
            f"{kind} tries the moves in their order, and has no ties. Leave out {option('ties')}."
        )
    if kind == "breadth-first":
        return breadth_first_steps(start, run, is_goal)
    if kind == "depth-first":
        return depth_first_steps(
            start, run, is_goal, math.inf if algorithm.parameter is None else algorithm.parameter
        )
    return deepening_steps(
        start, run, is_goal, checked(heuristic) if algorithm.informed else None, algorithm.weight
    )
