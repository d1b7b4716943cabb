"""The nodes of a search that is led by a heuristic, which it asks about many rows at once."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from fewest.engine.clock import Clock, LimitError
from fewest.engine.frontier.breadth_first import NEVER
from fewest.model.arrays import Array, Path
from fewest.model.graph import Edges, Graph
from fewest.model.search_state import MEMORY_LIMIT
from fewest.states.store import StateStore, bytes_per_row

BYTES_PER_NODE = 40
"""Beside its row: its origin, its cost, and its place in a queue."""
MOST_CELLS_AT_ONCE = 1 << 22
MOVE_BITS = 32


class Guide(NamedTuple):
    estimates: Callable[[Array], Array]
    is_admissible: bool
    batch_size: int
    of_moves: Callable[[Array, Edges], Array] | None = None
    """Judges the children from their parents' rows, so that `estimates` is not needed."""
    adds_up: bool = False  # A child's estimate is then on top of its parent's.


class Judged(NamedTuple):
    nodes: Array
    estimates: Array


class Tree:
    """Each state once, with the cheapest way to it that is known. Counts and solutions go to the clock's state."""

    def __init__(self, graph: Graph, guide: Guide, row: Array, clock: Clock, budget: int) -> None:
        self.guide, self.state, self._graph, self._clock = guide, clock.state, graph, clock
        root = graph.states_of(row[None])
        room = min(max(budget // (bytes_per_row(root[0]) + BYTES_PER_NODE), 1), NEVER // 4)
        self.store = StateStore(root[0], room, is_compiled=True)
        self.costs = np.zeros(room, np.int32)
        self._origins = np.zeros(room, np.int64)  # The parent's number, and below it the move's.
        self._sums = np.zeros(room * guide.adds_up, np.float32)
        most = guide.batch_size * (graph.branching if guide.of_moves else 1)
        self.most_parents = max(min(most, MOST_CELLS_AT_ONCE // len(row)) // graph.branching, 1)
        # Whatever the first calls compile stays off the clock.
        self.store.add(root)
        self.store.forget_from(1)

    def start(self) -> Judged:
        self._clock.skip()
        root = self._judge(np.zeros(1, np.int64), np.zeros(1) if self.guide.of_moves else None)
        self.state.prove(root.estimates[0] if self.guide.is_admissible else 0)
        return root

    def expand(self, parents: Array) -> Judged:
        """The children that are new, or are now reached more cheaply."""
        state, store, known = self.state, self.store, self.store.count
        self._clock.tick()
        edges = self._graph.edges(store[parents])
        if known + len(edges.children) > store.room:
            raise LimitError(MEMORY_LIMIT)
        state.expanded += len(parents)
        state.generated += len(edges.children)
        nodes = store.add(edges.children)
        self.costs[known : store.count] = NEVER
        costs = self.costs[parents][edges.parents] + edges.costs
        better = np.flatnonzero(costs < self.costs[nodes])
        nodes, costs = nodes[better], costs[better]
        origins = parents[edges.parents[better]] << MOVE_BITS | edges.moves[better]
        # Of several ways to one node, the one that is written last wins: the cheapest, and of those the first.
        order = np.argsort(costs, kind="stable")[::-1]
        self.costs[nodes[order]], self._origins[nodes[order]] = costs[order], origins[order]
        won = self._origins[nodes] == origins
        if not self.guide.of_moves:
            return self._judge(nodes[won], None)
        estimates = self.guide.of_moves(np.ascontiguousarray(store[parents]), edges)[better[won]]
        if self.guide.adds_up:
            self._sums[nodes[won]] = estimates = estimates + self._sums[origins[won] >> MOVE_BITS]
        return self._judge(nodes[won], estimates)

    def keep_only(self, kept: Array, first: int) -> Array:
        """Forget the nodes from `first` on, but for some. Return the new numbers of those."""
        rows = self.store[kept]
        self.store.forget_from(first)
        nodes = self.store.add(rows)
        self.costs[nodes], self._origins[nodes] = self.costs[kept], self._origins[kept]
        if self.guide.adds_up:
            self._sums[nodes] = self._sums[kept]
        return nodes

    def _judge(self, nodes: Array, estimates: Array | None) -> Judged:
        states = np.ascontiguousarray(self.store[nodes])
        for node in nodes[self._graph.at_goal(states)].tolist():
            self.state.offer(self._path_to(node))
        if estimates is None:
            estimates = self.guide.estimates(self._graph.rows_of(states)) if len(states) else np.zeros(0)
        return Judged(nodes, estimates)

    def _path_to(self, node: int) -> Path:
        moves = []
        while node:
            node, move = divmod(int(self._origins[node]), 1 << MOVE_BITS)
            moves.append(move)
        return tuple(moves[::-1])
