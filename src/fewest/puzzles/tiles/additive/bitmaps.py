"""Breadth-first search over the blocks of a table, a bit an entry.

A move takes a whole block to one other block. Each block pulls from its neighbours' frontiers, and those
all lie on the other colour of the checkerboard, so threads need no locks and one frontier serves both.
"""

import math
from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from fewest.compiled.intrinsics import lowest_bit, popcount, prefetch, raw
from fewest.compiled.policy import entry, inline
from fewest.model.arrays import Array
from fewest.puzzles.tiles.additive.indexing import JUMP, JUMP_BITS, Index
from fewest.puzzles.tiles.additive.sizes import LARGEST_GROUP, block_words
from fewest.system.workers import Workers
from fewest.tables.memory import allocate

WORDS_PER_TASK = 1 << 18
WHOLE_BYTES_FROM = 4
"""A jump that leaves this many places alone moves runs of 24 entries, which are whole bytes."""


class Graph(NamedTuple):
    """The moves between the blocks of one group size. A negative edge is none."""

    degree: int
    edges: Array  # The neighbouring block, then the jump that leads there.
    colours: Array

    @classmethod
    def empty(cls, blocks: int, most_edges: int) -> "Graph":
        edges = allocate(blocks * most_edges, np.int32)
        edges[:] = -1
        return cls(most_edges, edges, np.empty(blocks, np.uint8))


class Bitmaps(NamedTuple):
    orders: int
    words: int  # In one block.
    unseen: Array
    frontier: Array
    frontier_bytes: Array  # The same memory.
    frontier_counts: Array  # By block.
    unseen_counts: Array


