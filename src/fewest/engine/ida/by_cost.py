"""IDA* where moves have costs.

Raising the bound to the next cost would add only a few nodes at a time. So it rises in strides, and the pass that
meets a solution goes on under a bound just below that solution's cost. Every move must cost at least 1.
"""

from fewest.engine.ida.deepening import Deepening
from fewest.engine.ida.forecast import Forecast
from fewest.engine.stride import GROWTH, Stride
from fewest.model.kernel import NO_SOLUTION, Iteration, Outcome, Planner
from fewest.system.workers import Workers


class CostDeepening(Deepening):
    """It proves one solution. `least_step` is 2 where all solutions' costs have one parity."""

    least_step = 1
    _stride: Stride | None = None
    _step = 0

    def _iterate(self, planner: Planner, workers: Workers) -> None:
        state, before, least = self._state, self._state.expanded, self.least_step
        stride = self._stride = self._stride or Stride(least)
        planner.warm_up(self._position)
        if state.heuristic != planner.heuristic:
            stride.forget()
        state.heuristic, proven = planner.heuristic, state.lower_bound
        state.prove(planner.estimate(self._position))
        state.pending = state.pending if proven == state.lower_bound else None
        self._raise_bound(0)
        if planner.deepest < state.lower_bound < NO_SOLUTION:
            self._close()
            state.stopped_by, self._gave_up = "The limit on a search's depth", True
        if not self._goes_on():
            return
        self._clock.skip()
        highest = min(self._query.longest, NO_SOLUTION if state.best is None else state.best - least)
        self._bound = min(state.lower_bound + max(self._step - least, 0), highest)
        plan = planner.plan(Iteration(self._position, self._bound, self._expected))
        self._forecast = Forecast(state)
        if self._search(plan.runner, plan.prefixes(None), workers) is not None:
            state.pending = None
            state.prove(self._bound + 1 + (state.lower_bound + self._bound + 1) % least)
            self._step = stride.after(state.expanded - before)
            self._expected = int(GROWTH * (state.expanded - before))
            self._raise_bound(0)

    def _record(self, outcome: Outcome) -> None:
        state = self._state
        state.expanded += outcome.expanded
        state.generated += outcome.generated
        for path in outcome.solutions:
            state.offer(path)
        self._raise_bound(0)

    def _raise_bound(self, bound: int) -> None:
        """Here it only ever falls, to what the best solution leaves worth seeking."""
        state = self._state
        if state.best is not None:
            self._bound = max(min(self._bound, state.best - self.least_step), 0)
        if state.settle():
            state.pending = None  # Or a checkpoint would offer it to the search for a list.
        state.finished |= state.lower_bound > self._query.longest
