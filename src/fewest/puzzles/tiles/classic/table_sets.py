"""The compiled heuristics for boards that need no pattern database."""

from collections.abc import Sequence
from dataclasses import dataclass

from fewest.model.kernel import Kernel
from fewest.model.table_sets import NoTables, TableSource
from fewest.puzzles.tiles.classic.formulas import Formulas


@dataclass(frozen=True)
class FormulaTableSet(NoTables):
    formulas: Formulas
    kind: str
    name: str
    weights: Sequence[float] = ()

    def load(self, source: TableSource, threads: int) -> Kernel:
        from fewest.puzzles.tiles.classic.estimators import formula_kernel

        return formula_kernel(self.formulas, self.kind, self.name, self.weights)
