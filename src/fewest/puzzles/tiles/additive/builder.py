"""Builds a group's zero-aware table, in which only the moves of its own tiles count."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from fewest.compiled.intrinsics import raw
from fewest.compiled.policy import entry
from fewest.model.arrays import Array
from fewest.model.table_sets import Card
from fewest.puzzles.tiles.additive.bitmaps import Bitmaps, Graph, spread
from fewest.puzzles.tiles.additive.indexing import JUMP_BITS, Index, block_at
from fewest.puzzles.tiles.additive.lookups import FARTHEST
from fewest.puzzles.tiles.additive.partitions import Pattern
from fewest.puzzles.tiles.additive.sizes import block_count, block_words


class Layer(NamedTuple):
    """For builder.cu: settle the entries of one distance, and mark their neighbours."""

    graph: Graph
    reorder: Array
    orders: int
    blocks: int
    block_words: int
    goal: int
    table: Array
    reached: Array
    settled: Array
    counts: Array  # By distance.
    distance: int = 0


def build_table(
    index: Index,
    pattern: Pattern,
    table: Array,
    threads: int,
    card: Card | None,
    on_progress: Callable[[float], None],
) -> list[int]:
    """Fill `table`, and return the number of entries at each distance."""
    first = int(index.first_blocks[pattern.size])
    blocks = slice(first, first + block_count(pattern.shape, pattern.size))
    edges = index.slides.reshape(-1, index.degree)[blocks].ravel()
    graph = Graph(index.degree, edges - (first << JUMP_BITS) if first else edges, index.colours[blocks])
    goal = block_at(index, pattern.cells, pattern.blank) - first
    if card:
        return _spread_on(card, index, graph, pattern.size, goal, table, on_progress)
    table[:] = 0

    def record(maps: Bitmaps, blocks: Array, distance: int) -> None:
        if distance & 2:
            _set_bits(maps, blocks, table)

    return spread(index, graph, pattern.size, [goal], record, threads, on_progress)


def _spread_on(
    card: Card,
    index: Index,
    graph: Graph,
    size: int,
    goal: int,
    table: Array,
    on_progress: Callable[[float], None],
) -> list[int]:
    # Three views name three arrays on the card, which last no longer than the views do.
    filled, reached, settled = table[:], table[:], table[:]
    counts, blocks = np.zeros(FARTHEST, np.int64), len(graph.colours)
    layer = Layer(
        graph, index.reorder, index.orders, blocks, block_words(size), goal, filled, reached, settled, counts
    )
    with card.in_use():
        for array in (filled, reached, settled):
            card.start_with_zeros(array)
        for distance in range(FARTHEST):
            card.run(layer._replace(distance=distance))
            card.bring_back(counts)
            if not counts[distance]:
                break
            on_progress(counts.sum() / (blocks * math.factorial(size)))
        card.bring_back(filled)
    return counts[:distance].tolist()


@entry
def _set_bits(maps: Bitmaps, blocks: Array, table: Array) -> None:
    for block in blocks:
        if maps.frontier_counts[block]:
            for word in range(block * maps.words, (block + 1) * maps.words):
                raw(table)[word] |= raw(maps.frontier)[word]
