"""Builds a group's zero-aware table, in which only the moves of its own tiles count."""

from collections.abc import Callable

from fewest.compiled.intrinsics import lowest_bit, popcount, raw
from fewest.compiled.policy import entry
from fewest.model.arrays import Array
from fewest.puzzles.tiles.additive.bitmaps import JUMP_BITS, Bitmaps, Graph, spread
from fewest.puzzles.tiles.additive.indexing import Index, jump_of, next_mask, row_of
from fewest.puzzles.tiles.additive.partitions import Pattern
from fewest.puzzles.tiles.additive.sizes import block_count


def build_table(
    index: Index, pattern: Pattern, table: Array, threads: int, on_progress: Callable[[float], None]
) -> list[int]:
    """Fill `table`, and return the number of entries at each distance."""
    graph = Graph.empty(block_count(pattern.shape, pattern.size), 4 * pattern.size)
    goal = _connect_blocks(index, pattern.cells, pattern.blank, graph)
    table[:] = 0

    def record(maps: Bitmaps, blocks: Array, distance: int) -> None:
        if distance & 2:
            _set_bits(maps, blocks, table)

    return spread(index, graph, pattern.size, [goal], record, threads, on_progress)


@entry
def _connect_blocks(index: Index, goal: int, blank: int, graph: Graph) -> int:
    """Fill the graph, and return the goal's block."""
    block_of, beside, edges = raw(index.block_of), raw(index.neighbours), raw(graph.edges)
    cells = (1 << popcount(goal)) - 1
    while cells >> index.cells == 0:
        row, tiles = row_of(index, cells), cells
        while tiles:
            source = lowest_bit(tiles)
            tiles &= tiles - 1
            for move in range(4):
                target = beside[source * 4 + move]
                if target >= 0 and not cells >> target & 1:
                    block = block_of[row + target]
                    graph.colours[block] = popcount((cells ^ goal) & index.dark) & 1
                    edge = block * graph.degree
                    while edges[edge] >= 0:
                        edge += 1
                    neighbour = block_of[row_of(index, cells ^ 1 << source ^ 1 << target) + source]
                    edges[edge] = neighbour << JUMP_BITS | jump_of(cells, source, target)
        cells = next_mask(cells)
    return block_of[row_of(index, goal) + blank]


@entry
def _set_bits(maps: Bitmaps, blocks: Array, table: Array) -> None:
    for block in blocks:
        if maps.frontier_counts[block]:
            for word in range(block * maps.words, (block + 1) * maps.words):
                raw(table)[word] |= raw(maps.frontier)[word]
