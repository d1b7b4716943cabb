"""A brief search of each of many positions, spread over threads. It finishes the easy ones."""

from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future

from fewest.model.arrays import Array
from fewest.model.kernel import BatchResults
from fewest.model.limits import Limits
from fewest.model.workers import KernelSupply, Workers

UNITS_PER_LIMIT = 25
"""Nodes tell time only roughly, so under a short limit a position gets this small a share of it."""

ROWS_SPOKEN_FOR = 100
"""A few rows say little of the rest, so each may predict the cost of only this many."""

Slice = tuple[int, int, str, Future[BatchResults]]


class BatchPass:
    def __init__(self, rows: Array, supply: KernelSupply, limits: Limits) -> None:
        self._rows, self._supply, self._limits = rows, supply, limits
        self._slice_rows = 1
        # What rows have cost under the tables now in use.
        self._heuristic: str | None = None
        self._nodes = self._counted = 0

    def __iter__(self) -> Iterator[tuple[int, BatchResults]]:
        """Yield, in order, each slice's first row and its results."""
        slices: deque[Slice] = deque()
        next_row, count = 0, len(self._rows)
        with self._supply.workers(min(self._limits.threads, count), for_batch=True) as workers:
            while slices or next_row < count:
                # Results leave in order, so threads need spare slices while an early one is slow.
                while next_row < count and len(slices) <= 3 * (workers.count - 1):
                    start, next_row = next_row, min(next_row + self._slice_rows, count)
                    slices.append(self._submit(workers, start, next_row))
                start, stop, heuristic, future = slices.popleft()
                screening = future.result()
                tried, nodes = len(screening.bounds), int(screening.expanded.sum())
                self._supply.charge(nodes)
                if heuristic == self._heuristic:
                    self._nodes, self._counted = self._nodes + nodes, self._counted + tried
                yield start, screening
                if start + tried < stop:
                    slices.appendleft(self._submit(workers, start + tried, stop))

    def _submit(self, workers: Workers, start: int, stop: int) -> Slice:
        left = len(self._rows) - start
        expected = self._nodes * min(left, ROWS_SPOKEN_FOR * self._counted) // max(self._counted, 1)
        kernel = self._supply.kernel(expected, left * self._limits.seconds)
        if kernel.heuristic != self._heuristic:
            self._heuristic, self._nodes, self._counted = kernel.heuristic, 0, 0
            kernel.warm_up(self._rows[start], deep=False)
        cap = max(
            1,
            int(kernel.unit_nodes * min(1.0, self._limits.seconds / (UNITS_PER_LIMIT * kernel.unit_seconds))),
        )
        half_a_unit = cap * self._counted // (2 * self._nodes + 1)
        self._slice_rows = max(
            1, min(kernel.most_screened // 2048 * self._counted, half_a_unit, kernel.most_screened)
        )
        return start, stop, kernel.heuristic, workers.submit(kernel.batch_pass, self._rows[start:stop], cap)
