"""The table set of each tier, and what it costs. Planning needs no Numba."""

from dataclasses import dataclass

from fewest.model.kernel import Kernel
from fewest.model.table_sets import TableSource
from fewest.puzzles.cube.h48.tiers import TIERS, WORDS_PER_WAITING_KEY, Tier
from fewest.puzzles.cube.rules import CubeRules
from fewest.tables.memory import check_fits

MARKS = {
    "half-turn": (9, 120_000_000, 13.3),
    "quarter-turn": (10, 70_000_000, 9.4),
    "slice-turn": (8, 90_000_000, 17.3),
}
"""A depth, about how many keys are marked for it, and how many times more for each further depth."""

MARKS_PER_NODE = 4
BYTES_LOADED_PER_NODE = 150
WORKING_BYTES = (19_000_000, 35_000_000)
"""The two-phase tables and the builder's layers: for the first tier, and for the others."""


@dataclass(frozen=True)
class H48TableSet:
    rules: CubeRules
    tier: Tier

    @property
    def name(self) -> str:
        return f"cube-{self.rules.moveset.widened.metric}-h48-{self.tier.size}"

    @property
    def costs(self) -> dict[str, int]:
        """Tiers of one depth cost the same, so the largest of them that fits is the one that is built."""
        depth, marks, growth = MARKS[self.rules.moveset.widened.metric]
        return {self.name: int(marks * growth ** (self.tier.depth - depth)) // MARKS_PER_NODE}

    @property
    def loading_cost(self) -> int:
        return 8 * self.tier.words // BYTES_LOADED_PER_NODE if self.tier.size else 0

    @property
    def peak_bytes(self) -> int:
        return (
            8 * (self.tier.words + self.tier.words // WORDS_PER_WAITING_KEY)
            + WORKING_BYTES[self.tier.size > 0]
        )

    def load(self, source: TableSource, threads: int) -> Kernel:
        from fewest.puzzles.cube.h48.search import H48Kernel

        return H48Kernel(self.rules, self.tier, self.name, source, threads)


def h48_table_sets(rules: CubeRules, budget: int) -> list[H48TableSet]:
    table_sets = [H48TableSet(rules, tier) for tier in TIERS[rules.moveset.widened.metric]]
    check_fits("the cube", table_sets[0].peak_bytes, budget)
    return [table_set for table_set in table_sets if table_set.peak_bytes <= budget]
