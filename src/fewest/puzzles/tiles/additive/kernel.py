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
from fewest.compiled.intrinsics import prefetch, raw, raw_bytes
from fewest.compiled.policy import implements, inline
from fewest.engine.ida import nodes
from fewest.engine.ida.nodes import ANY_MOVE, LARGEST_BLOCK, OWN_SHIFT, moves_left, prefetch_each, push_child
from fewest.model.arrays import Array
from fewest.puzzles.tiles.additive.indexing import JUMP, ORDER, PHASE_SHIFT, after_slide, slide_at, went_down
from fewest.puzzles.tiles.additive.lookups import ROW, Slots, address_of, place_group
from fewest.puzzles.tiles.additive.sizes import MOST_PARTITIONS

ESTIMATES, PLACEMENTS = 1, 2
ESTIMATE_BITS = 10
ESTIMATE = (1 << ESTIMATE_BITS) - 1
CELL_BITS = 6
CELL = (1 << CELL_BITS) - 1

# Columns of the scratch space. The odd length keeps them from sharing cache sets. The first four go by place among
# the survivors, and the others by candidate.
COLUMN = 4 * LARGEST_BLOCK + 8
ALIVE, ADDRESS, SLOT, PLACEMENT, PARENT, STEP, SLIDE, ROOM, SUMS, MOVED = range(0, 10 * COLUMN, COLUMN)
SCRATCH_WORDS = MOVED + MOST_PARTITIONS * COLUMN


class AdditiveData(NamedTuple):
    slots: Slots
    partitions: int
    lookups: Array  # By partition, tile and move: the code of the slide (8 bits) | the slot.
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
        estimate = 0
        for tile in range(1, len(position)):
            slot, code = divmod(data.lookups[(partition * ROW + tile) * 4], 256)
            if code & 7 == 0:  # One tile of each group has this rank.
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
    describe_moves(data, block, generated, columns)
    for partition in range(data.partitions):
        find_slides(data, parents, alive, partition, columns)
        locate_entries(data, alive, columns)
        prefetch_each(data.slots.bits, columns, ADDRESS, ADDRESS + alive, 6)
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
def describe_moves(data: AdditiveData, block: Array, listed: int, columns: Array) -> None:
    parents, tiles = raw(block), raw_bytes(block)
    for candidate in range(listed):
        parent, step = columns[PARENT + candidate], columns[STEP + candidate]
        source = step >> 2 & CELL
        columns[ALIVE + candidate] = candidate
        columns[SLIDE + candidate] = tiles[8 * (parent + data.board) + source] * 4 + (step & 3)
        columns[SUMS + candidate] = parents[parent + ESTIMATES]
        left = moves_left(parents[parent]) - 1
        columns[ROOM + candidate] = left - (max(left - data.exact_moves, 0) * data.markup >> 8)


@inline
def find_slides(data: AdditiveData, parents: Array, alive: int, partition: int, columns: Array) -> None:
    index, lookups = data.slots.layout, raw(data.lookups)
    for place in range(alive):
        candidate = columns[ALIVE + place]
        lookup = lookups[partition * ROW * 4 + columns[SLIDE + candidate]]
        slot = columns[SLOT + place] = lookup >> 8
        placement = columns[PLACEMENT + place] = parents[columns[PARENT + candidate] + PLACEMENTS + slot]
        at = columns[ADDRESS + place] = slide_at(index, placement, lookup)
        prefetch(index.slides, at)


@inline
def locate_entries(data: AdditiveData, alive: int, columns: Array) -> None:
    index = data.slots.layout
    for place in range(alive):
        slide = columns[ADDRESS + place] = raw(index.slides)[columns[ADDRESS + place]]
        prefetch(index.reorder, (slide & JUMP) * index.orders + (columns[PLACEMENT + place] & ORDER))
    for place in range(alive):
        moved = columns[PLACEMENT + place] = after_slide(
            index, columns[PLACEMENT + place], columns[ADDRESS + place]
        )
        columns[ADDRESS + place] = address_of(data.slots, columns[SLOT + place], moved)


@inline
def keep_within_bound(data: AdditiveData, alive: int, partition: int, columns: Array) -> int:
    bits, shift = raw(data.slots.bits), partition * ESTIMATE_BITS
    kept = 0
    for place in range(alive):
        candidate, moved = columns[ALIVE + place], columns[PLACEMENT + place]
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
    lookups = raw(data.lookups)
    for place in range(alive):
        candidate, child = columns[ALIVE + place], (top + place) * width
        parent, step = columns[PARENT + candidate], columns[STEP + candidate]
        slide, target = columns[SLIDE + candidate], parents[parent] >> OWN_SHIFT & CELL
        push_child(data, parents, parent, stack, child, width, step & 3, step >> 2)
        prefetch(data.steps, (step >> 2 + CELL_BITS) * 4)
        stack[child + ESTIMATES] = columns[SUMS + candidate]
        for partition in range(data.partitions):
            slot = lookups[partition * ROW * 4 + slide] >> 8
            stack[child + PLACEMENTS + slot] = columns[MOVED + partition * COLUMN + candidate]
        word, shift = data.board + (target >> 3), (target & 7) * 8
        stack[child + word] = parents[parent + word] & ~(255 << shift) | slide >> 2 << shift
