"""Where a placement of a group's tiles lies in its table, and how a move changes that.

An entry is (block, order). A *block* is a set of occupied cells together with the region that they confine
the blank to; blocks are numbered by the cells' mask, then by the region's lowest cell. The *order* says
which tile stands on which of those cells: digit p counts the higher tiles on the p cells before, and weighs
p factorial. A table holds bit 1 of each entry's distance. Neighbouring distances differ by exactly 1, so
that bit tells whether a move leads up or down.

A search carries a placement in one word:  cells (36 bits) | order (16) | distance modulo 4 (2).
"""

import math
from typing import NamedTuple

import numpy as np

from fewest.compiled.intrinsics import lowest_bit, popcount, raw
from fewest.compiled.policy import entry, inline
from fewest.model.arrays import Array
from fewest.puzzles.tiles.additive.sizes import LARGEST_GROUP, block_count, mask_count
from fewest.puzzles.tiles.shape import Shape, neighbours
from fewest.tables.memory import allocate

CELLS = (1 << 36) - 1
ORDER_SHIFT = 36
ORDER = 0xFFFF
PHASE_SHIFT = 52


class Index(NamedTuple):
    """Serves every group of the sizes that it was made for, on one upright shape."""

    cells: int
    neighbours: Array  # Four for each cell.
    dark: int  # The mask of one colour of a checkerboard.
    low_bits: int
    low_rank: Array  # A mask's row of `block_of` is the sum of two look-ups, one for each half of it.
    high_rank: Array
    block_of: Array  # By a mask's row and the blank's cell.
    orders: int
    reorder: Array  # By the moving tile's place among the cells before and after, and the order.


def make_index(shape: Shape, sizes: set[int]) -> Index:
    largest, low_bits = max(sizes), shape.cells // 2
    low_counts = np.bitwise_count(np.arange(1 << low_bits))
    low_rank = np.argsort(np.argsort(low_counts, kind="stable"))
    low_halves_within = np.cumsum(np.bincount(low_counts, minlength=largest + 1))
    room = largest - np.bitwise_count(np.arange(1 << shape.cells - low_bits)).astype(np.int64)
    completions = np.where(room >= 0, low_halves_within[np.maximum(room, 0)], 0)
    index = Index(
        cells=shape.cells,
        neighbours=neighbours(shape).ravel(),
        dark=sum(1 << cell for cell in range(shape.cells) if shape.steps(0, cell) % 2),
        low_bits=low_bits,
        low_rank=(low_rank * shape.cells).astype(np.int32),
        high_rank=((np.cumsum(completions) - completions) * shape.cells).astype(np.int32),
        block_of=allocate(mask_count(shape, largest) * shape.cells, np.int32),
        orders=math.factorial(largest),
        reorder=_reorderings(largest).ravel(),
    )
    for size in sizes:
        blocks = _number_blocks(index, size)
        assert blocks == block_count(shape, size)
    return index


def _reorderings(size: int) -> Array:
    """The order after one tile jumps from one place to another. It serves smaller groups unchanged."""
    orders = np.arange(math.factorial(size))
    swaps = []
    for place in range(size - 1):
        weight, next_weight = math.factorial(place), math.factorial(place + 1)
        digit, next_digit = orders // weight % (place + 1), orders // next_weight % (place + 2)
        descending = next_digit > digit
        change = (next_digit - descending - digit) * weight + (digit + ~descending - next_digit) * next_weight
        swaps.append((orders + change).astype(np.uint16))
    table = allocate(LARGEST_GROUP**2 * len(orders), np.uint16).reshape(LARGEST_GROUP, LARGEST_GROUP, -1)
    for start in range(size):
        table[start, start] = orders
        for end in range(start + 1, size):
            table[start, end] = swaps[end - 1][table[start, end - 1]]
        for end in reversed(range(start)):
            table[start, end] = swaps[end][table[start, end + 1]]
    return table


def block_at(index: Index, cells: int, blank: int) -> int:
    row = index.high_rank[cells >> index.low_bits] + index.low_rank[cells & (1 << index.low_bits) - 1]
    return int(index.block_of[row + blank])


@inline
def row_of(index: Index, cells: int) -> int:
    low = cells & (1 << index.low_bits) - 1
    return raw(index.high_rank)[cells >> index.low_bits] + raw(index.low_rank)[low]


@inline
def jump_of(cells: int, source: int, target: int) -> int:
    """Which reordering a tile causes by sliding from `source` to `target`."""
    before = popcount(cells & (1 << source) - 1)
    after = popcount((cells ^ 1 << source) & (1 << target) - 1)
    return before * LARGEST_GROUP + after


@inline
def slide(index: Index, placement: int, source: int, target: int) -> int:
    """The placement after a tile slides, supposing that its distance goes up."""
    jump = jump_of(placement, source, target)
    order = raw(index.reorder)[jump * index.orders + (placement >> ORDER_SHIFT & ORDER)]
    cells = placement & CELLS ^ 1 << source ^ 1 << target
    return cells | order << ORDER_SHIFT | ((placement >> PHASE_SHIFT) + 1 & 3) << PHASE_SHIFT


@inline
def went_down(placement: int, bits: Array, address: int) -> int:
    """1 if the table's bit contradicts the placement that `slide` gave, otherwise 0."""
    return (bits[address >> 6] >> (address & 63) ^ placement >> PHASE_SHIFT + 1) & 1


@inline
def next_mask(mask: int) -> int:
    """The next larger number with as many bits set."""
    filled = mask | mask - 1
    return filled + 1 | (~filled & filled + 1) - 1 >> lowest_bit(mask) + 1


@entry
def _number_blocks(index: Index, size: int) -> int:
    block_of, beside = raw(index.block_of), raw(index.neighbours)
    blocks, cells = 0, (1 << size) - 1
    while cells >> index.cells == 0:
        row, unreached = row_of(index, cells), (1 << index.cells) - 1 ^ cells
        while unreached:
            waiting = unreached & -unreached
            unreached ^= waiting
            while waiting:
                cell = lowest_bit(waiting)
                waiting &= waiting - 1
                block_of[row + cell] = blocks
                for move in range(4):
                    # Off the board is bit 63, which no mask has.
                    reached = unreached & 1 << (beside[cell * 4 + move] & 63)
                    waiting |= reached
                    unreached ^= reached
            blocks += 1
        cells = next_mask(cells)
    return blocks
