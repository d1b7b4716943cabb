"""A cube in three words, and the symmetry classes of its corners. This needs no Numba.

    words 0-1   12 edges, a byte each: piece | flip << 4. The four spare bytes are edges that never move
    word 2      8 corners, a byte each: piece | twist << 4

Pieces and slots are numbered slice by slice and tetrad by tetrad, so bits 2 and 3 of a piece tell its slice or
tetrad. A cube is in the subgroup H if every piece is in its own slice or tetrad, with no flip or twist.
"""

from functools import cache

import numpy as np

from fewest.model.arrays import Array
from fewest.puzzles.cube.cubies import (
    CORNERS,
    FIRST_OF_KIND,
    PIECE,
    SLOT_NAMES,
    SLOT_STICKERS,
    TURNED,
    cube_of,
    invert,
)
from fewest.puzzles.cube.facelets import STICKERS, symmetries

CUBE_WORDS = 3
TWISTS = 3**7
CORNER_INDEXES = TWISTS << 7
"""The twists and tetrads of seven corners tell those of the eighth."""

CLASSES = 3393
SYMMETRY, SELF_SYMMETRIC, CLASS_SHIFT = 63, 64, 8
"""The fields of an entry of `corner_classes`."""

_ORDER = "UF UB DF DB UR UL DR DL FR FL BL BR URF ULB DLF DRB UFL UBR DFR DBL"
_SLOTS = np.array([SLOT_NAMES.index(name) for name in _ORDER.split()])
_LANES = np.r_[0:12, 16:24]
_NUMBERS = (np.r_[0:12, 0:8])[np.argsort(_SLOTS)].astype(np.uint8)


def pack_bytes(cubes: Array) -> Array:
    """The 24 bytes of each cube, from the cubies of `cubies.py`."""
    packed, taken = np.zeros((*cubes.shape[:-1], 8 * CUBE_WORDS), np.uint8), cubes[..., _SLOTS]
    packed[..., _LANES] = (
        _NUMBERS[(taken & PIECE) + FIRST_OF_KIND[_SLOTS].astype(np.uint8)] + taken // TURNED * TURNED
    )
    packed[..., 12:16] = range(12, 16)
    return packed


def pack(cubes: Array) -> Array:
    return pack_bytes(cubes).view(np.int64)


@cache
def symmetry_edges() -> Array:
    """By symmetry: the bytes of its inverse's edges, and of its own. A cube's edges go between the two."""
    cubes = cube_of(np.array([symmetry for symmetry, _ in symmetries()]))
    return np.ascontiguousarray(pack_bytes(np.stack([invert(cubes), cubes], axis=1))[..., :16])


def corner_index(corners: Array) -> Array:
    """The number of each row's twists and tetrads."""
    return (corners[..., :7] // TURNED) @ 3 ** np.arange(7) + (corners[..., :7] >> 2 & 1) @ (
        TWISTS << np.arange(7)
    )


def corner_classes() -> Array:
    """By corner index: its class, and a symmetry that takes it to the lowest index of that class.

    After those, for each class, two entries with a bit for each symmetry that leaves its lowest index as it is.
    """
    masks = [mask for mask in range(256) if mask.bit_count() == 4]
    tetrads = (np.array(masks)[:, None] >> np.arange(8) & 1).astype(np.uint8)
    twists = (np.arange(TWISTS)[:, None] // 3 ** np.arange(8) % 3).astype(np.int64)
    twists[:, 7] = -twists.sum(axis=1) % 3
    indexes = (np.array(masks)[:, None] % 128 * TWISTS + np.arange(TWISTS)).ravel()
    # An index is a sum over the slots, and a symmetry maps each slot's tetrad and twist by themselves.
    shares = _corner_shares()
    by_twists = np.stack([shares[:, slot][:, :, twists[:, slot]] for slot in range(8)], axis=1)
    images = np.hstack([by_twists[:, range(8), each].sum(axis=1, dtype=np.int32) for each in tetrads])
    lowest, classes = np.unique(images.min(axis=0), return_inverse=True)
    order = np.argsort(indexes)
    keeps = images[:, order[np.searchsorted(indexes[order], lowest)]] == lowest
    entries = np.zeros(CORNER_INDEXES, np.uint32)
    entries[indexes] = (
        classes << CLASS_SHIFT | SELF_SYMMETRIC * (keeps.sum(axis=0) > 1)[classes] | images.argmin(axis=0)
    )
    return np.concatenate([entries, ((1 << np.arange(len(keeps))) @ keeps).view(np.uint32)])


def _corner_shares() -> Array:
    """By symmetry, slot, tetrad and twist: what such a corner adds to the index of the cube's image."""
    every = np.array([symmetry for symmetry, _ in symmetries()])
    sources = pack_bytes(cube_of(every))[:, 16:] & PIECE
    shares = np.zeros((len(every), 8, 2, 3), np.int32)
    for tetrad, twist in np.ndindex(2, 3):
        # A mirror reverses twists, which products of cubies do not know, so this goes by stickers.
        everywhere = np.arange(STICKERS)
        everywhere[SLOT_STICKERS[CORNERS]] = np.roll(SLOT_STICKERS[_SLOTS[12 + 4 * tetrad]], twist)
        images = pack_bytes(cube_of(np.take_along_axis(np.argsort(every), everywhere[every], axis=1)))[:, 16:]
        one_at_a_time = images[:, :, None] * np.eye(8, dtype=np.uint8)
        np.put_along_axis(shares[:, :, tetrad, twist], sources, corner_index(one_at_a_time), axis=1)
    return shares
