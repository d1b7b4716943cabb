"""Units of work on the workers of a Dask cluster.

Only a recipe travels with a unit. Each worker keeps a tiers of its own, so it builds or loads its tables
once. Those need not be the same everywhere: any tables search a prefix's subtree in full.
"""

import atexit
import contextlib
import copy
import dataclasses
import functools
import pickle
import threading
from collections.abc import Iterator
from concurrent.futures import CancelledError
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any

from fewest.model.arrays import Array, Path
from fewest.model.errors import OptionError, excerpt
from fewest.model.extras import require
from fewest.model.kernel import UNIT_SECONDS, BatchResults, Kernel, Outcome, WorkUnit
from fewest.model.limits import usable_cores
from fewest.model.progress import Preparing, Report
from fewest.model.puzzle import Puzzle
from fewest.model.workers import Workers
from fewest.solving.options import SearchOptions
from fewest.tables.memory import available_memory, table_budget
from fewest.tables.store import Store
from fewest.tables.tiers import Tiers

CONNECTING_SECONDS, WAITING_SECONDS = 10, 600
UNITS_PER_THREAD = 2
"""One runs while the next is on its way."""


@dataclass(frozen=True)
class Recipe:
    """All that a worker needs to make a kernel."""

    tiers: bytes  # The puzzle, the method and the memory, pickled once.
    expected_nodes: int
    seconds: float
    is_exhaustive: bool = False
    tuned_for: int = 0
    probe: int | None = None

    def search(self, unit: WorkUnit) -> Outcome:
        station = _station(self.tiers)
        kernel: Kernel | None = station.kernel(self, unit)
        if kernel and self.probe is not None:
            kernel = next(islice(kernel.probes(unit.position, unit.bound), self.probe, None), None)
        outcome = kernel.search(unit) if kernel else Outcome([], unit.bound + 1, 0, 0, unit.prefixes[:0])
        station.tiers.charge(outcome.expanded)
        return outcome

    def batch_pass(self, positions: Array, cap: int) -> BatchResults:
        tiers = _station(self.tiers).tiers
        screening = tiers.kernel(self.expected_nodes, self.seconds).batch_pass(positions, cap)
        tiers.charge(int(screening.expanded.sum()))
        return screening

    def warm_up(self, position: Array, deep: bool) -> None:
        _station(self.tiers).tiers.kernel(0, 0).warm_up(position, deep)


