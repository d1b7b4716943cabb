"""What a player can choose for a puzzle, and how its stickers are painted."""

from collections import Counter
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from fewest.model.arrays import as_rows
from fewest.model.errors import OptionError, PaintingError
from fewest.model.puzzle import Puzzle
from fewest.model.rules import position_after
from fewest.puzzles.cube.partial.steps import ANY_PLACE, STEPS
from fewest.puzzles.cube.rules import CubeRules
from fewest.puzzles.permutation.definition import Definition
from fewest.puzzles.permutation.net import Face
from fewest.puzzles.permutation.rules import PermutationRules
from fewest.puzzles.permutation.solids.puzzles import big_cube
from fewest.puzzles.permutation.sticker_text import read_stickers
from fewest.puzzles.permutation.tips import split_tips
from fewest.puzzles.tiles.goals import named_goals, named_parts
from fewest.puzzles.tiles.multi_tile import MULTI_TILE
from fewest.puzzles.tiles.rules import SINGLE_TILE, TileRules
from fewest.puzzles.twisty import HALF_TURN, QUARTER_TURN, SLICE_TURN

EXAMPLE_MOVES = 6

_three_layers = cache(lambda: big_cube(3))


class Offer(NamedTuple):
    kind: str
    goals: list[str]
    metrics: list[str]
    faces: Sequence[Face] = ()


def offer_of(puzzle: Puzzle) -> Offer:
    rules, definition = puzzle.rules, _definition(puzzle)
    if isinstance(rules, TileRules):
        return Offer(
            "board", [*named_goals(rules.shape), *named_parts(rules.shape)], [SINGLE_TILE, MULTI_TILE]
        )
    if not definition or not definition.net:
        return Offer("row", ["solved"], [rules.metric])
    if isinstance(rules, CubeRules):
        anywhere = [f"{name}:{ANY_PLACE}" for name, step in STEPS.items() if step.place]
        return Offer(
            "net", ["solved", *STEPS, *anywhere], [HALF_TURN, QUARTER_TURN, SLICE_TURN], definition.net.faces
        )
    return Offer("net", ["solved"], [HALF_TURN, QUARTER_TURN], definition.net.faces)


def example_of(puzzle: Puzzle) -> str:
    """A position a few moves from the goal, as people would write it."""
    rules, random, path = puzzle.rules, np.random.default_rng(3), tuple[int, ...]()
    seen = [rules.goal]
    for _ in range(EXAMPLE_MOVES):
        legal = np.compress(rules.children(as_rows(seen[-1:]))[1][0], rules.move_numbers)
        for move in random.permutation(legal).tolist():
            if (after := position_after(rules, seen[-1], (move,))) not in seen and not rules.wastes_turns(
                (*path, move)
            ):
                path, seen = (*path, move), [*seen, after]
                break
    notation = puzzle.notation
    return " ".join(notation.spell(rules.goal, path)) if offer_of(puzzle).faces else notation.format(seen[-1])


def painted_position(puzzle: Puzzle, colours: Sequence[int]) -> str:
    """`colours` has the number of a face for each sticker. A `PaintingError` speaks of colours by their names."""
    definition = _definition(puzzle)
    net = definition and definition.net
    if not definition or not net or len(colours) != len(net.stickers) or max(colours) >= len(net.faces):
        raise OptionError(
            f"That is no painting of {puzzle.rules.name}. Give the number of a face for each sticker."
        )
    names = [net.faces[each].name for each in colours]
    try:
        read_stickers(names, definition)
        if net.tips:
            split_tips(definition, "".join(names))
    except PaintingError as error:
        counts, wanted = Counter(colours), len(colours) // len(net.faces)
        wrong = [f"{counts[at]} {face.colour}" for at, face in enumerate(net.faces) if counts[at] != wanted]
        shown = "-".join(net.faces[colours[each]].colour for each in error.pieces[0])
        counted = f"Each colour needs {wanted} stickers, but there are {', '.join(wrong)}. " * bool(wrong)
        raise PaintingError(
            f"{counted}A piece marked ! is {shown}, which {error.fault}.", error.pieces
        ) from None
    return ("" if len(net.faces) <= 6 else " ").join(names)


def _definition(puzzle: Puzzle) -> Definition | None:
    if isinstance(puzzle.rules, CubeRules):
        return _three_layers()
    return puzzle.rules.definition if isinstance(puzzle.rules, PermutationRules) else None
