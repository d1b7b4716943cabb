"""The cube as 54 stickers in Kociemba's order, and every turn and symmetry as a permutation of them.

`stickers[permutation]` is the cube after a permutation. A position holds, for each sticker, the
number of the face whose centre has its colour.
"""

import itertools
from functools import cache

import numpy as np

from fewest.groups.permutations import power
from fewest.model.arrays import Array

FACES = "URFDLB"
STICKERS = 54
CENTRES = np.arange(4, STICKERS, 9)
SOLVED = np.repeat(np.arange(6, dtype=np.uint8), 9)

LAYERS = (*FACES, *"EMS", *(face + "w" for face in FACES))
"""What a move may turn: a face, a slice, or both. Layers whose numbers are 3 apart share an axis."""

SLICES, WIDE_LAYERS = range(6, 9), range(9, 15)
MOVE_NAMES = tuple(layer + amount for layer in LAYERS for amount in ("", "2", "'"))
"""A move's number is 3 * layer + quarter turns - 1."""

# With x to the right, y up and z to the front: where each face points, and how its rows and columns run.
_NORMALS = np.array([(0, 1, 0), (1, 0, 0), (0, 0, 1), (0, -1, 0), (-1, 0, 0), (0, 0, -1)])
_DOWNWARD = np.array([(0, 0, 1), (0, -1, 0), (0, -1, 0), (0, 0, -1), (0, -1, 0), (0, -1, 0)])
_RIGHTWARD = np.cross(_NORMALS, _DOWNWARD)
_CUBIES = np.array(
    [
        _NORMALS[face] + row * _DOWNWARD[face] + column * _RIGHTWARD[face]
        for face, row, column in itertools.product(range(6), (-1, 0, 1), (-1, 0, 1))
    ]
)
_POINTS = 2 * _CUBIES + _NORMALS[SOLVED]
_STICKER_AT = {tuple(point): sticker for sticker, point in enumerate(_POINTS.tolist())}


def _gather(moved_points: Array) -> Array:
    return np.argsort([_STICKER_AT[tuple(point)] for point in moved_points.tolist()])


def layer_turn(face: str, layers: tuple[int, ...] = (1,)) -> Array:
    """A quarter turn, clockwise as seen from a face. Its own layer is 1, the middle 0 and the far one -1."""
    axis = _NORMALS[FACES.index(face)]
    turned = np.cross(_POINTS, axis) + np.outer(_POINTS @ axis, axis)
    return _gather(np.where(np.isin(_CUBIES @ axis, layers)[:, None], turned, _POINTS))


def _with_powers(turns: list[Array]) -> Array:
    return np.array([power(turn, quarters) for turn in turns for quarters in (1, 2, 3)])


MOVES = _with_powers([layer_turn(face) for face in FACES])
LAYER_MOVES = np.concatenate(
    [
        MOVES,
        _with_powers(
            [layer_turn(face, (0,)) for face in "DLF"] + [layer_turn(face, (1, 0)) for face in FACES]
        ),
    ]
)
SLICE_TURN_MOVES = np.concatenate(
    [MOVES, _with_powers([np.argsort(layer_turn(face, (1, -1))) for face in "DLF"])]
)
"""As seen from the centres: a slice stays, and the two faces beside it turn the other way."""


def inverse_move(move: int) -> int:
    return move + 2 - 2 * (move % 3)


def stickers_of(name: str) -> list[int]:
    """The stickers of the slot between some faces, in the order of its name, as in `URF`."""
    faces = [FACES.index(letter) for letter in name]
    return [_STICKER_AT[tuple(2 * _NORMALS[faces].sum(axis=0) + _NORMALS[face])] for face in faces]


@cache
def symmetries() -> list[tuple[Array, bool]]:
    """All 48, each with whether it is a mirror. The identity is first."""
    matrices = [
        np.eye(3, dtype=int)[list(order)] * signs
        for order, signs in itertools.product(
            itertools.permutations(range(3)), itertools.product((1, -1), repeat=3)
        )
    ]
    return [(_gather(_POINTS @ matrix), bool(np.linalg.det(matrix) < 0)) for matrix in matrices]


@cache
def rotations() -> Array:
    """The 24 ways to hold the cube, the identity first."""
    return np.array([symmetry for symmetry, is_mirror in symmetries() if not is_mirror])
