"""Answers in NumPy alone, for as long as that costs less than starting the compiled search would.

It searches from both ends until one position is too hard or has taken half its time limit, or until all
together have cost enough. A small puzzle gets
its whole table instead, once its rows have paid for that. Work is counted and not timed, so that runs repeat.
"""

import contextlib
import time
from collections.abc import Iterator
from functools import cached_property

import numpy as np

from fewest.engine.frontier.both_ends import BothEnds
from fewest.engine.frontier.whole_table import WholeTable
from fewest.model.arrays import Array, pad_paths
from fewest.model.errors import OptionError
from fewest.model.kernel import NO_SOLUTION, BatchResults
from fewest.model.limits import Limits
from fewest.model.progress import Preparing, report
from fewest.model.rules import Rules
from fewest.model.search_state import SearchState
from fewest.model.space import UncountableError
from fewest.model.traits import PLAIN_MOVES, Trait
from fewest.solving.setup import Setup
from fewest.states.store import bytes_per_row
from fewest.system.locks import Lock

MOST_WORK = 200_000_000
"""A row that is generated counts as the bytes that it takes in a store. This many take about half a second, which is
what Numba needs to start even with its code at hand."""
MOST_WORK_FOR_ONE = MOST_WORK // 4
STEP_WORK, LEAST_WORK = 50_000, 500_000
"""What NumPy's calls cost by themselves: for a step, and for a short search."""
ROWS_PER_LOOKUP = 1 << 15


class FirstTier:
    """Threads may share it."""

    def __init__(self, setup: Setup, is_open: bool) -> None:
        self._setup, self._rules, self._lock = setup, setup.puzzle.rules, Lock()
        self._allowance, self._spent = MOST_WORK * (is_open and _has_single_moves(self._rules)), 0
        self._is_searching = self._allowance > 0
        self._table: WholeTable | None = None

    def table_for(self, count: int) -> WholeTable | None:
        """The whole table, if it has been paid for, or so many more rows would pay."""
        with self._lock:
            work = self._spent + count * LEAST_WORK
            # Counting the positions takes a moment too, which a single answer must not wait for.
            if not self._table and self._allowance and work > 10 * LEAST_WORK and self._positions:
                example = np.array(self._rules.goal, np.uint8)
                cost = self._positions * len(self._rules.move_numbers) * bytes_per_row(example)
                if cost <= min(work, self._allowance, self._setup.budget):
                    report(Preparing("Listing every position"))
                    self._table = WholeTable(self._rules, self._positions)
            return self._table

    def batch_pass(self, rows: Array, spans: Array, limits: Limits) -> Iterator[BatchResults]:
        """Yield the results of the first rows, in order, for as many as it can settle."""
        for done, row in enumerate(rows):
            if table := self.table_for(len(rows) - done):
                for start in range(done, len(rows), ROWS_PER_LOOKUP):
                    yield _looked_up(table, rows[start : start + ROWS_PER_LOOKUP])
                return
            self._is_searching &= not self._setup.tiers.is_loaded and (
                self._spent + (len(rows) - done) * LEAST_WORK <= self._allowance
            )
            if not (state := self._is_searching and self._search(row, spans[done, 1], limits)):
                # The compiled search must start now, and from then on it is the quicker.
                self._is_searching = False
                self._spent += (len(rows) - done) * LEAST_WORK
                return
            yield _as_results(state)

    def _search(self, row: Array, longest: int, limits: Limits) -> SearchState | None:
        report(Preparing("Searching"))
        state, started, work = SearchState(), time.perf_counter(), 0
        most_rows = min(MOST_WORK_FOR_ONE, self._setup.budget) // bytes_per_row(row)
        # Each end must go half the way. Unless paths meet, each step has at least twice as many rows as the last.
        if not self._setup.puzzle.solvers.paths_meet and (
            min(self._setup.puzzle.solvers.lower_bound(tuple(row.tolist())), longest) // 2 + 2
            > most_rows.bit_length()
        ):
            return None
        search = BothEnds(self._rules, row, state, most_rows)
        for _ in search.steps():
            work, state.seconds = work + STEP_WORK, time.perf_counter() - started
            is_spent = work + (state.generated + search.rows_ahead) * bytes_per_row(row) > MOST_WORK_FOR_ONE
            if is_spent or state.lower_bound > longest or state.seconds > limits.seconds / 2:
                break
        self._spent += max(work + state.generated * bytes_per_row(row), LEAST_WORK)
        return state if state.finished or state.lower_bound > longest else None

    @cached_property
    def _positions(self) -> int | None:
        if Trait.ONE_GOAL | PLAIN_MOVES not in self._rules.traits or self._rules.has_free_turns:
            return None
        try:
            return self._rules.space().positions
        except UncountableError:
            return None


def _has_single_moves(rules: Rules) -> bool:
    """In quarter turns, a layer that turns only by halves has no move of length 1."""
    with contextlib.suppress(OptionError):
        return not rules.has_costs and bool(rules.move_numbers)
    return False


def _looked_up(table: WholeTable, rows: Array) -> BatchResults:
    started = time.perf_counter()
    distances, paths = table.paths(rows)
    solved, seconds = distances < NO_SOLUTION, np.full(len(rows), (time.perf_counter() - started) / len(rows))
    steps = np.where(solved, distances, 0)
    return BatchResults(distances, solved, paths, steps, steps, seconds, "whole-table")


def _as_results(state: SearchState) -> BatchResults:
    counts = np.array([[state.lower_bound], [state.seen or state.expanded], [state.generated]])
    solved, paths = np.array([bool(state.solutions)]), pad_paths(state.solutions or [()])
    return BatchResults(counts[0], solved, paths, counts[1], counts[2], np.array([state.seconds]), None)
