"""The table set of each textbook heuristic for the cube."""

from dataclasses import dataclass

from fewest.model.kernel import Kernel
from fewest.model.table_sets import TableSource
from fewest.puzzles.cube.classic.formulas import TABLE_BYTES
from fewest.puzzles.cube.rules import CubeRules

ENTRIES_PER_NODE = 10


@dataclass(frozen=True)
class TextbookTableSet:
    rules: CubeRules
    kind: str
    loading_cost = 0

    @property
    def costs(self) -> dict[str, int]:
        return {name: size // ENTRIES_PER_NODE for name, size in TABLE_BYTES.get(self.kind, {}).items()}

    @property
    def peak_bytes(self) -> int:
        return sum(TABLE_BYTES.get(self.kind, {}).values())

    def load(self, source: TableSource, threads: int) -> Kernel:
        from fewest.puzzles.cube.classic.textbook import TextbookCubeKernel

        return TextbookCubeKernel(self.rules, self.kind, source, threads)
