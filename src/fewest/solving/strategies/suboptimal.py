"""The algorithm `subgoals`: the first answer of the puzzle's suboptimal solver."""

import time
from collections.abc import Callable
from functools import cached_property

from fewest.engine.suboptimal.upper_bounds import first_solution
from fewest.model.arrays import Array
from fewest.model.errors import OptionError
from fewest.model.limits import Limits
from fewest.model.option_names import option
from fewest.model.puzzle import NoSolutions, SuboptimalSolver
from fewest.model.query import Query
from fewest.model.rules import Rules
from fewest.model.search_state import MEMORY_LIMIT, SearchState
from fewest.solving.setup import Setup
from fewest.solving.strategies.strategy import Strategy


class Suboptimal(Strategy):
    engine = "subgoals"

    def search(
        self, row: Array, state: SearchState, query: Query, limits: Limits, save: Callable[[], None]
    ) -> None:
        solver, started = self._solver, time.perf_counter()
        state.offer(first_solution(solver.improve(tuple(row.tolist())), limits))
        state.finished, state.seconds = state.unproven is not None, time.perf_counter() - started
        if not state.finished and not (limits.is_timed and state.seconds > limits.seconds):
            state.stopped_by = MEMORY_LIMIT

    def load_tables(self) -> None:
        _ = self._solver

    @cached_property
    def _solver(self) -> SuboptimalSolver:
        puzzle = self._setup.puzzle
        if isinstance(solver := puzzle.solvers.suboptimal(self._setup.resources), NoSolutions):
            raise OptionError(f"subgoals does not serve this puzzle. Leave out {option('algorithm')}.")
        return warmed_up(solver, puzzle.rules)


class OnlyBounds(Suboptimal):
    """The default where no kernel serves. Its answer is proven only if it meets the heuristic's value."""

    def search(
        self, row: Array, state: SearchState, query: Query, limits: Limits, save: Callable[[], None]
    ) -> None:
        super().search(row, state, query, limits, save)
        state.lower_bound = int(self._setup.estimator()(row.tolist()))
        if not state.settle() and state.finished:
            state.finished, state.stopped_by = False, "The limit on a searched board's size"


def warmed_up(solver: SuboptimalSolver, rules: Rules) -> SuboptimalSolver:
    """Solving the goal compiles the solver before any clock starts."""
    first_solution(solver.improve(rules.goal), Limits())
    return solver


def prepared_solver(setup: Setup) -> SuboptimalSolver:
    return warmed_up(setup.puzzle.solvers.suboptimal(setup.resources), setup.puzzle.rules)
