"""Where a placement of a group's tiles lies in its table, and how a move changes that.

An entry is (block, order). A *block* is a set of occupied cells together with the region that they confine
the blank to; blocks are numbered by the cells' mask, then by the region's lowest cell. The *order* says
which tile stands on which of those cells: digit p counts the higher tiles on the p cells before, and weighs
p factorial. A table holds bit 1 of each entry's distance. Neighbouring distances differ by exactly 1, so
that bit tells whether a move leads up or down.

A search carries a placement in one word: the order in bits 0 to 15, the block from 16, and the distance modulo 4
in the top two. A move takes a whole block to one other block, so `slides` can list them all in advance.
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

ORDER, BLOCK = 0xFFFF, 0xFFFFFFFF
BLOCK_SHIFT, PHASE_SHIFT = 16, 62
JUMP_BITS = 6
JUMP = (1 << JUMP_BITS) - 1
"""A jump is the moving tile's place among the occupied cells, before and after."""


class Index(NamedTuple):
    """Serves every group of the sizes that it was made for, on one upright shape."""

    cells: int
    neighbours: Array  # Four for each cell.
    dark: int  # The mask of one colour of a checkerboard.
    low_bits: int
    low_rank: Array  # A mask's row of `block_of` is the sum of two look-ups, one for each half of it.
    high_rank: Array
    block_of: Array  # By a mask's row and the blank's cell.
    first_blocks: Array  # By the size of the group, since all sizes are numbered together.
    colours: Array  # By block: whether an odd number of its cells are dark.
    degree: int
    slides: Array  # By block, place and the way that the tile goes: the next block and the jump, or -1.
    orders: int
    reorder: Array  # By jump and order.
    places: Array  # By order and a tile's rank in its group: four times its place.


def make_index(shape: Shape, sizes: set[int]) -> Index:
    largest, low_bits = max(sizes), shape.cells // 2
    low_counts = np.bitwise_count(np.arange(1 << low_bits))
    low_rank = np.argsort(np.argsort(low_counts, kind="stable"))
    low_halves_within = np.cumsum(np.bincount(low_counts, minlength=largest + 1))
    room = largest - np.bitwise_count(np.arange(1 << shape.cells - low_bits)).astype(np.int64)
    completions = np.where(room >= 0, low_halves_within[np.maximum(room, 0)], 0)
    counts = np.array([block_count(shape, size) * (size in sizes) for size in range(largest + 1)])
    index = Index(
        cells=shape.cells,
        neighbours=neighbours(shape).ravel(),
        dark=sum(1 << cell for cell in range(shape.cells) if shape.steps(0, cell) % 2),
        low_bits=low_bits,
        low_rank=(low_rank * shape.cells).astype(np.int32),
        high_rank=((np.cumsum(completions) - completions) * shape.cells).astype(np.int32),
        block_of=allocate(mask_count(shape, largest) * shape.cells, np.int32),
        first_blocks=counts.sum() - np.cumsum(counts),
        colours=np.zeros(counts.sum(), np.uint8),
        degree=4 * largest,
        slides=allocate(counts.sum() * 4 * largest, np.int32),
        places=4 * _places(largest).ravel(),
        orders=math.factorial(largest),
        reorder=_reorderings(largest).ravel(),
    )
    index.slides[:] = -1
    for size in sizes:
        blocks = _link_blocks(index, size)
        assert blocks == counts[size]
    return index


def _places(size: int) -> Array:
    """By order and rank. It serves smaller groups unchanged, as `_reorderings` does."""
    ranks = np.zeros((1, 0), np.uint8)
    for place in range(size):
        # The tile on the next cell has `digit` higher tiles before it.
        added = [
            (ranks + (ranks >= place - digit), np.full(len(ranks), place - digit))
            for digit in range(place + 1)
        ]
        ranks = np.concatenate([np.column_stack(each) for each in added])
    return np.pad(np.argsort(ranks), ((0, 0), (0, LARGEST_GROUP - size))).astype(np.uint8)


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
    low = cells & (1 << index.low_bits) - 1
    return int(index.block_of[index.high_rank[cells >> index.low_bits] + index.low_rank[low] + blank])


