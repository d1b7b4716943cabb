"""The names of the cube's turns."""

import re
from functools import cache, lru_cache, partial

import numpy as np

from fewest.groups.permutations import power
from fewest.model.arrays import Array, Path, pad_paths
from fewest.model.moves import WrittenMoves
from fewest.model.option_names import option
from fewest.puzzles.cube.facelets import CENTRES, FACES, LAYER_MOVES, LAYERS, STICKERS, layer_turn, rotations
from fewest.puzzles.cube.moveset import HALF, MoveSet
from fewest.puzzles.sequences import MoveSyntax
from fewest.puzzles.twisty import SLICE_TURN

SYNTAX = MoveSyntax(
    re.compile(r"([URFDLB]w?|[urfdlbMESxyzXYZ])([0-9]?)(['i]?)"),
    "Write moves like R U2 F', with no space before an amount",
)
ROTATIONS = "xyzXYZ"
Held = tuple[int, ...]
"""Which face is held in each place."""

UPRIGHT: Held = tuple(range(len(FACES)))
_AMOUNTS = ("0", "", "2", "'")
_TURNS = {
    **{face: (face, (1,)) for face in FACES},
    **{name: (face, (1, 0)) for face in FACES for name in (face + "w", face.lower())},
    **{name: (face, (0,)) for name, face in zip("MES", "LDF", strict=True)},
    **{name: (face, (1, 0, -1)) for name, face in zip(ROTATIONS, "RUFRUF", strict=True)},
}


@lru_cache(maxsize=2)  # A reader of files tries a line before it takes it.
def read_scramble(text: str) -> Array:
    """The permutation of the stickers. Slices, wide moves and rotations move the centres too."""
    return SYNTAX.product(text, turn, STICKERS)


@cache
def turn(name: str, quarters: int) -> Array:
    return power(layer_turn(*_TURNS[name]), quarters)


def spell_moves(path: Path, moveset: MoveSet) -> tuple[list[str], Held]:
    """The name of each move, and how the cube is held after them all."""
    if not moveset.slice_turns:
        return list(map(moveset.name_of, path)), UPRIGHT
    words, held = [], UPRIGHT
    for move in path:
        word, held = _slice_turn_names(held)[move]
        words.append(word)
    return words, held


@cache
def _slice_turn_names(held: Held) -> dict[int, tuple[str, Held]]:
    moveset = MoveSet.whole(SLICE_TURN)
    read = (_read_move(moveset, LAYERS[move // 3], move % 3 + 1, held) for move in moveset.moves)
    return {path[0]: (word, after) for word, path, after in read if path}


def rotation_of(held: Held) -> Array:
    """The permutation of the stickers that turns the whole cube to be held so."""
    return next(each for each in rotations() if tuple(each[CENTRES] // 9) == held)


def read_moves(text: str, moveset: MoveSet) -> WrittenMoves:
    """Each move as the moves that are allowed, named as the cube was held at the start."""
    words, paths, held = list[str](), list[Path](), UPRIGHT
    # A long text has few different moves.
    read = cache(partial(_read_layer if moveset.moves_centres else _read_move, moveset))
    for name, quarters in SYNTAX.turns(text):
        word, path, held = read(name, quarters % 4, held)
        if path is None:
            return WrittenMoves(words, paths, word, not_allowed())
        words.append(word)
        paths.append(path)
    return WrittenMoves(words, paths)


def not_allowed() -> str:
    return f"The option {option('moves')} does not allow it."


def _read_layer(moveset: MoveSet, name: str, quarters: int, held: Held) -> tuple[str, Path | None, Held]:
    """Like `_read_move`, where slices and wide layers are moves of their own."""
    word, before = name + _AMOUNTS[quarters], rotation_of(held)
    if len(_TURNS[name][1]) == 3 or not quarters:
        return word, (), tuple((before[turn(name, quarters)][CENTRES] // 9).tolist())
    move = LAYER_MOVES.tolist().index(before[turn(name, quarters)][np.argsort(before)].tolist())
    path = (move - HALF,) * 2 if moveset.quarter_turns and move % 3 == HALF else (move,)
    return word, path if moveset.allows(pad_paths([path]))[0] else None, held


def _read_move(moveset: MoveSet, name: str, quarters: int, held: Held) -> tuple[str, Path | None, Held]:
    """The move's spelling, its turns if they are allowed, and how the cube is held after it."""
    face, layers = FACES.index(_TURNS[name][0]), _TURNS[name][1]
    # The middle layer turns only with the whole cube, after which the layers that stay are turned back.
    whole = 0 in layers
    amounts = {face: quarters * ((1 in layers) - whole), (face + 3) % 6: quarters * (whole - (-1 in layers))}
    path = moveset.tidy(3 * held[each] + amount % 4 - 1 for each, amount in amounts.items() if amount % 4)
    if whole:
        rotation = power(layer_turn(FACES[face], (1, 0, -1)), quarters)
        held = tuple(held[sticker // 9] for sticker in rotation[CENTRES].tolist())
    return name + _AMOUNTS[quarters], path if moveset.allows(pad_paths([path]))[0] else None, held
