"""A *cluster* is all that one position can reach. Once it is listed, one search backward gives every distance in it."""

import math
from collections.abc import Callable, Iterator
from functools import cache

import numpy as np

from fewest.engine.clock import Clock, LimitError
from fewest.engine.frontier.breadth_first import NEVER
from fewest.model.arrays import Array, Path
from fewest.model.graph import Graph
from fewest.model.search_state import MEMORY_LIMIT
from fewest.states.store import StateStore, bytes_per_row

CELLS_AT_ONCE = 1 << 21
BYTES_PER_NODE, BYTES_PER_EDGE = 24, 40
"""At the worst moment, which is while the edges are turned round."""
STEPS_PER_TICK = 4096


class Cluster:
    """It needs no trait. Under a `bound` it has only the states that may lie on a solution of at most that cost."""

    def __init__(
        self,
        graph: Graph,
        row: Array,
        clock: Clock,
        budget: int,
        bound: float = math.inf,
        estimates: Callable[[Array], Array] | None = None,
    ) -> None:
        self._graph, self._clock, self._bound, self._estimates = graph, clock, bound, estimates
        start = graph.states_of(row[None])
        self._per_state, self._budget = bytes_per_row(start[0]) + BYTES_PER_NODE, budget
        self.store = StateStore(start[0], min(max(budget // self._per_state, 1), NEVER // 4))
        self.store.add(start)
        self._costs = np.zeros(self.store.room, np.int32)
        self._edges, self._edge_count = [np.zeros((3, 0), np.int32)], 0
        waiting, step = np.zeros(1, np.int64), max(CELLS_AT_ONCE // (graph.branching * start.shape[1]), 1)
        while len(waiting):
            parts = [self._expand(waiting[at : at + step]) for at in range(0, len(waiting), step)]
            waiting = np.unique(np.concatenate(parts))
        self.distances = self._backward()
        """By state: the least cost to a goal, or `NEVER`."""

    def paths(self, total: int, is_wasteful: Callable[[Path], bool]) -> Iterator[Path]:
        """Every solution of exactly this cost that passes no position twice, and has no wasteful pair of moves.

        Moves of cost 0 could wander for long, so they are taken only by one shortest way to each position.
        """
        is_goal = self._graph.at_goal(self.store[: self.store.count])
        if is_goal[0]:
            yield from [()] * (total == 0)
            return
        edges_from = cache(self._edges_from)

        @cache
        def steps(start: int) -> list[tuple[Path, int, int]]:
            """Each is some moves that are free, and then one that costs or reaches a goal."""
            ways, found = {start: Path()}, []
            for node in (queue := [start]):
                for move, child, cost in edges_from(node):
                    if cost or (is_goal[child] and child not in ways):
                        found.append(((*ways[node], move), child, cost))
                    if not cost and child not in ways:
                        ways[child] = (*ways[node], move)
                        queue += [child] * (not is_goal[child])
            return found

        passed, stack, tried = {0: None}, [(iter(steps(0)), 0, Path())], 0
        while stack:
            if (tried := tried + 1) % STEPS_PER_TICK == 0:
                self._clock.tick()
            untried, spent, path = stack[-1]
            if (step := next(untried, None)) is None:
                stack.pop()
                passed.popitem()
                continue
            moves, child, cost = step
            if (
                spent + cost + self.distances[child] > total
                or child in passed
                or is_wasteful(path[-1:] + moves)
            ):
                continue
            if is_goal[child]:
                yield from [path + moves] * (spent + cost == total)
            else:
                passed[child] = None
                stack.append((iter(steps(child)), spent + cost, path + moves))

    def _edges_from(self, node: int) -> list[list[int]]:
        edges = self._graph.edges(self.store[node : node + 1])
        children = self.store.find(edges.children)
        return np.array([edges.moves, children, edges.costs])[:, children >= 0].T.tolist()

    def _expand(self, parents: Array) -> Array:
        """Return the children that are to be expanded, some of them again since they are now reached more cheaply."""
        store, known, state = self.store, self.store.count, self._clock.state
        is_bounded = self._bound < math.inf
        self._clock.tick()
        if is_bounded:  # No solution goes on from a goal.
            parents = parents[~self._graph.at_goal(store[parents])]
        rows, places, _, steps = self._graph.edges(store[parents])
        state.expanded += len(parents)
        state.generated += len(rows)
        sources = parents[places]
        costs = (self._costs[sources] + steps) * is_bounded
        guesses = self._estimates(self._graph.rows_of(rows)) if self._estimates and len(rows) else 0
        kept = np.flatnonzero(costs + guesses <= self._bound)
        self._edge_count += len(kept)
        if (known + len(kept)) * self._per_state + self._edge_count * BYTES_PER_EDGE > self._budget:
            raise LimitError(MEMORY_LIMIT)
        children, costs = store.add(rows[kept]), costs[kept]
        self._edges.append(np.array([sources[kept], children, steps[kept]], np.int32))
        self._costs[known : store.count] = NEVER
        cheaper = costs < self._costs[children]
        np.minimum.at(self._costs, children[cheaper], costs[cheaper].astype(np.int32))
        return children[cheaper]

    def _backward(self) -> Array:
        """In waves, each from the states whose distance the last has lowered."""
        edges, self._edges = np.concatenate(self._edges, axis=1), []
        order, count = np.argsort(edges[1]), self.store.count
        sources, costs = edges[0, order], edges[2, order]
        firsts = np.r_[0, np.cumsum(np.bincount(edges[1], minlength=count))]
        distances = np.where(self._graph.at_goal(self.store[:count]), 0, NEVER)
        wave = np.flatnonzero(distances == 0)
        while len(wave):
            self._clock.tick()
            sizes = firsts[wave + 1] - firsts[wave]
            places = np.arange(sizes.sum()) + np.repeat(firsts[wave] - np.cumsum(sizes) + sizes, sizes)
            before, totals = sources[places], np.repeat(distances[wave], sizes) + costs[places]
            lower = totals < distances[before]
            np.minimum.at(distances, before[lower], totals[lower])
            wave = np.unique(before[lower])
        return distances
