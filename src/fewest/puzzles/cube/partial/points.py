"""The points that a mask may speak of: the 54 stickers, and for `htr` 30 more.

Stickers cannot tell the group of the half turns, which has only 96 of the 576 orders of the corners that look alike.
But take the corners as the vectors of three bits. Then 14 sets of four corners are planes, and a half turn takes
planes to planes. Reordering the corners gives 30 such *systems* of planes. Each is a point, which turns move too.
"""

import itertools
from functools import cache

import numpy as np

from fewest.model.arrays import Array
from fewest.puzzles.cube.cubies import CORNER_NAMES, CORNERS, ORIENTATIONS, SLOT_STICKERS
from fewest.puzzles.cube.facelets import MOVES, STICKERS

SYSTEMS = 30
CORNER, EDGE, CENTRE, SYSTEM = range(4)


def _by_point() -> tuple[Array, Array, Array]:
    points = np.arange(STICKERS + SYSTEMS)
    families, following = np.where(points < STICKERS, CENTRE, SYSTEM), points.copy()
    slots = np.zeros_like(points)
    for slot, count in enumerate(ORIENTATIONS):
        stickers = SLOT_STICKERS[slot, :count]
        families[stickers], slots[stickers] = CORNER if count == 3 else EDGE, slot
        following[stickers] = np.roll(stickers, -1)
    return families, following, slots


FAMILY, NEXT, _SLOT = _by_point()
"""By point: what it belongs to, and the next point of its piece."""

_HALVES = np.zeros(256, np.int64)
_HALVES[[four for four in range(128) if four.bit_count() == 4]] = 1 << np.arange(35)
"""By a set of four corners that lacks the last: a bit of its own. The other four are a plane if those are."""


def on_points(permutations: Array, points: int) -> Array:
    """Permutations of the stickers as permutations of so many points."""
    if points == STICKERS:
        return permutations
    systems = _systems()
    names = _names(systems, np.arange(len(CORNER_NAMES)))
    moved = _names(systems, _SLOT[permutations[..., SLOT_STICKERS[CORNERS, 0]]])
    order = np.argsort(names)
    images = STICKERS + order[np.searchsorted(names[order], moved)]
    return np.concatenate([permutations, images.astype(permutations.dtype)], axis=-1)


def _names(systems: Array, corners: Array) -> Array:
    """A number for the image of each system under each order of the corners."""
    return np.bitwise_or.reduce(_HALVES[np.tensordot(1 << corners, systems, axes=(-1, -1))], axis=-1)


@cache
def _systems() -> Array:
    """By system, plane and corner. The first is the one that half turns keep."""
    vectors = [sum(1 << bit for bit, face in enumerate("URF") if face in name) for name in CORNER_NAMES]
    planes = [four for four in itertools.combinations(vectors, 4) if four[0] ^ four[1] == four[2] ^ four[3]]
    systems = [frozenset(frozenset(map(vectors.index, plane)) for plane in planes)]
    for system in systems:
        for turn in _SLOT[MOVES[::3, SLOT_STICKERS[CORNERS, 0]]].tolist():
            image = frozenset(frozenset(turn[corner] for corner in plane) for plane in system)
            systems += [image] * (image not in systems)
    return np.array(
        [[[corner in plane for corner in range(8)] for plane in system] for system in systems], int
    )
