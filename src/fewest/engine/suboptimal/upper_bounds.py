"""Decides how much of a search's time goes to finding shorter unproven solutions."""

import math
import time
from collections.abc import Iterator

from fewest.engine.ida.deepening import UpperBounds
from fewest.model.arrays import Array, Path
from fewest.model.kernel import Beams
from fewest.model.limits import Limits
from fewest.model.search_state import SearchState

OPENING_STEPS = 4
UNITS_PER_STEP = 4
FIRST_BREADTH, WIDENING = 128, 4
LEADER_SHARE, STEP_SECONDS = 5, 0.005
GRACE_SECONDS = 0.5
"""A first solution may overrun a limit by this much, so that even a tiny limit gives one for an ordinary puzzle."""


def first_solution(steps: Iterator[Path | None], limits: Limits) -> Path | None:
    """It gives way to a limit that the user chose, but not to a default one."""
    deadline = time.perf_counter() + (limits.seconds + GRACE_SECONDS if limits.is_timed else math.inf)
    for path in steps:
        if path is not None or time.perf_counter() > deadline:
            return path
    return None


class Improver(UpperBounds):
    """Runs the puzzle's suboptimal solver and ever wider beams. The one that found the best solution works most.

    Until it closes, a search for the optimum counts steps and not seconds, so that runs repeat.
    """

    def __init__(
        self, position: Array, steps: Iterator[Path | None], state: SearchState, limits: Limits, closes: bool
    ) -> None:
        self._position, self._steps, self._state, self._limits = position, steps, state, limits
        self._beams: Beams | None = None
        self._beam_steps: Iterator[Path | None] = iter(())
        self._breadth, self._units, self._deadline = FIRST_BREADTH, 0, math.inf
        self._spent = [0.0, 0.0]
        self._leader, self._seconds = 0, 0.0
        if closes and limits.seconds < math.inf:
            self.closing_seconds = min(0.75 * limits.seconds, 7 + 0.1 * limits.seconds)

    def open(self) -> None:
        if self._state.unproven is None:
            self._state.offer(first_solution(self._steps, self._limits))

    def use(self, beams: Beams | None) -> None:
        self._beams, self._beam_steps = beams, self._widen(beams) if beams else iter(())

    def after_unit(self) -> None:
        self._units += 1
        if self._state.within > 1:
            self._catch_up()
        elif self._units < OPENING_STEPS or self._units % UNITS_PER_STEP == 0:
            self.step()

    def _catch_up(self) -> None:
        """Either bound may be the one that ends the search, so each gets half of the time."""
        state, started = self._state, time.perf_counter()
        due = min(state.seconds - 2 * self._seconds, self._limits.seconds - state.seconds)
        while time.perf_counter() - started < due and not state.is_near_enough and self.step():
            pass
        self._seconds += time.perf_counter() - started

    def close(self, seconds: float) -> None:
        self._deadline = time.perf_counter() + seconds
        self.use(self._beams)

    def step(self) -> bool:
        for number in sorted((0, 1), key=self._spent.__getitem__):
            started, best = time.perf_counter(), self._state.best
            for path in (self._steps, self._beam_steps)[number]:
                self._state.offer(path)
                cost = time.perf_counter() - started if self._deadline < math.inf else STEP_SECONDS
                self._spent[number] += cost / (LEADER_SHARE if number == self._leader else 1)
                self._leader = self._leader if self._state.best == best else number
                return True
        return False

    def _widen(self, beams: Beams) -> Iterator[Path | None]:
        while self._breadth <= beams.widest_beam:
            started, known = time.perf_counter(), self._state.unproven
            yield from beams.beam(self._position, self._breadth, 1 << 20 if known is None else len(known) - 1)
            now = time.perf_counter()
            # One beam that takes all the time left is better than two narrower ones.
            affordable = 0.85 * (self._deadline - now) / (now - started)
            if affordable < 1 or self._breadth == beams.widest_beam:
                self._breadth = beams.widest_beam + 1
            else:
                factor = affordable if affordable < WIDENING**2 else WIDENING
                self._breadth = min(int(self._breadth * factor), beams.widest_beam)
