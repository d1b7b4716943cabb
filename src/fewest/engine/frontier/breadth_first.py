"""Search outward from some states that holds the states themselves: breadth-first, or by cost."""

from collections import defaultdict
from collections.abc import Callable, Iterator

import numpy as np

from fewest.model.arrays import Array
from fewest.model.graph import Edges
from fewest.states.store import ROWS_PER_CALL, StateStore

Children = Callable[[Array], tuple[Array, Array]]
"""As the rules have it: by row and action, the row after it, and whether that is legal."""

NEVER = np.iinfo(np.int32).max
"""A cost that no state has."""


def layers_from(starts: Array, children: Children, room: int) -> Iterator[Array]:
    """Yield the rows at each distance. Raises `OutOfRoomError` if the next layer might make over `room` in all."""
    store, first = StateStore(starts[0], room), 0
    store.add(starts)
    step = max(min(ROWS_PER_CALL, room // 8) // children(starts[:1])[1].size, 1)
    while first < store.count:
        layer, first = store[first : store.count], store.count
        yield layer
        for start in range(0, len(layer), step):
            rows, legal = children(layer[start : start + step])
            # An illegal move gives its parent again, which takes room for a moment and is then dropped.
            store.add(rows.reshape(legal.size, -1))


def layers_by_cost(starts: Array, edges_of: Callable[[Array], Edges], room: int) -> Iterator[Array]:
    """Likewise by Dijkstra's method, with a bucket for each cost. A layer may be empty, though not the last."""
    store, costs = StateStore(starts[0], max(room, len(starts))), np.zeros(max(room, len(starts)), np.int32)
    buckets: defaultdict[int, list[Array]] = defaultdict(list, {0: [np.unique(store.add(starts))]})
    step, yielded = max(min(ROWS_PER_CALL, room // 8) // 16, 1), 0

    def expand(numbers: Array, cost: int) -> None:
        known, edges = store.count, edges_of(store[numbers])
        children = store.add(edges.children)
        costs[known : store.count] = NEVER
        for each in np.unique(edges.costs).tolist():
            cheaper = np.unique(children[(edges.costs == each) & (cost + each < costs[children])])
            if len(cheaper):
                costs[cheaper] = cost + each
                buckets[cost + each].append(cheaper)

    while buckets:
        cost, layer = min(buckets), []
        while cost in buckets:  # Moves of cost 0 fill it again.
            numbers = np.concatenate(buckets.pop(cost))
            layer.append(numbers[costs[numbers] == cost])
            for start in range(0, len(layer[-1]), step):
                expand(layer[-1][start : start + step], cost)
        if len(numbers := np.concatenate(layer)):
            yield from [starts[:0]] * (cost - yielded)
            yield store[numbers]
            yielded = cost + 1
