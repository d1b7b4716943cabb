"""The road of a parsed position: solvability, tables, search, replay, and a `Solution`."""

import contextlib
import math
import time
import warnings
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property

import numpy as np

from fewest.engine.backends import cluster
from fewest.engine.ida.batch_pass import BatchPass
from fewest.engine.ida.deepening import Deepening
from fewest.engine.suboptimal.upper_bounds import UpperBounds, closing_seconds
from fewest.model.arrays import END, Array, Path, Position, as_rows, pad_paths
from fewest.model.errors import OptionError
from fewest.model.kernel import NO_SOLUTION, BatchResults
from fewest.model.limits import Limits
from fewest.model.progress import Preparing, Report, Searching, ignore
from fewest.model.puzzle import Puzzle, SuboptimalSolver, replay
from fewest.model.search_state import CTRL_C, TIME_LIMIT, Journal, SearchState
from fewest.model.solution import Interrupted, Solution
from fewest.model.workers import KernelSupply
from fewest.solving.options import SearchOptions
from fewest.solving.result import conclude
from fewest.solving.strategies.plain import PlainSearch
from fewest.tables.memory import table_budget
from fewest.tables.store import Store
from fewest.tables.tiers import Tiers

UNSOLVABLE, CUT_SHORT = -1, -2
MOST_AT_ONCE = 1000


