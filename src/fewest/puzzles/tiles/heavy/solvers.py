"""The ways to solve a board with costs."""

import math
from bisect import bisect
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, ClassVar

from fewest.model.arrays import Path, Position
from fewest.model.errors import OptionError, excerpt
from fewest.model.option_names import plain_name
from fewest.model.puzzle import BasicSolvers, Resources, Solvers, SuboptimalSolver
from fewest.model.table_sets import Heuristic, TableSource
from fewest.model.traits import Trait
from fewest.puzzles.tiles.additive.sizes import LARGEST_BOARD, LARGEST_GROUP, block_count
from fewest.puzzles.tiles.heavy.groups import Groups
from fewest.puzzles.tiles.heavy.rules import HeavyRules
from fewest.puzzles.variants.costs import HIGHEST_FOR_IDA

if TYPE_CHECKING:
    from fewest.puzzles.tiles.heavy.kernel import HeavyKernel

FIRST_ENTRIES, LAST_ENTRIES, MOST_PARTITIONS = 100_000, 1_000_000_000, 4
"""The most entries that a table of the first and of the last tier has."""


class HeavyTableSet(Groups):
    loading_cost = 0

    def load(self, source: TableSource, threads: int) -> "HeavyKernel":
        from fewest.puzzles.tiles.heavy.kernel import load_kernel  # It imports Numba.

        return load_kernel(self, source, threads)


@dataclass(frozen=True)
class HeavySolvers(BasicSolvers):
    """`plain` solves the same board without costs. Its solutions are solutions here too."""

    rules: HeavyRules
    plain: Solvers
    quick_heuristics: ClassVar[Sequence[str]] = ("manhattan", "additive")

    @property
    def runs_anywhere(self) -> bool:
        return False

    @property
    def paths_meet(self) -> bool:
        costs = self.rules.costs[1:]
        return not (0 < min(costs) <= max(costs) <= HIGHEST_FOR_IDA and self._has_tables)

    @property
    def default_seconds(self) -> float:
        return self.plain.default_seconds

    def lower_bound(self, position: Position) -> int:
        return _manhattan(self.rules, position)

    def heuristic(self, name: str | None, tuned: bool) -> Heuristic:
        kind = self.quick_heuristics[tuned] if name is None else plain_name(name)
        if kind not in self.quick_heuristics:
            raise OptionError(
                f"The heuristic {excerpt(name)} does not know costs. Choose additive or manhattan."
            )
        if kind == "additive" and self._has_tables:
            return Heuristic(
                kind, True, partial(_table_sets, self.rules), is_tuned=True, assumes=Trait.INVERSES
            )
        return Heuristic("manhattan", True, function=partial(_manhattan, self.rules))

    def suboptimal(self, resources: Resources) -> SuboptimalSolver:
        return self.plain.suboptimal(resources)

    def instant_solution(self, position: Position) -> Path | None:
        return self.plain.instant_solution(position)

    @property
    def _has_tables(self) -> bool:
        return self.rules.shape.cells <= LARGEST_BOARD and bool(self.rules.placed)


def _table_sets(rules: HeavyRules, budget: int) -> list[HeavyTableSet]:
    """Groups grow until two of them hold nearly all tiles."""
    tiles = len(rules.placed)
    useful = range(1, min(LARGEST_GROUP, tiles, max(tiles // 2, 5)) + 1)
    entries = [block_count(rules.shape, size) * math.factorial(size) for size in useful]
    smallest, largest = (max(bisect(entries, most), 1) for most in (FIRST_ENTRIES, LAST_ENTRIES))
    sizes = [*((size, 2) for size in range(smallest, largest + 1)), (largest, MOST_PARTITIONS)]
    first, *more = (HeavyTableSet(rules, *each) for each in sizes)
    return [first, *(each for each in more if each.peak_bytes <= budget)]


def _manhattan(rules: HeavyRules, position: Sequence[int]) -> int:
    homes = {tile: cell for cell, tile in enumerate(rules.goal) if tile not in rules.ignored}
    return sum(
        rules.costs[tile] * rules.shape.steps(cell, homes.get(tile, cell))
        for cell, tile in enumerate(position)
    )
