"""IDA* with a compiled kernel, on threads, a GPU or a cluster."""

import math
from collections.abc import Callable, Iterator
from functools import cached_property, partial

from fewest.engine.ida.batch_pass import batch_pass
from fewest.engine.ida.by_cost import CostDeepening
from fewest.engine.ida.deepening import Deepening, UpperBounds
from fewest.engine.suboptimal.upper_bounds import Improver, first_solution
from fewest.model.arrays import Array, Path, Position, as_rows
from fewest.model.kernel import BatchResults
from fewest.model.limits import Limits
from fewest.model.puzzle import GrowingSolver, SuboptimalSolver
from fewest.model.query import Query
from fewest.model.rules import direct_solutions
from fewest.model.search_state import SearchState
from fewest.model.traits import bound_step
from fewest.solving.hardware import choose_backend
from fewest.solving.setup import Setup
from fewest.solving.strategies.rehearsal import rehearse
from fewest.solving.strategies.strategy import Strategy
from fewest.solving.strategies.suboptimal import prepared_solver, warmed_up
from fewest.system import understudy
from fewest.tables.memory import PROCESS_BYTES


class TextbookIda(Strategy):
    """Its node counts are for comparison with the papers', so no upper bound may spare it an iteration."""

    engine, can_list = "textbook", True

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self._backend, self.can_resume = choose_backend(setup), setup.proves

    def search(
        self, row: Array, state: SearchState, query: Query, limits: Limits, save: Callable[[], None]
    ) -> None:
        bounds = self._upper_bounds(row, state, query, limits)
        direct = partial(direct_solutions, self._setup.puzzle.rules, row)
        deepening = Deepening(
            row,
            state,
            query,
            limits,
            admissible=self._setup.proves,
            upper_bounds=bounds,
            save=save,
            direct=direct,
        )
        deepening.run(self._backend)

    def load_tables(self) -> None:
        """It compiles the searches too, so that nothing is left to wait for."""
        super().load_tables()
        rules, kernel = self._setup.puzzle.rules, self._setup.tiers.kernel(0, 0)
        row = as_rows([rules.goal])[0]
        kernel.warm_up_batch(row)
        kernel.warm_up(row)
        kernel.estimates(row[None])

    def _upper_bounds(self, row: Array, state: SearchState, query: Query, limits: Limits) -> UpperBounds:
        return UpperBounds()


class TunedIda(TextbookIda):
    """The default. It adds a batch pass for easy positions, and upper bounds for hard ones."""

    engine = "tuned"

    def batch_pass(self, rows: Array, spans: Array, limits: Limits) -> Iterator[BatchResults]:
        setup = self._setup
        # The understudy is a process like this one, and its memory counts too.
        has_room = limits.threads > 1 and setup.budget > 2 * PROCESS_BYTES and not setup.tiers.is_loaded
        rehearsal = partial(rehearse, setup.puzzle, setup.options, setup.budget, limits.seconds < math.inf)
        understudy.offer(rehearsal if has_room and not limits.on_gpu and limits.scheduler is None else None)
        return batch_pass(rows, spans, self._backend, limits)

    def instant_solution(self, position: Position) -> Path | None:
        if loaded := vars(self).get("_suboptimal") or vars(self).get("_last_resort"):
            return first_solution(loaded.improve(position), Limits(0.0, is_timed=True))
        return self._setup.puzzle.solvers.instant_solution(position)

    def load_tables(self) -> None:
        super().load_tables()
        if self._suboptimal is None and isinstance(self._last_resort, GrowingSolver):
            self._last_resort.load_tables()

    def _upper_bounds(self, row: Array, state: SearchState, query: Query, limits: Limits) -> UpperBounds:
        # On a card, an upper bound that nobody will see takes longer to find than it saves.
        solver = self._suboptimal if query.takes_unproven or not limits.on_gpu else None
        if solver is None and query.takes_unproven and (limits.seconds < math.inf or state.within > 1):
            solver = self._last_resort
        steps = solver.improve(tuple(row.tolist())) if solver else iter(())
        return Improver(row, steps, state, limits, closes=query.takes_unproven)

    @cached_property
    def _suboptimal(self) -> SuboptimalSolver | None:
        puzzle = self._setup.puzzle
        solver = puzzle.solvers.quick_suboptimal(self._setup.resources)
        return solver and warmed_up(solver, puzzle.rules)

    @cached_property
    def _last_resort(self) -> SuboptimalSolver:
        """It takes a second to prepare, which only a time limit justifies."""
        return prepared_solver(self._setup)


class CostIda(TunedIda):
    """Once the least cost is proven, the usual iterations list the solutions from there."""

    def search(
        self, row: Array, state: SearchState, query: Query, limits: Limits, save: Callable[[], None]
    ) -> None:
        if not state.solutions:
            one = Query(longest=query.longest, takes_unproven=query.takes_unproven)
            bounds = self._upper_bounds(row, state, one, limits)
            deepening = CostDeepening(row, state, one, limits, upper_bounds=bounds, save=save)
            deepening.least_step = bound_step(self._setup.puzzle.rules.traits)
            deepening.run(self._backend)
            state.pending = None if state.finished else state.pending
        if state.solutions and query.wants_many:
            # The first may stand in another order than the list has it.
            state.solutions, state.finished = state.solutions * (state.pending is not None), False
            super().search(row, state, query, limits, save)

    def batch_pass(self, rows: Array, spans: Array, limits: Limits) -> Iterator[BatchResults]:
        return Strategy.batch_pass(self, rows, spans, limits)
