"""A*, weighted A* and greedy search, many nodes at a time as in DeepCubeA."""

import math
from collections.abc import Iterator

from fewest.engine.frontier.tree import Tree
from fewest.model.search_state import ROUNDING
from fewest.states.queue import Queue


def best_first(tree: Tree, weight: float, is_greedy: bool) -> Iterator[None]:
    """It yields after each batch, and ends when no waiting state comes before the best solution. Ties go to the
    deeper node."""
    state, queue = tree.state, Queue(tree.store.room)
    nodes, estimates = tree.start()
    while True:
        if tree.guide.is_admissible:  # It has shown that the others are dead ends.
            nodes, estimates = nodes[estimates < math.inf], estimates[estimates < math.inf]
        costs = tree.costs[nodes].astype(float)
        queue.push(nodes, costs * (not is_greedy) + weight * estimates.clip(0), -costs)
        if tree.guide.is_admissible and not is_greedy:
            state.prove(queue.least / weight)
        # Costs are whole numbers, so a priority above the next lower one cannot lead to that.
        if state.best is not None and (is_greedy or queue.least > state.best - 1 + ROUNDING):
            is_bounded = tree.guide.is_admissible and not is_greedy
            if not is_bounded or state.best < state.lower_bound or state.is_within(weight):
                return
        if not len(parents := queue.pop(tree.most_parents)):
            if state.best is None:
                state.prove_unsolvable(tree.store.count)
            return
        nodes, estimates = tree.expand(parents)
        yield