@inline
def row_of(index: Index, cells: int) -> int:
    low = cells & (1 << index.low_bits) - 1
    return raw(index.high_rank)[cells >> index.low_bits] + raw(index.low_rank)[low]


@inline
def placement_at(index: Index, cells: int, blank: int, ranks: int) -> int:
    """`ranks` has three bits for each occupied cell: the rank in its group of the tile there."""
    order, weight, passed = 0, 1, 0
    for place in range(popcount(cells)):
        rank = ranks >> 3 * place & 7
        order += weight * popcount(passed >> rank)
        passed |= 1 << rank
        weight *= place + 1
    return order | raw(index.block_of)[row_of(index, cells) + blank] << BLOCK_SHIFT


@inline
def slide_at(index: Index, placement: int, code: int) -> int:
    """Where a slide is in `index.slides`. Its code is the tile's rank, plus 8 times the way that it goes."""
    place = raw(index.places)[(placement & ORDER) * LARGEST_GROUP + (code & 7)]
    return (placement >> BLOCK_SHIFT & BLOCK) * index.degree + place + (code >> 3 & 3)


@inline
def after_slide(index: Index, placement: int, slide: int) -> int:
    """The next placement, supposing that its distance goes up. `slide` is an element of `index.slides`."""
    order = raw(index.reorder)[(slide & JUMP) * index.orders + (placement & ORDER)]
    return order | slide >> JUMP_BITS << BLOCK_SHIFT | (placement >> PHASE_SHIFT) + 1 << PHASE_SHIFT


@inline
def went_down(placement: int, bits: Array, address: int) -> int:
    """1 if the table's bit contradicts the placement that `after_slide` gave, otherwise 0."""
    return (bits[address >> 6] >> (address & 63) ^ placement >> PHASE_SHIFT + 1) & 1


@inline
def next_mask(mask: int) -> int:
    """The next larger number with as many bits set."""
    filled = mask | mask - 1
    return filled + 1 | (~filled & filled + 1) - 1 >> lowest_bit(mask) + 1


@entry
def _link_blocks(index: Index, size: int) -> int:
    """Fill in the blocks of one size of group and their slides. Return how many blocks there are."""
    blocks, block_of, beside = _number_blocks(index, size), raw(index.block_of), raw(index.neighbours)
    cells = (1 << size) - 1
    while cells >> index.cells == 0:
        row, tiles = row_of(index, cells), cells
        for place in range(size):
            source = lowest_bit(tiles)
            tiles &= tiles - 1
            for way in range(4):
                target = beside[source * 4 + way]
                if target >= 0 and not cells >> target & 1:
                    others, block = cells ^ 1 << source, block_of[row + target]
                    following = block_of[row_of(index, others | 1 << target) + source]
                    jump = place * LARGEST_GROUP + popcount(others & (1 << target) - 1)
                    raw(index.slides)[block * index.degree + place * 4 + way] = following << JUMP_BITS | jump
                    raw(index.colours)[block] = popcount(cells & index.dark) & 1
        cells = next_mask(cells)
    return blocks


@inline
def _number_blocks(index: Index, size: int) -> int:
    block_of, beside = raw(index.block_of), raw(index.neighbours)
    first, blocks, cells = index.first_blocks[size], 0, (1 << size) - 1
    while cells >> index.cells == 0:
        row, unreached = row_of(index, cells), (1 << index.cells) - 1 ^ cells
        while unreached:
            waiting = unreached & -unreached
            unreached ^= waiting
            while waiting:
                cell = lowest_bit(waiting)
                waiting &= waiting - 1
                block_of[row + cell] = first + blocks
                for move in range(4):
                    # Off the board is bit 63, which no mask has.
                    reached = unreached & 1 << (beside[cell * 4 + move] & 63)
                    waiting |= reached
                    unreached ^= reached
            blocks += 1
        cells = next_mask(cells)
    return blocks
