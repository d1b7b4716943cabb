"""The default for a permutation puzzle that has no pattern databases, for its size or for its wildcards."""

import time
from collections.abc import Callable
from functools import cached_property

from fewest.engine.frontier.both_ends import BYTES_PER_PARENT, BothEnds
from fewest.engine.suboptimal.upper_bounds import Improver
from fewest.model.arrays import Array
from fewest.model.limits import Limits
from fewest.model.progress import Searching, report
from fewest.model.puzzle import GrowingSolver, SuboptimalSolver
from fewest.model.query import Query
from fewest.model.search_state import MEMORY_LIMIT, SearchState
from fewest.solving.strategies.strategy import Strategy
from fewest.solving.strategies.suboptimal import prepared_solver
from fewest.states.store import bytes_per_row

MOST_BYTES = 2_000_000_000
FIRST_STEPS, PROOF_SHARE = 4, 0.15


class WithoutTables(Strategy):
    """Breadth-first search from both ends proves short solutions, and gives the lower bound."""

    engine = "both ends"

    def search(
        self, row: Array, state: SearchState, query: Query, limits: Limits, save: Callable[[], None]
    ) -> None:
        rules, started = self._setup.puzzle.rules, time.perf_counter()
        room = min(self._setup.budget, MOST_BYTES) // (bytes_per_row(row) + BYTES_PER_PARENT)
        proof = BothEnds(rules, row, state, room).steps()
        for _ in zip(range(FIRST_STEPS), proof, strict=False):
            state.seconds = time.perf_counter() - started
        if state.finished:
            return
        steps = self._solver.improve(tuple(row.tolist())) if query.takes_unproven else iter(())
        started = time.perf_counter() - state.seconds
        improver = Improver(row, steps, state, limits, closes=True)
        improver.open()
        share = PROOF_SHARE if query.takes_unproven else 1
        for work, seconds in (
            (proof, share * limits.seconds),
            (iter(improver.step, False), limits.seconds),
            (proof, limits.seconds),
        ):
            while not state.finished and time.perf_counter() - started < seconds and next(work, False):
                state.seconds = time.perf_counter() - started
                report(Searching(state.lower_bound, state.generated, state.seconds, None, state.best, None))
                state.settle()
                state.finished |= state.lower_bound > query.longest
        state.seconds = time.perf_counter() - started
        state.settle()
        if not state.finished and state.seconds < limits.seconds:
            state.stopped_by = MEMORY_LIMIT

    def load_tables(self) -> None:
        if isinstance(self._solver, GrowingSolver):
            self._solver.load_tables()

    @cached_property
    def _solver(self) -> SuboptimalSolver:
        return prepared_solver(self._setup)
