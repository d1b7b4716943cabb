"""Decides when a stronger table set is worth building."""

import contextlib
import time
import warnings
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import cast

from fewest.model.errors import CacheWarning, OptionError
from fewest.model.kernel import UNIT_SECONDS, Estimator, Kernel
from fewest.model.progress import Preparing, report
from fewest.model.table_sets import TableSet
from fewest.system.locks import Lock
from fewest.tables.memory import check_fits
from fewest.tables.store import Store

FREE_UNITS = 4
"""Tables that cost no more than this many work units are built without waiting for a reason."""


def only_table_set(name: str, table_set: TableSet, budget: int) -> list[TableSet]:
    """The one tier of tables that were asked for by name."""
    check_fits(name, table_set.peak_bytes, budget)
    return [table_set]


class Tiers:
    """Table sets from the cheapest to the strongest, of which one is loaded at a time.

    A stronger set is built once search has cost, or is expected to cost, as much as building it would. Tables
    on disk cost nothing to build. Costs are counted in nodes, so that runs repeat. Threads may share the tiers.
    """

    def __init__(self, plan: Callable[[], Sequence[TableSet]], store: Store, threads: int) -> None:
        self._plan, self._store, self._threads = plan, store, threads
        self._level = -1
        self._kernel: Estimator | None = None
        self._spent = 0
        self.building_seconds = 0.0
        self._lock = Lock()

    @cached_property
    def _table_sets(self) -> list[TableSet]:
        """Planned when first needed, since an unsolvable position needs no tables."""
        return list(self._plan())

    @cached_property
    def _costs(self) -> list[int]:
        stored = set(self._store.names())
        return [
            sum(cost for name, cost in each.costs.items() if name not in stored) for each in self._table_sets
        ]

    @cached_property
    def most_bytes(self) -> int:
        return max((table_set.peak_bytes for table_set in self._table_sets), default=0)

    @property
    def is_loaded(self) -> bool:
        return self._level >= 0

    @property
    def held_bytes(self) -> int:
        return 0 if self._kernel is None else self._table_sets[self._level].peak_bytes

    def plan(self) -> Sequence[TableSet]:
        """The table sets. Raises `OptionError` if tables that were asked for by name do not fit."""
        return self._table_sets

    def charge(self, nodes: int) -> None:
        """Count nodes that were expanded."""
        with self._lock:
            self._spent += nodes

    def kernel(self, expected_nodes: int, seconds: float) -> Kernel:
        return cast(Kernel, self.estimator(expected_nodes, seconds))

    def estimator(self, expected_nodes: int, seconds: float) -> Estimator:
        """The tables for the work ahead. No table is built that would take over half of `seconds`.

        Drop the last kernel before asking, so that two table sets are never held at once.
        """
        with self._lock:
            unit = (self._kernel or self._load(self._highest_within(0, 0))).pace.unit_nodes
            level = self._level_for(unit, expected_nodes, seconds)
            started = time.perf_counter()
            is_costly = self._costs[level] > FREE_UNITS * unit and level > self._level
            kernel = self._load(level)
            self.building_seconds += (time.perf_counter() - started) * is_costly
            return kernel

    def has_earned_more(self, seconds: float) -> bool:
        """Whether the next call of `estimator` would give stronger tables."""
        with self._lock:
            return bool(
                self._kernel and self._level_for(self._kernel.pace.unit_nodes, 0, seconds) > self._level
            )

    def _level_for(self, unit: int, expected_nodes: int, seconds: float) -> int:
        affordable = seconds / 2 * unit / UNIT_SECONDS * self._threads
        worth = max(FREE_UNITS * unit, min(self._spent + expected_nodes, affordable))
        return max(self._highest_within(worth, self._spent + expected_nodes), self._level)

    def load_strongest(self) -> None:
        with self._lock:
            if self._table_sets:
                self._load(len(self._table_sets) - 1)

    def _highest_within(self, building: float, loading: float) -> int:
        pairs = enumerate(zip(self._costs, self._table_sets, strict=True))
        return max(
            (level for level, (cost, each) in pairs if cost <= building and each.loading_cost <= loading),
            default=0,
        )

    def _load(self, level: int) -> Estimator:
        while self._kernel is None or level != self._level:
            self._kernel = None
            report(Preparing("Loading tables"))
            with contextlib.suppress(MemoryError):
                self._kernel = self._table_sets[level].load(self._store, self._threads)
            if self._kernel is None:
                if level == 0:
                    raise OptionError(
                        "Even the smallest tables do not fit in free memory. Free some and retry."
                    )
                warnings.warn("Memory ran out, so smaller tables are used.", CacheWarning, stacklevel=2)
                del self._table_sets[level:]
                level -= 1
            self._level = level
            vars(self).pop("_costs", None)
            report(Preparing("Starting the search"))
        return self._kernel
