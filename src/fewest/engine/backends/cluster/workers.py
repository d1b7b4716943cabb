"""A cluster's workers, which may join late, pause, die, or have another release."""

import time
import warnings
from collections.abc import Callable, Collection
from concurrent.futures import Future
from typing import Any

from fewest.engine.backend import StalledError
from fewest.engine.backends.cluster.tasks import ANOTHER_RELEASE
from fewest.model.arrays import Array
from fewest.model.errors import OptionError
from fewest.model.progress import Preparing, report
from fewest.system.release import source_digest
from fewest.system.workers import Result, Workers

LONGEST_WAIT, POLLING_SECONDS = 600, 0.1
UNITS_PER_THREAD = 2
"""One runs while the next is on its way."""


class ClusterWorkers(Workers):
    """`prepared` holds what has been done once for a worker, and lasts from one piece of work to the next."""

    def __init__(self, client: Any, prepared: set[tuple[str, str]], seconds: float) -> None:
        self._client, self._prepared = client, prepared
        self.threads = self._await_workers(seconds)
        if new := self._unprepared("release"):
            check_releases(client, new)
            prepared.update(("release", address) for address in new)
        self.count = UNITS_PER_THREAD * sum(self.threads.values())
        self._pool = client.get_executor(pure=False)

    def warm_up(self, work: Callable[[Array], None], position: Array, seconds_left: float) -> None:
        if new := self._unprepared(work.__name__):
            report(Preparing("Starting the workers"))
            pools = [
                self._client.get_executor(workers=[address], allow_other_workers=True, pure=False)
                for address in new
            ]
            for future in [pool.submit(work, position) for pool in pools]:
                self.result(future, seconds_left)
            self._prepared.update((work.__name__, address) for address in new)

    def finished(self, futures: Collection[Future[Result]], seconds_left: float) -> set[Future[Result]]:
        done = super().finished(futures, seconds_left)
        if not done:
            self._await_workers(seconds_left)
        return done

    def __exit__(self, *_exception: object) -> None:
        assert self._pool
        self._pool.shutdown(wait=False)

    def _unprepared(self, task: str) -> list[str]:
        return [address for address in self.threads if (task, address) not in self._prepared]

    def _await_workers(self, seconds: float) -> dict[str, int]:
        """The threads of each worker that takes work, as soon as there is one."""
        started = time.monotonic()
        while True:
            known = self._client.scheduler_info(n_workers=-1)["workers"]
            if running := {at: each["nthreads"] for at, each in known.items() if each["status"] == "running"}:
                return running
            cause = (
                "Every worker of the cluster is paused for lack of memory. Give the workers more."
                if known
                else "No worker has joined the cluster. Start one with: dask worker ADDRESS"
            )
            waited = time.monotonic() - started
            if waited >= LONGEST_WAIT:
                raise OptionError(cause)
            if waited >= seconds:
                warnings.warn(f"The time limit ran out while waiting. {cause}", stacklevel=2)
                raise StalledError
            report(Preparing("Waiting for a worker of the cluster"))
            time.sleep(POLLING_SECONDS)


def check_releases(client: Any, addresses: list[str] | None = None) -> None:
    """A release that lacks `source_digest` answers with an error, which tells as much."""
    for address, answer in client.run(source_digest, workers=addresses, on_error="return").items():
        if answer != source_digest() and not isinstance(answer, OSError):  # That one has just died.
            raise OptionError(f"The worker {address} {ANOTHER_RELEASE}") from None
