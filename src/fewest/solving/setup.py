"""What every strategy starts from: the puzzle, the options, and the tables that they call for."""

import math
from collections.abc import Callable, Sequence
from functools import partial

from fewest.engine.backends.gpu.device import open_device
from fewest.model.arrays import as_rows
from fewest.model.limits import Limits
from fewest.model.puzzle import Puzzle, Resources
from fewest.solving.options import SearchOptions
from fewest.tables.memory import table_budget
from fewest.tables.store import Store
from fewest.tables.tiers import Tiers


class Setup:
    """`limits` are those under which tables are built. A search may have other limits on time and threads."""

    def __init__(self, puzzle: Puzzle, options: SearchOptions, limits: Limits) -> None:
        self.puzzle, self.options, self.limits = puzzle, options, limits
        self.heuristic = heuristic = options.heuristic_for(puzzle)
        self.proves = options.algorithm.proves and (heuristic is None or heuristic.admissible)
        self.store, self.budget = Store(open_device() if limits.on_gpu else None), table_budget(limits.memory)
        self.resources = Resources(self.store, self.budget, limits.threads)
        self.tiers = Tiers(partial(options.table_sets, puzzle, self.budget), self.store, limits.threads)

    def estimator(self) -> Callable[[Sequence[int]], float]:
        """The heuristic as a function of a solvable position. It is 0 for a blind algorithm."""
        if self.heuristic is None:
            return lambda _: 0
        if self.heuristic.function:
            return self.heuristic.function
        kernel = self.tiers.kernel(0, math.inf)
        kernel.estimate(as_rows([self.puzzle.rules.goal])[0])  # Compiles before any clock starts.
        return lambda state: kernel.estimate(as_rows([tuple(state)])[0])
