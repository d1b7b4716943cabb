"""From a cube to its key, and from the key to some bits of one word of the table. keys.cu does the same.

A key is the class of the corners, and the edges as seen under the symmetry that leads to that class. A table is a
Bloom filter of all keys within some depth of the goal. If a key's bits for a depth are not all set, the cube is
farther away than that. If they are, it may be anywhere.
"""

from typing import NamedTuple

import numpy as np

from fewest.compiled.intrinsics import high_product, raw, rotate_right
from fewest.compiled.policy import inline
from fewest.compiled.vectors import (
    Vector,
    add_masked,
    from_word,
    lanes_with,
    load,
    shuffle,
    word_of,
    xor_masked,
)
from fewest.model.arrays import Array
from fewest.puzzles.cube.h48.packing import CLASS_SHIFT, CORNER_INDEXES, SYMMETRY, TWISTS, symmetry_edges
from fewest.puzzles.cube.h48.tiers import COSET_BYTE, PATTERNS, Tier
from fewest.tables.memory import allocate

COSET_BYTES = 0x0101010101010101 * COSET_BYTE
MIX_LOW, MIX_HIGH = 0x2545F4914F6CDD1D, 0x5851F42D4C957F2D


class Filter(NamedTuple):
    table: Array
    patterns: Array
    classes: Array
    symmetries: Array
    table_words: int
    depth: int
    whole_depth: int

    @classmethod
    def of(cls, tier: Tier, table: Array, classes: Array) -> "Filter":
        symmetries = symmetry_edges().view(np.int64).ravel()
        in_huge_pages = allocate(CORNER_INDEXES, classes.dtype)
        in_huge_pages[:] = classes[:CORNER_INDEXES]
        return cls(
            table,
            tier.patterns(),
            in_huge_pages,
            symmetries,
            tier.words,
            tier.depth,
            tier.whole_depth,
        )


@inline
def times_edges(first: Vector, second: Vector) -> Vector:
    return xor_masked(shuffle(first, second), second, 16)


@inline
def times_corners(first: int, second: int) -> Vector:
    picks = from_word(second)
    return add_masked(shuffle(from_word(first), picks), picks, 48, 48)


@inline
def corner_index(corners: Vector) -> int:
    # Pairs of twists become digits of base 9, and one product adds up the four of those.
    twists = word_of(corners, 0) >> 4 & 0x03030303030303
    pairs = twists + 3 * (twists >> 8) & 0x00FF00FF00FF00FF
    return (lanes_with(corners, 4) & 127) * TWISTS + (pairs * (729 | 81 << 16 | 9 << 32 | 1 << 48) >> 48)


@inline
def seen_under(keys: Filter, edges: Vector, symmetry: int) -> Vector:
    at = 4 * (symmetry & SYMMETRY)
    return times_edges(times_edges(load(raw(keys.symmetries), at), edges), load(raw(keys.symmetries), at + 2))


@inline
def hash_of(seen: Vector, entry: int, kept: int) -> int:
    """`entry` is the corners' in `classes`, and `kept` masks the bytes of the edges."""
    low = word_of(seen, 0) & kept ^ MIX_LOW
    high = word_of(seen, 1) & kept ^ (entry | (1 << CLASS_SHIFT) - 1) << 32 ^ MIX_HIGH
    return low * high ^ high_product(low, high)


@inline
def word_place(keys: Filter, hashed: int) -> int:
    return high_product(hashed, keys.table_words)


@inline
def pattern_at(keys: Filter, hashed: int, depth: int) -> int:
    return raw(keys.patterns)[depth * PATTERNS + (hashed >> 8 & PATTERNS - 1)]


@inline
def unset_bits(keys: Filter, hashed: int) -> int:
    """The key may be within a depth if its pattern for that depth has none of these.

    The word is rotated by the hash, which makes many patterns of the few.
    """
    return rotate_right(~raw(keys.table)[word_place(keys, hashed)], hashed)
