"""Checks what tables say against the rules, on a sample. A checksum only shows that a file is as it was written."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from fewest.model.arrays import Array, as_rows
from fewest.model.kernel import Estimator, Kernel, Reading
from fewest.model.rules import Rules
from fewest.model.table_sets import TableSet, TableSource
from fewest.model.traits import PLAIN_MOVES, Trait

QUICK, THOROUGH = 24, 400
"""How many walks are made, each time that tables are loaded and by `tables verify`."""
STEPS = 64
SEARCHED_STEPS, SEARCHED_NODES = 6, 100_000


@dataclass(frozen=True)
class Audited:
    """A table set that is audited whenever it is loaded, and so after each build. A wrong table is built again."""

    tables: TableSet
    rules: Rules
    recipe: Mapping[str, object]  # By which `tables verify` finds the table set again.

    @property
    def costs(self) -> Mapping[str, int]:
        return self.tables.costs

    @property
    def loading_cost(self) -> int:
        return self.tables.loading_cost

    @property
    def peak_bytes(self) -> int:
        return self.tables.peak_bytes

    def load(self, source: TableSource, threads: int) -> Estimator:
        while faults := audit(self.rules, kernel := self.tables.load(source, threads), QUICK):
            del kernel  # Two sets of tables might not fit.
            source.reject(faults)
        source.note_recipe(self.costs, self.recipe)
        return kernel


def audit(rules: Rules, kernel: Estimator, walks: int) -> dict[str, str]:
    """By the name of each table that is wrong: how that shows."""
    if not kernel.readings(as_rows([rules.goal])):
        return {}
    rows, costs = _walks(rules, walks)
    faults = {
        name: _fault(reading, costs, Trait.INVERSES in rules.traits)
        for name, reading in kernel.readings(rows.reshape(-1, rows.shape[2])).items()
    }
    return {name: fault for name, fault in faults.items() if fault}


def misses_solutions(rules: Rules, kernel: Estimator, walks: int) -> bool:
    """Whether a search passes over the way back from a short walk. A wrong table for pruning moves shows only so."""
    if not isinstance(kernel, Kernel) or PLAIN_MOVES not in rules.traits:
        return False
    rows = _walks(rules, walks)[0][1 : SEARCHED_STEPS + 1]
    for steps, waiting in enumerate(rows, 1):
        while len(waiting):
            results = kernel.batch_pass(waiting, SEARCHED_NODES, np.tile([0, steps], (len(waiting), 1)))
            if (results.bounds > steps).any():
                return True
            waiting = waiting[len(results.bounds) :]
    return False


def _walks(rules: Rules, count: int) -> tuple[Array, Array]:
    """By step and walk: the row, and what the step to it cost. Most steps avoid the row before, so walks get far."""
    random, rows = np.random.default_rng(0), [np.repeat(as_rows([rules.goal]), count, axis=0)]
    costs = np.zeros((STEPS + 1, count), np.int64)
    for step in range(1, STEPS + 1):
        edges = rules.edges(rows[-1])
        is_new = (edges.children != rows[max(step - 2, 0)][edges.parents]).any(axis=1)
        order = np.argsort(random.random(len(is_new)) + is_new)  # The last to be written wins.
        rows.append(rows[-1].copy())
        rows[-1][edges.parents[order]] = edges.children[order]
        costs[step, edges.parents[order]] = edges.costs[order]
    return np.array(rows), costs


def _fault(reading: Reading, costs: Array, has_inverses: bool) -> str | None:
    values, totals = reading.values.astype(np.int64).reshape(costs.shape), costs.cumsum(axis=0)
    if values[0].any():
        return f"gives {values[0].max()} for the goal"
    for at in np.flatnonzero(values > totals)[: int(has_inverses)]:
        return f"gives {values.flat[at]} for a position that is at most {totals.flat[at]} from the goal"
    falls = np.abs(np.diff(values, axis=0)) if has_inverses else -np.diff(values, axis=0)
    if reading.is_exact and (is_steep := falls > costs[1:]).any():
        return f"falls by {falls[is_steep].max()} in one move"
    return "gives less than a count of steps shows" if (reading.values < reading.least).any() else None
