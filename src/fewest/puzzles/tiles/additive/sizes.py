"""How large tables are, known before any is built."""

import math
from functools import cache

import numpy as np

from fewest.puzzles.tiles.shape import Shape

MOST_PARTITIONS = 6
LARGEST_BOARD = 36
"""For tables. Larger boards have only Manhattan distance."""

LARGEST_GROUP = 8


def mask_count(shape: Shape, largest: int) -> int:
    return sum(math.comb(shape.cells, size) for size in range(largest + 1))


def index_bytes(shape: Shape, size: int) -> int:
    """The index with its slides, also for groups of one tile fewer, and what a builder keeps for each block."""
    index = mask_count(shape, size) * shape.cells * 4 + (8 << shape.cells // 2) + math.factorial(size) * 128
    return index + (block_count(shape, size) + block_count(shape, size - 1)) * (16 * size + 20)


def block_words(size: int) -> int:
    return (math.factorial(size) + 63) // 64


def table_words(shape: Shape, size: int) -> int:
    return block_count(shape, size) * block_words(size)


def block_count(shape: Shape, size: int) -> int:
    """The regions of free cells, summed over all ways to occupy `size` cells."""
    return _block_counts(shape.upright)[size]


@cache
def _block_counts(shape: Shape) -> list[int]:
    """Sweep the cells in order, remembering only which of the last row's free cells are connected.

    For each such frontier, count by occupied cells the ways to reach it and the regions closed on the way.
    """
    occupied = 0
    start = np.zeros((2, LARGEST_GROUP + 1), np.int64)
    start[0, 0] = 1
    frontiers = {(occupied,) * shape.columns: start}
    for cell in range(shape.cells):
        following: dict[tuple[int, ...], np.ndarray] = {}
        for (above, *others), counts in frontiers.items():
            left = others[-1] if cell % shape.columns else occupied
            filled = np.zeros_like(counts)
            filled[:, 1:] = counts[:, :-1]
            if above != occupied and above not in others:
                filled[1] += filled[0]
            joined = [-1 if label != occupied and label in (above, left) else label for label in others]
            for labels, tally in (([*others, occupied], filled), ([*joined, -1], counts)):
                names = {occupied: occupied}
                frontier = tuple([names.setdefault(label, len(names)) for label in labels])
                following[frontier] = following.get(frontier, 0) + tally
        frontiers = following
    return np.sum([closed + ways * max(last) for last, (ways, closed) in frontiers.items()], axis=0).tolist()
