"""Breadth-first search from a position and from its goal, a layer at a time from the end that has fewer rows."""

import itertools
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from fewest.model.arrays import Array, Path
from fewest.model.extras import Ends
from fewest.model.rules import Rules
from fewest.model.search_state import SearchState
from fewest.model.traits import Trait
from fewest.states.store import StateStore

CELLS_PER_STEP, BYTES_PER_PARENT = 1 << 20, 8
FORWARD, BACKWARD, NO_PARENT = 0, 1, -1


class _Layer(NamedTuple):
    """The numbers of its rows."""

    first: int
    end: int

    @property
    def size(self) -> int:
        return self.end - self.first


class BothEnds:
    """It assumes unit costs. Unless moves can be undone and the goals be listed, it searches from the position
    alone."""

    def __init__(self, rules: Rules, row: Array, state: SearchState, room: int) -> None:
        ends = rules.ends(row) if Trait.INVERSES in rules.traits else Ends(row[None], None)
        self._graph, self._ends, self._state = rules.graph(row), ends, state
        self._moves, goals = self._graph.branching, ends.starts[:0] if ends.goals is None else ends.goals
        self._store = StateStore(ends.starts[0], max(room, len(ends.starts) + len(goals)))
        self._parents = np.empty(self._store.room, np.int64)
        self._store.add(ends.starts)
        self._layers = [_Layer(0, self._store.count)]
        met = self._store.add(goals) < self._layers[FORWARD].end
        self._layers.append(_Layer(self._layers[FORWARD].end, self._store.count))
        self._parents[: self._store.count] = NO_PARENT
        self.rows_ahead = 0  # About so many are still to be generated from the layer in hand.
        self._is_solved = bool(
            met.any() if ends.goals is not None else self._graph.at_goal(ends.starts).any()
        )

    def steps(self) -> Iterator[bool]:
        """Search for a few milliseconds at a time, until the state is finished or the store is full.

        A layer that does not fit is still looked through, though it is not kept.
        """
        state, store, is_whole = self._state, self._store, True
        if self._is_solved:
            state.prove_with(())
        for length in itertools.count(1):
            if state.finished or not is_whole:
                return
            state.prove(length)
            side = self._next_side()
            layer, first = self._layers[side], store.count
            if not layer.size:
                state.prove_unsolvable(store.count)
                return
            step = max(CELLS_PER_STEP // (self._moves * self._ends.starts.shape[1]), 1)
            for start in range(layer.first, layer.end, step):
                if state.finished:
                    return
                is_whole = self._expand(side, start, min(start + step, layer.end), keeps=is_whole)
                self.rows_ahead = max(layer.end - start - step, 0) * state.generated // state.expanded
                yield True
            self._layers[side] = _Layer(first, store.count)
            if not state.finished:
                state.prove(length + 1)

    def _next_side(self) -> int:
        sizes = [layer.size for layer in self._layers]
        return BACKWARD if self._ends.goals is not None and sizes[BACKWARD] < sizes[FORWARD] else FORWARD

    def _expand(self, side: int, start: int, stop: int, keeps: bool) -> bool:
        """Return whether the children were kept."""
        state, store, known = self._state, self._store, self._store.count
        rows, parents, _, _ = self._graph.edges(store[start:stop])
        parents, keeps = start + parents, keeps and known + len(rows) <= store.room
        numbers = store.add(rows) if keeps else store.find(rows)
        self._parents[numbers[numbers >= known]] = parents[numbers >= known]
        state.expanded += stop - start
        state.generated += len(rows)
        # Had a child been in any earlier layer of the other end, the two would have met before.
        other = self._layers[1 - side]
        is_met = (
            self._graph.at_goal(rows)
            if self._ends.goals is None
            else (other.first <= numbers) & (numbers < other.end)
        )
        for child in np.flatnonzero(is_met)[:1]:
            beyond = rows[child, None] if self._ends.goals is None else self._way_back(numbers[child])
            way = np.concatenate([self._way_back(parents[child])[::-1], beyond])
            state.prove_with(self._path_along(way if side == FORWARD else way[::-1]))
        return keeps

    def _way_back(self, number: int) -> Array:
        numbers = [number]
        while (parent := self._parents[numbers[-1]]) != NO_PARENT:
            numbers.append(parent)
        return self._store[np.array(numbers)]

    def _path_along(self, way: Array) -> Path:
        edges = self._graph.edges(way[:-1])
        leading_on = np.flatnonzero((edges.children == way[1:][edges.parents]).all(axis=1))
        firsts = np.unique(edges.parents[leading_on], return_index=True)[1]
        return tuple(edges.moves[leading_on[firsts]].tolist())
