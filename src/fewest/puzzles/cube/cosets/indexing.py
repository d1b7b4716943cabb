"""Where a cube lies in a coset table, after Rokicki's nxopt.

A table holds the fewest moves into a subgroup that contains every U and D turn. Of the corners it knows
the twists and which slots hold the D layer's; the 16 symmetries that keep the U-D axis fold those into
classes. The edges are conjugated by the same symmetry, and then give the slice and two more parts.

    row  = class * class_rows + slice * (size of the outer part) + outer
    entry = row * (size of the inner part) + inner

Eight entries share two bytes, one bit in each. With the first bit set the distance is at most base + 1:
exactly that if the second is clear. With the first clear it is base + 2 if the second is set, and else
more. For both set, a separate byte has the least distance of a few rows.

In compiled code a cube is three words: the edges as one vector, then the corners.
"""

import itertools
import math
from functools import cache
from typing import NamedTuple

import numpy as np

from fewest.compiled.intrinsics import raw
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
from fewest.puzzles.cube.cosets.layouts import (
    CORNER_CLASSES,
    LAYERS,
    OTHER_FLIPS,
    PART_SIZES,
    SLICE_ORDER,
    Layout,
)
from fewest.puzzles.cube.cubies import CORNERS, EDGES, PIECE, TURNED, cube_of, invert
from fewest.puzzles.cube.facelets import CENTRES, symmetries

CUBE_WORDS = 3
TWISTS = 3**7
SYMMETRY_BITS = 4
IN_D_LAYER, IN_SLICE = 4, 8
FLIP, TWIST = TURNED, 3 * TURNED


class Cosets(NamedTuple):
    outer: int
    inner_size: int
    outer_size: int
    class_rows: int
    corner_class: (
        Array  # By the rank of the layers and the twists: the class | the symmetry that leads there.
    )
    symmetries: Array  # The edges of each one's inverse, then its own.
    mask_rank: Array  # Among the masks of four bits.
    slice_first: Array  # By slice: the shuffle that brings its edges to the front.
    order_rank: Array  # By four pieces of two bits each.


def pack(cubes: Array) -> Array:
    """Cubes as compiled code holds them. No coordinate reads the spare lanes."""
    packed = np.zeros((*cubes.shape[:-1], 8 * CUBE_WORDS), np.uint8)
    packed[..., :12], packed[..., 16:] = cubes[..., EDGES], cubes[..., CORNERS]
    return packed.view(np.int64)


def masks_of_four(bits: int) -> Array:
    """Row r has the bits of the r-th smallest mask with four set."""
    masks = np.flatnonzero(np.bitwise_count(np.arange(1 << bits)) == 4)
    return masks[:, None] >> np.arange(bits) & 1


def twists_by_rank() -> Array:
    digits = np.arange(TWISTS)[:, None] // 3 ** np.arange(7) % 3
    return np.column_stack([digits, -digits.sum(axis=1) % 3])


SLICE_ORDERS = np.array(list(itertools.permutations(range(4))))


@cache
def make_cosets(layout: Layout) -> Cosets:
    upright = [(cube_of(each), mirror) for each, mirror in symmetries() if each[CENTRES[0]] in CENTRES[::3]]
    mask_rank = np.cumsum(np.bitwise_count(np.arange(1 << 12)) == 4) - 1
    images = []
    for cube, is_mirror in upright:
        sources = cube[CORNERS] & PIECE
        twists = twists_by_rank()[:, sources] * (2 if is_mirror else 1) % 3
        layers = masks_of_four(8)[:, sources] ^ sources[0] // IN_D_LAYER
        layer_ranks = mask_rank[layers @ (1 << np.arange(8))]
        images.append((layer_ranks[:, None] * TWISTS + twists[:, :7] @ 3 ** np.arange(7)).ravel())
    representatives, classes = np.unique(np.min(images, axis=0), return_inverse=True)
    assert len(representatives) == CORNER_CLASSES

    cubes = np.array([cube for cube, _ in upright])
    slice_first = np.zeros((math.comb(12, 4), 16), np.uint8)
    slice_first[:, :12] = np.argsort(1 - masks_of_four(12), kind="stable")
    order_rank = np.zeros(256, np.int8)
    order_rank[SLICE_ORDERS @ 4 ** np.arange(4)] = np.arange(len(SLICE_ORDERS))
    return Cosets(
        layout.outer,
        PART_SIZES[layout.inner],
        PART_SIZES[layout.outer],
        layout.class_rows,
        (classes << SYMMETRY_BITS | np.argmin(images, axis=0)).astype(np.int32),
        np.stack([pack(invert(cubes))[:, :2], pack(cubes)[:, :2]], axis=1).ravel(),
        mask_rank.astype(np.int16),
        slice_first.view(np.int64).ravel(),
        order_rank,
    )


