"""How DeepCubeA and CayleyPy hold the cube in arrays. Each function takes our actions' names and our sticker order."""

from collections.abc import Sequence

import numpy as np

from fewest.model.arrays import Array
from fewest.model.puzzle import Convention
from fewest.puzzles.cube.cubies import stickers_in
from fewest.puzzles.cube.facelets import FACES, SOLVED

CAYLEYPY_TURNS = {"f0": "F", "f2": "B'", "r0": "R", "r2": "L'", "d0": "D", "d2": "U'"}


def deepcubea(actions: Sequence[str], written: Sequence[int]) -> Convention:
    """A row names the sticker in each place. A face is listed column by column, each from the bottom."""
    faces = "UDLRBF"
    places = _places(faces, np.arange(9).reshape(3, 3)[::-1].T.ravel())
    names = {f"{face}{way}": face + prime for face in faces for way, prime in ((-1, "'"), (1, ""))}

    def read(rows: Array) -> Array:
        # A network is given the colours alone, and those are read too.
        colours = np.where(rows.max(axis=1, keepdims=True) > len(faces), rows // 9, rows)
        return colours[:, np.argsort(places)[written]]

    return Convention(
        _numbered(names, actions),
        lambda rows: np.argsort(places).astype(np.uint8)[stickers_in(rows)[:, places]],
        read,
    )


def cayleypy(actions: Sequence[str], written: Sequence[int]) -> Convention:
    """Those of its `rubik_cube(3, "QTM")` and `"HTM"`. A row has the colour in each place."""
    places, names = _places("UFRBLD", np.arange(9)), dict[str, str]()
    for name, turn in CAYLEYPY_TURNS.items():
        undoing = turn[0] if turn[1:] else turn + "'"
        names |= {name: turn, name + "'": undoing, name + "^2": turn[0] + "2"}
    colours = np.argsort(SOLVED[places][::9]).astype(np.uint8)
    return Convention(
        _numbered(names, actions),
        lambda rows: colours[rows[:, places]],
        lambda rows: rows[:, np.argsort(places)[written]],
    )


def _places(faces: str, within: Array) -> Array:
    """Our number for each of their places."""
    return np.concatenate([9 * FACES.index(face) + within for face in faces])


def _numbered(names: dict[str, str], actions: Sequence[str]) -> dict[str, int]:
    return {theirs: actions.index(ours) for theirs, ours in names.items() if ours in actions}
