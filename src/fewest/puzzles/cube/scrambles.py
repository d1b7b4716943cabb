"""Writes a cube as moves that make it from the solved one."""

import itertools
from dataclasses import replace
from functools import cached_property

import numpy as np

from fewest.engine.suboptimal.upper_bounds import first_solution
from fewest.model.arrays import Path, Position, as_rows
from fewest.model.errors import PositionError
from fewest.model.limits import Limits
from fewest.model.puzzle import Resources, SuboptimalSolver
from fewest.puzzles.cube.cubies import stickers_in
from fewest.puzzles.cube.facelets import SOLVED, STICKERS, inverse_move, rotations
from fewest.puzzles.cube.moveset import MoveSet
from fewest.puzzles.cube.rules import CubeRules, whole_group
from fewest.puzzles.cube.state_text import by_centres
from fewest.puzzles.cube.suboptimal.any_moves import AnyMoves
from fewest.puzzles.twisty import HALF_TURN

IMPROVEMENTS = 3
"""Without all faces, the first solution has hundreds of moves. The next few are far shorter."""


class Scrambler:
    """It keeps to the moves that are allowed, wherever those can make the cube."""

    def __init__(self, moveset: MoveSet, resources: Resources) -> None:
        self._moveset, self._resources = replace(moveset, metric=HALF_TURN), resources

    def __call__(self, position: Position) -> str:
        row, moveset = as_rows([position]), self._moveset
        upright = by_centres(row)
        if not CubeRules().solvable(upright)[0]:
            raise PositionError("No scramble makes this cube, since it cannot be solved. Check its stickers.")
        namings = (
            () if moveset.has_all_faces and (row == upright).all() else rotations()[:, stickers_in(row)[0]]
        )
        if (
            stickers := next((each for each in namings if each.tolist() in whole_group(moveset)), None)
        ) is None:
            path = first_solution(self._two_phase.improve(tuple(upright[0].tolist())), Limits())
        else:
            found = (
                each for each in self._any_moves.improve(tuple(SOLVED[stickers].tolist())) if each is not None
            )
            path = min(itertools.islice(found, 1 + IMPROVEMENTS), key=len)
        # An empty line would not read back, so the solved cube gets two moves that cancel.
        first = self._moveset.moves[0]
        moves: Path = path or (first, inverse_move(first))
        return " ".join(self._moveset.name_of(inverse_move(move)) for move in reversed(moves))

    @cached_property
    def _two_phase(self) -> SuboptimalSolver:
        from fewest.puzzles.cube.suboptimal.two_phase import TwoPhase  # It imports Numba.

        return TwoPhase(CubeRules(), self._resources.source, self._resources.threads)

    @cached_property
    def _any_moves(self) -> SuboptimalSolver:
        return AnyMoves(self._moveset, lambda _: np.arange(STICKERS), self._resources)
