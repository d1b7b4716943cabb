"""The cube as 54 stickers in Kociemba's order, and every turn and symmetry as a permutation of them.

`stickers[permutation]` is the cube after a permutation. A position holds, for each sticker, the
number of the face whose centre has its colour.
"""

import itertools

import numpy as np

from fewest.groups.permutations import power
from fewest.model.arrays import Array

FACES = "URFDLB"
STICKERS = 54
CENTRES = np.arange(4, STICKERS, 9)
SOLVED = np.repeat(np.arange(6, dtype=np.uint8), 9)

MOVE_NAMES = tuple(face + amount for face in FACES for amount in ("", "2", "'"))
"""A move's number is 3 * face + quarter turns - 1. Opposite faces are 3 apart, and share an axis."""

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


MOVES = np.array([power(layer_turn(face), quarters) for face in FACES for quarters in (1, 2, 3)])


def inverse_move(move: int) -> int:
    return move + 2 - 2 * (move % 3)


def stickers_of(name: str) -> list[int]:
    """The stickers of the slot between some faces, in the order of its name, as in `URF`."""
    faces = [FACES.index(letter) for letter in name]
    return [_STICKER_AT[tuple(2 * _NORMALS[faces].sum(axis=0) + _NORMALS[face])] for face in faces]


def symmetries() -> list[tuple[Array, bool]]:
    """All 48, each with whether it is a mirror. The identity is first."""
    matrices = [
        np.eye(3, dtype=int)[list(order)] * signs
        for order, signs in itertools.product(
            itertools.permutations(range(3)), itertools.product((1, -1), repeat=3)
        )
    ]
    return [(_gather(_POINTS @ matrix), bool(np.linalg.det(matrix) < 0)) for matrix in matrices]
