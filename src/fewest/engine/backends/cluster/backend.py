"""Sends work units to a cluster. Estimates and beams, which are quick, use the smallest tables at hand."""

import contextlib
import pickle
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError
from dataclasses import replace
from typing import Any

from fewest.engine.backends.cluster.connection import connect
from fewest.engine.backends.cluster.tasks import Recipe, RemoteBatchRunner, RemoteUnitRunner
from fewest.engine.backends.cluster.workers import ClusterWorkers, check_releases
from fewest.model.arrays import Array
from fewest.model.errors import OptionError, excerpt
from fewest.model.kernel import Iteration, Kernel, Pace, Plan
from fewest.model.limits import Limits
from fewest.model.option_names import uses_flags
from fewest.model.table_sets import TableSet
from fewest.system.release import source_digest
from fewest.tables.tiers import Tiers

UNIT_SECONDS = 0.4
"""Longer than on threads, since each unit takes a trip over the network."""


class ClusterBackend:
    building_seconds = 0.0

    def __init__(self, tiers: Tiers, table_sets: Callable[[int], Sequence[TableSet]], limits: Limits) -> None:
        """`table_sets` is sent to the workers, so it must be picklable."""
        connect(limits.scheduler)
        self._tiers, self._scheduler = tiers, limits.scheduler
        self._recipe = pickle.dumps(Recipe(table_sets, limits.memory, source_digest(), uses_flags()))
        self._prepared: set[tuple[str, str]] = set()

    def charge(self, nodes: int) -> None:
        """Each worker counts its own."""

    def planner(self, expected_nodes: int, seconds: float) -> "_RemotePlanner":
        local, share = self._tiers.kernel(0, 0), expected_nodes // len(self._workers.threads)
        runner = RemoteUnitRunner(self._recipe, share, seconds, _slowed(local.pace))
        return _RemotePlanner(local, runner, self._workers)

    def batch_runner(self, expected_nodes: int, seconds: float) -> RemoteBatchRunner:
        local, share = self._tiers.kernel(0, 0), expected_nodes // len(self._workers.threads)
        return RemoteBatchRunner(self._recipe, share, seconds, local.heuristic, _slowed(local.pace))

    @contextlib.contextmanager
    def workers(self, limits: Limits, for_batch: bool) -> Iterator[ClusterWorkers]:
        client = connect(self._scheduler)
        with _explained_faults(client), ClusterWorkers(client, self._prepared, limits.seconds) as workers:
            self._workers = workers
            yield workers


class _RemotePlanner:
    def __init__(self, local: Kernel, runner: RemoteUnitRunner, workers: ClusterWorkers) -> None:
        self._local, self._runner, self._workers = local, runner, workers
        self.heuristic, self.growth, self.deepest = local.heuristic, local.growth, local.deepest

    def warm_up(self, position: Array) -> None:
        self._local.warm_up(position)
        self._workers.warm_up(self._runner.warm_up, position, self._runner.seconds)

    def estimate(self, position: Array) -> int:
        return self._local.estimate(position)

    def plan(self, iteration: Iteration) -> Plan:
        """Each worker plans for its own tables. The plan at hand gives the prefixes, beams and weighted passes."""
        local = self._local.plan(replace(iteration, expected_nodes=0, backward=False))
        backward = self._goes_backward(iteration)

        def passes_of(series: int, count: int) -> Iterator[RemoteUnitRunner]:
            """Each worker picks the ends. Should they differ in their tables, a pass is wasted and no more."""
            return (replace(self._runner, weighted_pass=(series, place)) for place in range(count))

        def weighted_passes(bound: int) -> list[Iterator[RemoteUnitRunner]]:
            counts = [len(list(series)) for series in local.weighted_passes(bound)]
            return [passes_of(series, max(counts)) for series in range(len(counts))]

        runner = replace(self._runner, backward=backward)
        return Plan(
            runner,
            weighted_passes=weighted_passes,
            beams=local.beams,
            prefixes=local.prefixes,
            backward=backward,
        )

    def _goes_backward(self, iteration: Iteration) -> bool:
        """All workers must search the same way. In a large iteration one of them chooses it."""
        if iteration.backward is not None or self._runner.expected_nodes < self._local.pace.unit_nodes:
            return bool(iteration.backward)
        asked = self._workers.submit(self._runner.goes_backward, iteration)
        return self._workers.result(asked, self._runner.seconds)


def _slowed(pace: Pace) -> Pace:
    nodes = int(pace.unit_nodes * UNIT_SECONDS / pace.unit_seconds)
    return replace(pace, unit_nodes=nodes, unit_seconds=UNIT_SECONDS)


@contextlib.contextmanager
def _explained_faults(client: Any) -> Iterator[None]:
    """For when the scheduler goes away, workers die again and again on one unit, or one cannot read a task."""
    from distributed import KilledWorker
    from distributed.client import ClosedClientError

    try:
        yield
    except (CancelledError, KilledWorker, ClosedClientError, OSError, ImportError, AttributeError) as error:
        with contextlib.suppress(
            OSError, ClosedClientError, AttributeError
        ):  # The scheduler cannot be asked.
            check_releases(client)
        raise OptionError(
            f"The cluster failed ({excerpt(repr(error), 200)}). Check its scheduler, and that each worker has "
            "enough memory."
        ) from None
