"""The options of Culberson and Schaeffer's heuristics, and the tables that they need."""

import re
from dataclasses import dataclass

from fewest.model.arrays import Position
from fewest.model.errors import OptionError, excerpt
from fewest.model.kernel import Kernel
from fewest.model.puzzle import SuboptimalSolver, TableSource
from fewest.puzzles.tiles.classic.fringe_corner.patterns import FullPattern, check_applies
from fewest.puzzles.tiles.shape import Shape
from fewest.tables.memory import check_fits

KINDS = {
    "fringe": ["fringe"],
    "corner": ["corner"],
    "fringe-corner": ["fringe", "corner"],
    "checkerboard": ["fringe", "corner"],
}
SWITCHES = ("linear-conflict", "upper-bounds", "blank-anywhere")
ENTRIES_PER_NODE = 6


@dataclass(frozen=True)
class FringeCornerTableSet:
    shape: Shape
    goal: Position
    kind: str
    symmetries: int = 8
    switches: frozenset[str] = frozenset()

    @classmethod
    def read(cls, shape: Shape, goal: Position, kind: str, options: list[str]) -> "FringeCornerTableSet":
        check_applies(f"The heuristic {kind}", shape, goal)
        symmetries = 8
        for option in options:
            if count := re.fullmatch("symmetries=([1-8])", option):
                symmetries = int(count[1])
            elif option not in SWITCHES:
                raise OptionError(
                    f"{kind} has no option {excerpt(option)}. It takes symmetries=1 to 8, {', '.join(SWITCHES)}, "
                    f"as in {kind}:symmetries=6:linear-conflict."
                )
        if "upper-bounds" in options and (kind == "checkerboard" or "blank-anywhere" in options):
            raise OptionError(
                "upper-bounds needs whole tables that end with the blank home, as fringe-corner has."
            )
        return cls(shape, goal, kind, symmetries, frozenset(options).intersection(SWITCHES))

    @property
    def name(self) -> str:
        return ":".join(
            [self.kind, *[f"symmetries={self.symmetries}"] * (self.symmetries != 8), *sorted(self.switches)]
        )

    @property
    def parts(self) -> dict[FullPattern, list[int]]:
        """The blank's cells for which each table is loaded. The checkerboard gives cell 0's colour to the fringe."""
        return {
            FullPattern(kind, self.shape.rows, "blank-anywhere" in self.switches): [
                cell
                for cell in range(self.shape.cells)
                if self.kind != "checkerboard" or self.shape.steps(0, cell) % 2 == colour
            ]
            for colour, kind in enumerate(KINDS[self.kind])
        }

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


def fringe_subgoals(
    shape: Shape, goal: Position, source: TableSource, budget: int, threads: int
) -> SuboptimalSolver:
    """The fringe with the blank left anywhere, and then the smaller square."""
    check_applies("The algorithm subgoals", shape, goal)
    table_set = FringeCornerTableSet(shape, goal, "fringe", switches=frozenset(["blank-anywhere"]))
    check_fits("subgoals", table_set.peak_bytes, budget)

    from fewest.puzzles.tiles.classic.fringe_corner.databases import FringeCornerDatabases
    from fewest.puzzles.tiles.classic.fringe_corner.solution_databases import Finisher

    return Finisher(shape, goal, FringeCornerDatabases(table_set.parts, source, threads), source, threads)