def spread(
    index: Index,
    graph: Graph,
    size: int,
    goals: Sequence[int],
    record: Callable[[Bitmaps, Array, int], None],
    threads: int,
    on_progress: Callable[[float], None],
) -> list[int]:
    """Search from order 0 of the goal blocks, which are of one colour. Return the entries at each distance.

    `record(maps, blocks, distance)` is called, in any thread, while those blocks hold their frontiers.
    """
    blocks, words, orders = len(graph.colours), block_words(size), math.factorial(size)
    unseen, frontier = allocate(blocks * words, np.int64), allocate(blocks * words, np.int64)
    maps = Bitmaps(
        orders,
        words,
        unseen,
        frontier,
        frontier.view(np.uint8),
        np.zeros(blocks, np.int32),
        np.full(blocks, orders, np.int32),
    )
    unseen.reshape(blocks, words)[:] = np.packbits(np.arange(words * 64) < orders, bitorder="little").view(
        "<i8"
    )
    for goal in goals:
        unseen[goal * words] ^= 1
        frontier[goal * words] = maps.frontier_counts[goal] = 1
        maps.unseen_counts[goal] -= 1
    record(maps, np.array(goals), 0)

    def advance(distance: int, share: Array) -> int:
        reached = _advance(index, graph, maps, share)
        if reached:
            record(maps, share, distance)
        return reached

    tasks = max(threads, len(unseen) // WORDS_PER_TASK)
    like_goal = graph.colours == graph.colours[goals[0]]
    sides = [np.array_split(np.flatnonzero(side), tasks) for side in (like_goal, ~like_goal)]
    counts = [len(goals)]
    with Workers(threads) as workers:
        while counts[-1]:
            distance = len(counts)
            counts.append(0)
            for reached in workers.map(partial(advance, distance), sides[distance % 2]):
                counts[-1] += reached
                on_progress(sum(counts) / (blocks * orders))
    return counts[:-1]


@entry
def _advance(index: Index, graph: Graph, maps: Bitmaps, blocks: Array) -> int:
    """Give these blocks their next frontiers, and return how many entries those hold."""
    unseen, frontier = raw(maps.unseen), raw(maps.frontier)
    total = 0
    for block in blocks:
        here, reached = block * maps.words, 0
        if maps.frontier_counts[block]:
            for word in range(here, here + maps.words):
                frontier[word] = 0
        if maps.unseen_counts[block] and _gather(index, graph, maps, block):
            for word in range(here, here + maps.words):
                fresh = frontier[word] & unseen[word]
                frontier[word] = fresh
                unseen[word] ^= fresh
                reached += popcount(fresh)
        maps.frontier_counts[block] = reached
        maps.unseen_counts[block] -= reached
        total += reached
    return total


@inline
def _gather(index: Index, graph: Graph, maps: Bitmaps, block: int) -> bool:
    """Mark a block's entries that lie beside a neighbour's frontier. Return whether there may be any."""
    edges, counts = raw(graph.edges), raw(maps.frontier_counts)
    unseen, frontier, reorder = raw(maps.unseen), raw(maps.frontier), raw(index.reorder)
    here, first = block * maps.words, block * graph.degree
    # Moves that keep the order are a plain OR. They go first, to leave less for the others to find.
    touched, reordering, present = False, 0, 0
    for offset in range(graph.degree):
        present |= (edges[first + offset] >= 0) << offset
    while present:
        edge = first + lowest_bit(present)
        present &= present - 1
        neighbour, jump = edges[edge] >> JUMP_BITS, edges[edge] & JUMP
        if counts[neighbour]:
            touched = True
            if jump // LARGEST_GROUP == jump % LARGEST_GROUP:
                for word in range(maps.words):
                    frontier[here + word] |= frontier[neighbour * maps.words + word]
            else:
                prefetch(frontier, neighbour * maps.words)
                reordering |= 1 << edge - first
    while reordering:
        edge = first + lowest_bit(reordering)
        reordering &= reordering - 1
        neighbour, jump = edges[edge] >> JUMP_BITS, edges[edge] & JUMP
        missing = 0
        for word in range(here, here + maps.words):
            missing += popcount(unseen[word] & ~frontier[word])
        untouched = min(jump // LARGEST_GROUP, jump % LARGEST_GROUP)
        if untouched >= WHOLE_BYTES_FROM and min(missing, counts[neighbour]) > maps.words:
            _copy_runs(maps, here * 8, neighbour * maps.words * 8, reorder, jump * index.orders, untouched)
        elif missing < counts[neighbour]:
            _look_across(maps, here, neighbour * maps.words, reorder, jump * index.orders)
        else:
            jump_back = jump % LARGEST_GROUP * LARGEST_GROUP + jump // LARGEST_GROUP
            _carry_over(maps, here, neighbour * maps.words, reorder, jump_back * index.orders)
    return touched


@inline
def _carry_over(maps: Bitmaps, here: int, there: int, reorder: Array, row: int) -> None:
    """Bring each entry of a neighbour's frontier over: the cheaper way while that frontier is small."""
    frontier = raw(maps.frontier)
    for word in range(maps.words):
        entries = frontier[there + word]
        while entries:
            order = reorder[row + word * 64 + lowest_bit(entries)]
            entries &= entries - 1
            frontier[here + (order >> 6)] |= 1 << (order & 63)


@inline
def _look_across(maps: Bitmaps, here: int, there: int, reorder: Array, row: int) -> None:
    """Ask of each entry still missing whether its neighbour is in the frontier."""
    unseen, frontier = raw(maps.unseen), raw(maps.frontier)
    for word in range(maps.words):
        found = frontier[here + word]
        entries = unseen[here + word] & ~found
        while entries:
            bit = lowest_bit(entries)
            entries &= entries - 1
            order = reorder[row + word * 64 + bit]
            found |= (frontier[there + (order >> 6)] >> (order & 63) & 1) << bit
        frontier[here + word] = found


@inline
def _copy_runs(maps: Bitmaps, here: int, there: int, reorder: Array, row: int, untouched: int) -> None:
    """Bring a neighbour's frontier over in runs of whole bytes, at a cost that its size does not change."""
    frontier, run = raw(maps.frontier_bytes), 3
    for place in range(WHOLE_BYTES_FROM, untouched):
        run *= place + 1
    for start in range(0, maps.orders // 8, run):
        source = there + (reorder[row + start * 8] >> 3)
        for byte in range(0, run, 3):
            frontier[here + start + byte] |= frontier[source + byte]
            frontier[here + start + byte + 1] |= frontier[source + byte + 1]
            frontier[here + start + byte + 2] |= frontier[source + byte + 2]
