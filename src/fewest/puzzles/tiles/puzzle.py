"""Makes a sliding-tile puzzle from a user's options."""

import itertools
from functools import lru_cache

from fewest.model.arrays import END, Position, as_rows
from fewest.model.errors import OptionError, PositionError, excerpt
from fewest.model.option_names import option, plain_name
from fewest.model.puzzle import Puzzle
from fewest.puzzles.goal_names import looks_like_a_name, unknown_goal
from fewest.puzzles.tiles.board_text import read_partial_board
from fewest.puzzles.tiles.goals import DEFAULT_GOAL, named_goals, named_parts, reachable_goal
from fewest.puzzles.tiles.heavy.rules import HeavyRules
from fewest.puzzles.tiles.heavy.solvers import HeavySolvers
from fewest.puzzles.tiles.multi_tile import MULTI_TILE, MultiTileNotation, MultiTileRules
from fewest.puzzles.tiles.notation import TileNotation
from fewest.puzzles.tiles.pattern_solvers import PatternSolvers
from fewest.puzzles.tiles.rules import SINGLE_TILE, TileRules
from fewest.puzzles.tiles.shape import Shape
from fewest.puzzles.tiles.solvers import TileSolvers
from fewest.puzzles.variants.costs import read_costs

MOST_CELLS = 10_000
METRICS = {SINGLE_TILE: TileRules, "stm": TileRules, MULTI_TILE: MultiTileRules, "mtm": MultiTileRules}


def tile_puzzle(shape: Shape, goal: object = None, metric: str | None = None, costs: object = None) -> Puzzle:
    if not 2 <= shape.cells <= MOST_CELLS:
        raise OptionError(
            f"A {shape} board has {shape.cells} cells. Use a board of 2 to {MOST_CELLS:,} cells."
        )
    kind = METRICS.get(SINGLE_TILE if metric is None else plain_name(metric))
    if kind is None:
        raise OptionError(f"A board has no metric {excerpt(metric)}. Choose {SINGLE_TILE} or {MULTI_TILE}.")
    if kind is MultiTileRules and sum(shape) > END:
        raise OptionError(
            f"In the {MULTI_TILE} metric the rows and columns may add up to {END}. Use a smaller board."
        )
    make = _remembered if goal is None or isinstance(goal, str) else _make
    puzzle = make(shape, DEFAULT_GOAL if goal is None else goal, kind)
    return puzzle if costs is None else _with_costs(puzzle, costs)


def _with_costs(plain: Puzzle, given: object) -> Puzzle:
    base = plain.rules
    assert isinstance(base, TileRules)
    if isinstance(base, MultiTileRules):
        raise OptionError(
            f"A cost belongs to one tile's slide. Leave out {option('metric')} or {option('costs')}."
        )
    tiles = list(map(str, range(base.shape.cells)))
    named = (
        dict(zip(tiles[1:], itertools.count(1)))
        if plain_name(given) == "tile"
        else read_costs(given, "tile, or 1=5,2=3")
    )
    for stray in named.keys() - tiles[1:]:
        raise OptionError(
            f"{option('costs')} names {excerpt(stray)}. On a board, name tiles, as in 1=5,2=3, or give tile."
        )
    rules = HeavyRules(base.shape, base.goal, base.ignored, (0, *(named.get(tile, 1) for tile in tiles[1:])))
    return Puzzle(rules, plain.notation, HeavySolvers(rules, plain.solvers), shows_cost=True)


def _make(shape: Shape, goal: object, kind: type[TileRules]) -> Puzzle:
    board, ignored = _read_goal(shape, goal)
    # One tile that may be anywhere has just one cell left.
    return puzzle_of(kind(shape, board, ignored if len(ignored) > 1 else frozenset()))


def puzzle_of(rules: TileRules) -> Puzzle:
    notation = MultiTileNotation(rules) if isinstance(rules, MultiTileRules) else TileNotation(rules)
    return Puzzle(
        rules, notation, TileSolvers(rules.shape, rules.goal) if rules.is_classic else PatternSolvers(rules)
    )


_remembered = lru_cache(maxsize=64)(_make)
"""Each row of a file asks for its puzzle again."""


def _read_goal(shape: Shape, goal: object) -> tuple[Position, frozenset[int]]:
    goals, parts = named_goals(shape), named_parts(shape)
    name = plain_name(goal) if isinstance(goal, str) else ""
    if name in goals or name in parts:
        return goals.get(name, goals[DEFAULT_GOAL]), parts.get(name, frozenset())
    try:
        _, board, ignored = read_partial_board(goal, shape)
    except PositionError as error:
        if looks_like_a_name(goal):
            raise unknown_goal(goal, [*goals, *parts], f"give a {shape} board") from None
        raise OptionError(
            f"The goal {excerpt(goal)} is not one of {', '.join([*goals, *parts])}, nor a {shape} board: {error}"
        ) from None
    # Where there is a choice, boards that are dealt for this goal should be solvable for the usual one too.
    usual = (
        reachable_goal(shape, board, ignored, as_rows([goals[DEFAULT_GOAL]])[0]) if min(shape) > 1 else None
    )
    return usual or board, ignored
