"""The textbook searches, over plain callables and any hashable state.

All but `bidirectional` are called as `search(start, successors, is_goal, heuristic, **options)`, which `astar`
explains. None of them recurses, so a path may be of any length.
"""

from fewest.search.best_first import astar, dijkstra, greedy, weighted_astar
from fewest.search.both_ends import bidirectional
from fewest.search.breadth_first import breadth_first
from fewest.search.checker import Flaw, Verdict, check_heuristic
from fewest.search.depth_first import depth_first, ida_star, iterative_deepening
from fewest.search.recursive import rbfs
from fewest.search.run import Result

__all__ = [
    "Flaw",
    "Result",
    "Verdict",
    "astar",
    "bidirectional",
    "breadth_first",
    "check_heuristic",
    "depth_first",
    "dijkstra",
    "greedy",
    "ida_star",
    "iterative_deepening",
    "rbfs",
    "weighted_astar",
]
