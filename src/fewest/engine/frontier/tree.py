"""The nodes of a search that is led by a heuristic, which it asks about many rows at once."""

import math
import time
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from fewest.engine.frontier.breadth_first import legal_children
from fewest.model.arrays import Array, Path
from fewest.model.progress import Searching, report
from fewest.model.rules import Rules
from fewest.model.search_state import MEMORY_LIMIT, TIME_LIMIT, SearchState
from fewest.states.store import StateStore, bytes_per_row

NEVER = np.iinfo(np.int32).max
BYTES_PER_NODE = 36
"""Beside its row: its origin, its cost, and its place in a queue."""
MOST_CELLS_AT_ONCE = 1 << 22


class LimitError(Exception):
    """Its argument names the limit."""


class Guide(NamedTuple):
    estimates: Callable[[Array], Array]
    is_admissible: bool
    batch_size: int


class Judged(NamedTuple):
    nodes: Array
    estimates: Array


class Tree:
    """Each row once, with the cheapest way to it that is known. The counts and solutions go to the state."""

    def __init__(
        self, rules: Rules, guide: Guide, root: Array, state: SearchState, budget: int, seconds: float
    ) -> None:
        self.rules, self.guide, self.state, self._seconds = rules, guide, state, seconds
        room = min(max(budget // (bytes_per_row(root) + BYTES_PER_NODE), 1), NEVER // 4)
        self.store, self._moves = StateStore(root, room, is_compiled=True), len(rules.move_numbers)
        self.costs = np.zeros(room, np.int32)
        self._origins = np.zeros(room, np.int64)  # The parent's number times the moves, plus the action.
        self.most_parents = max(min(guide.batch_size, MOST_CELLS_AT_ONCE // len(root)) // self._moves, 1)
        # Whatever the first calls compile stays off the clock.
        rules.children(root[None])
        self.store.add(root[None])
        self.store.forget_from(1)
        self._started = math.inf

    def start(self) -> Judged:
        self._started = time.perf_counter()
        root = self._judge(np.zeros(1, np.int64))
        self.state.prove(root.estimates[0] if self.guide.is_admissible else 0)
        return root

    def expand(self, parents: Array) -> Judged:
        """The children that are new, or are now reached more cheaply."""
        state, store, known = self.state, self.store, self.store.count
        self.count_time()
        report(Searching(state.lower_bound, state.generated, state.seconds, None, state.best))
        if state.seconds > self._seconds:
            raise LimitError(TIME_LIMIT)
        rows, places = legal_children(self.rules.children, store[parents])
        if known + len(rows) > store.room:
            raise LimitError(MEMORY_LIMIT)
        state.expanded += len(parents)
        state.generated += len(rows)
        nodes = store.add(rows)
        self.costs[known : store.count] = NEVER
        costs = np.repeat(self.costs[parents] + 1, self._moves)[places]
        better = np.flatnonzero(costs < self.costs[nodes])
        nodes, costs = nodes[better], costs[better]
        origins = (parents[:, None] * self._moves + np.arange(self._moves)).ravel()[places[better]]
        # Of several ways to one node, the one that is written last wins: the cheapest, and of those the first.
        order = np.argsort(costs, kind="stable")[::-1]
        self.costs[nodes[order]], self._origins[nodes[order]] = costs[order], origins[order]
        return self._judge(nodes[self._origins[nodes] == origins])

    def keep_only(self, kept: Array, first: int) -> Array:
        """Forget the nodes from `first` on, but for some. Return the new numbers of those."""
        rows = self.store[kept]
        self.store.forget_from(first)
        nodes = self.store.add(rows)
        self.costs[nodes], self._origins[nodes] = self.costs[kept], self._origins[kept]
        return nodes

    def count_time(self) -> None:
        self.state.seconds = max(time.perf_counter() - self._started, 0)

    def _judge(self, nodes: Array) -> Judged:
        rows = np.ascontiguousarray(self.store[nodes])
        for node in nodes[self.rules.at_goal(rows)].tolist():
            self.state.offer(self._path_to(node))
        return Judged(nodes, self.guide.estimates(rows) if len(rows) else np.zeros(0))

    def _path_to(self, node: int) -> Path:
        moves = []
        while node:
            node, action = divmod(int(self._origins[node]), self._moves)
            moves.append(self.rules.move_numbers[action])
        return tuple(moves[::-1])
