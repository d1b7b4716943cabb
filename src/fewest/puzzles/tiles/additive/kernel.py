"""Expands a block of boards under the largest of several additive estimates.

    word 0      the engine's 32 bits | the blank's cell (6) | the pruning automaton's state (25)
    word 1      each partition's estimate, 10 bits apiece
    then        one placement for each slot (see indexing.py)
    then        the board, a byte a cell; the blank's byte is stale
    then        the engine's path

A child is only a *candidate*, a row of the scratch columns, until it has passed every partition. Each partition
sees just the survivors of the one before. No pass branches on the data.
"""

from typing import NamedTuple

from fewest.compiled.hashing import hash_words
from fewest.compiled.intrinsics import prefetch, raw
from fewest.compiled.policy import implements, inline
from fewest.engine.ida import nodes
from fewest.engine.ida.nodes import ANY_MOVE, LARGEST_BLOCK, OWN_SHIFT, moves_left, push_child
from fewest.model.arrays import Array
from fewest.puzzles.tiles.additive.indexing import CELLS, PHASE_SHIFT, row_of, slide, went_down
from fewest.puzzles.tiles.additive.lookups import ROW, Slots, address_of, place_group

ESTIMATES, PLACEMENTS = 1, 2
ESTIMATE_BITS = 10
ESTIMATE = (1 << ESTIMATE_BITS) - 1
MOST_PARTITIONS = 6
CELL_BITS = 6
CELL = (1 << CELL_BITS) - 1

# Columns of the scratch space. The odd length keeps them from sharing cache sets.
COLUMN = 4 * LARGEST_BLOCK + 8
ALIVE, ADDRESS, PARENT, STEP, TILE, BLANK, ROOM, SUMS, MOVED = (column * COLUMN for column in range(9))
SCRATCH_WORDS = MOVED + MOST_PARTITIONS * COLUMN


class AdditiveData(NamedTuple):
    slots: Slots
    partitions: int
    slot_of: Array  # By partition and tile.
    steps: Array  # By state and move: the blank's new cell | the new state, or -1 if the move is refused.
    board: int  # The word at which the board starts.
    words: int
    # A weighted pass adds `markup` / 256 to the estimate for each move that is left beyond `exact_moves`.
    markup: int = 0
    exact_moves: int = 0
    move_bits: int = 2
    branching: int = 4
    bound_step: int = 2  # The heuristic assumes `Trait.PARITY`.
    scratch_words: int = SCRATCH_WORDS


@implements(nodes.plant_root, AdditiveData)
def plant_root(data: AdditiveData, position: Array, node: Array) -> int:
    for word in range(data.words):
        node[word] = 0
    for cell in range(len(position)):
        node[data.board + (cell >> 3)] |= position[cell] << (cell & 7) * 8
        if position[cell] == 0:
            node[0] = (cell << CELL_BITS | cell) << OWN_SHIFT
    largest = 0
    for partition in range(data.partitions):
        estimate = counted = 0
        for tile in range(1, len(position)):
            slot = data.slot_of[partition * ROW + tile]
            if not counted >> slot & 1:
                counted |= 1 << slot
                node[PLACEMENTS + slot], distance = place_group(data.slots, slot, position)
                estimate += distance
        node[ESTIMATES] |= estimate << partition * ESTIMATE_BITS
        largest = max(largest, estimate)
    return largest


@implements(nodes.expand, AdditiveData)
def expand(
    data: AdditiveData,
    block: Array,
    count: int,
    width: int,
    only: int,
    stack: Array,
    top: int,
    scratch: Array,
) -> tuple[int, int]:
    parents, columns = raw(block), raw(scratch)
    generated = alive = list_moves(data, parents, count, width, only, columns)
    describe_moves(data, parents, generated, columns)
    for partition in range(data.partitions):
        slide_groups(data, parents, alive, partition, columns)
        locate_entries(data, alive, partition, columns)
        alive = keep_within_bound(data, alive, partition, columns)
    push_survivors(data, parents, alive, columns, raw(stack), top, width)
    return top + alive, generated


@implements(nodes.appraise, AdditiveData)
def appraise(data: AdditiveData, words: Array, at: int) -> tuple[int, int]:
    """The sum of the estimates guides better than their maximum, which proves more."""
    total = 0
    for partition in range(data.partitions):
        total += words[at + ESTIMATES] >> partition * ESTIMATE_BITS & ESTIMATE
    return total, hash_words(words, at + PLACEMENTS, at + data.board)


