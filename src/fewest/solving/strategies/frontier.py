"""The default for a puzzle whose paths meet all the time: a search that remembers its states."""

import itertools
import math
from collections.abc import Callable
from typing import cast

from fewest.engine.clock import Clock, LimitError
from fewest.engine.frontier.both_ends import BYTES_PER_PARENT, BothEnds
from fewest.engine.frontier.cluster import Cluster
from fewest.engine.frontier.tree import Guide, Tree
from fewest.engine.stride import GROWTH, Stride
from fewest.model.algorithms import Algorithm
from fewest.model.arrays import Array, as_rows
from fewest.model.kernel import NO_SOLUTION, Estimator, LayerKernel
from fewest.model.limits import Limits
from fewest.model.option_names import option
from fewest.model.query import LISTED_WITH_SLACK, Query
from fewest.model.search_state import MEMORY_LIMIT, SearchState
from fewest.solving.setup import finite_or_inf
from fewest.solving.strategies.plain import PlainSearch
from fewest.solving.strategies.strategy import Strategy
from fewest.states.store import bytes_per_row
from fewest.system.workers import Workers

BATCH_SIZE = 16_384


class Remembering(Strategy):
    """Once a subclass has proven the least cost, it lists solutions from the cluster under that bound."""

    engine, can_list = "frontier", True

    def search(
        self, row: Array, state: SearchState, query: Query, limits: Limits, save: Callable[[], None]
    ) -> None:
        clock = Clock(state, limits.seconds)
        try:
            self._find_one(row, clock, query, limits)
            if state.solutions and query.wants_many:
                self._list(row, clock, query)
            state.finished |= state.lower_bound > query.longest
        except LimitError as limit:
            state.stopped_by = limit.args[0]
        finally:
            clock.count()

    def _find_one(self, row: Array, clock: Clock, query: Query, limits: Limits) -> None:
        raise NotImplementedError

    def _list(self, row: Array, clock: Clock, query: Query) -> None:
        setup, state, rules = self._setup, clock.state, self._setup.puzzle.rules
        state.finished, least = False, state.lower_bound
        estimates = setup.batch_estimator() if self._is_guided(row) else None
        cluster = Cluster(rules.graph(row), row, clock, setup.spare_bytes, least + query.slack, estimates)
        # Moves that do not touch each other can be made in more orders than any list could hold.
        most = int(query.most_sought) if query.most_sought < math.inf else LISTED_WITH_SLACK + 1
        totals = range(least, least + query.slack + 1)
        paths = (path for total in totals for path in cluster.paths(total, rules.wastes_turns))
        for count, path in enumerate(itertools.islice(paths, most)):
            state.solutions[count:] = [path]
        if len(state.solutions) == most and query.most_sought == math.inf:
            state.solutions.pop()
            raise LimitError(f"The limit of {most - 1:,} solutions (see {option('max_solutions')})")
        state.finished = True

    def _is_guided(self, row: Array) -> bool:
        return True

    def _tables(self, clock: Clock, expected_nodes: int) -> Estimator:
        clock.count()
        tables = self._setup.tiers.estimator(expected_nodes, clock.seconds_left)
        clock.skip()
        return tables


class ByLayers(Remembering):
    """Compiled breadth-first search. Where the kernel has estimates, it runs in passes under a rising bound."""

    def load_tables(self) -> None:
        super().load_tables()
        row = as_rows([self._setup.puzzle.usual_start or self._setup.puzzle.rules.goal])[0]
        self.search(row, SearchState(), Query(longest=1), Limits(), lambda: None)

    def _find_one(self, row: Array, clock: Clock, query: Query, limits: Limits) -> None:
        from fewest.engine.frontier.layers import shortest_path  # It imports Numba.

        state, stride, step, nodes = clock.state, Stride(), 1, 0
        with Workers(limits.threads) as workers:
            while not state.finished and state.lower_bound <= query.longest:
                kernel = cast(LayerKernel, self._tables(clock, int(GROWTH * nodes)))
                if kernel.heuristic != state.heuristic:
                    stride.forget()
                packing = kernel.packing(row)
                clock.skip()
                state.heuristic = None if packing.estimate is None else kernel.heuristic
                state.prove(packing.estimate or 0)
                bound = min(
                    NO_SOLUTION if packing.estimate is None else state.lower_bound + step - 1, query.longest
                )
                before, budget = state.expanded, self._setup.spare_bytes
                if (path := shortest_path(packing, clock, budget, workers, bound, query.longest)) is not None:
                    state.prove_with(path)
                self._setup.tiers.charge(nodes := state.expanded - before)
                step = stride.after(nodes)
                del kernel, packing  # Two sets of tables might not fit.

    def _is_guided(self, row: Array) -> bool:
        return cast(LayerKernel, self._setup.tiers.estimator(0, 0)).packing(row).estimate is not None


class ByBothEnds(Remembering):
    def _find_one(self, row: Array, clock: Clock, query: Query, limits: Limits) -> None:
        state, room = clock.state, self._setup.spare_bytes // (bytes_per_row(row) + BYTES_PER_PARENT)
        for _ in BothEnds(self._setup.puzzle.rules, row, state, room).steps():
            if state.finished or state.lower_bound > query.longest:
                return
            clock.tick()
        if not state.finished:
            raise LimitError(MEMORY_LIMIT)

    def _is_guided(self, row: Array) -> bool:
        return False


class ByPlainSearch(Remembering):
    """The textbook's A*, for a heuristic that is a Python function."""

    engine = "plain"

    def _find_one(self, row: Array, clock: Clock, query: Query, limits: Limits) -> None:
        try:
            PlainSearch(self._setup, Algorithm("astar")).search(row, clock.state, query, limits, lambda: None)
        finally:
            clock.skip()


class ByFormula(Remembering):
    """Where the heuristic is exact, and the puzzle's own solver meets it."""

    engine = "formula"

    def _find_one(self, row: Array, clock: Clock, query: Query, limits: Limits) -> None:
        setup, state = self._setup, clock.state
        state.prove(setup.estimator()(row.tolist()))
        if state.lower_bound <= query.longest:
            state.offer(next(setup.puzzle.solvers.suboptimal(setup.resources).improve(tuple(row.tolist()))))
            state.settle()


class ByCosts(Remembering):
    """A* in batches. It starts again whenever its work has paid for stronger tables."""

    def _find_one(self, row: Array, clock: Clock, query: Query, limits: Limits) -> None:
        while not self._with_these_tables(row, clock, query):
            pass

    def _with_these_tables(self, row: Array, clock: Clock, query: Query) -> bool:
        """Return whether the search came to its end."""
        from fewest.engine.frontier.best_first import best_first  # It imports Numba.

        setup, state, heuristic = self._setup, clock.state, self._setup.heuristic
        assert heuristic
        tables = self._tables(clock, 0) if heuristic.table_sets else None
        estimates = (
            (lambda rows: finite_or_inf(tables.estimates(rows))) if tables else setup.batch_estimator()
        )
        state.heuristic, charged = tables.heuristic if tables else heuristic.name, state.expanded
        guide = Guide(estimates, heuristic.admissible, BATCH_SIZE)
        tree = Tree(setup.puzzle.rules.graph(row), guide, row, clock, setup.spare_bytes)
        for _ in best_first(tree, state.within, is_greedy=False):
            if state.lower_bound > query.longest:
                return True
            setup.tiers.charge(state.expanded - charged)
            charged = state.expanded
            if tables and setup.tiers.has_earned_more(clock.seconds_left):
                return False
        state.finished |= state.unproven is not None
        state.settle()
        return True
