"""IDA* (Korf, 1985) on one position: raises the bound, shares out each iteration, and keeps to the time limit."""

import math
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import replace

import numpy as np

from fewest.engine.backend import Backend, StalledError
from fewest.engine.clock import Clock
from fewest.engine.ida.forecast import Forecast
from fewest.model.arrays import Array, Path, join_paths
from fewest.model.kernel import (
    NO_BOUND,
    ROOT,
    Beams,
    Iteration,
    Outcome,
    Pace,
    Plan,
    Planner,
    UnitRunner,
    WorkUnit,
)
from fewest.model.limits import Limits
from fewest.model.progress import Searching, report
from fewest.model.query import Query
from fewest.model.search_state import Pending, SearchState
from fewest.system.workers import Workers

LARGE_ITERATION = 200_000
"""From this many nodes, an iteration is worth sizing up and trying with weighted passes."""

WEIGHTED_SHARE = 0.12
"""Weighted passes may cost this share of what their iteration is expected to."""

MOST_WEIGHTED_SECONDS = 1800
"""A checkpoint does not save weighted passes, so a run that is resumed does them again."""


class UpperBounds:
    """Looks for unproven solutions between the work units, and offers them to the state. This one finds none."""

    closing_seconds = 0.0
    """How much of the end of the time limit it asks for."""

    def open(self) -> None:
        """Get a first solution."""

    def use(self, beams: Beams | None) -> None:
        """These are the beams of the tables now in use."""

    def after_unit(self) -> None:
        """Take a small share of the time."""

    def close(self, seconds: float) -> None:
        """The steps from now on have this long in all."""

    def step(self) -> bool:
        """Work for a few milliseconds, or return False if there is nothing left to try."""
        return False


