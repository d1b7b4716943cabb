"""A quick way to the numbers of a projection, for up to 16 points among which identical pieces move without twists.

All points fit in one vector. Painting it by kinds and comparing gives the slots of a whole kind at once, where
`ranking.rank` goes piece by piece. The numbers are the same.
"""

import math
from functools import cache

import numpy as np

from fewest.compiled.intrinsics import gather_bits, raw
from fewest.compiled.policy import inline
from fewest.compiled.vectors import LANES, Vector, lanes_with, load, shuffle
from fewest.groups.projection import Projection
from fewest.model.arrays import Array

MOST_KINDS = 8
COLOURS, SOURCES, SLOTS, KINDS, WEIGHTS, PAINTING = 0, 2, 4, 5, 6, 6 + MOST_KINDS
"""The words of a painting: by point the bit of its kind, by slot the point that it is read at, the mask of all slots,
the number of kinds, and their weights."""


def painting_of(projection: Projection, renaming: Array) -> Array:
    """As `Projection.ranking`. It has no kinds if this way does not serve, or would gain nothing."""
    painting, kinds, points = np.zeros(PAINTING, np.int64), projection.kinds, list(range(len(renaming)))
    is_plain = all(kind.twists == 1 and kind.digits.tolist() == points for kind in kinds)
    fits = (
        LANES // 2 < len(points) <= LANES and len(kinds) <= MOST_KINDS and sorted(renaming.tolist()) == points
    )
    if is_plain and fits and len(kinds) < len(projection.homes):
        colours, sources = painting[:SLOTS].view(np.uint8).reshape(2, LANES)
        sources[points] = np.argsort(renaming)
        for number, kind in enumerate(kinds):
            colours[sources[list(kind.homes)]] = 1 << number
            painting[WEIGHTS + number] = math.prod(projection.radices[number + 1 :])
        painting[[SLOTS, KINDS]] = (1 << len(points)) - 1, len(kinds)
    return painting


@cache
def subset_ranks() -> Array:
    """By mask: how many lower masks have as many bits."""
    counts = np.bitwise_count(np.arange(1 << LANES))
    order = np.argsort(counts, kind="stable")
    ranks = np.empty(len(order), np.uint16)
    ranks[order] = np.arange(len(order)) - np.searchsorted(counts[order], counts[order])
    return ranks


@inline
def painted_rank(paintings: Array, at: int, ranks: Array, points: Vector) -> int:
    """`points` tells for each place which point is there."""
    words = raw(paintings)
    painted = shuffle(load(words, at + COLOURS), shuffle(points, load(words, at + SOURCES)))
    number, free = 0, words[at + SLOTS]
    for kind in range(MOST_KINDS):
        if kind == words[at + KINDS]:
            break
        slots = lanes_with(painted, 1 << kind)
        number += raw(ranks)[gather_bits(slots, free)] * words[at + WEIGHTS + kind]
        free &= ~slots
    return number
