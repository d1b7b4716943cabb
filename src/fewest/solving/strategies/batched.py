"""Searches that ask their heuristic about many positions at once: a beam, and A* as in DeepCubeA."""

import math
import time
from abc import abstractmethod
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from fewest.model.arrays import Array
from fewest.model.errors import OptionError
from fewest.model.limits import Limits
from fewest.model.progress import Searching, report
from fewest.model.query import Query
from fewest.model.search_state import MEMORY_LIMIT, TIME_LIMIT, SearchState
from fewest.solving.setup import Setup
from fewest.solving.strategies.strategy import Strategy

DEFAULT_WIDTH, DEFAULT_WEIGHT = 1000, 2.0
DEEPEST_BEAM, DEEPER_PER_MOVE = 1000, 10
"""A beam gives up after this many moves, and so many more for each that a simple bound calls for."""

ROUNDING = 1e-4
"""An estimate that is meant to be a whole number may be this much above it."""

DEEPER_FIRST = 1e-9
"""Taken off a priority for each move made, it breaks ties toward the goal."""

MOST_CELLS_AT_ONCE = 1 << 22


class _LimitError(Exception):
    """Its argument names the limit."""


class _Children(NamedTuple):
    nodes: Array
    estimates: Array


class _Search:
    """The nodes of one search. It keeps the counts, the clock and the best solution in the state."""

    def __init__(self, setup: Setup, row: Array, state: SearchState, limits: Limits) -> None:
        from fewest.engine.frontier import NodeStore  # It imports Numba.

        assert setup.heuristic
        self.rules, self.state, self._limits = setup.puzzle.rules, state, limits
        self._estimate, self.is_admissible = setup.batch_estimator(), setup.heuristic.admissible
        self.store = NodeStore(row, max(setup.budget - setup.tiers.held_bytes, 0))
        rows = min(setup.heuristic.batch_size, MOST_CELLS_AT_ONCE // len(row))
        self.most_parents = max(rows // len(self.rules.move_numbers), 1)
        self._started = math.inf

    def start(self) -> _Children:
        root = np.zeros(1, np.int64)
        self.store.admit(root[:0], *self.rules.children(self.store.rows(root[:0])))  # Compiles off the clock.
        self._started = time.perf_counter()
        return self._judge(root)

    def expand(self, parents: Array) -> _Children:
        state = self.state
        self.count_time()
        report(Searching(state.lower_bound, state.generated, state.seconds, None, state.best))
        if state.seconds > self._limits.seconds:
            raise _LimitError(TIME_LIMIT)
        children, legal = self.rules.children(self.store.rows(parents))
        if (nodes := self.store.admit(parents, children, legal)) is None:
            raise _LimitError(MEMORY_LIMIT)
        state.expanded += len(parents)
        state.generated += int(np.count_nonzero(legal))
        return self._judge(nodes)

    def count_time(self) -> None:
        self.state.seconds = max(time.perf_counter() - self._started, 0)

    def prove(self, bound: float) -> None:
        """No solution is shorter than this, unless it is one that is known."""
        state = self.state
        if (least := min(bound, math.inf if state.best is None else state.best)) < math.inf:
            state.lower_bound = max(state.lower_bound, math.ceil(least - ROUNDING))

    def _judge(self, nodes: Array) -> _Children:
        rows = self.store.rows(nodes)
        for node in nodes[self.rules.at_goal(rows)].tolist():
            self.state.offer(tuple(self.rules.move_numbers[action] for action in self.store.actions_to(node)))
        return _Children(nodes, self._estimate(rows) if len(rows) else np.zeros(0))


class _Batched(Strategy):
    engine = "batched"

    def search(
        self, row: Array, state: SearchState, query: Query, limits: Limits, save: Callable[[], None]
    ) -> None:
        setup, search = self._setup, _Search(self._setup, row, state, limits)
        assert setup.heuristic
        own_bound = setup.puzzle.solvers.lower_bound(tuple(row.tolist()))
        state.heuristic, state.lower_bound = setup.heuristic.name, own_bound
        try:
            root = search.start()
            search.prove(root.estimates[0] if search.is_admissible else 0)
            self._run(search, root)
            state.finished, state.stopped_by = state.unproven is not None, "The end of the search"
        except _LimitError as limit:
            state.stopped_by = limit.args[0]
        finally:
            search.count_time()
        if state.best is not None and state.best < state.lower_bound:
            raise OptionError(
                f"The heuristic {state.heuristic} is declared admissible, but it claims {state.lower_bound} moves "
                f"where {state.best} are enough. Leave out admissible."
            )
        if state.unproven is not None and state.best == state.lower_bound:
            state.solutions, state.finished = [state.unproven], True

    @abstractmethod
    def _run(self, search: _Search, root: _Children) -> None: ...


class Beam(_Batched):
    """Keeps the best few positions of each depth, and never returns to one that it has kept."""

    def _run(self, search: _Search, root: _Children) -> None:
        width, level, is_whole = (
            int(self._setup.options.algorithm.parameter or DEFAULT_WIDTH),
            root.nodes,
            True,
        )
        for depth in range(1, DEEPEST_BEAM + DEEPER_PER_MOVE * search.state.lower_bound):
            if search.state.unproven is not None or not len(level):
                return
            # Until it has dropped a position, a beam is a breadth-first search.
            search.prove(depth * is_whole)
            first, parts = search.store.count, []
            for start in range(0, len(level), search.most_parents):
                parts.append(search.expand(level[start : start + search.most_parents]))
                if search.state.unproven is not None:
                    return
            level, estimates = map(np.concatenate, zip(*parts, strict=True))
            if len(level) > width:
                best = np.sort(np.argpartition(estimates, width - 1)[:width])
                level, is_whole = search.store.keep_only(level[best], first), False
        raise _LimitError("The limit on a beam's depth")


class BatchedBestFirst(_Batched):
    """A*, weighted A* or greedy search. It ends when no waiting position comes before the best solution."""

    def _run(self, search: _Search, root: _Children) -> None:
        from fewest.engine.frontier import Queue

        algorithm, state, queue = self._setup.options.algorithm, search.state, Queue(search.store)
        weight = 1.0 if algorithm.kind == "astar" else algorithm.parameter or DEFAULT_WEIGHT
        per_move, (nodes, estimates) = float(algorithm.kind != "greedy"), root
        while True:
            queue.push(
                nodes, (per_move - DEEPER_FIRST) * search.store.costs(nodes) + weight * estimates.clip(0)
            )
            if search.is_admissible and per_move:
                search.prove(queue.least / weight)
            # Lengths are whole numbers, so a priority above the next shorter one cannot lead to that.
            if state.best is not None and (not per_move or queue.least > state.best - 1 + ROUNDING):
                return
            if not len(parents := queue.pop(search.most_parents)):
                return
            nodes, estimates = search.expand(parents)
