"""Runs IDA* one iteration at a time, and sets each count beside its predictions."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

from fewest.model.arrays import Position, as_rows
from fewest.model.errors import OptionError, PositionError
from fewest.model.kernel import NO_SOLUTION
from fewest.model.limits import Limits
from fewest.model.query import Query
from fewest.model.rules import is_solvable
from fewest.model.search_state import SearchState
from fewest.solving.searcher import Searcher
from fewest.solving.strategies.ida import TextbookIda

if TYPE_CHECKING:
    from fewest.jobs.predictions import Predictor


@dataclass(frozen=True)
class IterationCount:
    """The nodes of one iteration of IDA*.

    Attributes:
        bound: The iteration looks for solutions of this length.
        by_formula: The nodes that Korf, Reid and Edelkamp's formula expects a whole iteration to expand. It is None
            for a search that prunes in ways that the formula does not know, as the cube's default does.
        by_sampling: The same from a sample of this position's own tree.
        expanded: The nodes that were expanded, or None if the iteration was not run.
        generated: Their successors.
        is_whole: Whether it ran to its end. The last one stops at its first solution, or at the time limit.
    """

    bound: int
    by_formula: int | None
    by_sampling: int | None
    expanded: int | None = None
    generated: int | None = None
    is_whole: bool = False


class IterationCounter:
    """Its iterations always run forward, without upper bounds or weighted passes, so that they can be predicted."""

    def __init__(self, searcher: Searcher) -> None:
        self._setup, self._rules = searcher.setup, searcher.puzzle.rules
        if searcher.engine not in ("tuned", "textbook") or not searcher.setup.proves or self._rules.has_costs:
            raise OptionError(
                "Iterations are counted for IDA* with a compiled, admissible heuristic, and without free "
                "turns or costs. "
                "Choose another algorithm or heuristic, and no costs."
            )
        self._strategy = TextbookIda(searcher.setup)
        self._predictor: Predictor | None = None

    def predict(self, position: Position, bound: int) -> IterationCount:
        from fewest.jobs.predictions import Predictor  # It imports Numba.

        self._check(position)
        kernel, row = self._setup.tiers.kernel(0, math.inf), as_rows([position])[0]
        if not self._predictor or self._predictor.kernel is not kernel:
            self._predictor = Predictor(self._rules, kernel)
        return IterationCount(
            bound, self._predictor.by_formula(row, bound), self._predictor.by_sampling(row, bound)
        )

    def count(self, position: Position, limits: Limits) -> Iterator[IterationCount]:
        self._check(position)
        row, limits = as_rows([position])[0], limits.or_else(self._setup.puzzle.solvers.default_seconds)
        state = SearchState(finished=True)
        while state.finished and not state.solutions and state.lower_bound < NO_SOLUTION:
            bound = max(state.lower_bound, self._setup.tiers.kernel(0, math.inf).estimate(row))
            predicted, state = self.predict(position, bound), SearchState(bound, seconds=state.seconds)
            self._strategy.search(row, state, Query(longest=bound), limits, lambda: None)
            is_whole = state.finished and not state.solutions
            yield IterationCount(
                bound, predicted.by_formula, predicted.by_sampling, state.expanded, state.generated, is_whole
            )

    def _check(self, position: Position) -> None:
        if not is_solvable(self._rules, position):
            raise PositionError(self._rules.why_unsolvable(position))
