"""Threads for one piece of work."""

from collections.abc import Callable, Collection, Generator, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Executor, Future, ThreadPoolExecutor, wait
from typing import Any, Self, TypeVar

from fewest.model.arrays import Array

Result = TypeVar("Result")

PATIENCE_SECONDS = 0.5


class Workers:
    """The threads end with the work, so that none is left to a forked child.

    A single worker is the calling thread itself.
    """

    def __init__(self, count: int) -> None:
        self.count = count
        self._pool: Executor | None = None
        if count > 1:
            self._pool = ThreadPoolExecutor(count, thread_name_prefix="fewest")

    def submit(self, work: Callable[..., Result], *arguments: Any) -> Future[Result]:
        if self._pool:
            return self._pool.submit(work, *arguments)
        future: Future[Result] = Future()
        future.set_result(work(*arguments))
        return future

    def map(self, work: Callable[[Any], Result], items: Iterable[Any]) -> Iterator[Result]:
        return self._pool.map(work, items) if self._pool else map(work, items)

    def finished(self, futures: Collection[Future[Result]], seconds_left: float) -> set[Future[Result]]:
        """Those that are done, as soon as one is. After a moment it returns none, so that limits are kept."""
        return wait(futures, PATIENCE_SECONDS, FIRST_COMPLETED).done

    def result(self, future: Future[Result], seconds_left: float) -> Result:
        while not future.done():
            self.finished([future], seconds_left)
        return future.result()

    def warm_up(self, work: Callable[[Array], None], position: Array, seconds_left: float) -> None:
        """Do this in each process that the workers run in."""
        work(position)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_exception: object) -> None:
        if self._pool:
            self._pool.shutdown(cancel_futures=True)


def outcome(steps: Generator[None, None, Result]) -> Result:
    """Do at once some work that could have been done step by step."""
    while True:
        try:
            next(steps)
        except StopIteration as end:
            return end.value
