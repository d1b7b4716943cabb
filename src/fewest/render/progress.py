"""One line of progress on standard error, for the command and for `progress=True`."""

import contextlib
import itertools
import sys
import time
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Self

from fewest.model.errors import OptionError, excerpt
from fewest.model.progress import Event, Finished, Listener, Preparing, Searching, report, reporting_to
from fewest.model.solution import Solution

if TYPE_CHECKING:
    from rich.live import Live

Progress = bool | Callable[[Event], object] | None

QUIET_SECONDS = 0.3
BAR_WIDTH = 20


class ProgressBar:
    """Give it each event. Between `__enter__` and `__exit__` it redraws itself a few times a second."""

    def __init__(self, owns_stderr: bool = False) -> None:
        """If it `owns_stderr`, whatever else is written there is moved above the line."""
        self.live: Live | None = None
        self._owns_stderr = owns_stderr
        self._event: Preparing | Searching | None = None
        self._finished: Finished | None = None
        self._started = time.monotonic()

    def __enter__(self) -> Self:
        from rich.console import Console
        from rich.live import Live

        console = Console(
            stderr=True,
            markup=False,
            highlight=False,
            emoji=False,
            force_jupyter=False,  # Rich would need widgets there, and a notebook can redraw a line as it is.
            force_terminal=True if "ipykernel" in sys.modules else None,
        )
        self.live = Live(
            console=console,
            get_renderable=self.line,
            transient=console.is_terminal,  # A log gets the last line alone.
            redirect_stdout=False,
            redirect_stderr=self._owns_stderr,
        )
        self.live.start()
        return self

    def __exit__(self, *_exception: object) -> None:
        if self.live:
            self.live.stop()

    def __call__(self, event: Event) -> None:
        if isinstance(event, Finished):
            self._event, self._finished = None, event
            return
        if isinstance(event, Preparing) and getattr(self._event, "task", None) != event.task:
            self._started = time.monotonic()
        self._event = event

    def line(self) -> str:
        return _done(self._finished) + _described(self._event, time.monotonic() - self._started)


def _done(event: Finished | None) -> str:
    if event and event.total:
        return f"{_bar(event.done / event.total)} {event.done:,} of {event.total:,} done. "
    return f"{event.done:,} done. " if event else ""


def _described(event: Preparing | Searching | None, seconds_at_task: float) -> str:
    if isinstance(event, Searching):
        rate = event.generated / max(event.seconds, 1e-9) / 1e6
        most = f" and at most {event.upper_bound}" * (event.upper_bound is not None)
        line = f"At least {event.lower_bound}{most} moves. {event.generated:,} nodes, {rate:.0f} M a second"
        if event.seconds_left is not None:
            line += f", about {_duration(event.seconds_left)} left at this bound"
        if event.next_seconds is not None:
            line += f"; the next would take {_duration(event.next_seconds)}"
        return line
    if event is None or seconds_at_task < QUIET_SECONDS:
        return ""
    if not event.fraction:
        return event.task
    left = f", about {_duration(seconds_at_task * (1 / event.fraction - 1))} left" * (event.fraction > 0.2)
    return f"{event.task}: {_bar(event.fraction)} {event.fraction:.0%}{left}"


def _bar(fraction: float) -> str:
    return "[" + ("#" * int(BAR_WIDTH * min(fraction, 1))).ljust(BAR_WIDTH, "-") + "]"


def _duration(seconds: float) -> str:
    for unit, size in (("years", 365 * 86400), ("days", 86400), ("hours", 3600), ("min", 60)):
        if seconds >= 2 * size:
            return f"{seconds / size:,.0f} {unit}"
    return f"{max(seconds, 1):.0f} s"


def checked_progress(progress: Progress) -> Progress:
    if not (progress is None or isinstance(progress, bool) or callable(progress)):
        raise OptionError(f"progress must be True, False or a function, not {excerpt(progress)}.")
    return progress


def listener_for(progress: Progress) -> contextlib.AbstractContextManager[Listener | None]:
    return (
        ProgressBar()
        if progress is True
        else contextlib.nullcontext(progress if callable(progress) else None)
    )


@contextlib.contextmanager
def showing(progress: Progress) -> Iterator[None]:
    with listener_for(progress) as listener, reporting_to(listener):
        yield


def counted(solutions: Iterator[Solution], total: int | None, progress: Progress) -> Iterator[Solution]:
    """The caller's own code runs between two solutions, and its events are not this listener's."""
    with listener_for(progress) as listener:
        for done in itertools.count(1):
            with reporting_to(listener):
                if (solution := next(solutions, None)) is None:
                    return
                report(Finished(done, total))
            yield solution
