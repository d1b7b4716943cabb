"""The tiers of coset tables. Planning it needs no Numba. cosets.py says what a table holds."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from fewest.model.kernel import Kernel
from fewest.model.puzzle import TableSource
from fewest.tables.memory import check_fits

if TYPE_CHECKING:
    from fewest.puzzles.cube.puzzle import CubePuzzle

CORNER_CLASSES = 9930
SLICES = 495

SLICE_FLIPS, SLICE_ORDER, LAYERS, OTHER_FLIPS, NOTHING = range(5)
"""What a table may know of the edges, beside which slots hold the four of the E slice."""

PART_SIZES = (16, 24, 70, 256, 1)
ENTRIES_PER_NODE = 50
WORKING_BYTES = 25_000_000
"""The two-phase tables, and the builder's maps for a table with no outer part."""


class Layout(NamedTuple):
    """A *row* holds an entry for each value of the `inner` part, and there is one for each of `outer`."""

    name: str
    inner: int
    outer: int
    half_turn_base: int
    quarter_turn_base: int

    @property
    def shift(self) -> int:
        """One minimum serves 2 ** shift rows."""
        return 0 if self.outer == NOTHING else 3

    @property
    def class_rows(self) -> int:
        """Whole groups of rows, so that threads that own classes share no minimum."""
        return -(-SLICES * PART_SIZES[self.outer] >> self.shift) << self.shift

    @property
    def entries(self) -> int:
        return CORNER_CLASSES * self.class_rows * PART_SIZES[self.inner]

    @property
    def size(self) -> int:
        return self.entries // 4 + (CORNER_CLASSES * self.class_rows >> self.shift)


LAYOUTS = (
    Layout("small", SLICE_FLIPS, NOTHING, 7, 9),
    Layout("medium", SLICE_FLIPS, SLICE_ORDER, 8, 10),
    Layout("large", SLICE_FLIPS, LAYERS, 8, 10),
    Layout("huge", SLICE_ORDER, OTHER_FLIPS, 9, 11),
)


@dataclass(frozen=True)
class CosetTableSet:
    puzzle: "CubePuzzle"
    layout: Layout

    @property
    def name(self) -> str:
        return f"cube-{self.puzzle.metric}-cosets-{self.layout.name}"

    @property
    def base(self) -> int:
        return (
            self.layout.quarter_turn_base if self.puzzle.moveset.quarter_turns else self.layout.half_turn_base
        )

    @property
    def costs(self) -> dict[str, int]:
        return {self.name: self.layout.entries // ENTRIES_PER_NODE}

    @property
    def peak_bytes(self) -> int:
        return self.layout.size + WORKING_BYTES + 18 * 16 * SLICES * PART_SIZES[self.layout.outer]

    def load(self, source: TableSource, threads: int) -> Kernel:
        from fewest.puzzles.cube.cosets.search import CosetKernel

        return CosetKernel(self, source, threads)


def coset_table_sets(puzzle: "CubePuzzle", budget: int) -> list[CosetTableSet]:
    table_sets = [CosetTableSet(puzzle, layout) for layout in LAYOUTS]
    check_fits("the cube", table_sets[0].peak_bytes, budget)
    return [table_set for table_set in table_sets if table_set.peak_bytes <= budget]
