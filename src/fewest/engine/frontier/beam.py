"""Keeps the best few positions of each depth, and never returns to one that it has kept."""

import numpy as np

from fewest.engine.clock import LimitError
from fewest.engine.frontier.tree import Tree

DEEPEST, DEEPER_PER_MOVE = 1000, 10
"""A beam gives up after this many moves, and so many more for each that a simple bound calls for."""


def beam(tree: Tree, width: int, has_unit_costs: bool) -> None:
    state, level, is_whole = tree.state, tree.start().nodes, has_unit_costs
    for depth in range(1, DEEPEST + DEEPER_PER_MOVE * state.lower_bound):
        if state.unproven is not None or not len(level):
            return
        # Until it has dropped a position, a beam is a breadth-first search.
        state.prove(depth * is_whole)
        first, parts = tree.store.count, []
        for start in range(0, len(level), tree.most_parents):
            parts.append(tree.expand(level[start : start + tree.most_parents]))
            if state.unproven is not None:
                return
        level, estimates = map(np.concatenate, zip(*parts, strict=True))
        if len(level) > width:
            best = np.sort(np.argpartition(estimates, width - 1)[:width])
            level, is_whole = tree.keep_only(level[best], first), False
    raise LimitError("The limit on a beam's depth")
