"""A brief search of each of many positions, spread over the workers. It finishes the easy ones."""

from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future
from dataclasses import replace
from typing import NamedTuple

from fewest.engine.backend import Backend, StalledError
from fewest.model.arrays import Array
from fewest.model.kernel import BatchResults
from fewest.model.limits import Limits
from fewest.system.workers import Workers

UNITS_PER_LIMIT = 25
"""Nodes tell time only roughly, so under a short limit a position gets this small a share of it."""

ROWS_SPOKEN_FOR = 100
"""A few rows say little of the rest, so each may predict the cost of only this many."""


def batch_pass(rows: Array, spans: Array, backend: Backend, limits: Limits) -> Iterator[BatchResults]:
    """Yield the results of all rows in order, some at a time."""
    done = 0
    while done < len(rows):
        try:
            for results in _Slicer(rows[done:], spans[done:], backend, limits):
                done += len(results.bounds)
                yield results
        except StalledError:  # The wait has used up the time of one row.
            done += 1
            yield BatchResults.untried(1, seconds=limits.seconds)


class _Slice(NamedTuple):
    start: int
    stop: int
    heuristic: str
    future: Future[BatchResults]


class _Slicer:
    """Cuts the rows into slices that take about half a work unit each."""

    def __init__(self, rows: Array, spans: Array, backend: Backend, limits: Limits) -> None:
        self._rows, self._spans, self._backend = rows, spans, backend
        self._limits = replace(limits, threads=min(limits.threads, len(rows)))
        self._slice_rows = 1
        # What rows have cost under the tables now in use.
        self._heuristic: str | None = None
        self._nodes = self._counted = 0

    def __iter__(self) -> Iterator[BatchResults]:
        slices: deque[_Slice] = deque()
        next_row, count = 0, len(self._rows)
        with self._backend.workers(self._limits, for_batch=True) as workers:
            while slices or next_row < count:
                # Results leave in order, so threads need spare slices while an early one is slow.
                while next_row < count and len(slices) <= 3 * (workers.count - 1):
                    start, next_row = next_row, min(next_row + self._slice_rows, count)
                    slices.append(self._submit(workers, start, next_row))
                start, stop, heuristic, future = slices.popleft()
                results = workers.result(future, self._limits.seconds)
                tried, nodes = len(results.bounds), int(results.expanded.sum())
                self._backend.charge(nodes)
                if heuristic == self._heuristic:
                    self._nodes, self._counted = self._nodes + nodes, self._counted + tried
                yield results
                if start + tried < stop:
                    slices.appendleft(self._submit(workers, start + tried, stop))

    def _submit(self, workers: Workers, start: int, stop: int) -> _Slice:
        left, seconds = len(self._rows) - start, self._limits.seconds
        expected = self._nodes * min(left, ROWS_SPOKEN_FOR * self._counted) // max(self._counted, 1)
        runner = self._backend.batch_runner(expected, left * seconds)
        if runner.heuristic != self._heuristic:
            self._heuristic, self._nodes, self._counted = runner.heuristic, 0, 0
            workers.warm_up(runner.warm_up_batch, self._rows[start], seconds)
        pace = runner.pace
        cap = max(1, int(pace.unit_nodes * min(1.0, seconds / (UNITS_PER_LIMIT * pace.unit_seconds))))
        half_a_unit = cap * self._counted // (2 * self._nodes + 1)
        vouched_for = pace.rows_per_batch // 2048 * self._counted
        self._slice_rows = max(1, min(vouched_for, half_a_unit, pace.rows_per_batch))
        future = workers.submit(runner.batch_pass, self._rows[start:stop], cap, self._spans[start:stop])
        return _Slice(start, stop, runner.heuristic, future)
