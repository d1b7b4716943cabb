"""Runs one of the searches of `fewest.search` on a puzzle, in plain Python."""

import itertools
import math
import time
from collections.abc import Callable, Iterator

from fewest.model.algorithms import WEIGHTED, Algorithm
from fewest.model.arrays import Array
from fewest.model.errors import OptionError
from fewest.model.limits import Limits
from fewest.model.option_names import option
from fewest.model.progress import Searching, report
from fewest.model.query import Query
from fewest.model.rules import Rules, move_between
from fewest.model.search_state import MEMORY_LIMIT, TIME_LIMIT, SearchState
from fewest.search.by_name import steps_of
from fewest.search.run import Run, Ties
from fewest.search.tracer import Node, Tracer
from fewest.solving.setup import Setup
from fewest.solving.strategies.strategy import Strategy

BYTES_PER_STATE = 400
"""Beside the position itself: its entries in the table of parents and in the frontier, as they grow."""

BYTES_PER_PATH_STATE = 1400
"""Depth-first search also keeps two suspended generators for each state of its path."""

BYTES_PER_NODE = 400
"""What a trace adds."""

MOST_CELLS, REPORT_EVERY = 256, 4096
LIMITS = {
    "time-limit": TIME_LIMIT,
    "state-limit": MEMORY_LIMIT,
    "depth-limit": "The depth limit",
    "exhausted": "The end of the search",
}


class PlainSearch(Strategy):
    def __init__(self, setup: Setup, algorithm: Algorithm | None = None) -> None:
        super().__init__(setup)
        self._algorithm = algorithm or setup.options.algorithm

    def search(
        self, row: Array, state: SearchState, query: Query, limits: Limits, save: Callable[[], None]
    ) -> None:
        for _ in self.steps(row, state, limits):
            pass

    def steps(
        self, row: Array, state: SearchState, limits: Limits, tracer: Tracer | None = None, ties: Ties = None
    ) -> Iterator[Node]:
        """The search, which yields its nodes if it has a tracer."""
        if len(row) > MOST_CELLS:
            raise OptionError(
                f"This algorithm takes puzzles of up to {MOST_CELLS} cells or points. Leave out {option('algorithm')}."
            )
        setup = self._setup
        rules, algorithm, estimate = setup.puzzle.rules, self._algorithm, setup.estimator()
        state.heuristic = setup.heuristic.name if setup.heuristic else None
        per_state = len(row) + (BYTES_PER_PATH_STATE if algorithm.kind == "depth-first" else BYTES_PER_STATE)
        is_bounded = algorithm.kind in WEIGHTED and setup.heuristic and setup.heuristic.admissible
        weight = algorithm.weight if setup.proves or is_bounded else math.inf
        watcher = _Watcher(rules, state, weight)
        room = setup.spare_bytes // (per_state + BYTES_PER_NODE * bool(tracer))
        run = Run(
            watcher.successors,
            {"time_limit": limits.seconds, "state_limit": room, "trace": watcher.trace},
            tracer,
        )
        result = yield from steps_of(algorithm, rules.as_state(row), run, rules.is_goal, estimate, ties)
        state.seconds = result.seconds
        if result.ending == "exhausted" and (
            weight < math.inf or algorithm.kind not in ("idastar", "weighted-idastar", "rbfs")
        ):
            state.prove_unsolvable(result.peak_states)
        if result.path is None:
            state.stopped_by = LIMITS[result.ending]
            return
        path = tuple(move_between(rules, *pair) for pair in itertools.pairwise(result.path))
        state.offer(path)
        if weight < math.inf:
            state.prove(state.cost_of(path) / weight)
            state.settle()
        state.finished = True


class _Watcher:
    """Keeps the search state up to date while a search runs, whose solution is at most `weight` times the shortest."""

    def __init__(self, rules: Rules, state: SearchState, weight: float) -> None:
        self._rules, self._state, self._weight, self._started = rules, state, weight, time.perf_counter()

    def successors(self, position: bytes) -> Iterator[tuple[bytes, int]]:
        cost_of = self._rules.move_cost if self._rules.has_costs else None
        for move, child in self._rules.successors(position):
            self._state.generated += 1
            yield child, cost_of(position, move) if cost_of else 1

    def trace(self, _position: bytes, cost: float, estimate: float) -> None:
        state = self._state
        # Such a search expands no node whose priority is over its weight times the shortest solution.
        if self._weight < math.inf and (bound := cost / self._weight + estimate) > state.lower_bound:
            state.prove(bound)
        state.expanded += 1
        if state.expanded % REPORT_EVERY == 0:
            state.seconds = time.perf_counter() - self._started
            report(Searching(state.lower_bound, state.generated, state.seconds, None))