class Deepening:
    """Keeps `state` sound at every moment, and calls `save` whenever it is worth saving.

    Unless the heuristic is `admissible`, the bound is only a threshold and a solution is unproven. Of solutions
    that are longer than the shortest, only those that `direct` keeps are listed.
    """

    def __init__(
        self,
        position: Array,
        state: SearchState,
        query: Query,
        limits: Limits,
        *,
        admissible: bool = True,
        upper_bounds: UpperBounds | None = None,
        save: Callable[[], None] = lambda: None,
        direct: Callable[[list[Path]], list[Path]] = list,
    ) -> None:
        self._position, self._state, self._query, self._limits = position, state, query, limits
        self._admissible, self._save, self._direct = admissible, save, direct
        self._upper_bounds = upper_bounds or UpperBounds()
        self._closing = self._upper_bounds.closing_seconds
        self._bound, self._known = state.lower_bound, set(state.solutions)
        self._clock, self._building_seconds = Clock(state, limits.seconds), 0.0
        self._expected = self._last_nodes = self._weighted_bound = 0
        self._gave_up = False
        self._scores: Array | None = None
        self._backward, self._forecast = False, Forecast(state)

    def run(self, backend: Backend) -> None:
        """Search from the bound already proven until the state is finished or time is up."""
        self._clock.skip()
        self._upper_bounds.open()
        self._clock.count()
        self._raise_bound(self._bound)
        if not self._goes_on():
            return
        try:
            with backend.workers(replace(self._limits, seconds=self._seconds_left()), False) as workers:
                self._deepen(backend, workers)
        except StalledError:
            self._state.seconds = max(self._state.seconds, self._limits.seconds)

    def _deepen(self, backend: Backend, workers: Workers) -> None:
        self._expected = self._state.expanded
        while self._goes_on():
            before = self._state.expanded
            self._iterate(self._next_planner(backend, self._expected), workers)
            backend.charge(self._state.expanded - before)

    def _next_planner(self, backend: Backend, expected: int) -> Planner:
        # The beams and the forecast would keep the old tables in memory.
        self._upper_bounds.use(None)
        self._forecast = Forecast(self._state)
        built = backend.building_seconds
        planner = backend.planner(expected, self._seconds_left() - self._closing)
        self._building_seconds += backend.building_seconds - built
        return planner

    def _iterate(self, planner: Planner, workers: Workers) -> None:
        """Find the solutions at the bound, or raise it."""
        state = self._state
        planner.warm_up(self._position)
        self._raise_bound(planner.estimate(self._position))
        state.heuristic = planner.heuristic
        if not self._goes_on():
            return
        self._clock.skip()
        backward = state.pending.backward if state.pending else None
        plan = planner.plan(
            Iteration(self._position, self._bound, self._expected, self._query.wants_many, backward)
        )
        start, self._scores, self._backward = plan.prefixes(self._scores), None, plan.backward
        if self._expected >= LARGE_ITERATION:
            self._expected = plan.tree_size(plan.prefixes(None), self._bound) or self._expected
        self._clock.count()
        self._upper_bounds.use(plan.beams if self._state.cost_of is len else None)
        if self._bound > planner.deepest:
            self._close()
            state.stopped_by, self._gave_up = "The limit on a search's depth", True
        self._try_weighted_passes(plan, planner.growth, workers)

        self._forecast = Forecast(state, plan, self._expected, planner.growth)
        next_bound = self._search(plan.runner, start, workers)
        if next_bound is None or state.finished:
            return
        self._raise_bound(next_bound)
        # A ratio far from the usual one comes from a change of tables, or from a tiny tree.
        nodes, last, usual = self._forecast.spent, self._last_nodes, planner.growth
        growth = nodes / last if usual / 3 * last < nodes < 3 * usual * last else usual
        self._last_nodes, self._expected = nodes, int(nodes * growth)
        # What these find spares planning the next iteration, and building tables for it.
        self._try_weighted_passes(plan, usual, workers)

    def _try_weighted_passes(self, plan: Plan, growth: float, workers: Workers) -> None:
        """Once for each bound. The series that has cost least goes on, since any of them may be the lucky one."""
        state, is_new = self._state, self._weighted_bound < self._bound
        if not is_new or self._expected < LARGE_ITERATION or self._query.wants_many or state.pending:
            return
        self._weighted_bound, self._forecast = self._bound, Forecast(state, plan, self._expected, growth)
        pace = plan.runner.pace
        most = MOST_WEIGHTED_SECONDS / pace.unit_seconds * pace.unit_nodes * workers.count
        last_node = state.expanded + min(WEIGHTED_SHARE * self._expected, most)
        costs = dict.fromkeys(plan.weighted_passes(self._bound), 0)
        while costs and state.expanded < last_node and self._goes_on():
            series, before = min(costs, key=costs.__getitem__), state.expanded
            if runner := next(series, None):
                self._search(runner, ROOT, workers, last_node)
                costs[series] += state.expanded - before
            else:
                del costs[series]

    def _search(
        self, runner: UnitRunner, start: Array, workers: Workers, last_node: float = math.inf
    ) -> int | None:
        """Search the runner's tree. Return the next bound, or None if the search stopped early.

        A weighted pass has a `last_node`. It stops at that count, and its progress is not worth saving.
        """
        state, pace, is_full = self._state, runner.pace, last_node == math.inf
        threads = 1 if pace.sequential else workers.count
        prefixes, next_bound, _ = state.pending or Pending([start], NO_BOUND)
        waiting = join_paths(prefixes)
        running: dict[Future[Outcome], WorkUnit] = {}
        while len(waiting) or running:
            while len(waiting) and len(running) < threads and self._goes_on() and state.expanded < last_node:
                unit, waiting = self._next_unit(pace, waiting, threads, last_node - state.expanded)
                running[workers.submit(runner.search, unit)] = unit
            if not running or state.finished or self._seconds_left() < -pace.unit_seconds:
                return None
            for future in workers.finished(running, self._seconds_left()):
                outcome = future.result()
                self._record(outcome)
                del running[future]
                waiting = join_paths([waiting, outcome.remaining])
                next_bound = min(next_bound, outcome.next_bound)
                if is_full and self._admissible and self._bound == state.lower_bound:
                    state.pending = Pending(
                        [waiting, *(each.prefixes for each in running.values())], next_bound, self._backward
                    )
            self._between_units(is_full)
        return next_bound

    def _next_unit(
        self, pace: Pace, waiting: Array, threads: int, most_nodes: float
    ) -> tuple[WorkUnit, Array]:
        """Take a thread's share of the deepest prefixes, and return the rest."""
        taken = np.zeros(len(waiting), bool)
        taken[: -pace.prefixes_per_unit * threads : -threads] = True
        seconds = self._seconds_left() - self._closing
        # A slow machine takes several times `unit_seconds` for a unit, so units shrink well before a limit.
        budget = pace.unit_nodes * min(1.0, max(seconds, 0) / (4 * pace.unit_seconds))
        if threads > 1 and len(waiting) < 16 * threads:
            budget /= 32  # Other threads may be idle: come back soon with prefixes for them.
        budget = min(budget, most_nodes / threads)
        unit = WorkUnit(
            self._position, waiting[taken], self._bound, max(1, int(budget)), self._query.wants_many, seconds
        )
        return unit, waiting[~taken]

    def _record(self, outcome: Outcome) -> None:
        state = self._state
        state.expanded += outcome.expanded
        state.generated += outcome.generated
        state.offer(outcome.longer)
        if outcome.scores is not None:
            self._scores = outcome.scores if self._scores is None else self._scores + outcome.scores
        if not outcome.solutions:
            return
        if self._admissible:
            # Work that is done again, after a checkpoint or under a higher bound, meets solutions again.
            new = [path for path in dict.fromkeys(outcome.solutions) if path not in self._known]
            state.solutions += self._direct(new) if new and self._bound > state.lower_bound else new
            self._known.update(outcome.solutions)
            state.finished |= len(state.solutions) >= self._query.most_sought
        else:
            state.offer(min(outcome.solutions, key=len))
            state.finished = True

    def _between_units(self, is_full: bool) -> None:
        self._clock.count()
        self._forecast.revise()
        self._report(self._forecast)
        if self._goes_on():
            if is_full:
                self._upper_bounds.after_unit()
            self._clock.count()
            self._raise_bound(self._bound)
            if self._seconds_left() < self._closing:
                self._close()

    def _close(self) -> None:
        """No proof has come, so the time that is left goes to a shorter solution."""
        self._closing = 0.0
        self._upper_bounds.close(self._seconds_left())
        while self._goes_on() and self._upper_bounds.step():
            self._clock.count()
            self._raise_bound(self._bound)
            self._report(None)

    def _raise_bound(self, bound: int) -> None:
        state, query = self._state, self._query
        if bound > self._bound:
            state.pending, self._bound = None, bound
        if state.solutions:
            # From the goal, any longer solution would have reached it early.
            state.finished |= self._bound > state.lower_bound + (query.slack if state.lower_bound else 0)
        elif self._admissible:
            state.lower_bound = self._bound
            # If the bounds meet, that spares the last and longest iteration.
            if not query.wants_many:
                state.settle()
        state.finished |= self._bound > query.longest

    def _report(self, forecast: Forecast | None) -> None:
        state = self._state
        left, following = (forecast.seconds_left, forecast.next_seconds) if forecast else (None, None)
        report(Searching(state.lower_bound, state.generated, state.seconds, left, state.best, following))
        self._save()

    def _goes_on(self) -> bool:
        return not self._state.finished and not self._gave_up and self._seconds_left() > 0

    def _seconds_left(self) -> float:
        return self._clock.seconds_left - self._building_seconds
