"""Searches a position that free turns let start in several ways. All its starts deepen together."""

import math
from collections.abc import Callable, Iterator

import numpy as np

from fewest.model.arrays import Array, Path, Position
from fewest.model.errors import OptionError
from fewest.model.kernel import NO_SOLUTION
from fewest.model.limits import Limits
from fewest.model.option_names import option
from fewest.model.query import Query
from fewest.model.rules import direct_solutions
from fewest.model.search_state import SearchState
from fewest.solving.setup import Setup
from fewest.solving.strategies.ida import TextbookIda
from fewest.solving.strategies.strategy import Strategy


class ManyStarts(Strategy):
    engine = "many starts"

    def __init__(self, setup: Setup, strategy: Strategy) -> None:
        super().__init__(setup)
        if not isinstance(strategy, TextbookIda):
            raise OptionError(
                f"{option('free')} needs IDA* with a compiled heuristic, as the default is. Leave out one or the other."
            )
        self._strategy, self._rules = strategy, setup.puzzle.rules

    def search(
        self, row: Array, state: SearchState, query: Query, limits: Limits, save: Callable[[], None]
    ) -> None:
        starts = np.unique(self._rules.starts(row[None])[:, 0], axis=0)
        searches = [(start, SearchState()) for start in starts[self._rules.solvable(starts)]]
        while True:
            start, own = min(searches, key=lambda search: (search[1].lower_bound, not search[1].solutions))
            state.lower_bound = own.lower_bound
            if state.is_near_enough or own.lower_bound > min(query.longest, NO_SOLUTION - 1):
                break
            one_iteration = Query(longest=own.lower_bound, takes_unproven=query.takes_unproven)
            if not self._run(start, own, one_iteration, limits, state):
                return
        if state.settle() and query.wants_many:
            state.finished = False
            for paths in self._by_length(row, searches, query, limits, state):
                if paths is None:
                    return
                state.solutions += [path for path in paths if path != state.unproven]
                if len(state.solutions) >= query.most_sought:
                    break
        state.finished = True

    def check(self, query: Query) -> None:
        self._strategy.check(query)

    def instant_solution(self, position: Position) -> Path | None:
        return (
            self._strategy.instant_solution(position)
            if self._rules.solvable(np.array([position]))[0]
            else None
        )

    def load_tables(self) -> None:
        self._strategy.load_tables()

    def _by_length(
        self,
        row: Array,
        searches: list[tuple[Array, SearchState]],
        query: Query,
        limits: Limits,
        state: SearchState,
    ) -> Iterator[list[Path] | None]:
        """The solutions of each length in turn, or None once time is up."""
        shortest, known = state.lower_bound, set[Path]()
        for length in range(shortest, shortest + 1 + query.slack * (shortest > 0)):
            for start, searched in searches:
                own, every = SearchState(searched.lower_bound), Query(math.inf, query.slack, longest=length)
                is_whole = own.lower_bound > length or self._run(start, own, every, limits, state)
                new = [path for path in own.solutions if len(path) == length and path not in known]
                known.update(new)
                yield direct_solutions(self._rules, row, new)
                if not is_whole:
                    yield None

    def _run(self, start: Array, own: SearchState, query: Query, limits: Limits, state: SearchState) -> bool:
        """Search one start on the clock of all. Return whether it got to its end."""
        expanded, generated = own.expanded, own.generated
        own.seconds, own.finished = state.seconds, False
        try:
            self._strategy.search(start, own, query, limits, lambda: None)
        finally:
            state.expanded += own.expanded - expanded
            state.generated += own.generated - generated
            state.seconds, state.stopped_by = own.seconds, own.stopped_by
            state.heuristic = own.heuristic or state.heuristic
            state.offer(own.solutions[0] if own.solutions else own.unproven)
        return own.finished
