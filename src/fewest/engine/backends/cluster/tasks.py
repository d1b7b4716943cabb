"""What is sent to a worker, and what the worker does with it.

No table travels. Each worker has tiers of its own, so it builds or loads its tables once. They need not be the
same on every worker, since any tables search the subtree of a prefix in full.
"""

import math
import pickle
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any, NamedTuple

from fewest.model.arrays import Array
from fewest.model.errors import OptionError
from fewest.model.kernel import BatchResults, Iteration, Outcome, Pace, Plan, UnitRunner, WorkUnit
from fewest.model.option_names import naming_flags
from fewest.model.table_sets import TableSet
from fewest.system.locks import Lock
from fewest.system.machine import available_memory, usable_cores
from fewest.system.release import source_digest
from fewest.tables.memory import table_budget
from fewest.tables.store import Store
from fewest.tables.tiers import Tiers

BELOW_PAUSING = 0.9
"""Tables stay this far below the memory at which Dask pauses a worker, which would then never resume."""

ANOTHER_RELEASE = "has another release of fewest, or none. Install this release on every worker."


class Recipe(NamedTuple):
    """All that a worker needs to make its tiers. It is pickled once, and sent with every task."""

    table_sets: Callable[[int], Sequence[TableSet]]
    memory: int | None
    release: str
    uses_flags: bool


@dataclass(frozen=True)
class RemoteBatchRunner:
    recipe: bytes
    expected_nodes: int
    seconds: float
    heuristic: str
    pace: Pace

    def warm_up_batch(self, position: Array) -> None:
        _station(self.recipe).tiers.kernel(0, 0).warm_up_batch(position)

    def batch_pass(self, positions: Array, cap: int, spans: Array | None = None) -> BatchResults:
        tiers = _station(self.recipe).tiers
        results = tiers.kernel(self.expected_nodes, self.seconds).batch_pass(positions, cap, spans)
        tiers.charge(int(results.expanded.sum()))
        return results


@dataclass(frozen=True)
class RemoteUnitRunner:
    recipe: bytes
    expected_nodes: int
    seconds: float
    pace: Pace
    backward: bool | None = None
    weighted_pass: tuple[int, int] | None = None  # Its series and its place there; None for the full search.

    def warm_up(self, position: Array) -> None:
        _station(self.recipe).tiers.kernel(0, 0).warm_up(position)

    def goes_backward(self, iteration: Iteration) -> bool:
        iteration = replace(iteration, expected_nodes=self.expected_nodes)
        return _station(self.recipe).plan(iteration, self.seconds).backward

    def search(self, unit: WorkUnit) -> Outcome:
        station = _station(self.recipe)
        iteration = Iteration(
            unit.position, unit.bound, self.expected_nodes, unit.every_solution, self.backward
        )
        plan = station.plan(iteration, self.seconds)
        runner: UnitRunner | None = plan.runner
        if self.weighted_pass:
            series, place = self.weighted_pass
            runner = next(islice(plan.weighted_passes(unit.bound)[series], place, None), None)
        # This worker's tables may call for fewer weighted passes.
        outcome = runner.search(unit) if runner else Outcome([], unit.bound + 1, 0, 0, unit.prefixes[:0])
        station.tiers.charge(outcome.expanded)
        return outcome


def worker_memory(asked: int | None, manager: Any) -> int:
    """What the user asked for, or else half of what the worker has; but never so much that Dask pauses it."""
    limit = manager.memory_limit or math.inf
    wanted = asked or min(limit, available_memory()) // 2
    return int(min(wanted, BELOW_PAUSING * (manager.memory_pause_fraction or 1) * limit))


class _Station:
    """A worker's tiers, and its plan for the iteration in hand."""

    def __init__(self, recipe: Recipe) -> None:
        from distributed import get_worker

        if recipe.release != source_digest():
            raise OptionError(f"The worker {get_worker().address} {ANOTHER_RELEASE}")
        budget = table_budget(worker_memory(recipe.memory, get_worker().memory_manager))
        with naming_flags(recipe.uses_flags):
            table_sets = recipe.table_sets(budget)
        self.tiers = Tiers(lambda: table_sets, Store(), usable_cores())
        self._lock, self._plans = Lock(), dict[object, Plan]()

    def plan(self, iteration: Iteration, seconds: float) -> Plan:
        key = (
            iteration.position.tobytes(),
            iteration.bound,
            iteration.expected_nodes,
            iteration.every_solution,
        )
        with self._lock:
            if key not in self._plans or iteration.backward not in (None, self._plans[key].backward):
                self._plans.clear()
                self._plans[key] = self.tiers.kernel(iteration.expected_nodes, seconds).plan(iteration)
            return self._plans[key]


_stations: dict[bytes, _Station] = {}
_stations_lock = Lock()


def _station(recipe: bytes) -> _Station:
    """Only the last is kept, so that a worker holds one table set."""
    with _stations_lock:
        if recipe not in _stations:
            _stations.clear()
            _stations[recipe] = _Station(pickle.loads(recipe))
        return _stations[recipe]
