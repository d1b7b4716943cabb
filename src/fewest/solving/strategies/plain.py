"""Runs one of the searches of `fewest.search` on a puzzle."""

import itertools
import math
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from fewest import search
from fewest.model.algorithms import Algorithm
from fewest.model.arrays import Position
from fewest.model.errors import OptionError
from fewest.model.progress import Report, Searching
from fewest.model.puzzle import Puzzle
from fewest.model.search_state import TIME_LIMIT, SearchState

BYTES_PER_STATE = 400
"""Beside the position itself: its entries in the table of parents and in the frontier, as they grow."""

BYTES_PER_PATH_STATE = 1400
"""Depth-first search also keeps two suspended generators for each state of its path."""

REPORT_EVERY = 4096
LIMITS = {
    "time-limit": TIME_LIMIT,
    "state-limit": "The memory limit",
    "depth-limit": "The depth limit",
    "exhausted": "The end of the search",
}


@dataclass
class PlainSearch:
    """Keeps `state` up to date as it goes, so that Ctrl-C loses nothing."""

    puzzle: Puzzle
    algorithm: Algorithm
    proves: bool
    state: SearchState
    report: Report
    _started: float = 0.0

    def run(
        self, position: Position, heuristic: Callable[[Sequence[int]], float], seconds: float, budget: int
    ) -> None:
        if len(position) > 256:
            raise OptionError("This algorithm takes boards of up to 256 cells. Leave out --algorithm.")
        state, goal = self.state, bytes(self.puzzle.goal)
        per_state = len(goal) + (
            BYTES_PER_PATH_STATE if self.algorithm.kind == "depth-first" else BYTES_PER_STATE
        )
        options = {"time_limit": seconds, "state_limit": max(budget, 0) // per_state, "trace": self._trace}
        self._started = time.perf_counter()
        result = _function(self.algorithm)(
            bytes(position), self._successors, goal.__eq__, heuristic, **options
        )
        state.seconds = result.seconds
        if result.path is None:
            state.stopped_by = LIMITS[result.ending]
            return
        path = tuple(
            next(move for move, child in self.puzzle.successors(state) if child == after)
            for state, after in itertools.pairwise(result.path)
        )
        if self.proves:
            state.lower_bound, state.solutions = len(path), [path]
        else:
            state.offer(path)
        state.finished = True

    def _successors(self, state: bytes) -> Iterator[tuple[bytes, int]]:
        for _, child in self.puzzle.successors(state):
            self.state.generated += 1
            yield child, 1

    def _trace(self, _state: bytes, cost: float, estimate: float) -> None:
        state = self.state
        # A search that proves expands nothing dearer, by cost and estimate, than a shortest solution.
        if self.proves:
            state.lower_bound = max(state.lower_bound, math.floor(cost + estimate))
        state.expanded += 1
        if state.expanded % REPORT_EVERY == 0:
            state.seconds = time.perf_counter() - self._started
            self.report(Searching(state.lower_bound, state.generated, state.seconds, None))


def _function(algorithm: Algorithm) -> Callable[..., search.Result[bytes]]:
    function = getattr(
        search, "ida_star" if algorithm.kind == "idastar" else algorithm.kind.replace("-", "_")
    )
    if algorithm.parameter is None:
        return function
    return partial(function, **{"weight" if algorithm.informed else "depth_limit": algorithm.parameter})