class Searcher:
    """Takes parsed positions through solvability, tables, search and replay."""

    def __init__(
        self, puzzle: Puzzle, method: SearchOptions, limits: Limits, report: Report = ignore
    ) -> None:
        self.puzzle, self.algorithm = puzzle, method.algorithm
        self.heuristic = heuristic = method.heuristic_for(puzzle)
        self.proves = self.algorithm.proves and (heuristic is None or heuristic.admissible)
        self.budget = table_budget(limits.memory)
        self.store = Store(report)
        table_sets = heuristic.table_sets if heuristic else None
        self.tiers = Tiers(lambda: table_sets(self.budget) if table_sets else [], self.store, limits.threads)
        self._compiled = self.algorithm.kind == "idastar" and table_sets is not None
        # A textbook heuristic's counts are for comparison, so only the tuned path may skip an iteration.
        self._is_tuned = self._compiled and heuristic is not None and heuristic.is_tuned
        self._report, self._threads = report, limits.threads
        self._supply: KernelSupply = self.tiers
        self._explained_faults: Callable[[], contextlib.AbstractContextManager[None]] = contextlib.nullcontext
        if (limits.on_gpu or limits.scheduler is not None) and not self._compiled:
            raise OptionError(
                "A GPU or a cluster runs only IDA* with a compiled heuristic. Leave out one or the other."
            )
        if limits.on_gpu:
            from fewest.engine.backends.gpu.backend import GpuSupply

            self._supply = GpuSupply(self.tiers, limits.threads)
        elif limits.scheduler is not None:
            self._supply = cluster.ClusterSupply(
                self.tiers, limits.scheduler, puzzle, method, limits.memory, report
            )
            self._explained_faults = cluster.explained_faults

    def solve(
        self, positions: Sequence[Position], limits: Limits, every: bool, journal: Journal | None = None
    ) -> Iterator[Solution]:
        """Solutions in order. Ctrl-C raises `Interrupted`, with what is known of the next one."""
        for position, state in zip(
            positions, self.investigate(positions, limits, every, journal), strict=True
        ):
            solution = conclude(self.puzzle, position, state, every)
            if state.stopped_by == CTRL_C:
                raise Interrupted(solution)
            yield solution

    def find(self, position: Position, limits: Limits) -> SearchState:
        state = next(self.investigate([position], limits, every=False))
        if state.stopped_by == CTRL_C:
            raise KeyboardInterrupt
        return state

    def investigate(
        self, positions: Sequence[Position], limits: Limits, every: bool, journal: Journal | None = None
    ) -> Iterator[SearchState]:
        """What can be shown of each position, all of it replayed. Ctrl-C only marks the state in hand."""
        rows, limits = as_rows(positions), limits.or_else(self.puzzle.default_seconds)
        solvable = self.puzzle.solvable(rows)
        if solvable.any():
            self.check(every)
        screened = self._screen(rows[solvable], limits)
        for position, row, can_be_solved in zip(positions, rows, solvable, strict=True):
            state = SearchState(0 if can_be_solved else NO_SOLUTION, finished=not can_be_solved)
            try:
                state = next(screened) if can_be_solved and self._compiled and not every else state
                if not state.finished:
                    state = (journal.recall() if journal else None) or state
                    self._search(row, state, limits, every, closing_seconds(limits.seconds), journal)
                    if not limits.is_timed and state.stopped_by == TIME_LIMIT:
                        state.stopped_by = (
                            f"The default time limit of {limits.seconds:g} s (see --time-limit)"
                        )
            except KeyboardInterrupt:
                state.stopped_by = CTRL_C
                state.offer(self._solve_at_once(position) if state.unproven is None else None)
                self._replay(row, state)
                if journal and self._compiled and self.proves:
                    journal.keep(state, at_once=True)
            yield state

    def check(self, every: bool) -> None:
        """Raise now if the options cannot work together, or their tables cannot fit."""
        self.tiers.plan()
        if every and not (self._compiled and self.proves):
            raise OptionError(
                "--all needs IDA* with a named, admissible heuristic. Leave out one or the other."
            )

    def load_strongest(self) -> None:
        """Load, and so build, every table that a hard position would call for."""
        self.tiers.climb_to_top()
        _ = self._is_tuned and self._quick_subgoals

    def distances(self, rows: Array, limits: Limits) -> Array:
        if not self.proves:
            raise OptionError(
                "Distances are proven, and this algorithm or heuristic proves nothing. Use solve."
            )
        distances, limits = np.full(len(rows), UNSOLVABLE), limits.or_else(self.puzzle.default_seconds)
        places = np.flatnonzero(self.puzzle.solvable(rows))
        rows = rows[places]

        def finish(row: int, state: SearchState) -> None:
            self._search(rows[row], state, limits, every=False)
            unsolved = UNSOLVABLE if state.lower_bound >= NO_SOLUTION else CUT_SHORT
            distances[places[row]] = state.lower_bound if state.solutions else unsolved

        if self._compiled:
            for start, screening in self._screenings(rows, limits):
                distances[places[start : start + len(screening.bounds)]] = screening.bounds
                for hard in np.flatnonzero(~screening.solved).tolist():
                    finish(start + hard, SearchState.after(screening, hard))
        else:
            for row in range(len(rows)):
                finish(row, SearchState())
        return distances

    def are_within(self, rows: Array, most: int, limits: Limits) -> list[bool | None]:
        """Whether each solvable row is at most so far, which spares the search that would say how much farther."""
        verdicts = []
        for row in rows:
            state = SearchState(ceiling=most)
            self._search(row, state, limits.or_else(self.puzzle.default_seconds), every=False)
            verdicts.append(False if state.lower_bound > most else True if state.solutions else None)
        return verdicts

    def estimate(self, position: Position) -> float:
        needs_tables = self.heuristic and not self.heuristic.function
        if needs_tables and not self.puzzle.solvable(as_rows([position]))[0]:
            return math.inf
        return self._estimator()(position)

    def _estimator(self) -> Callable[[Sequence[int]], float]:
        """The heuristic as a function of a solvable position; 0 for a blind algorithm."""
        if self.heuristic is None:
            return lambda _: 0
        if self.heuristic.function:
            return self.heuristic.function
        kernel = self.tiers.kernel(0, math.inf)
        kernel.estimate(as_rows([self.puzzle.goal])[0])  # Compiles before any clock starts.
        return lambda state: kernel.estimate(as_rows([tuple(state)])[0])

    @cached_property
    def _subgoals(self) -> SuboptimalSolver:
        subgoals = self.puzzle.subgoals(self.store, self.budget, self._threads)
        subgoals.solve(self.puzzle.goal)  # Compiles before any clock starts.
        return subgoals

    @cached_property
    def _quick_subgoals(self) -> SuboptimalSolver | None:
        subgoals = self.puzzle.quick_subgoals(self.store, self.budget, self._threads)
        if subgoals:
            subgoals.solve(self.puzzle.goal)
        return subgoals

    def _solve_at_once(self, position: Position) -> Path | None:
        """After Ctrl-C there is no time to load tables, nor to solve a huge board."""
        is_ready = self.puzzle.has_instant_subgoals or "_quick_subgoals" in vars(self)
        subgoals = (
            self._quick_subgoals if is_ready and self._is_tuned and len(position) <= MOST_AT_ONCE else None
        )
        return subgoals.solve(position) if subgoals else None

    def _screen(self, rows: Array, limits: Limits) -> Iterator[SearchState]:
        for _, screening in self._screenings(rows, limits):
            yield from (SearchState.after(screening, row) for row in range(len(screening.bounds)))

    def _screenings(self, rows: Array, limits: Limits) -> Iterator[tuple[int, BatchResults]]:
        with self._explained_faults():
            for start, screening in BatchPass(rows, self._supply, limits):
                self._report(Preparing("Searching"))
                solved = np.flatnonzero(screening.solved)
                self._check(rows[start + solved], screening.paths[solved], screening.bounds[solved])
                yield start, screening

    def _search(
        self,
        row: Array,
        state: SearchState,
        limits: Limits,
        every: bool,
        closing: float | None = None,
        journal: Journal | None = None,
    ) -> None:
        def report(event: Preparing | Searching) -> None:
            self._report(event)
            if journal and self.proves:
                journal.keep(state, at_once=False)

        position = tuple(row.tolist())
        if state.lower_bound < NO_SOLUTION and (doubt := self.puzzle.doubt(position)):
            warnings.warn(f"{doubt} If it cannot, only a limit or Ctrl-C will end the search.", stacklevel=2)
        if self._compiled:
            # On a card, an upper bound that nobody will see takes longer to find than it saves.
            subgoals = (
                self._quick_subgoals
                if self._is_tuned and (closing is not None or not limits.on_gpu)
                else None
            )
            steps = subgoals.improve(position) if subgoals else iter(())
            upper_bounds = UpperBounds(row, steps, state) if self._is_tuned else None
            deepening = Deepening(row, state, limits, report, every, self.proves)
            with self._explained_faults():
                deepening.run(self._supply, upper_bounds, (closing or 0.0) if upper_bounds else 0.0)
        elif self.algorithm.kind == "subgoals":
            subgoals, started = self._subgoals, time.perf_counter()
            state.offer(subgoals.solve(position))
            state.finished, state.seconds = True, time.perf_counter() - started
        else:
            state.heuristic = self.heuristic.name if self.heuristic else None
            estimate = self._estimator()
            search = PlainSearch(self.puzzle, self.algorithm, self.proves, state, self._report)
            search.run(position, estimate, limits.seconds, self.budget - self.tiers.held_bytes)
        self._replay(row, state)

    def _replay(self, row: Array, state: SearchState) -> None:
        paths = pad_paths(state.solutions)
        self._check(np.tile(row, (len(paths), 1)), paths, state.lower_bound)
        if state.unproven is not None:
            self._check(row[None], pad_paths([state.unproven]), len(state.unproven))

    def _check(self, rows: Array, paths: Array, bounds: Array | int) -> None:
        """The last step of every proof: each path reaches the goal, in as many moves as its lower bound."""
        if not (replay(self.puzzle, rows, paths) & ((paths != END).sum(axis=1) == bounds)).all():
            raise RuntimeError(
                f"A solution for {self.puzzle.name} failed its replay. This is a bug in fewest."
            )


def check_hardware(limits: Limits) -> None:
    """Raise once, before any position, if the GPU or the cluster is not there."""
    if limits.on_gpu:
        from fewest.engine.backends.gpu.device import open_device

        open_device()
    elif limits.scheduler is not None:
        cluster.connect(limits.scheduler)
