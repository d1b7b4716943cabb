"""Building and reading the tables of patterns.py.

A block is a set of occupied cells with the blank's cell, and orders are those of indexing.py. A table's
blocks are numbered by the blank's cell, then by the mask, so that each of its parts is one run of bytes.
"""

import math
from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
from numba import int64

from fewest.compiled.intrinsics import lowest_bit, popcount, raw
from fewest.compiled.policy import entry, inline
from fewest.model.arrays import Array
from fewest.model.table_sets import TableSource
from fewest.puzzles.tiles.additive.bitmaps import Bitmaps, Graph, spread
from fewest.puzzles.tiles.additive.indexing import JUMP_BITS, make_index
from fewest.puzzles.tiles.additive.sizes import LARGEST_GROUP
from fewest.puzzles.tiles.classic.fringe_corner.patterns import FullPattern, View
from fewest.puzzles.tiles.shape import OFF_BOARD, Shape, neighbours
from fewest.tables.memory import allocate

ABSENT = -1
UNREACHED = 255
ROW = 16


class Lookups(NamedTuple):
    """A *lookup* is one table read through one view."""

    values: Array  # The parts that are loaded, end to end.
    rank: Array  # By the mask of occupied cells, with the blank's cell cut out.
    size: int
    orders: int
    cells: Array  # By lookup and cell: its image.
    members: Array  # By lookup: the board's tiles that are the pattern's, in order.
    starts: Array  # By lookup and the image of the blank's cell: where that part starts, or ABSENT.
    penalties: Array


class FringeCornerDatabases:
    """Some parts of the tables of some patterns, in memory."""

    def __init__(self, parts: dict[FullPattern, list[int]], source: TableSource, threads: int) -> None:
        self.patterns = list(parts)
        first = self.patterns[0]
        self._shape, self._size = Shape(first.side, first.side), len(first.tiles)
        fits = np.bitwise_count(np.arange(1 << self._shape.cells - 1)) == self._size
        self._masks, self._rank = np.flatnonzero(fits), (np.cumsum(fits) - 1).astype(np.int16)
        self.values = allocate(sum(map(len, parts.values())) * first.part_bytes, np.uint8)
        self._starts, at = {}, 0
        for pattern, blanks in parts.items():
            starts = self._starts[pattern] = np.full(ROW, ABSENT)
            starts[blanks] = at + np.arange(len(blanks)) * pattern.part_bytes
            arrays = {
                pattern.part_name(blank): self.values[starts[blank] :][: pattern.part_bytes]
                for blank in blanks
            }
            source.obtain_parts(
                pattern.name, arrays, partial(self._build, pattern, list(arrays.values()), threads)
            )
            at += len(blanks) * pattern.part_bytes

    def lookups(self, views: Sequence[View]) -> Lookups:
        pairs = [(view, pattern) for view in views for pattern in self._starts]
        cells, members = np.zeros((2, len(pairs), ROW), np.int8)
        for number, (view, pattern) in enumerate(pairs):
            cells[number, : len(view.cells)] = view.cells
            members[number, : self._size] = np.argsort(view.tiles)[pattern.tiles]
        starts = np.concatenate([self._starts[pattern] for _, pattern in pairs])
        penalties = np.array([view.penalty for view, _ in pairs])
        orders = math.factorial(self._size)
        return Lookups(
            self.values, self._rank, self._size, orders, cells.ravel(), members.ravel(), starts, penalties
        )

    def _build(
        self, pattern: FullPattern, parts: list[Array], threads: int, report: Callable[[float], None]
    ) -> list[Array]:
        """Search the whole space, but keep only the parts that are wanted."""
        graph, index = self._graph(), make_index(self._shape, {self._size})
        starts = self._starts[pattern][: self._shape.cells, None]
        offsets = np.arange(len(self._masks)) * math.factorial(self._size)
        places = np.where(starts == ABSENT, ABSENT, starts + offsets).ravel()
        for part in parts:
            part[:] = UNREACHED
        home = sum(1 << tile for tile in pattern.tiles)
        ends = (
            [cell for cell in range(self._shape.cells) if not home >> cell & 1] if pattern.anywhere else [0]
        )
        goals = self._block(np.array(home), np.array(ends))
        # One search takes goals of one colour. Each entry keeps the nearer of the two.
        sides = [side.tolist() for colour in (0, 1) if len(side := goals[graph.colours[goals] == colour])]
        record = partial(_write_distances, self.values, places)
        for done, side in enumerate(sides):
            spread(
                index,
                graph,
                self._size,
                side,
                record,
                threads,
                partial(_report_share, report, done, len(sides)),
            )
        return parts

    def _block(self, cells: Array, blank: Array) -> Array:
        return blank * len(self._masks) + self._rank[cells & (1 << blank) - 1 | cells >> blank + 1 << blank]

    def _graph(self) -> Graph:
        graph = Graph.empty(self._shape.cells * len(self._masks), 4)
        edges = graph.edges.reshape(self._shape.cells, len(self._masks), graph.degree)
        for blank, sources in enumerate(neighbours(self._shape)):
            graph.colours.reshape(self._shape.cells, -1)[blank] = self._shape.steps(0, blank) % 2
            cells = self._masks & (1 << blank) - 1 | self._masks >> blank << blank + 1
            for edge, source in enumerate(sources[sources != OFF_BOARD]):
                slides = cells >> source & 1
                moved = cells ^ slides << source ^ slides << blank
                before = np.bitwise_count(cells & (1 << source) - 1)
                after = np.bitwise_count(moved & (1 << blank) - 1)
                edges[blank, :, edge] = self._block(moved, source) << JUMP_BITS | slides * (
                    before * LARGEST_GROUP + after
                )
        return graph


