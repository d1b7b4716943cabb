"""Makes Rubik's Cube from a user's options."""

from collections.abc import Iterable

from fewest.model.errors import OptionError, PositionError, excerpt
from fewest.model.puzzle import Puzzle
from fewest.puzzles.cube.moveset import MoveSet
from fewest.puzzles.cube.notation import CubeNotation
from fewest.puzzles.cube.rules import CubeRules
from fewest.puzzles.cube.solvers import CubeSolvers
from fewest.puzzles.cube.state_text import read_face_order
from fewest.puzzles.twisty import means_solved


def cube_puzzle(
    goal: object, metric: str | None, moves: str | Iterable[str] | None, face_order: str | None
) -> Puzzle:
    moveset = MoveSet.read(metric, moves)
    notation = CubeNotation(moveset, read_face_order(face_order))
    try:
        rules = CubeRules(moveset) if means_solved(goal) else CubeRules(moveset, notation.parse(goal))
    except PositionError as error:
        raise OptionError(f"The goal {excerpt(goal)} is not a cube: {error}") from None
    return Puzzle(rules, notation, CubeSolvers(rules))
