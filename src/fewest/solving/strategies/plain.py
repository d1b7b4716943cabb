"""Runs one of the searches of `fewest.search` on a puzzle, in plain Python."""

import itertools
import math
import time
from collections.abc import Callable, Iterator
from functools import partial

from fewest import search
from fewest.model.algorithms import Algorithm
from fewest.model.arrays import Array
from fewest.model.errors import OptionError
from fewest.model.limits import Limits
from fewest.model.option_names import option
from fewest.model.progress import Searching, report
from fewest.model.query import Query
from fewest.model.rules import Rules
from fewest.model.search_state import MEMORY_LIMIT, TIME_LIMIT, SearchState
from fewest.solving.strategies.strategy import Strategy

BYTES_PER_STATE = 400
"""Beside the position itself: its entries in the table of parents and in the frontier, as they grow."""

BYTES_PER_PATH_STATE = 1400
"""Depth-first search also keeps two suspended generators for each state of its path."""

REPORT_EVERY = 4096
LIMITS = {
    "time-limit": TIME_LIMIT,
    "state-limit": MEMORY_LIMIT,
    "depth-limit": "The depth limit",
    "exhausted": "The end of the search",
}


class PlainSearch(Strategy):
    def search(
        self, row: Array, state: SearchState, query: Query, limits: Limits, save: Callable[[], None]
    ) -> None:
        if len(row) > 256:
            raise OptionError(
                f"This algorithm takes puzzles of up to 256 cells or points. Leave out {option('algorithm')}."
            )
        setup = self._setup
        rules, algorithm, estimate = setup.puzzle.rules, setup.options.algorithm, setup.estimator()
        state.heuristic = setup.heuristic.name if setup.heuristic else None
        per_state = len(row) + (BYTES_PER_PATH_STATE if algorithm.kind == "depth-first" else BYTES_PER_STATE)
        watcher = _Watcher(rules, state, setup.proves)
        result = _function(algorithm)(
            row.tobytes(),
            watcher.successors,
            rules.is_goal,
            estimate,
            time_limit=limits.seconds,
            state_limit=max(setup.budget - setup.tiers.held_bytes, 0) // per_state,
            trace=watcher.trace,
        )
        state.seconds = result.seconds
        if result.path is None:
            state.stopped_by = LIMITS[result.ending]
            return
        path = tuple(
            next(move for move, child in rules.successors(before) if child == after)
            for before, after in itertools.pairwise(result.path)
        )
        if setup.proves:
            state.lower_bound, state.solutions = len(path), [path]
        else:
            state.offer(path)
        state.finished = True


class _Watcher:
    """Keeps the search state up to date while a search runs."""

    def __init__(self, rules: Rules, state: SearchState, proves: bool) -> None:
        self._rules, self._state, self._proves, self._started = rules, state, proves, time.perf_counter()

    def successors(self, position: bytes) -> Iterator[tuple[bytes, int]]:
        for _, child in self._rules.successors(position):
            self._state.generated += 1
            yield child, 1

    def trace(self, _position: bytes, cost: float, estimate: float) -> None:
        state = self._state
        # A search that proves expands no node whose cost and estimate add up to more than a shortest solution.
        if self._proves:
            state.lower_bound = max(state.lower_bound, math.floor(cost + estimate))
        state.expanded += 1
        if state.expanded % REPORT_EVERY == 0:
            state.seconds = time.perf_counter() - self._started
            report(Searching(state.lower_bound, state.generated, state.seconds, None))


def _function(algorithm: Algorithm) -> Callable[..., search.Result[bytes]]:
    function = getattr(
        search, "ida_star" if algorithm.kind == "idastar" else algorithm.kind.replace("-", "_")
    )
    if algorithm.parameter is None:
        return function
    return partial(function, **{"weight" if algorithm.informed else "depth_limit": algorithm.parameter})
