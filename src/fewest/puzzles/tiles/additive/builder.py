"""Builds a group's zero-aware table, in which only the moves of its own tiles count."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from fewest.compiled.intrinsics import lowest_bit, popcount, raw
from fewest.compiled.policy import entry
from fewest.model.arrays import Array
from fewest.model.table_sets import Card
from fewest.puzzles.tiles.additive.bitmaps import JUMP_BITS, Bitmaps, Graph, spread
from fewest.puzzles.tiles.additive.indexing import Index, block_at, jump_of, next_mask, row_of
from fewest.puzzles.tiles.additive.lookups import FARTHEST
from fewest.puzzles.tiles.additive.partitions import Pattern
from fewest.puzzles.tiles.additive.sizes import block_count, block_words


class Layer(NamedTuple):
    """For builder.cu: settle the entries of one distance, and mark their neighbours."""

    graph: Graph
    reorder: Array
    orders: int
    block_words: int
    table: Array
    reached: Array
    settled: Array
    counts: Array  # By distance.
    distance: int
    colour: int
    blocks: int
    goal: int


class Builder:
    """Builds tables one after another. Those of one size have the same graph, so the last is kept."""

    def __init__(self, index: Index, threads: int, card: Card | None) -> None:
        self._index, self._threads, self._card = index, threads, card
        self._graphs: dict[int, Graph] = {}

    def build(self, pattern: Pattern, table: Array, on_progress: Callable[[float], None]) -> Array:
        self.fill(pattern, table, on_progress)
        return table

    def fill(self, pattern: Pattern, table: Array, on_progress: Callable[[float], None]) -> list[int]:
        """Return the number of entries at each distance."""
        if pattern.size not in self._graphs:
            self._graphs.clear()
            self._graphs[pattern.size] = Graph.empty(
                block_count(pattern.shape, pattern.size), 4 * pattern.size
            )
            _connect_blocks(self._index, pattern.size, self._graphs[pattern.size])
        graph, goal = self._graphs[pattern.size], block_at(self._index, pattern.cells, pattern.blank)
        if self._card:
            return self._fill_on(self._card, graph, pattern.size, goal, table, on_progress)
        table[:] = 0

        def record(maps: Bitmaps, blocks: Array, distance: int) -> None:
            if distance & 2:
                _set_bits(maps, blocks, table)

        return spread(self._index, graph, pattern.size, [goal], record, self._threads, on_progress)

    def _fill_on(
        self,
        card: Card,
        graph: Graph,
        size: int,
        goal: int,
        table: Array,
        on_progress: Callable[[float], None],
    ) -> list[int]:
        # The card's copy of an array lasts as long as the array, so these views free theirs at the end.
        filled, reached, settled, counts = table[:], table[:], table[:], np.zeros(FARTHEST, np.int64)
        arrays = (
            graph,
            self._index.reorder,
            self._index.orders,
            block_words(size),
            filled,
            reached,
            settled,
            counts,
        )
        with card.in_use():
            for array in (filled, reached, settled):
                card.start_with_zeros(array)
            for distance in range(FARTHEST):
                colour = graph.colours[goal] ^ distance & 1
                card.run(Layer(*arrays, distance, colour, len(graph.colours), goal))
                card.bring_back(counts)
                if not counts[distance]:
                    break
                on_progress(counts.sum() / (len(graph.colours) * math.factorial(size)))
            card.bring_back(filled)
        return counts[:distance].tolist()


@entry
def _connect_blocks(index: Index, size: int, graph: Graph) -> None:
    block_of, beside, edges = raw(index.block_of), raw(index.neighbours), raw(graph.edges)
    cells = (1 << size) - 1
    while cells >> index.cells == 0:
        row, tiles = row_of(index, cells), cells
        while tiles:
            source = lowest_bit(tiles)
            tiles &= tiles - 1
            for move in range(4):
                target = beside[source * 4 + move]
                if target >= 0 and not cells >> target & 1:
                    block = block_of[row + target]
                    graph.colours[block] = popcount(cells & index.dark) & 1
                    edge = block * graph.degree
                    while edges[edge] >= 0:
                        edge += 1
                    neighbour = block_of[row_of(index, cells ^ 1 << source ^ 1 << target) + source]
                    edges[edge] = neighbour << JUMP_BITS | jump_of(cells, source, target)
        cells = next_mask(cells)


@entry
def _set_bits(maps: Bitmaps, blocks: Array, table: Array) -> None:
    for block in blocks:
        if maps.frontier_counts[block]:
            for word in range(block * maps.words, (block + 1) * maps.words):
                raw(table)[word] |= raw(maps.frontier)[word]
