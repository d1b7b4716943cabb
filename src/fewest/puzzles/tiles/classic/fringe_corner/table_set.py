"""The tables that Culberson and Schaeffer's heuristics need."""

from fewest.model.arrays import Position
from fewest.model.kernel import Kernel
from fewest.model.puzzle import Resources, SuboptimalSolver
from fewest.model.table_sets import TableSource
from fewest.puzzles.tiles.classic.fringe_corner.options import FringeCornerOptions
from fewest.puzzles.tiles.shape import Shape
from fewest.tables.memory import check_fits

ENTRIES_PER_NODE = 6


class FringeCornerTableSet(FringeCornerOptions):
    loading_cost = 0

    @property
    def costs(self) -> dict[str, int]:
        return {
            each.part_name(blank): each.part_bytes // ENTRIES_PER_NODE
            for each, blanks in self.parts.items()
            for blank in blanks
        }

    @property
    def peak_bytes(self) -> int:
        """The parts, and the builder's two bitmaps of one whole table."""
        part_bytes = next(iter(self.parts)).part_bytes
        return len(self.costs) * part_bytes + part_bytes * self.shape.cells * 3 // 10

    def load(self, source: TableSource, threads: int) -> Kernel:
        from fewest.puzzles.tiles.classic.fringe_corner.kernel import FringeCornerKernel

        return FringeCornerKernel(self, source, threads)


def fringe_solver(shape: Shape, goal: Position, resources: Resources) -> SuboptimalSolver:
    """The fringe with the blank left anywhere, and then the smaller square."""
    source, budget, threads = resources
    table_set = FringeCornerTableSet(shape, goal, "fringe", switches=frozenset(["blank-anywhere"]))
    check_fits("subgoals", table_set.peak_bytes, budget)

    from fewest.puzzles.tiles.classic.fringe_corner.databases import FringeCornerDatabases
    from fewest.puzzles.tiles.classic.fringe_corner.solution_databases import Finisher

    return Finisher(shape, goal, FringeCornerDatabases(table_set.parts, source, threads), source, threads)
