"""Makes a sliding-tile puzzle from a user's options."""

from functools import lru_cache

from fewest.model.arrays import Position
from fewest.model.errors import OptionError, PositionError, excerpt
from fewest.model.puzzle import Puzzle
from fewest.puzzles.tiles.board_text import read_board
from fewest.puzzles.tiles.goals import DEFAULT_GOAL, named_goals
from fewest.puzzles.tiles.notation import TileNotation
from fewest.puzzles.tiles.rules import TileRules
from fewest.puzzles.tiles.shape import Shape
from fewest.puzzles.tiles.solvers import TileSolvers

MOST_CELLS = 10_000


def tile_puzzle(shape: Shape, goal: object = None) -> Puzzle:
    if not 2 <= shape.cells <= MOST_CELLS:
        raise OptionError(
            f"A {shape} board has {shape.cells} cells. Use a board of 2 to {MOST_CELLS:,} cells."
        )
    make = _remembered if goal is None or isinstance(goal, str) else _make
    return make(shape, DEFAULT_GOAL if goal is None else goal)


def _make(shape: Shape, goal: object) -> Puzzle:
    rules = TileRules(shape, _read_goal(shape, goal))
    return Puzzle(rules, TileNotation(rules), TileSolvers(shape, rules.goal))


_remembered = lru_cache(maxsize=64)(_make)
"""Each row of a file asks for its puzzle again."""


def _read_goal(shape: Shape, goal: object) -> Position:
    goals = named_goals(shape)
    if isinstance(goal, str) and (name := goal.strip().lower().replace("_", "-")) in goals:
        return goals[name]
    try:
        return read_board(goal, shape)[1]
    except PositionError as error:
        raise OptionError(
            f"The goal {excerpt(goal)} is not one of {', '.join(goals)}, nor a {shape} board: {error}"
        ) from None
