"""Breadth-first search that holds the rows themselves."""

from collections.abc import Callable, Iterator

import numpy as np

from fewest.model.arrays import Array
from fewest.states.store import ROWS_PER_CALL, StateStore

Children = Callable[[Array], tuple[Array, Array]]
"""As the rules have it: by row and action, the row after it, and whether that is legal."""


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


def legal_children(children: Children, rows: Array) -> tuple[Array, Array]:
    """All children in one array, and for each its place among all pairs of a row and an action."""
    after, legal = children(rows)
    after, places = after.reshape(legal.size, rows.shape[1]), np.flatnonzero(legal)
    return after if len(places) == legal.size else after.take(places, axis=0), places
