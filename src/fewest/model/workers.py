"""Where units of work run."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from typing import Any, Protocol, Self, TypeVar

from fewest.model.kernel import Kernel

Result = TypeVar("Result")


class Workers:
    """Threads that last for one piece of work, so that none is left to a forked child.

    A single worker is the calling thread itself.
    """

    def __init__(self, count: int, pool: Executor | None = None) -> None:
        self.count, self._is_borrowed = count, pool is not None
        self._pool = pool or (ThreadPoolExecutor(count, thread_name_prefix="fewest") if count > 1 else None)

    def submit(self, work: Callable[..., Result], *arguments: Any) -> Future[Result]:
        if self._pool:
            return self._pool.submit(work, *arguments)
        future: Future[Result] = Future()
        future.set_result(work(*arguments))
        return future

    def map(self, work: Callable[[Any], Result], items: Iterable[Any]) -> Iterator[Result]:
        return self._pool.map(work, items) if self._pool else map(work, items)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_exception: object) -> None:
        if self._pool and self._is_borrowed:
            self._pool.shutdown(wait=False)
        elif self._pool:
            self._pool.shutdown(cancel_futures=True)


class KernelSupply(Protocol):
    """Where the engine gets its kernel, which grows stronger as the work proves hard."""

    @property
    def building_seconds(self) -> float:
        """How long it has spent on building tables that the search called for."""

    def charge(self, nodes: int) -> None:
        """Count nodes that were expanded."""

    def kernel(self, expected_nodes: int, seconds: float) -> Kernel:
        """The kernel for work of about this size, which may take this long."""

    def workers(self, threads: int, for_batch: bool = False) -> Workers: ...
