"""Checks what tables say against the rules, on a sample. A checksum only shows that a file is as it was written."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from fewest.model.arrays import Array, as_rows
from fewest.model.kernel import Kernel, Reading
from fewest.model.rules import Rules
from fewest.model.table_sets import TableSet, TableSource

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

    def load(self, source: TableSource, threads: int) -> Kernel:
        while faults := audit(self.rules, kernel := self.tables.load(source, threads), QUICK):
            del kernel  # Two sets of tables might not fit.
            source.reject(faults)
        source.note_recipe(self.costs, self.recipe)
        return kernel


def audit(rules: Rules, kernel: Kernel, walks: int) -> dict[str, str]:
    """By the name of each table that is wrong: how that shows."""
    if not kernel.readings(as_rows([rules.goal])):
        return {}
    rows = _walks(rules, walks)
    faults = {
        name: _fault(reading, walks)
        for name, reading in kernel.readings(rows.reshape(-1, rows.shape[2])).items()
    }
    return {name: fault for name, fault in faults.items() if fault}


def misses_solutions(rules: Rules, kernel: Kernel, walks: int) -> bool:
    """Whether a search passes over the way back from a short walk. A wrong table for pruning moves shows only so."""
    rows = _walks(rules, walks)[1 : SEARCHED_STEPS + 1]
    for steps, waiting in enumerate(rows, 1):
        while len(waiting):
            results = kernel.batch_pass(waiting, SEARCHED_NODES, np.tile([0, steps], (len(waiting), 1)))
            if (results.bounds > steps).any():
                return True
            waiting = waiting[len(results.bounds) :]
    return False


def _walks(rules: Rules, count: int) -> Array:
    """By step and walk. Most steps avoid the row before, so that the walks get far."""
    random, rows = np.random.default_rng(0), [np.repeat(as_rows([rules.goal]), count, axis=0)]
    for _ in range(STEPS):
        children, legal = rules.children(rows[-1])
        is_new = (children != rows[max(len(rows) - 2, 0)][:, None]).any(axis=2)
        rows.append(
            children[np.arange(count), ((random.random(legal.shape) + is_new) * legal).argmax(axis=1)]
        )
    return np.array(rows)


def _fault(reading: Reading, walks: int) -> str | None:
    values = reading.values.astype(np.int64).reshape(-1, walks)
    if values[0].any():
        return f"gives {values[0].max()} for the goal"
    for steps, walk in np.argwhere(values > np.arange(len(values))[:, None])[:1]:
        return f"gives {values[steps, walk]} for a position that is at most {steps} from the goal"
    if reading.is_exact and (jump := np.abs(np.diff(values, axis=0)).max()) > 1:
        return f"falls by {jump} in one move"
    return "gives less than a count of steps shows" if (reading.values < reading.least).any() else None
