"""The kernel for large boards, which needs no table."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from fewest.model.arrays import Position
from fewest.model.kernel import Kernel
from fewest.model.table_sets import TableSource
from fewest.puzzles.tiles.shape import Shape


@dataclass(frozen=True)
class LargeBoardTableSet:
    shape: Shape
    goal: Position
    budget: int  # It goes to the beam.
    costs: Mapping[str, int] = field(default_factory=dict)
    peak_bytes: int = 0
    loading_cost = 0

    def load(self, source: TableSource, threads: int) -> Kernel:
        from fewest.puzzles.tiles.large.kernel import LargeBoardKernel
        from fewest.puzzles.tiles.large.wide_beam import wide_beam

        return LargeBoardKernel(self.shape, self.goal, wide_beam(self.shape, self.goal, self.budget, threads))
