"""The names of the cube's turns."""

import re
from functools import cache, lru_cache, partial

from fewest.groups.permutations import power
from fewest.model.arrays import Array, Path, pad_paths
from fewest.model.moves import WrittenMoves
from fewest.model.option_names import option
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


@lru_cache(maxsize=2)  # A reader of files tries a line before it takes it.
def read_scramble(text: str) -> Array:
    """The permutation of the stickers. Slices, wide moves and rotations move the centres too."""
    return SYNTAX.product(text, turn, STICKERS)


@cache
def turn(name: str, quarters: int) -> Array:
    return power(layer_turn(*_TURNS[name]), quarters)


def read_moves(text: str, moveset: MoveSet) -> WrittenMoves:
    """Each move as turns of the outer faces, named as they were held at the start."""
    words, paths, held = list[str](), list[Path](), tuple(range(len(FACES)))
    read = cache(partial(_read_move, moveset))  # A long text has few different moves.
    for name, quarters in SYNTAX.turns(text):
        word, path, held = read(name, quarters % 4, held)
        if path is None:
            return WrittenMoves(words, paths, word, f"The option {option('moves')} does not allow it.")
        words.append(word)
        paths.append(path)
    return WrittenMoves(words, paths)


def _read_move(
    moveset: MoveSet, name: str, quarters: int, held: tuple[int, ...]
) -> tuple[str, Path | None, tuple[int, ...]]:
    """The move's spelling, its turns if they are allowed, and which face is `held` in each place after it."""
    face, layers = FACES.index(_TURNS[name][0]), _TURNS[name][1]
    # The middle layer turns only with the whole cube, after which the layers that stay are turned back.
    whole = 0 in layers
    amounts = {face: quarters * ((1 in layers) - whole), (face + 3) % 6: quarters * (whole - (-1 in layers))}
    path = moveset.tidy(3 * held[each] + amount % 4 - 1 for each, amount in amounts.items() if amount % 4)
    if whole:
        rotation = power(layer_turn(FACES[face], (1, 0, -1)), quarters)
        held = tuple(held[sticker // 9] for sticker in rotation[CENTRES])
    return name + ("0", "", "2", "'")[quarters], path if moveset.allows(pad_paths([path]))[0] else None, held
