"""The cube as 8 corners and then 12 edges: for each slot, a byte of piece + 16 * orientation.

A piece's orientation is the place, among its slot's stickers, of the piece's own first sticker.
"""

from functools import cache

import numpy as np

from fewest.model.arrays import Array
from fewest.puzzles.cube.facelets import CENTRES, MOVES, SLICE_TURN_MOVES, SOLVED, rotations, stickers_of

# Bit 2 of a piece's number tells the D layer from the U layer, and bit 3 marks the E slice.
CORNER_NAMES = ("URF", "UFL", "ULB", "UBR", "DFR", "DLF", "DBL", "DRB")
EDGE_NAMES = ("UR", "UF", "UL", "UB", "DR", "DF", "DL", "DB", "FR", "FL", "BL", "BR")
SLOT_NAMES = CORNER_NAMES + EDGE_NAMES
CORNERS, EDGES = slice(0, 8), slice(8, 20)
PIECE, TURNED = 15, 16
NO_PIECE = 255

SLOT_STICKERS = np.array([(stickers_of(name) * 2)[:3] for name in SLOT_NAMES])
"""An edge repeats its first sticker as a third, so that all slots are read alike."""

FIRST_OF_KIND = np.repeat([0, 8], [8, 12])
ORIENTATIONS = np.repeat([3, 2], [8, 12])
IDENTITY = (np.arange(20) - FIRST_OF_KIND).astype(np.uint8)


def _pieces_by_colours() -> Array:
    table = np.full((2, 6, 6, 6), NO_PIECE, np.uint8)
    for slot, count in enumerate(ORIENTATIONS):
        for turned in range(count):
            colours = np.roll(SOLVED[SLOT_STICKERS[slot, :count]], turned).tolist()
            table[int(count == 2), *(colours * 2)[:3]] = IDENTITY[slot] + TURNED * turned
    return table


PIECE_BY_COLOURS = _pieces_by_colours()
"""By corner (0) or edge (1), and a slot's three colours."""


def _stickers_by_byte() -> Array:
    slot, way, byte = np.ogrid[: len(SLOT_NAMES), :3, : 3 * TURNED]
    homes = np.minimum(FIRST_OF_KIND[slot] + (byte & PIECE), len(SLOT_NAMES) - 1)
    return SLOT_STICKERS[homes, (way - byte // TURNED) % ORIENTATIONS[slot]].astype(np.uint8)


_STICKERS_BY_BYTE = _stickers_by_byte()
"""By slot, place among its stickers, and the slot's byte."""


def cubies_of(positions: Array) -> Array:
    """With `NO_PIECE` where a slot's colours are those of no piece."""
    colours = positions[..., SLOT_STICKERS]
    return PIECE_BY_COLOURS[FIRST_OF_KIND // 8, colours[..., 0], colours[..., 1], colours[..., 2]]


def permutation_of(cubes: Array) -> Array:
    """The permutation of stickers that makes each cube from the solved one."""
    slots, ways = np.nonzero(np.arange(3) < ORIENTATIONS[:, None])
    permutations = np.tile(np.arange(len(SOLVED), dtype=np.uint8), (*cubes.shape[:-1], 1))
    permutations[..., SLOT_STICKERS[slots, ways]] = _STICKERS_BY_BYTE[slots, ways, cubes[..., slots]]
    return permutations


def stickers_in(positions: Array) -> Array:
    """For each place, which sticker of the solved cube is there. The centres need not be at home."""
    stickers = permutation_of(cubies_of(positions))
    stickers[..., CENTRES] = CENTRES[positions[..., CENTRES]]
    return stickers


def _bytes_by_sticker() -> Array:
    table = np.zeros(len(SOLVED), np.uint8)
    for slot, count in enumerate(ORIENTATIONS):
        table[SLOT_STICKERS[slot, :count]] = IDENTITY[slot] + TURNED * (-np.arange(count) % count)
    return table


_BYTES_BY_STICKER = _bytes_by_sticker()
"""The byte of a slot that has this sticker in its first place."""


def cube_of(permutation: Array) -> Array:
    """The cube that a turn or symmetry makes. A mirror's corners are right in their places alone."""
    return _BYTES_BY_STICKER[permutation[..., SLOT_STICKERS[:, 0]]]


def multiply(first: Array, second: Array) -> Array:
    """The cube that doing one and then the other makes."""
    first, second = np.broadcast_arrays(first, second)
    taken = np.take_along_axis(first, (second & PIECE) + FIRST_OF_KIND, axis=-1)
    return ((taken + second // TURNED * TURNED) % (TURNED * ORIENTATIONS)).astype(np.uint8)


def invert(cube: Array) -> Array:
    inverse = np.empty_like(cube)
    turned = (ORIENTATIONS - cube // TURNED) % ORIENTATIONS
    np.put_along_axis(inverse, (cube & PIECE) + FIRST_OF_KIND, IDENTITY + TURNED * turned, axis=-1)
    return inverse


def conjugate(cube: Array, by: Array) -> Array:
    return multiply(multiply(invert(by), cube), by)


def is_odd(pieces: Array) -> Array:
    """The parity of each row's permutation."""
    numbers = pieces & PIECE
    return np.triu(numbers[..., :, None] > numbers[..., None, :]).sum(axis=(-2, -1)) % 2 == 1


def faults_of(cubes: Array) -> tuple[Array, Array, Array]:
    """The three things that turns cannot undo: a twist, a flip and a swap. Each is 0 if there is none."""
    corners, edges = cubes[..., CORNERS], cubes[..., EDGES]
    twist, flip = (corners // TURNED).sum(axis=-1) % 3, (edges // TURNED).sum(axis=-1) % 2
    return twist, flip, is_odd(corners) != is_odd(edges)


MOVE_CUBES, SLICE_TURN_CUBES = cube_of(MOVES), cube_of(SLICE_TURN_MOVES)


@cache
def rotation_to_top(face: int) -> Array:
    """A rotation by which a cube is conjugated to bring this face on top."""
    return cube_of(next(each for each in rotations() if each[CENTRES[0]] == CENTRES[face]))


@cache
def moves_seen_from(face: int) -> list[int]:
    """What each move becomes when that face is on top."""
    return [MOVE_CUBES.tolist().index(cube) for cube in conjugate(MOVE_CUBES, rotation_to_top(face)).tolist()]
