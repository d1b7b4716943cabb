"""The ways to solve a board with costs."""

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
from fewest.puzzles.tiles.additive.sizes import LARGEST_BOARD
from fewest.puzzles.tiles.heavy.groups import Groups
from fewest.puzzles.tiles.heavy.rules import HeavyRules
from fewest.puzzles.variants.costs import HIGHEST_FOR_IDA

if TYPE_CHECKING:
    from fewest.puzzles.tiles.heavy.kernel import HeavyKernel

FIRST_BITS, LAST_BITS, MOST_PARTITIONS = 16, 30, 4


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
        return self.rules.shape.cells <= LARGEST_BOARD and bool(
            set(self.rules.goal) - self.rules.ignored - {0}
        )


def _table_sets(rules: HeavyRules, budget: int) -> list[HeavyTableSet]:
    """Groups grow until two of them hold nearly all tiles."""
    bits, tiles = (rules.shape.cells - 1).bit_length(), len(set(rules.goal) - rules.ignored - {0})
    largest = max(min(LAST_BITS // bits, tiles if tiles < 6 else max(tiles // 2, 5)), 1)
    sizes = [(size, 2) for size in range(min(FIRST_BITS // bits, largest), largest + 1)] + [
        (largest, MOST_PARTITIONS)
    ]
    first, *more = (HeavyTableSet(rules, *each) for each in sizes)
    return [first, *(each for each in more if each.peak_bytes <= budget)]


def _manhattan(rules: HeavyRules, position: Sequence[int]) -> int:
    homes = {tile: cell for cell, tile in enumerate(rules.goal) if tile not in rules.ignored}
    return sum(
        rules.costs[tile] * rules.shape.steps(cell, homes.get(tile, cell))
        for cell, tile in enumerate(position)
    )