@inline
def list_moves(data: AdditiveData, parents: Array, count: int, width: int, only: int, columns: Array) -> int:
    steps = raw(data.steps)
    wanted = 15 if only == ANY_MOVE else 1 << only
    listed = 0
    for node in range(count):
        state = parents[node * width] >> OWN_SHIFT + CELL_BITS
        for move in range(4):
            step = steps[state * 4 + move]
            columns[PARENT + listed] = node * width
            columns[STEP + listed] = step << 2 | move
            listed += (step >= 0) & wanted >> move
    return listed


@inline
def describe_moves(data: AdditiveData, parents: Array, listed: int, columns: Array) -> None:
    for candidate in range(listed):
        parent, source = columns[PARENT + candidate], columns[STEP + candidate] >> 2 & CELL
        columns[ALIVE + candidate] = candidate
        columns[TILE + candidate] = parents[parent + data.board + (source >> 3)] >> (source & 7) * 8 & 255
        columns[BLANK + candidate] = parents[parent] >> OWN_SHIFT & CELL
        columns[SUMS + candidate] = parents[parent + ESTIMATES]
        left = moves_left(parents[parent]) - 1
        columns[ROOM + candidate] = left - (max(left - data.exact_moves, 0) * data.markup >> 8)


@inline
def slide_groups(data: AdditiveData, parents: Array, alive: int, partition: int, columns: Array) -> None:
    index, turn, slot_of = data.slots.layout, raw(data.slots.turn), raw(data.slot_of)
    for place in range(alive):
        candidate = columns[ALIVE + place]
        slot = slot_of[partition * ROW + columns[TILE + candidate]]
        source = turn[slot * ROW + (columns[STEP + candidate] >> 2 & CELL)]
        target = turn[slot * ROW + columns[BLANK + candidate]]
        moved = slide(index, parents[columns[PARENT + candidate] + PLACEMENTS + slot], source, target)
        columns[MOVED + partition * COLUMN + candidate] = moved
        row = columns[ADDRESS + place] = row_of(index, moved & CELLS) + source
        prefetch(index.block_of, row)


@inline
def locate_entries(data: AdditiveData, alive: int, partition: int, columns: Array) -> None:
    block_of, slot_of = raw(data.slots.layout.block_of), raw(data.slot_of)
    for place in range(alive):
        candidate = columns[ALIVE + place]
        slot = slot_of[partition * ROW + columns[TILE + candidate]]
        moved = columns[MOVED + partition * COLUMN + candidate]
        address = address_of(data.slots, slot, moved, block_of[columns[ADDRESS + place]])
        columns[ADDRESS + place] = address
        prefetch(data.slots.bits, address >> 6)


@inline
def keep_within_bound(data: AdditiveData, alive: int, partition: int, columns: Array) -> int:
    bits, shift = raw(data.slots.bits), partition * ESTIMATE_BITS
    kept = 0
    for place in range(alive):
        candidate = columns[ALIVE + place]
        moved = columns[MOVED + partition * COLUMN + candidate]
        down = went_down(moved, bits, columns[ADDRESS + place])
        columns[MOVED + partition * COLUMN + candidate] = moved ^ down << PHASE_SHIFT + 1
        sums = columns[SUMS + candidate] = columns[SUMS + candidate] + (1 - 2 * down << shift)
        columns[ALIVE + kept] = candidate
        kept += sums >> shift & ESTIMATE <= columns[ROOM + candidate]
    return kept


@inline
def push_survivors(
    data: AdditiveData, parents: Array, alive: int, columns: Array, stack: Array, top: int, width: int
) -> None:
    slot_of = raw(data.slot_of)
    for place in range(alive):
        candidate, child = columns[ALIVE + place], (top + place) * width
        parent, step = columns[PARENT + candidate], columns[STEP + candidate]
        tile, target = columns[TILE + candidate], columns[BLANK + candidate]
        push_child(data, parents, parent, stack, child, width, step & 3, step >> 2)
        prefetch(data.steps, (step >> 2 + CELL_BITS) * 4)
        stack[child + ESTIMATES] = columns[SUMS + candidate]
        for partition in range(data.partitions):
            slot = slot_of[partition * ROW + tile]
            stack[child + PLACEMENTS + slot] = columns[MOVED + partition * COLUMN + candidate]
        word, shift = data.board + (target >> 3), (target & 7) * 8
        stack[child + word] = parents[parent + word] & ~(255 << shift) | tile << shift
