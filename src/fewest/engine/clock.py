"""Keeps a search's time, tells of its progress, and stops it at its limit."""

import time

from fewest.model.progress import Searching, report
from fewest.model.search_state import TIME_LIMIT, SearchState


class LimitError(Exception):
    """Its argument names the limit."""


class Clock:
    def __init__(self, state: SearchState, seconds: float, reports: bool = True) -> None:
        self._reports = reports
        self.state, self._seconds, self._counted = state, seconds, time.perf_counter()

    @property
    def seconds_left(self) -> float:
        return self._seconds - self.state.seconds

    def count(self) -> None:
        now = time.perf_counter()
        self.state.seconds, self._counted = self.state.seconds + now - self._counted, now

    def skip(self) -> None:
        """The time since the last count was not search, but compiling or loading."""
        self._counted = time.perf_counter()

    def tick(self) -> None:
        state = self.state
        self.count()
        if self._reports:
            report(Searching(state.lower_bound, state.generated, state.seconds, None, state.best))
        if self.seconds_left < 0:
            raise LimitError(TIME_LIMIT)
