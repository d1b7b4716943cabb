"""Reading a board's distances from one-bit tables.

A *slot* is one group of tiles looked up in one table, through the turn that lays the board on that table.
"""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from fewest.compiled.intrinsics import lowest_bit, popcount, prefetch, raw
from fewest.compiled.policy import entry, helper, inline
from fewest.model.arrays import END, Array
from fewest.puzzles.tiles.additive.indexing import (
    BLOCK,
    BLOCK_SHIFT,
    JUMP,
    ORDER,
    PHASE_SHIFT,
    Index,
    after_slide,
    placement_at,
    slide_at,
    went_down,
)

ROW = 64
"""The length of a row in the arrays that go by cell or by tile."""

FARTHEST = 1023
LANES = 64
BOARD, PLACEMENT, UNTRIED, TRIED, MOVED, ADDRESS, LANE_WORDS = range(0, 7 * LANES, LANES)
"""Columns of the scratch space. `UNTRIED` has a bit for each slide from the placement, or is -1 at first."""


class Slots(NamedTuple):
    layout: Index
    bits: Array  # All tables, end to end.
    turn: Array  # By slot and cell: the table's cell.
    codes: Array  # By slot, tile and the blank's move: the code of the slide, or -1 if the tile is not of the group.
    parities: Array  # By slot: whether an odd number of its homes are dark.
    start: Array  # By slot: the bit at which block 0 would lie.
    block_bits: Array


@inline
def address_of(slots: Slots, slot: int, placement: int) -> int:
    block = placement >> BLOCK_SHIFT & BLOCK
    return raw(slots.start)[slot] + block * raw(slots.block_bits)[slot] + (placement & ORDER)


@helper
def place_group(slots: Slots, slot: int, board: Array) -> tuple[int, int]:
    """A group's placement on a board, and its distance."""
    placement = _placement_of(slots, slot, board)
    return placement, _walk_downhill(slots, slot, placement)


@inline
def _placement_of(slots: Slots, slot: int, board: Array) -> int:
    index, turn, codes = slots.layout, raw(slots.turn), raw(slots.codes)
    cells = blank = 0
    for cell in range(index.cells):
        if board[cell] == 0:
            blank = turn[slot * ROW + cell]
        elif codes[(slot * ROW + board[cell]) * 4] >= 0:
            cells |= 1 << turn[slot * ROW + cell]
    ranks = 0
    for cell in range(index.cells):
        code = codes[(slot * ROW + board[cell]) * 4]
        if code >= 0:
            ranks |= (code & 7) << 3 * popcount(cells & (1 << turn[slot * ROW + cell]) - 1)
    # Each move changes a tile's colour, which gives bit 0 of the distance; the table has bit 1.
    is_odd = (popcount(cells & index.dark) ^ raw(slots.parities)[slot]) & 1
    placement = placement_at(index, cells, blank, ranks) | is_odd << PHASE_SHIFT
    return placement | went_down(placement, slots.bits, address_of(slots, slot, placement)) << PHASE_SHIFT + 1


@inline
def _walk_downhill(slots: Slots, slot: int, placement: int) -> int:
    """Count the steps to the goal, the only entry from which no move leads down."""
    index, distance, tried = slots.layout, 0, 0
    while tried < index.degree and distance < FARTHEST:
        slide = raw(index.slides)[(placement >> BLOCK_SHIFT & BLOCK) * index.degree + tried]
        tried += 1
        if slide >= 0:
            moved = after_slide(index, placement, slide)
            if went_down(moved, slots.bits, address_of(slots, slot, moved)):
                placement, distance, tried = moved ^ 2 << PHASE_SHIFT, distance + 1, 0
    return distance


def distances_of(slots: Slots, chosen: Iterable[int], boards: Array) -> Array:
    """By chosen slot and board."""
    boards, lanes = np.require(boards, requirements=["C", "W"]), np.empty(LANE_WORDS, np.int64)
    distances = np.zeros((len(chosen := list(chosen)), len(boards)), np.int64)
    for slot, row in zip(chosen, distances, strict=True):
        _walk_together(slots, slot, boards, row, lanes)
    return distances


@entry
def _walk_together(slots: Slots, slot: int, boards: Array, distances: Array, scratch: Array) -> None:
    """As `_walk_downhill` for each board. Many walks go on at once, so that they wait for memory together."""
    index, lanes, slides, walking, begun = slots.layout, raw(scratch), raw(slots.layout.slides), 0, 0
    while walking or begun < len(boards):
        while walking < LANES and begun < len(boards):
            lanes[BOARD + walking], lanes[UNTRIED + walking], lanes[TRIED + walking] = begun, -1, 0
            lanes[PLACEMENT + walking] = _placement_of(slots, slot, boards[begun])
            walking, begun = walking + 1, begun + 1
        kept = 0
        for lane in range(walking):
            board, placement, untried = lanes[BOARD + lane], lanes[PLACEMENT + lane], lanes[UNTRIED + lane]
            first = (placement >> BLOCK_SHIFT & BLOCK) * index.degree
            if untried < 0:
                untried = 0
                for way in range(index.degree):
                    untried |= (slides[first + way] >= 0) << way
            if untried and distances[board] < FARTHEST:
                # It goes on from the slide before. Starting anew would try the tiles at home again and again.
                later = untried >> lanes[TRIED + lane] << lanes[TRIED + lane]
                way = lowest_bit(later if later else untried)
                lanes[BOARD + kept], lanes[PLACEMENT + kept] = board, placement
                lanes[UNTRIED + kept], lanes[TRIED + kept] = untried ^ 1 << way, way
                slide = lanes[MOVED + kept] = slides[first + way]
                prefetch(index.reorder, (slide & JUMP) * index.orders + (placement & ORDER))
                kept += 1
        walking = kept
        for lane in range(walking):
            moved = lanes[MOVED + lane] = after_slide(index, lanes[PLACEMENT + lane], lanes[MOVED + lane])
            lanes[ADDRESS + lane] = address_of(slots, slot, moved)
            prefetch(slots.bits, lanes[ADDRESS + lane] >> 6)
        for lane in range(walking):
            down = went_down(lanes[MOVED + lane], slots.bits, lanes[ADDRESS + lane])
            placement = lanes[MOVED + lane] ^ 2 << PHASE_SHIFT if down else lanes[PLACEMENT + lane]
            lanes[PLACEMENT + lane] = placement
            lanes[UNTRIED + lane] |= -down
            distances[lanes[BOARD + lane]] += down
            first = (placement >> BLOCK_SHIFT & BLOCK) * index.degree
            prefetch(index.slides, first)
            prefetch(index.slides, first + index.degree - 1)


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
    index, codes = slots.layout, raw(slots.codes)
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
        count += codes[(slot * ROW + tile) * 4] >= 0
    # Three passes, as in the kernel, so that each reads what the one before has prefetched.
    for place in range(count):
        slot = moving[place]
        addresses[place] = slide_at(index, placements[slot], codes[(slot * ROW + tile) * 4 + move])
        prefetch(index.slides, addresses[place])
    for place in range(count):
        slot = moving[place]
        placements[slot] = after_slide(index, placements[slot], raw(index.slides)[addresses[place]])
        addresses[place] = address_of(slots, slot, placements[slot])
        prefetch(slots.bits, addresses[place] >> 6)
    for place in range(count):
        slot = moving[place]
        down = went_down(placements[slot], slots.bits, addresses[place])
        placements[slot] ^= down << PHASE_SHIFT + 1
        distances[slot] += 1 - 2 * down
