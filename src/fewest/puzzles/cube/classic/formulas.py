"""The textbook heuristics for the cube: the counts, and the sizes of the pattern databases."""

import math
from collections.abc import Sequence
from functools import cache

import numpy as np

from fewest.model.arrays import Array
from fewest.puzzles.cube.cubies import IDENTITY, ORIENTATIONS, SLOT_STICKERS, TURNED
from fewest.puzzles.cube.facelets import SOLVED
from fewest.puzzles.cube.rules import CubeRules

MOVED_BY_A_TURN = {"misplaced-cubies": 8, "unsolved-cubies": 8, "misplaced-stickers": 20}
"""A count must be divided by what one turn can fix, or it overestimates."""

TABLE_BYTES = {
    "one-side": {"cube-one-side": 5670 * 7920},
    "korf": {"cube-korf-corners": 40320 * 2187, "cube-korf-edges-1": 10560**2, "cube-korf-edges-2": 10560**2},
}


@cache
def formula_costs(kind: str) -> Array:
    """What each byte of a cube adds to the count, by slot."""
    costs = np.zeros((len(IDENTITY), 4 * TURNED), np.int64)
    for slot, count in enumerate(ORIENTATIONS):
        for home in np.flatnonzero(count == ORIENTATIONS):
            for turned in range(count):
                shown = np.roll(SOLVED[SLOT_STICKERS[home, :count]], turned)
                costs[slot, IDENTITY[home] + TURNED * turned] = {
                    "misplaced-cubies": home != slot,
                    "unsolved-cubies": home != slot or turned != 0,
                    "misplaced-stickers": (shown != SOLVED[SLOT_STICKERS[slot, :count]]).sum(),
                }[kind]
    return costs


def formula(rules: CubeRules, kind: str, position: Sequence[int]) -> int:
    cube = rules.relative(np.array(list(position)))
    # Seen from the centres, a slice turns two faces.
    moved = MOVED_BY_A_TURN[kind] * (1 + rules.moveset.slice_turns)
    return math.ceil(formula_costs(kind)[np.arange(len(cube)), cube].sum() / moved)
