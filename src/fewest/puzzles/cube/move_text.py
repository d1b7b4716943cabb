"""The names of the cube's turns."""

import re
from functools import cache

import numpy as np

from fewest.groups.permutations import power
from fewest.model.arrays import Array, Path, pad_paths
from fewest.model.moves import WrittenMoves
from fewest.puzzles.cube.facelets import CENTRES, FACES, STICKERS, layer_turn
from fewest.puzzles.cube.moveset import MoveSet
from fewest.puzzles.sequences import MoveSyntax

SYNTAX = MoveSyntax(
    re.compile(r"([URFDLB]w?|[urfdlbMESxyzXYZ])([0-9]?)(['i]?)"),
    "Write moves like R U2 F', with no space before an amount",
)
_TURNS = {
    **{face: (face, (1,)) for face in FACES},
    **{name: (face, (1, 0)) for face in FACES for name in (face + "w", face.lower())},
    **{name: (face, (0,)) for name, face in zip("MES", "LDF", strict=True)},
    **{name: (face, (1, 0, -1)) for name, face in zip("xyzXYZ", "RUFRUF", strict=True)},
}


def read_scramble(text: str) -> Array:
    """The permutation of the stickers. Slices, wide moves and rotations move the centres too."""
    return SYNTAX.product(text, turn, STICKERS)


@cache
def turn(name: str, quarters: int) -> Array:
    return power(layer_turn(*_TURNS[name]), quarters)


def read_moves(text: str, moveset: MoveSet) -> WrittenMoves:
    """Each move as turns of the outer faces, named as they were held at the start."""
    words, paths, held = list[str](), list[Path](), np.arange(STICKERS)
    for name, quarters in SYNTAX.turns(text):
        face, layers = FACES.index(_TURNS[name][0]), _TURNS[name][1]
        # The middle layer turns only with the whole cube, after which the layers that stay are turned back.
        whole = 0 in layers
        amounts = {
            face: quarters * ((1 in layers) - whole),
            (face + 3) % 6: quarters * (whole - (-1 in layers)),
        }
        path = moveset.tidy(
            3 * (held[CENTRES[each]] // 9) + amount % 4 - 1 for each, amount in amounts.items() if amount % 4
        )
        word = name + ("0", "", "2", "'")[quarters % 4]
        if not moveset.allows(pad_paths([path]))[0]:
            return WrittenMoves(words, paths, word, "--moves does not allow it.")
        held = held[power(layer_turn(FACES[face], (1, 0, -1)), quarters)] if whole else held
        words.append(word)
        paths.append(tuple(map(int, path)))
    return WrittenMoves(words, paths)
