"""The ways to solve a board."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from fewest.model.arrays import Path, Position
from fewest.model.puzzle import BasicSolvers, Resources, SuboptimalSolver
from fewest.model.table_sets import Heuristic
from fewest.puzzles.tiles.additive.sizes import LARGEST_BOARD
from fewest.puzzles.tiles.classic.fringe_corner.patterns import applies
from fewest.puzzles.tiles.classic.fringe_corner.table_set import fringe_solver
from fewest.puzzles.tiles.goals import manhattan
from fewest.puzzles.tiles.heuristics import read_heuristic
from fewest.puzzles.tiles.peeler import Peeler
from fewest.puzzles.tiles.shape import Shape
from fewest.puzzles.tiles.suboptimal.shortening import LineSolver

LARGEST_UNTIMED, DEFAULT_SECONDS = 25, 10.0
LARGEST_INSTANT = 1000


@dataclass(frozen=True)
class TileSolvers(BasicSolvers):
    shape: Shape
    goal: Position

    @property
    def default_seconds(self) -> float:
        return math.inf if self.shape.cells <= LARGEST_UNTIMED else DEFAULT_SECONDS

    @property
    def quick_heuristics(self) -> Sequence[str]:
        if self.shape.cells > LARGEST_BOARD:
            return ("manhattan",)
        return ("misplaced", "manhattan", "linear-conflict", "additive")

    def lower_bound(self, position: Position) -> int:
        return manhattan(self.shape, self.goal, position)

    def heuristic(self, name: str | None, tuned: bool) -> Heuristic:
        default = "additive" if tuned else "manhattan"
        return read_heuristic(self.shape, self.goal, default if name is None else name)

    def suboptimal(self, resources: Resources) -> SuboptimalSolver:
        if applies(self.shape, self.goal):
            return fringe_solver(self.shape, self.goal, resources)
        return self.quick_suboptimal(resources)

    def quick_suboptimal(self, resources: Resources) -> SuboptimalSolver:
        return LineSolver(self.shape, self.goal, resources)

    def instant_solution(self, position: Position) -> Path | None:
        return (
            Peeler(self.shape, self.goal, position).solve() if self.shape.cells <= LARGEST_INSTANT else None
        )
