"""The compiled heuristics for boards that need no pattern database."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from fewest.model.kernel import Kernel
from fewest.model.table_sets import TableSource
from fewest.puzzles.tiles.classic.formulas import Formulas


@dataclass(frozen=True)
class FormulaTableSet:
    formulas: Formulas
    kind: str
    name: str
    weights: Sequence[float] = ()
    costs: Mapping[str, int] = field(default_factory=dict)
    peak_bytes: int = 0
    loading_cost = 0

    def load(self, source: TableSource, threads: int) -> Kernel:
        from fewest.puzzles.tiles.classic.estimators import formula_kernel

        return formula_kernel(self.formulas, self.kind, self.name, self.weights)
