"""What every strategy starts from: the puzzle, the options, and the tables that they call for."""

import math
from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from fewest.engine.backends.gpu.device import open_device
from fewest.model.arrays import Array, as_rows
from fewest.model.kernel import NO_SOLUTION
from fewest.model.limits import Limits
from fewest.model.puzzle import Puzzle, Resources
from fewest.search.run import checked
from fewest.solving.options import SearchOptions
from fewest.system.machine import installed_memory
from fewest.tables.memory import table_budget
from fewest.tables.store import Store
from fewest.tables.tiers import Tiers


class Setup:
    """`limits` are those under which tables are built. A search may have other limits on time and threads."""

    def __init__(self, puzzle: Puzzle, options: SearchOptions, limits: Limits) -> None:
        self.puzzle, self.options, self.limits = puzzle, options, limits
        self.heuristic = heuristic = options.heuristic_for(puzzle)
        self.proves = options.algorithm.proves and (heuristic is None or heuristic.admissible)
        self.proves &= not (options.algorithm.counts_steps and puzzle.rules.has_costs) and not options.steps
        self.store, self.budget = Store(open_device() if limits.on_gpu else None), table_budget(limits.memory)
        self.resources = Resources(self.store, self.budget, limits.threads)
        self.tiers = Tiers(partial(options.table_sets, puzzle, self.budget), self.store, limits.threads)

    @property
    def has_estimates(self) -> bool:
        return self.heuristic is not None and not self.heuristic.is_policy

    @property
    def spare_bytes(self) -> int:
        """What the tables leave for a search that remembers its states."""
        # A search reserves its share at once, and a system refuses more than it has.
        return max(min(self.budget, installed_memory()) - self.tiers.held_bytes, 0)

    def estimator(self) -> Callable[[Sequence[int]], float]:
        """The heuristic as a function of a solvable position. It is 0 for a blind algorithm."""
        if self.heuristic is None:
            return lambda _: 0
        if self.heuristic.function:
            return self.heuristic.function
        tables = self.tiers.estimator(0, math.inf)
        tables.estimates(as_rows([self.puzzle.rules.goal]))  # Compiles before any clock starts.

        def estimate(state: Sequence[int]) -> float:
            value = int(tables.estimates(as_rows([tuple(state)]))[0])
            return value if value < NO_SOLUTION else math.inf

        return estimate

    def batch_estimator(self) -> Callable[[Array], Array]:
        """Likewise as a function of many rows."""
        heuristic = self.heuristic
        if heuristic and heuristic.batch_function:
            return heuristic.batch_function
        # The kernel of a heuristic that proves nothing rounds its values.
        if heuristic and heuristic.table_sets and heuristic.admissible:
            kernel = self.tiers.estimator(0, math.inf)
            kernel.estimates(as_rows([self.puzzle.rules.goal]))
            return lambda rows: finite_or_inf(kernel.estimates(rows))
        estimate = self.estimator()
        return lambda rows: np.array(list(map(checked(estimate), rows.tolist())), float)


def finite_or_inf(estimates: Array) -> Array:
    return np.where(estimates < NO_SOLUTION, estimates, math.inf)
