"""Writes a cube as moves that make it from the solved one."""

import itertools
import zlib
from dataclasses import replace
from functools import cached_property

import numpy as np

from fewest.engine.suboptimal.upper_bounds import first_solution
from fewest.model.arrays import Array, Path, Position, as_rows, pad_paths, permute_along
from fewest.model.errors import PositionError
from fewest.model.limits import Limits
from fewest.model.puzzle import Resources, SuboptimalSolver
from fewest.puzzles.cube.cubies import stickers_in
from fewest.puzzles.cube.facelets import LAYER_MOVES, SOLVED, STICKERS, inverse_move, rotations
from fewest.puzzles.cube.moveset import MoveSet
from fewest.puzzles.cube.rules import CubeRules, whole_group
from fewest.puzzles.cube.state_text import by_centres
from fewest.puzzles.cube.suboptimal.any_moves import AnyMoves
from fewest.puzzles.twisty import HALF_TURN

IMPROVEMENTS = 3
"""Without all faces, the first solution has hundreds of moves. The next few are far shorter."""

SHORTEST, DETOUR, TRIES = 15, 6, 20
"""A shorter scramble would give away the solution, so it is sought again from the end of a random detour."""


def _same_axis(one: int, other: int) -> bool:
    return one // 3 % 3 == other // 3 % 3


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
            cube, solve, moves = upright[0], self._by_two_phases, MoveSet().moves
        else:
            cube, solve, moves = SOLVED[stickers], self._by_any_moves, moveset.moves
        path, random = solve(cube), np.random.default_rng(zlib.crc32(cube.tobytes()))
        for length in range(DETOUR, DETOUR + TRIES):
            if len(path) >= SHORTEST:
                break
            detour = Path()
            for move in random.choice(moves, 10 * length).tolist():
                detour += (move,) * (len(detour) < length and not (detour and _same_axis(detour[-1], move)))
            longer = detour + solve(permute_along(cube[None], LAYER_MOVES, pad_paths([detour]))[0])
            if not any(itertools.starmap(_same_axis, itertools.pairwise(longer[: len(detour) + 1]))):
                path = max(path, longer, key=len)
        # An empty line would not read back, so the solved cube gets at least two moves that cancel.
        path = path or (moves[0], inverse_move(moves[0]))
        return " ".join(self._moveset.name_of(inverse_move(move)) for move in reversed(path))

    def _by_two_phases(self, cube: Array) -> Path:
        return first_solution(self._two_phase.improve(tuple(cube.tolist())), Limits()) or ()

    def _by_any_moves(self, cube: Array) -> Path:
        found = (each for each in self._any_moves.improve(tuple(cube.tolist())) if each is not None)
        return min(itertools.islice(found, 1 + IMPROVEMENTS), key=len)

    @cached_property
    def _two_phase(self) -> SuboptimalSolver:
        from fewest.puzzles.cube.suboptimal.two_phase import TwoPhase  # It imports Numba.

        return TwoPhase(CubeRules(), self._resources.source, self._resources.threads)

    @cached_property
    def _any_moves(self) -> SuboptimalSolver:
        return AnyMoves(self._moveset, lambda _: np.arange(STICKERS), self._resources)
