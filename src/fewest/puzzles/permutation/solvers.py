"""The ways to solve a defined puzzle."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

from fewest.model.arrays import Position
from fewest.model.errors import OptionError
from fewest.model.option_names import option
from fewest.model.puzzle import Resources, SuboptimalSolver
from fewest.model.table_sets import Heuristic
from fewest.puzzles.permutation.heuristics import misplaced, read_heuristic
from fewest.puzzles.permutation.rules import PermutationRules


@dataclass(frozen=True)
class PermutationSolvers:
    rules: PermutationRules
    default_seconds: ClassVar[float] = math.inf
    hard_distance: ClassVar[float] = math.inf
    quick_heuristics: ClassVar[Sequence[str]] = ("misplaced", "patterns")

    def lower_bound(self, position: Position) -> int:
        return misplaced(self.rules, position)

    def heuristic(self, name: str | None, tuned: bool) -> Heuristic:
        return read_heuristic(self.rules, ("patterns" if tuned else "misplaced") if name is None else name)

    def suboptimal(self, resources: Resources) -> SuboptimalSolver:
        raise OptionError(f"There are no subgoals for {self.rules.name}. Leave out {option('algorithm')}.")

    def quick_suboptimal(self, resources: Resources) -> None:
        return None

    def instant_solution(self, position: Position) -> None:
        return None

    def scrambler(self, resources: Resources) -> None:
        return None
