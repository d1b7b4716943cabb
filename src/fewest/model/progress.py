"""The events that long work reports, and who hears them."""

import contextlib
from collections.abc import Callable, Iterator
from contextvars import ContextVar
from dataclasses import dataclass


@dataclass(frozen=True)
class Preparing:
    """A progress event: work other than search is going on, such as building a table.

    Attributes:
        task: What is being done, in words.
        fraction: How much of it is done, from 0 to 1, or None if that is not known.
    """

    task: str
    fraction: float | None = None


@dataclass(frozen=True)
class Searching:
    """A progress event: how far the search of one hard position has come.

    Attributes:
        lower_bound: No solution is shorter than this.
        generated: The nodes generated so far.
        seconds: The time spent on this position.
        seconds_left: A guess at the time left for this lower bound alone, or None.
        upper_bound: The length of the best solution so far, or None.
        next_seconds: A guess at the time that ruling out the next length would take, or None.
    """

    lower_bound: int
    generated: int
    seconds: float
    seconds_left: float | None
    upper_bound: int | None = None
    next_seconds: float | None = None


@dataclass(frozen=True)
class Finished:
    """A progress event: more positions of a batch are finished.

    Attributes:
        done: How many are finished so far.
        total: How many there are in all, or None if that is not known.
    """

    done: int
    total: int | None = None


Event = Preparing | Searching | Finished
Listener = Callable[[Event], object]

_listener: ContextVar[Listener | None] = ContextVar("listener", default=None)


def report(event: Event) -> None:
    """Tell this thread's listener, if it has one. A listener may stop the work with `KeyboardInterrupt`."""
    if (listener := _listener.get()) is not None:
        listener(event)


@contextlib.contextmanager
def reporting_to(listener: Listener | None) -> Iterator[None]:
    """Threads share searchers and tables, so the listener belongs to the thread that calls and not to those."""
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)
