"""The ways to solve sliding blocks. None needs a table."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import ClassVar

import numpy as np

from fewest.model.arrays import Array, Position, as_rows
from fewest.model.errors import OptionError, excerpt
from fewest.model.graph import Packing
from fewest.model.kernel import Pace, Reading
from fewest.model.option_names import plain_name
from fewest.model.puzzle import BasicSolvers, Dealer, Resources
from fewest.model.table_sets import Heuristic, NoTables, TableSource
from fewest.puzzles.blocks.rules import BlockRules, RushHourRules

MANHATTAN = "manhattan"


@dataclass(frozen=True)
class BlockSolvers(BasicSolvers):
    rules: BlockRules
    quick_heuristics: ClassVar[Sequence[str]] = (MANHATTAN,)

    @property
    def paths_meet(self) -> bool:
        return True

    def lower_bound(self, position: Position) -> int:
        return _manhattan(self.rules, position)

    def heuristic(self, name: str | None, tuned: bool) -> Heuristic:
        if name is not None and plain_name(name) != MANHATTAN:
            raise OptionError(f"Unknown heuristic {excerpt(name)}. Sliding blocks have only {MANHATTAN}.")
        function = partial(_manhattan, self.rules)
        return Heuristic(
            MANHATTAN, True, lambda _: [_Manhattan(self.rules)], function, is_tuned=True, search="layers"
        )

    def dealer(self, resources: Resources) -> Dealer | None:
        if not isinstance(self.rules, RushHourRules):
            return None
        from fewest.puzzles.blocks.dealer import RushHourDealer  # It imports Numba.

        return RushHourDealer(self.rules)


@dataclass(frozen=True)
class _Manhattan(NoTables):
    """A table set that is its own kernel."""

    rules: BlockRules
    heuristic, pace = MANHATTAN, Pace(150_000)

    def load(self, source: TableSource, threads: int) -> "_Manhattan":
        return self

    def estimates(self, positions: Array) -> Array:
        return np.array([self.rules.graph(row).estimate for row in positions], np.int64)

    def readings(self, positions: Array) -> Mapping[str, Reading]:
        return {}

    def packing(self, position: Array) -> Packing:
        from fewest.puzzles.blocks.kernel import BlockPacking  # It imports Numba.

        return BlockPacking(self.rules.graph(position))


def _manhattan(rules: BlockRules, position: Sequence[int]) -> int:
    """The moves that the goal's pieces would need if each were alone: their steps, or in the other metrics one each."""
    return rules.graph(as_rows([tuple(position)])[0]).estimate
