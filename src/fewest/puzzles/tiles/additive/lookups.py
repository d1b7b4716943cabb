"""Reading a board's distances from one-bit tables.

A *slot* is one group of tiles looked up in one table, through the turn that lays the board on that table.
"""

from typing import NamedTuple

from fewest.compiled.intrinsics import lowest_bit, popcount, prefetch, raw
from fewest.compiled.policy import entry, helper, inline
from fewest.model.arrays import END, Array
from fewest.puzzles.tiles.additive.indexing import (
    CELLS,
    ORDER,
    ORDER_SHIFT,
    PHASE_SHIFT,
    Index,
    row_of,
    slide,
    went_down,
)

ROW = 64
"""The length of a row in the arrays that go by cell or by tile."""

FARTHEST = 1023


class Slots(NamedTuple):
    layout: Index
    bits: Array  # All tables, end to end.
    turn: Array  # By slot and cell: the table's cell.
    home: Array  # By slot and tile: its home cell in the table, or -1 if it is not of the group.
    start: Array  # By slot: the first bit of its table.
    block_bits: Array


@inline
def address_of(slots: Slots, slot: int, placement: int, block: int) -> int:
    return raw(slots.start)[slot] + block * raw(slots.block_bits)[slot] + (placement >> ORDER_SHIFT & ORDER)


@helper
def place_group(slots: Slots, slot: int, board: Array) -> tuple[int, int]:
    """A group's placement on a board, and its distance."""
    index, turn, home = slots.layout, raw(slots.turn), raw(slots.home)
    cells = goal = blank = 0
    for cell in range(index.cells):
        if board[cell] == 0:
            blank = turn[slot * ROW + cell]
        elif home[slot * ROW + board[cell]] >= 0:
            cells |= 1 << turn[slot * ROW + cell]
            goal |= 1 << home[slot * ROW + board[cell]]
    homes = 0  # Six bits for each occupied cell, in the table's order.
    for cell in range(index.cells):
        if home[slot * ROW + board[cell]] >= 0:
            place = popcount(cells & (1 << turn[slot * ROW + cell]) - 1)
            homes |= home[slot * ROW + board[cell]] << 6 * place
    order, weight, passed = 0, 1, 0
    for place in range(popcount(cells)):
        tile_home = homes >> 6 * place & 63
        order += weight * popcount(passed >> tile_home)
        passed |= 1 << tile_home
        weight *= place + 1
    # Each move changes a tile's colour, which gives bit 0 of the distance; the table has bit 1.
    placement = cells | order << ORDER_SHIFT | (popcount((cells ^ goal) & index.dark) & 1) << PHASE_SHIFT
    block = raw(index.block_of)[row_of(index, cells) + blank]
    address = address_of(slots, slot, placement, block)
    placement |= went_down(placement, slots.bits, address) << PHASE_SHIFT + 1
    return placement, _walk_downhill(slots, slot, placement, block)


@inline
def _walk_downhill(slots: Slots, slot: int, placement: int, block: int) -> int:
    """Count the steps to the goal, the only entry from which no move leads down."""
    index, block_of, beside = slots.layout, raw(slots.layout.block_of), raw(slots.layout.neighbours)
    distance, tiles = 0, placement & CELLS
    while tiles and distance < FARTHEST:
        source = lowest_bit(tiles)
        tiles &= tiles - 1
        for move in range(4):
            target = beside[source * 4 + move]
            if target < 0 or placement >> target & 1:
                continue
            if block_of[row_of(index, placement & CELLS) + target] != block:
                continue
            moved = slide(index, placement, source, target)
            moved_block = block_of[row_of(index, moved & CELLS) + source]
            if went_down(moved, slots.bits, address_of(slots, slot, moved, moved_block)):
                placement, block = moved ^ 2 << PHASE_SHIFT, moved_block
                distance, tiles = distance + 1, placement & CELLS
                break
    return distance


class Trail(NamedTuple):
    """The board, and each slot's placement and distance, at every depth of one path."""

    boards: Array
    placements: Array
    distances: Array


@entry
def distances_after(
    slots: Slots, beside: Array, paths: Array, distances: Array, trail: Trail, scratch: Array
) -> None:
    """Fill `distances[path, slot]` for the board that each path leads to from the first of the trail.

    What a path shares with the one before is not walked again. `scratch` has two rows, as long as the slots.
    """
    count = len(slots.start) if len(paths) else 0
    for slot in range(count):
        trail.placements[0, slot], trail.distances[0, slot] = place_group(slots, slot, trail.boards[0])
    for path in range(len(paths)):
        depth, is_shared = 0, path > 0
        while depth < paths.shape[1] and paths[path, depth] != END:
            is_shared = is_shared and paths[path, depth] == paths[path - 1, depth]
            if not is_shared:
                _extend_trail(slots, beside, trail, depth, paths[path, depth], scratch)
            depth += 1
        for slot in range(count):
            distances[path, slot] = trail.distances[depth, slot]


@inline
def _extend_trail(slots: Slots, beside: Array, trail: Trail, depth: int, move: int, scratch: Array) -> None:
    index, turn, home = slots.layout, raw(slots.turn), raw(slots.home)
    board, moving, addresses = raw(trail.boards[depth + 1]), raw(scratch[0]), raw(scratch[1])
    placements, distances = raw(trail.placements[depth + 1]), raw(trail.distances[depth + 1])
    blank = count = 0
    for cell in range(index.cells):
        board[cell] = trail.boards[depth, cell]
        blank = blank if board[cell] else cell
    source = beside[blank * 4 + move]
    tile = board[blank] = board[source]
    board[source] = 0
    for slot in range(len(slots.start)):
        placements[slot], distances[slot] = trail.placements[depth, slot], trail.distances[depth, slot]
        moving[count] = slot
        count += home[slot * ROW + tile] >= 0
    # Three passes, as in the kernel, so that each reads what the one before has prefetched.
    for place in range(count):
        slot = moving[place]
        turned = turn[slot * ROW + source]
        placements[slot] = slide(index, placements[slot], turned, turn[slot * ROW + blank])
        addresses[place] = row_of(index, placements[slot] & CELLS) + turned
        prefetch(index.block_of, addresses[place])
    for place in range(count):
        slot = moving[place]
        addresses[place] = address_of(slots, slot, placements[slot], raw(index.block_of)[addresses[place]])
        prefetch(slots.bits, addresses[place] >> 6)
    for place in range(count):
        slot = moving[place]
        down = went_down(placements[slot], slots.bits, addresses[place])
        placements[slot] ^= down << PHASE_SHIFT + 1
        distances[slot] += 1 - 2 * down
