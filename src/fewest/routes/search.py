"""A* on a map, compiled. Its places are numbered already, so it needs no store of them.

With an estimate of 0 it is Dijkstra's algorithm.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from fewest.compiled.intrinsics import lowest_bit, raw
from fewest.compiled.policy import entry, implements, inline
from fewest.model.arrays import Array
from fewest.states.queue import UNSEEN, Heap, pop, push

NODES_PER_CALL = 500_000
"""Python gets control back this often, so that Ctrl-C works."""

DIAGONAL = round(math.sqrt(2) * 2**36) / 2**36
"""Within 1e-11 of the true cost. Its sums are exact, so equal routes tie and rounding reopens nothing."""


class GridData(NamedTuple):
    width: int
    exits: Array  # By cell: a bit for each direction that is open. The straight ones come first.
    offsets: Array
    guidance: float  # 1 for A*, 0 for Dijkstra.


class GraphData(NamedTuple):
    first_arc: Array
    heads: Array
    weights: Array
    points: Array
    guidance: float  # What a unit of straight-line distance costs at least.


class Search(NamedTuple):
    cost: Array
    parent: Array
    heap: Heap  # By cost plus estimate. The estimate breaks ties.
    explored: Array


def find_path(data: Any, size: int, start: int, goal: int) -> tuple[Array | None, float, Array]:
    """The path's nodes or None, its cost, and the nodes that were expanded."""
    parent, explored = np.empty((2, size), np.int32)
    search = Search(np.empty(size), parent, Heap.for_states(size), explored)
    heap = search.heap.states
    search.cost[start], search.heap.places[start], heap[1] = 0, 1, start
    waiting, expanded = 1, 0
    while True:
        waiting, expanded = _advance(data, search, goal, waiting, expanded)
        if not waiting:
            return None, math.inf, explored[:expanded].copy()
        if heap[1] == goal:
            return (
                heap[: _retrace(parent, start, goal, heap)][::-1].astype(np.int64),
                search.cost[goal],
                explored[:expanded].copy(),
            )


def relax_neighbours(data: Any, search: Search, node: int, goal: int, waiting: int) -> int:
    """Offer each neighbour of a node, and return the size of the heap."""
    raise NotImplementedError("each kind of map supplies this")


def estimate(data: Any, node: int, goal: int) -> float:
    raise NotImplementedError("each kind of map supplies this")


@entry
def _advance(data: Any, search: Search, goal: int, waiting: int, expanded: int) -> tuple[int, int]:
    for _ in range(NODES_PER_CALL):
        if not waiting or raw(search.heap.states)[1] == goal:
            break
        node = pop(search.heap, waiting)
        waiting -= 1
        # Rounding can reopen a node of a graph, so the list could otherwise outgrow its array.
        expanded = min(expanded + 1, len(search.cost))
        search.explored[expanded - 1] = node
        waiting = relax_neighbours(data, search, node, goal, waiting)
    return waiting, expanded


@entry
def _retrace(parent: Array, start: int, node: int, path: Array) -> int:
    path[0], length = node, 1
    while path[length - 1] != start:
        path[length] = parent[path[length - 1]]
        length += 1
    return length


@inline
def _offer(data: Any, search: Search, parent: int, node: int, cost: float, goal: int, waiting: int) -> int:
    if raw(search.heap.places)[node] == UNSEEN or cost < raw(search.cost)[node]:
        raw(search.cost)[node], raw(search.parent)[node] = cost, parent
        rest = estimate(data, node, goal)
        waiting = push(search.heap, waiting, node, cost + rest, rest)
    return waiting


@implements(relax_neighbours, GridData)
def _relax_cell(data: GridData, search: Search, node: int, goal: int, waiting: int) -> int:
    exits, here = raw(data.exits)[node] + 0, raw(search.cost)[node]
    while exits:
        direction = lowest_bit(exits)
        exits &= exits - 1
        cost = here + (1.0 if direction < 4 else DIAGONAL)
        waiting = _offer(data, search, node, node + raw(data.offsets)[direction], cost, goal, waiting)
    return waiting


@implements(estimate, GridData)
def _octile(data: GridData, node: int, goal: int) -> float:
    across, down = abs(node % data.width - goal % data.width), abs(node // data.width - goal // data.width)
    return data.guidance * (abs(across - down) + DIAGONAL * min(across, down))


@implements(relax_neighbours, GraphData)
def _relax_arcs(data: GraphData, search: Search, node: int, goal: int, waiting: int) -> int:
    for arc in range(data.first_arc[node], data.first_arc[node + 1]):
        waiting = _offer(
            data, search, node, data.heads[arc], search.cost[node] + data.weights[arc], goal, waiting
        )
    return waiting


@implements(estimate, GraphData)
def _straight_line(data: GraphData, node: int, goal: int) -> float:
    squares = 0.0
    for axis in range(data.points.shape[1] if data.guidance else 0):
        squares += (data.points[node, axis] - data.points[goal, axis]) ** 2
    return data.guidance * math.sqrt(squares)
