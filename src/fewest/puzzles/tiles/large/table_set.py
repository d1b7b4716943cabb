"""The kernel for large boards, which needs no table."""

from dataclasses import dataclass

from fewest.model.arrays import Position
from fewest.model.kernel import Kernel
from fewest.model.table_sets import NoTables, TableSource
from fewest.puzzles.tiles.shape import Shape


@dataclass(frozen=True)
class LargeBoardTableSet(NoTables):
    shape: Shape
    goal: Position
    budget: int  # It goes to the beam.

    def load(self, source: TableSource, threads: int) -> Kernel:
        from fewest.puzzles.tiles.large.kernel import LargeBoardKernel
        from fewest.puzzles.tiles.large.wide_beam import wide_beam

        return LargeBoardKernel(self.shape, self.goal, wide_beam(self.shape, self.goal, self.budget, threads))
