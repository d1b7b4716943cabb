"""The ways to solve a defined puzzle."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from fewest.engine.suboptimal.insertion.solver import InsertionSolver
from fewest.engine.suboptimal.until_goal import UntilGoal
from fewest.groups.pieces import MOST_SEARCHED, Pieces
from fewest.model.arrays import END, Path, Position
from fewest.model.puzzle import BasicSolvers, Resources, SuboptimalSolver
from fewest.model.table_sets import Heuristic
from fewest.model.traits import Trait
from fewest.puzzles.permutation.heuristics import misplaced, read_heuristic
from fewest.puzzles.permutation.holding import Holding
from fewest.puzzles.permutation.rules import PermutationRules, pieces_of
from fewest.puzzles.permutation.solids.puzzles import DEFAULT_SECONDS


@dataclass(frozen=True)
class PermutationSolvers(BasicSolvers):
    rules: PermutationRules
    quick_heuristics: ClassVar[Sequence[str]] = ("misplaced", "patterns")

    @property
    def default_seconds(self) -> float:
        is_small = len(self.rules.goal) <= MOST_SEARCHED and self.rules.has_tables
        return self.rules.definition.seconds if is_small else DEFAULT_SECONDS

    def lower_bound(self, position: Position) -> int:
        return misplaced(self.rules, position)

    def heuristic(self, name: str | None, tuned: bool) -> Heuristic:
        return read_heuristic(self.rules, ("patterns" if tuned else "misplaced") if name is None else name)

    def suboptimal(self, resources: Resources) -> SuboptimalSolver:
        rules, holding = self.rules, self.rules.holding
        if holding and len(holding.turns) < END:
            turning = pieces_of(tuple(holding.turns), rules.goal)
            if all(turning.reachable(np.array(rules.goal)[list(move)]) for move in rules.moves):
                return _AsTurns(turning, holding, resources)
        solver = InsertionSolver(rules.pieces, [(move,) for move in rules.move_numbers], resources)
        return solver if Trait.ONE_GOAL in rules.traits else UntilGoal(rules, solver)


class _AsTurns(InsertionSolver):
    """Seen from the anchor, some turns move most of the puzzle. As they really are, they give far better macros."""

    def __init__(self, pieces: Pieces, holding: Holding, resources: Resources) -> None:
        super().__init__(pieces, [(turn,) for turn in range(len(holding.turns))], resources)
        self._holding = holding

    def improve(self, position: Position) -> Iterator[Path | None]:
        return (path and self._holding.moves_for(path) for path in super().improve(position))
