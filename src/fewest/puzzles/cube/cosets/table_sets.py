"""The tiers of coset tables."""

from dataclasses import dataclass

from fewest.model.kernel import Kernel
from fewest.model.table_sets import TableSource
from fewest.puzzles.cube.cosets.layouts import LAYOUTS, PART_SIZES, SLICES, Layout
from fewest.puzzles.cube.rules import CubeRules
from fewest.tables.memory import check_fits

ENTRIES_PER_NODE = 50
WORKING_BYTES = 25_000_000


@dataclass(frozen=True)
class CosetTableSet:
    rules: CubeRules
    layout: Layout

    @property
    def name(self) -> str:
        return f"cube-{self.rules.metric}-cosets-{self.layout.name}"

    @property
    def base(self) -> int:
        return (
            self.layout.quarter_turn_base if self.rules.moveset.quarter_turns else self.layout.half_turn_base
        )

    @property
    def costs(self) -> dict[str, int]:
        return {self.name: self.layout.entries // ENTRIES_PER_NODE}

    @property
    def peak_bytes(self) -> int:
        return self.layout.size + WORKING_BYTES + 18 * 16 * SLICES * PART_SIZES[self.layout.outer]

    def load(self, source: TableSource, threads: int) -> Kernel:
        from fewest.puzzles.cube.cosets.search import CosetKernel

        return CosetKernel(self.rules, self.layout, self.name, self.base, source, threads)


def coset_table_sets(rules: CubeRules, budget: int) -> list[CosetTableSet]:
    table_sets = [CosetTableSet(rules, layout) for layout in LAYOUTS]
    check_fits("the cube", table_sets[0].peak_bytes, budget)
    return [table_set for table_set in table_sets if table_set.peak_bytes <= budget]
