"""Fills a table of `groups.py` by sweeping over its blocks until no entry falls (Bellman and Ford).

A move takes a whole block to one other block, so a sweep runs through memory in order, where Dijkstra's method would
jump about.
"""

import itertools
import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from fewest.compiled.intrinsics import lowest_bit, raw
from fewest.compiled.policy import entry, inline
from fewest.model.arrays import Array
from fewest.puzzles.tiles.additive.indexing import JUMP, JUMP_BITS, Index, block_at, row_of
from fewest.puzzles.tiles.additive.sizes import LARGEST_GROUP

HIGHEST, ENTRIES_PER_CALL = 255, 1 << 22
"""An entry that would be higher stays at this, which only makes the estimate lower."""


class Sweeps(NamedTuple):
    layout: Index
    table: Array
    first_block: int
    orders: int
    added: Array  # By a tile's place, its cell, its way and the order: what that step adds to the entry.
    fell: Array  # By block: when an entry last fell. The time is counted in such falls.
    seen: Array  # By set of cells: when its blocks last looked at their neighbours.


def build_table(
    index: Index, table: Array, homes: list[int], blanks: list[int], away: Array, check: Callable[[], None]
) -> None:
    """`homes` rise, and the goal has its blank on one of `blanks`.

    By tile of the group, cell and way, `away` has the tile's cost if that step leads away from its home.
    """
    size, orders, first = len(homes), math.factorial(len(homes)), int(index.first_blocks[len(homes)])
    ranks = np.argsort(index.places.reshape(-1, LARGEST_GROUP)[:orders, :size])
    added = np.minimum(away, HIGHEST).astype(np.uint8)[ranks].transpose(1, 2, 3, 0).ravel()
    masks = np.fromiter(
        map(sum, itertools.combinations([1 << c for c in range(index.cells)], size)), np.int64
    )
    fell, seen = np.zeros(len(table) // orders, np.int64), np.zeros(len(masks), np.int64)
    sweeps = Sweeps(index, table, first, orders, added, fell, seen)
    goals = np.array([block_at(index, sum(1 << home for home in homes), blank) - first for blank in blanks])
    table[:] = HIGHEST
    table[goals * orders], fell[goals] = 0, 1
    numbers, now, before = np.arange(len(masks)), 1, 0
    while before < now:
        # Both ways in turn, so that a fall travels far in either.
        numbers, before = numbers[::-1].copy(), now
        for some in np.array_split(numbers, len(table) // ENTRIES_PER_CALL + 1):
            check()
            now = _sweep(sweeps, masks, some, now)


@entry
def _sweep(sweeps: Sweeps, masks: Array, numbers: Array, now: int) -> int:
    index, fell = sweeps.layout, raw(sweeps.fell)
    for number in numbers:
        tiles = cells = masks[number]
        since, sweeps.seen[number], row, place = sweeps.seen[number], now, row_of(index, cells), 0
        while tiles:
            source = lowest_bit(tiles)
            for way in range(4):
                target = raw(index.neighbours)[4 * source + way]
                if target >= 0 and not cells >> target & 1:
                    block = raw(index.block_of)[row + target]
                    slide = raw(index.slides)[block * index.degree + 4 * place + way]
                    block, other = block - sweeps.first_block, (slide >> JUMP_BITS) - sweeps.first_block
                    step = (place * index.cells + source) * 4 + way
                    if fell[other] > since and _lower(sweeps, block, other, slide & JUMP, step):
                        now = fell[block] = now + 1
            tiles, place = tiles & tiles - 1, place + 1
    return now


@inline
def _lower(sweeps: Sweeps, block: int, other: int, jump: int, step: int) -> bool:
    """Lower a block's entries to what a step into the other block offers. Return whether any fell."""
    orders, table, added = sweeps.orders, raw(sweeps.table), raw(sweeps.added)
    reorder, falls = raw(sweeps.layout.reorder), 0
    here, there, step, moved = block * orders, other * orders, step * orders, jump * sweeps.layout.orders
    if jump % (LARGEST_GROUP + 1):
        for order in range(orders):
            old = table[here + order]
            new = table[here + order] = min(old, table[there + reorder[moved + order]] + added[step + order])
            falls |= old ^ new
    else:  # The tile keeps its place, and so the order stays. This loop is vectorised.
        for order in range(orders):
            old = table[here + order]
            new = table[here + order] = min(old, table[there + order] + added[step + order])
            falls |= old ^ new
    return falls != 0