def _report_share(report: Callable[[float], None], done: int, shares: int, fraction: float) -> None:
    report((done + fraction) / shares)


@entry
def _write_distances(values: Array, places: Array, maps: Bitmaps, blocks: Array, distance: int) -> None:
    bytes_, frontier = raw(values), raw(maps.frontier)
    for block in blocks:
        if maps.frontier_counts[block] and places[block] != ABSENT:
            for word in range(maps.words):
                entries, first = frontier[block * maps.words + word], places[block] + word * 64
                while entries:
                    at = first + lowest_bit(entries)
                    entries &= entries - 1
                    bytes_[at] = min(bytes_[at], distance)


@inline
def cells_by_tile(board: Array, cells: int) -> int:
    """Where each tile is, four bits apiece."""
    where = 0
    for cell in range(cells):
        where |= cell << 4 * board[cell]
    return where


@inline
def after_slide(where: int, tile: int) -> int:
    change = (where ^ where >> 4 * tile) & 15
    return where ^ change ^ change << 4 * tile


@inline
def address_of(lookups: Lookups, lookup: int, where: int) -> int:
    """Where a board's entry lies, or ABSENT if its part is not loaded."""
    image, members, row = raw(lookups.cells), raw(lookups.members), lookup * ROW
    blank = image[row + (where & 15)]
    start = raw(lookups.starts)[row + blank]
    if start == ABSENT:
        return ABSENT
    # From the highest tile down, so that the cells marked so far are those of the higher tiles.
    cells = digits = 0
    for member in range(lookups.size - 1, -1, -1):
        cell = image[row + (where >> 4 * members[row + member] & 15)]
        digits |= popcount(cells & (1 << cell) - 1) << 4 * cell
        cells |= 1 << cell
    order, weight, rest = 0, 1, cells
    for place in range(lookups.size):
        order += weight * (digits >> 4 * lowest_bit(rest) & 15)
        rest &= rest - 1
        weight *= place + 1
    return (
        start
        + raw(lookups.rank)[cells & (1 << blank) - 1 | cells >> blank + 1 << blank] * lookups.orders
        + order
    )


@inline
def walk_home(
    lookups: Lookups, lookup: int, beside: Array, where: int, moves: Array, at: int
) -> tuple[int, int]:
    """Recover the moves to a pattern's goal by going downhill. Return how many, and where the tiles end."""
    values = raw(lookups.values)
    distance = int64(values[address_of(lookups, lookup, where)])
    for step in range(distance):
        for move in range(4):
            source, tile = beside[(where & 15) * 4 + move], 1
            if source != OFF_BOARD:
                while where >> 4 * tile & 15 != source:
                    tile += 1
                if values[address_of(lookups, lookup, after_slide(where, tile))] < distance - step:
                    where, moves[at + step] = after_slide(where, tile), move
                    break
    return distance, where
