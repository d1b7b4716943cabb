"""What a player can choose for a puzzle, and how its stickers are painted."""

import contextlib
from collections import Counter
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from fewest.model.arrays import as_rows
from fewest.model.errors import OptionError, PaintingError, PositionError
from fewest.model.puzzle import Puzzle
from fewest.model.rules import position_after
from fewest.puzzles.blocks import puzzle as blocks
from fewest.puzzles.blocks.rules import BlockRules
from fewest.puzzles.cube.facelets import SOLVED
from fewest.puzzles.cube.move_text import read_scramble
from fewest.puzzles.cube.partial.steps import ANY_PLACE, STEPS
from fewest.puzzles.cube.rules import CubeRules
from fewest.puzzles.cube.state_text import written_state
from fewest.puzzles.permutation.definition import Definition
from fewest.puzzles.permutation.net import Face
from fewest.puzzles.permutation.notation import PermutationNotation
from fewest.puzzles.permutation.rules import PermutationRules
from fewest.puzzles.permutation.solids.puzzles import big_cube
from fewest.puzzles.permutation.state_text import product_of
from fewest.puzzles.permutation.sticker_text import colours_in, read_stickers
from fewest.puzzles.permutation.tips import split_tips
from fewest.puzzles.square_one import puzzle as square_one
from fewest.puzzles.square_one.rules import SquareOneRules
from fewest.puzzles.tiles.goals import named_goals, named_parts
from fewest.puzzles.tiles.multi_tile import MULTI_TILE
from fewest.puzzles.tiles.rules import SINGLE_TILE, TileRules
from fewest.puzzles.twisty import HALF_TURN, QUARTER_TURN, SLICE_TURN

EXAMPLE_MOVES = 6
CUBE_CHAINS = [
    "eo:any,dr,htr,solved",
    "cross:any,f2l,oll,solved",
    "first-block:any,second-block,cmll,solved",
]

_three_layers = cache(lambda: big_cube(3))


class Offer(NamedTuple):
    kind: str
    goals: list[str]
    metrics: list[str]
    faces: Sequence[Face] = ()
    chains: Sequence[str] = ()  # Steps to solve by.
    heuristics: Sequence[str] = ()  # Those that a reader can work out by hand.
    can_be_drawn: bool = False


def offer_of(puzzle: Puzzle) -> Offer:
    rules, definition = puzzle.rules, _definition(puzzle)
    if isinstance(rules, TileRules):
        goals = [*named_goals(rules.shape), *named_parts(rules.shape)]
        chains = ["first-row,fringe,solved"] * rules.is_classic
        by_hand = ["misplaced", "manhattan", "linear-conflict"] * rules.is_classic
        return Offer("board", goals, [SINGLE_TILE, MULTI_TILE], chains=chains, heuristics=by_hand)
    if isinstance(rules, BlockRules):
        return Offer("blocks", [], list(blocks.METRICS), can_be_drawn=not rules.grid.has_tiles)
    if isinstance(rules, SquareOneRules):
        return Offer("row", list(square_one.GOALS), list(square_one.METRICS))
    if not definition or not definition.net:
        return Offer("pegs" if rules.name.startswith("hanoi") else "row", ["solved"], [rules.metric])
    if isinstance(rules, CubeRules):
        anywhere = [f"{name}:{ANY_PLACE}" for name, step in STEPS.items() if step.place]
        metrics, chains = [HALF_TURN, QUARTER_TURN, SLICE_TURN], CUBE_CHAINS * (rules == CubeRules())
        return Offer("net", ["solved", *STEPS, *anywhere], metrics, definition.net.faces, chains)
    return Offer("net", ["solved"], [HALF_TURN, QUARTER_TURN], definition.net.faces)


def example_of(puzzle: Puzzle) -> str:
    """A position a few moves from the goal, as people would write it."""
    rules, random, path = puzzle.rules, np.random.default_rng(3), tuple[int, ...]()
    seen = [puzzle.usual_start or rules.goal]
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


def real_colours(puzzle: Puzzle, text: str) -> list[int] | None:
    """For each sticker the number of its face, where reading may have renamed the colours. A scramble is made with
    white on top and green in front."""
    definition, notation = _definition(puzzle), puzzle.notation
    if not definition or not definition.net or not definition.rotations:
        return None
    faces = definition.net.faces
    if letters := colours_in(text, definition.net):
        numbers = {face.letter: number for number, face in enumerate(faces)}
        return (
            [numbers[each] for each in letters]
            if set(letters) == set(numbers) and "\n" not in text.strip()
            else None
        )
    with contextlib.suppress(PositionError):
        if isinstance(notation, PermutationNotation) and notation.reader.is_sequence(text):
            return definition.net.faces_shown(product_of(definition, text).tolist())
        if isinstance(puzzle.rules, CubeRules) and written_state(text) is None:
            return SOLVED[read_scramble(text)].tolist()
    return None


def _definition(puzzle: Puzzle) -> Definition | None:
    if isinstance(puzzle.rules, CubeRules):
        return _three_layers()
    return puzzle.rules.definition if isinstance(puzzle.rules, PermutationRules) else None
