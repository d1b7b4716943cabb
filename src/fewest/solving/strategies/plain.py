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
from fewest.model.search_state import TIME_LIMIT, Findings
from fewest.model.progress import Report, Searching
from fewest.model.puzzle import Puzzle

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
    """Keeps `findings` up to date as it goes, so that Ctrl-C loses nothing."""

    puzzle: Puzzle
    algorithm: Algorithm
    proves: bool
    findings: Findings
    report: Report
    _started: float = 0.0

    def run(
        self, position: Position, heuristic: Callable[[Sequence[int]], float], seconds: float, budget: int
    ) -> None:
        if len(position) > 256:
            raise OptionError("This algorithm takes boards of up to 256 cells. Leave out --algorithm.")
        findings, goal = self.findings, bytes(self.puzzle.goal)
        per_state = len(goal) + (
            BYTES_PER_PATH_STATE if self.algorithm.kind == "depth-first" else BYTES_PER_STATE
        )
        options = {"time_limit": seconds, "state_limit": max(budget, 0) // per_state, "trace": self._trace}
        self._started = time.perf_counter()
        result = _function(self.algorithm)(
            bytes(position), self._successors, goal.__eq__, heuristic, **options
        )
        findings.seconds = result.seconds
        if result.path is None:
            findings.stopped_by = LIMITS[result.ending]
            return
        path = tuple(
            next(move for move, child in self.puzzle.successors(state) if child == after)
            for state, after in itertools.pairwise(result.path)
        )
        if self.proves:
            findings.lower_bound, findings.solutions = len(path), [path]
        else:
            findings.offer(path)
        findings.finished = True

    def _successors(self, state: bytes) -> Iterator[tuple[bytes, int]]:
        for _, child in self.puzzle.successors(state):
            self.findings.generated += 1
            yield child, 1

    def _trace(self, _state: bytes, cost: float, estimate: float) -> None:
        findings = self.findings
        # A search that proves expands nothing dearer, by cost and estimate, than a shortest solution.
        if self.proves:
            findings.lower_bound = max(findings.lower_bound, math.floor(cost + estimate))
        findings.expanded += 1
        if findings.expanded % REPORT_EVERY == 0:
            findings.seconds = time.perf_counter() - self._started
            self.report(Searching(findings.lower_bound, findings.generated, findings.seconds, None))


def _function(algorithm: Algorithm) -> Callable[..., search.Result[bytes]]:
    function = getattr(
        search, "ida_star" if algorithm.kind == "idastar" else algorithm.kind.replace("-", "_")
    )
    if algorithm.parameter is None:
        return function
    return partial(function, **{"weight" if algorithm.informed else "depth_limit": algorithm.parameter})