class _Station:
    """A worker's tables, and its kernel for the iteration in hand."""

    def __init__(self, recipe: bytes) -> None:
        from distributed import get_worker

        puzzle, method, memory = pickle.loads(recipe)
        allowed = get_worker().memory_manager.memory_limit or available_memory()
        budget = table_budget(memory or min(allowed, available_memory()) // 2)
        self.tiers = Tiers(lambda: method.heuristic_for(puzzle).table_sets(budget), Store(), usable_cores())
        self._lock, self._last = threading.Lock(), dict[object, Kernel]()

    def kernel(self, recipe: Recipe, unit: WorkUnit) -> Kernel:
        key = (unit.position.tobytes(), unit.bound, recipe.is_exhaustive)
        with self._lock:
            if key not in self._last:
                self._last.clear()
                kernel = self.tiers.kernel(recipe.expected_nodes, recipe.seconds)
                kernel = kernel.exhaustive() if recipe.is_exhaustive else kernel
                self._last[key] = kernel.tuned(unit.position, unit.bound, recipe.tuned_for)
            return self._last[key]


_stations: dict[bytes, _Station] = {}
_stations_lock = threading.Lock()


def _station(recipe: bytes) -> _Station:
    """Only the last is kept, so that a worker holds one set of tables."""
    with _stations_lock:
        if recipe not in _stations:
            _stations.clear()
            _stations[recipe] = _Station(recipe)
        return _stations[recipe]


class RemoteKernel(Kernel):
    """Its `search` and `screen` are those of its recipe, to be sent away. The rest uses a kernel at hand."""

    unit_seconds = 0.4

    def __init__(self, local: Kernel, recipe: Recipe, supply: "ClusterSupply") -> None:
        self._local, self._recipe, self._supply = local, recipe, supply
        self.heuristic, self.growth, self.widest_beam = local.heuristic, local.growth, local.widest_beam
        self.sequential, self.deepest = local.sequential, local.deepest
        self.unit_nodes = int(local.unit_nodes * self.unit_seconds / UNIT_SECONDS)

    def __reduce__(self) -> tuple[Any, ...]:
        return copy.copy, (self._recipe,)

    def warm_up(self, position: Array, deep: bool) -> None:
        if deep:
            self._local.warm_up(position, deep)
        self._supply.warm_up(self._recipe, position, deep)

    def estimate(self, position: Array) -> int:
        return self._local.estimate(position)

    def search(self, unit: WorkUnit) -> Outcome:
        return self._recipe.search(unit)

    def batch_pass(self, positions: Array, cap: int) -> BatchResults:
        return self._recipe.batch_pass(positions, cap)

    def tuned(self, position: Array, bound: int, expected_nodes: int) -> Kernel:
        return self._with(tuned_for=expected_nodes // self._supply.count)

    def probes(self, position: Array, bound: int) -> Iterator[Kernel]:
        return (self._with(probe=number) for number, _ in enumerate(self._local.probes(position, bound)))

    def beam(self, position: Array, breadth: int, longest: int) -> Iterator[Path | None]:
        return self._local.beam(position, breadth, longest)

    def exhaustive(self) -> Kernel:
        return self._with(is_exhaustive=True)

    def _with(self, **changes: Any) -> Kernel:
        return RemoteKernel(self._local, replace(self._recipe, **changes), self._supply)


class ClusterSupply:
    building_seconds = 0.0

    def __init__(
        self,
        local: Tiers,
        scheduler: Any,
        puzzle: Puzzle,
        method: SearchOptions,
        memory: int | None,
        report: Report,
    ) -> None:
        self._local, self._client, self._report = local, connect(scheduler), report
        # A copy has none of what the puzzle has worked out and kept.
        self._tiers = pickle.dumps((dataclasses.replace(puzzle), method, memory))  # type: ignore[type-var]
        self._warm: set[bool] = set()
        self.count = 1

    def charge(self, nodes: int) -> None:
        """Each worker counts its own."""

    def kernel(self, expected_nodes: int, seconds: float) -> Kernel:
        return RemoteKernel(
            self._local.kernel(0, 0), Recipe(self._tiers, expected_nodes // self.count, seconds), self
        )

    def workers(self, threads: int, for_batch: bool = False) -> Workers:
        while not (counts := self._client.nthreads()):
            self._report(Preparing("Waiting for a worker to join the cluster"))
            try:
                self._client.wait_for_workers(1, WAITING_SECONDS)
            except TimeoutError:
                raise OptionError(
                    "No worker has joined the cluster. Start one with: dask worker ADDRESS"
                ) from None
        self.count = len(counts)
        return Workers(UNITS_PER_THREAD * sum(counts.values()), self._client.get_executor(pure=False))

    def warm_up(self, recipe: Recipe, position: Array, deep: bool) -> None:
        if deep not in self._warm:
            self._report(Preparing("Starting the workers"))
            tasks = [
                self._client.submit(
                    recipe.warm_up, position, deep, workers=[each], allow_other_workers=True, pure=False
                )
                for each in self._client.nthreads()
            ]
            self._client.gather(tasks)
            self._warm.add(deep)


def connect(scheduler: Any) -> Any:
    return _connect(scheduler) if isinstance(scheduler, str) else _checked(scheduler)


def _checked(client: Any) -> Any:
    if not hasattr(client, "get_executor"):
        raise OptionError(f"A scheduler is an address or a Dask client, not {excerpt(client)}.")
    return client


@functools.cache
def _connect(address: str) -> Any:
    require("cluster", "distributed")
    from distributed import Client

    if not address.strip():
        raise OptionError("--scheduler needs an address, as in tcp://node1:8786.")
    try:
        client = Client(address, timeout=CONNECTING_SECONDS, set_as_default=False)
    except (OSError, ValueError, RuntimeError, TypeError) as error:
        raise OptionError(
            f"Cannot reach a scheduler at {excerpt(address, 100)} ({excerpt(error, 100)}). Check that it runs."
        ) from None
    atexit.register(client.close, timeout=1)
    return client


@contextlib.contextmanager
def explained_faults() -> Iterator[None]:
    """For when the scheduler goes away, or workers die again and again on one unit."""
    from distributed import KilledWorker
    from distributed.client import ClosedClientError

    try:
        yield
    except (CancelledError, KilledWorker, ClosedClientError, OSError, ImportError) as error:
        raise OptionError(
            f"The cluster failed ({excerpt(repr(error), 200)}). Check its scheduler, and that each worker has "
            "this release of fewest and enough memory."
        ) from None
