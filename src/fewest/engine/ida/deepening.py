"""IDA* on one position: raises the bound, shares out each iteration, and keeps to the time limit."""

import time
from concurrent.futures import FIRST_COMPLETED, Future, wait
from typing import NamedTuple

import numpy as np

from fewest.engine.suboptimal.upper_bounds import UpperBounds
from fewest.model.arrays import Array, join_paths
from fewest.model.kernel import Kernel, Outcome, WorkUnit
from fewest.model.limits import Limits
from fewest.model.progress import Report, Searching
from fewest.model.search_state import Pending, SearchState
from fewest.model.workers import KernelSupply, Workers

PATIENCE_SECONDS = 0.5
NO_BOUND = 1 << 40
SMALLEST_PROBED = 200_000

ROOT = np.zeros((1, 0), np.uint8)


class _Iteration(NamedTuple):
    first_node: int
    first_second: float
    expected_nodes: int


class Deepening:
    """Unless the kernel's heuristic `proves`, the bound is only a threshold and a solution is unproven."""

    def __init__(
        self,
        position: Array,
        state: SearchState,
        limits: Limits,
        report: Report,
        every_solution: bool,
        proves: bool,
    ) -> None:
        self._position, self._state, self._limits, self._report = position, state, limits, report
        self._every_solution, self._proves = every_solution, proves
        self._bound = state.lower_bound
        self._clock = self._growth = self._closing = self._building_seconds = 0.0
        self._gave_up = False
        self._upper_bounds: UpperBounds | None = None
        self._iteration = _Iteration(0, 0.0, 0)

    def run(
        self, supply: KernelSupply, upper_bounds: UpperBounds | None = None, closing: float = 0.0
    ) -> None:
        """Search from the bound already proven until `state` is finished or time is up.

        The last `closing` seconds go to the upper bounds, as far as those can use them.
        """
        state, self._upper_bounds, self._closing = self._state, upper_bounds, closing
        if upper_bounds:
            self._clock = time.perf_counter()
            upper_bounds.open()
            self._count_time()
            self._raise_bound(self._bound)
        last, expected = 0, state.expanded
        with supply.workers(self._limits.threads) as workers:
            while self._goes_on():
                before = state.expanded
                nodes = self._iterate(self._next_kernel(supply, expected), workers, expected)
                supply.charge(state.expanded - before)
                # A ratio far from the usual one comes from a change of tables, or from a tiny tree.
                usual = self._growth
                growth = nodes / last if usual / 3 * last < nodes < 3 * usual * last else usual
                last, expected = nodes, int(nodes * growth)

    def _next_kernel(self, supply: KernelSupply, expected: int) -> Kernel:
        if self._upper_bounds:
            self._upper_bounds.use(None)
        built = supply.building_seconds
        kernel = supply.kernel(expected, self._seconds_left() - self._closing)
        self._building_seconds += supply.building_seconds - built
        return kernel

    def _iterate(self, kernel: Kernel, workers: Workers, expected: int) -> int:
        """Find a solution at the lower bound, or raise it. Return the nodes of the full search."""
        state = self._state
        kernel = kernel.exhaustive() if self._every_solution else kernel
        kernel.warm_up(self._position, deep=True)
        self._raise_bound(kernel.estimate(self._position))
        state.heuristic, self._growth = kernel.heuristic, kernel.growth
        if not self._goes_on():
            return 0
        self._clock = time.perf_counter()
        kernel = kernel.tuned(self._position, self._bound, expected)
        if expected >= SMALLEST_PROBED:
            expected = kernel.tree_size(self._position, self._bound) or expected
        self._count_time()
        if self._upper_bounds:
            self._upper_bounds.use(kernel)
        if self._bound > kernel.deepest:
            self._close()
            state.stopped_by, self._gave_up = "The limit on a search's depth", True
        self._iteration = _Iteration(state.expanded, state.seconds, expected)

        if expected >= SMALLEST_PROBED and not self._every_solution and state.pending is None:
            for probe in kernel.probes(self._position, self._bound):
                self._search(probe, workers, is_probe=True)
                spent = state.expanded - self._iteration.first_node
                if not self._goes_on() or spent > kernel.probe_share * expected:
                    break
        before = state.expanded
        next_bound = self._search(kernel, workers, is_probe=False)
        if next_bound is not None and state.solutions:
            state.finished = True
        elif next_bound is not None and not state.finished:
            self._raise_bound(next_bound)
        return state.expanded - before

    def _search(self, kernel: Kernel, workers: Workers, is_probe: bool) -> int | None:
        """Search the kernel's whole tree. Return the next bound, or None if the search stopped early."""
        state, threads = self._state, 1 if kernel.sequential else workers.count
        (waiting, *others), next_bound = state.pending or Pending([ROOT], NO_BOUND)
        waiting = join_paths([waiting, *others])
        running: dict[Future[Outcome], WorkUnit] = {}
        while len(waiting) or running:
            while len(waiting) and len(running) < threads and self._goes_on():
                unit, waiting = self._next_unit(kernel, waiting, threads)
                running[workers.submit(kernel.search, unit)] = unit
            if not running or state.finished or self._seconds_left() < -kernel.unit_seconds:
                return None
            for future in wait(running, PATIENCE_SECONDS, FIRST_COMPLETED).done:
                outcome = future.result()
                self._record(outcome)
                del running[future]
                waiting, next_bound = (
                    join_paths([waiting, outcome.remaining]),
                    min(next_bound, outcome.next_bound),
                )
                if not is_probe and self._proves:
                    state.pending = Pending(
                        [waiting, *(each.prefixes for each in running.values())], next_bound
                    )
            self._between_units()
        return next_bound

    def _next_unit(self, kernel: Kernel, waiting: Array, threads: int) -> tuple[WorkUnit, Array]:
        """Take a thread's share of the deepest prefixes, and return the rest."""
        taken = np.zeros(len(waiting), bool)
        taken[: -kernel.prefixes_per_unit * threads : -threads] = True
        seconds = self._seconds_left() - self._closing
        # A slow machine takes several times `unit_seconds` for a unit, so they shrink well before a limit.
        budget = kernel.unit_nodes * min(1.0, max(seconds, 0) / (4 * kernel.unit_seconds))
        if threads > 1 and len(waiting) < 16 * threads:
            budget /= 32  # Other threads may be idle: come back soon with prefixes for them.
        unit = WorkUnit(
            self._position, waiting[taken], self._bound, max(1, int(budget)), self._every_solution, seconds
        )
        return unit, waiting[~taken]

    def _record(self, outcome: Outcome) -> None:
        state = self._state
        state.expanded += outcome.expanded
        state.generated += outcome.generated
        state.offer(outcome.longer)
        if self._proves:
            state.solutions += outcome.solutions
        else:
            state.offer(min(outcome.solutions, key=len, default=None))
        state.finished |= bool(outcome.solutions) and not self._every_solution

    def _between_units(self) -> None:
        state = self._state
        self._count_time()
        first_node, first_second, expected = self._iteration
        nodes, seconds = state.expanded - first_node, state.seconds - first_second
        left = seconds * (expected / nodes - 1) if 0 < nodes < expected else None
        self._report(Searching(state.lower_bound, state.generated, state.seconds, left, state.best))
        if self._upper_bounds and self._goes_on():
            self._upper_bounds.after_unit()
            self._count_time()
            self._raise_bound(self._bound)
            if self._seconds_left() < self._closing:
                self._close()

    def _close(self) -> None:
        state, self._closing = self._state, 0.0
        if self._upper_bounds:
            self._upper_bounds.close(self._seconds_left())
            while self._goes_on() and self._upper_bounds.step():
                self._count_time()
                self._raise_bound(self._bound)
                self._report(Searching(state.lower_bound, state.generated, state.seconds, None, state.best))

    def _raise_bound(self, bound: int) -> None:
        state = self._state
        if bound > self._bound:
            state.pending, self._bound = None, bound
        state.finished |= self._bound > state.ceiling
        if self._proves:
            state.lower_bound = self._bound
            # The bounds meet, which spares the last and longest iteration.
            if state.unproven is not None and len(state.unproven) == self._bound and not self._every_solution:
                state.solutions, state.finished = [state.unproven], True

    def _goes_on(self) -> bool:
        return not self._state.finished and not self._gave_up and self._seconds_left() > 0

    def _count_time(self) -> None:
        now = time.perf_counter()
        self._state.seconds += now - self._clock
        self._clock = now

    def _seconds_left(self) -> float:
        return self._limits.seconds - self._state.seconds - self._building_seconds
