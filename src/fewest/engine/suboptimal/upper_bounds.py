"""How much of a search's time goes to finding shorter unproven solutions."""

import math
import time
from collections.abc import Iterator

from fewest.model.arrays import Array, Path
from fewest.model.kernel import Kernel
from fewest.model.search_state import SearchState

OPENING_STEPS = 4
UNITS_PER_STEP = 4
FIRST_BREADTH, WIDENING = 128, 4


def closing_seconds(limit: float) -> float:
    """The end of a time limit, which is spent on a better solution once a proof has not come in the rest."""
    return min(0.75 * limit, 7 + 0.1 * limit) if limit < math.inf else 0.0


class UpperBounds:
    """First the puzzle's subgoals, then ever wider beams. Until it closes it counts steps, so that runs repeat."""

    def __init__(self, position: Array, subgoals: Iterator[Path | None], state: SearchState) -> None:
        self._position, self._subgoals, self._state = position, subgoals, state
        self._kernel: Kernel | None = None
        self._beams: Iterator[Path | None] = iter(())
        self._breadth, self._units, self._deadline = FIRST_BREADTH, 0, math.inf

    def open(self) -> None:
        """Get a first solution whatever it takes, so that there always is one to give."""
        while self._state.unproven is None and self.step():
            pass

    def use(self, kernel: Kernel | None) -> None:
        self._kernel, self._beams = kernel, self._widen(kernel) if kernel else iter(())

    def after_unit(self) -> None:
        self._units += 1
        if self._units < OPENING_STEPS or self._units % UNITS_PER_STEP == 0:
            self.step()

    def close(self, seconds: float) -> None:
        """The steps from now on have this long in all."""
        self._deadline = time.perf_counter() + seconds
        self.use(self._kernel)

    def step(self) -> bool:
        """Work for a few milliseconds, unless there is nothing left to try."""
        for steps in (self._subgoals, self._beams):
            for path in steps:
                self._state.offer(path)
                return True
        return False

    def _widen(self, kernel: Kernel) -> Iterator[Path | None]:
        while self._breadth <= kernel.widest_beam:
            started, known = time.perf_counter(), self._state.unproven
            yield from kernel.beam(
                self._position, self._breadth, 1 << 20 if known is None else len(known) - 1
            )
            now = time.perf_counter()
            # One beam that takes all the time left is better than two narrower ones.
            affordable = 0.85 * (self._deadline - now) / (now - started)
            if affordable < 1 or self._breadth == kernel.widest_beam:
                self._breadth = kernel.widest_beam + 1
            else:
                factor = affordable if affordable < WIDENING**2 else WIDENING
                self._breadth = min(int(self._breadth * factor), kernel.widest_beam)