@inline
def times_edges(first: Vector, second: Vector) -> Vector:
    return xor_masked(shuffle(first, second), second, FLIP)


@inline
def times_corners(first: Vector, second: Vector) -> Vector:
    return add_masked(shuffle(first, second), second, TWIST, TWIST)


@inline
def edges_between(turns: Array, at: int, words: Array, cube: int) -> Vector:
    """Of the cube at `turns[at]`, times the one at `words[cube]`, times the next of `turns`."""
    return times_edges(times_edges(load(turns, at), load(words, cube)), load(turns, at + CUBE_WORDS))


@inline
def corners_between(turns: Array, at: int, words: Array, cube: int) -> Vector:
    corners = times_corners(from_word(turns[at + 2]), from_word(words[cube + 2]))
    return times_corners(corners, from_word(turns[at + CUBE_WORDS + 2]))


@inline
def corner_rank(cosets: Cosets, corners: Vector) -> int:
    """The corners' place in `corner_class`."""
    twists = word_of(corners, 0) >> 4 & 0x03030303030303
    # Base 3 in two steps: neighbouring bytes join, then one product sums the four pairs in its top 16 bits.
    pairs = twists + 3 * (twists >> 8) & 0x00FF00FF00FF00FF
    rank = pairs * (729 | 81 << 16 | 9 << 32 | 1 << 48) >> 48
    return raw(cosets.mask_rank)[lanes_with(corners, IN_D_LAYER) & 255] * TWISTS + rank


@inline
def edge_parts(cosets: Cosets, edges: Vector, symmetry: int) -> tuple[int, int, int]:
    """The slice, the outer part and the inner part of the edges, once they are conjugated."""
    by = raw(cosets.symmetries)
    edges = times_edges(times_edges(load(by, 4 * symmetry), edges), load(by, 4 * symmetry + 2))
    slice_rank = raw(cosets.mask_rank)[lanes_with(edges, IN_SLICE) & 0xFFF]
    edges = shuffle(edges, load(raw(cosets.slice_first), 2 * slice_rank))
    flips = lanes_with(edges, FLIP)
    # The product gathers the low two bits of four bytes.
    order = raw(cosets.order_rank)[(word_of(edges, 0) & 0x03030303) * 0x01041040 >> 24 & 255]
    if cosets.outer == OTHER_FLIPS:
        return slice_rank, flips >> 4 & 255, order
    if cosets.outer == LAYERS:
        return slice_rank, raw(cosets.mask_rank)[lanes_with(edges, IN_D_LAYER) >> 4 & 255], flips & 15
    return slice_rank, order if cosets.outer == SLICE_ORDER else 0, flips & 15


@inline
def locate(cosets: Cosets, edges: Vector, corners: int) -> tuple[int, int]:
    """A cube's row and its entry, from its edges and the rank of its corners."""
    found = raw(cosets.corner_class)[corners]
    slice_rank, outer, inner = edge_parts(cosets, edges, found & 15)
    row = (found >> SYMMETRY_BITS) * cosets.class_rows + slice_rank * cosets.outer_size + outer
    return row, row * cosets.inner_size + inner
