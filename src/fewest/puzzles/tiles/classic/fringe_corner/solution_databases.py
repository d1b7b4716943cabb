"""Solution databases: bring a pattern home by walking down its table, then look up the moves that remain.

That answers at once, though not in the fewest moves, and so gives an upper bound.
"""

import itertools
import math
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

import numpy as np
from numba import int64

from fewest.compiled.intrinsics import popcount, raw
from fewest.compiled.policy import entry, helper
from fewest.model.arrays import END, Array, Path, Position, join_paths, unpad_path
from fewest.model.table_sets import TableSource
from fewest.puzzles.tiles.additive.table_sets import additive_table_sets
from fewest.puzzles.tiles.classic.fringe_corner.databases import (
    ROW,
    UNREACHED,
    FringeCornerDatabases,
    Lookups,
    cells_by_tile,
    walk_home,
)
from fewest.puzzles.tiles.classic.fringe_corner.patterns import FullPattern, View, views
from fewest.puzzles.tiles.goals import can_reach
from fewest.puzzles.tiles.shape import Shape, neighbours

REMAINDER_BUDGET = 10**8


class Routes(NamedTuple):
    """A *route* finishes a board through one pattern, in one of the two views that have no penalty."""

    lookups: Lookups  # One for each pattern, unturned.
    beside: Array
    cells: Array  # By view and cell.
    tiles: Array  # By view and tile.
    others: Array  # By pattern: the blank and the tiles outside it.
    lengths: Array  # By pattern and the rank of how those lie.


class Finisher:
    def __init__(
        self, shape: Shape, goal: Position, tables: FringeCornerDatabases, source: TableSource, threads: int
    ) -> None:
        self._shape, self._tables, self._views = shape, tables, views(shape, goal)[:2]
        self._others = np.array(
            [np.setdiff1d(np.arange(shape.cells), each.tiles) for each in tables.patterns]
        )
        self._remainders = [
            source.obtain(
                each.remainder_name, partial(_solve_remainders, each, others, source, threads)
            ).reshape(math.factorial(len(others)), -1)
            for each, others in zip(tables.patterns, self._others, strict=True)
        ]
        cells, tiles = np.zeros((2, 2, ROW), np.int64)
        cells[:, : shape.cells] = [v.cells for v in self._views]
        tiles[:, : shape.cells] = [v.tiles for v in self._views]
        unturned = View(np.arange(shape.cells), np.arange(shape.cells), 0)
        lengths = np.array([(paths != END).sum(axis=1) for paths in self._remainders], np.uint8)
        self.routes = Routes(
            tables.lookups([unturned]), neighbours(shape).ravel(), cells, tiles, self._others, lengths
        )

    def worst_cases(self) -> dict[str, tuple[int, int]]:
        """For each pattern, the most moves that it can take, and the most that can remain."""
        tables = np.split(self._tables.values, len(self._remainders))
        return {
            pattern.kind: (int(table.max(where=table != UNREACHED, initial=0)), int(lengths.max()))
            for pattern, table, lengths in zip(
                self._tables.patterns, tables, self.routes.lengths, strict=True
            )
        }

    def improve(self, position: Position) -> Iterator[Path | None]:
        yield self.solve(position)

    def solve(self, position: Position) -> Path:
        board, moves = np.array(position, np.uint8), np.empty(UNREACHED, np.int64)
        beside = neighbours(self._shape)
        paths = []
        for (number, view), pattern in itertools.product(
            enumerate(self._views), range(len(self._remainders))
        ):
            count, rank = _route_of_board(self.routes, board, number, pattern, moves)
            paths.append((view, [*moves[:count].tolist(), *unpad_path(self._remainders[pattern][rank])]))
        view, path = min(paths, key=lambda each: len(each[1]))
        # Each move, as the board itself sees it: found at a cell that has all four.
        middle = self._shape.columns + 1
        unturned = np.argsort(
            [beside[view.cells[middle]].tolist().index(cell) for cell in view.cells[beside[middle]]]
        )
        return tuple(unturned[path].tolist())


@helper
def follow_route(
    routes: Routes, where: int, view: int, pattern: int, moves: Array, at: int
) -> tuple[int, int]:
    """Write from `moves[at]` what brings the pattern home. Return the count, and the rank of what remains."""
    turned = 0
    for tile in range(len(routes.beside) // 4):
        turned |= routes.cells[view, where >> 4 * tile & 15] << 4 * routes.tiles[view, tile]
    count, turned = walk_home(routes.lookups, pattern, raw(routes.beside), turned, moves, at)
    rank, free = 0, 0
    for cell in routes.others[pattern]:
        free |= 1 << cell
    for tile in routes.others[pattern]:
        cell = turned >> 4 * tile & 15
        rank = rank * popcount(free) + popcount(free & (1 << cell) - 1)
        free ^= 1 << cell
    return count, rank


@entry
def _route_of_board(routes: Routes, board: Array, view: int, pattern: int, moves: Array) -> tuple[int, int]:
    return follow_route(routes, cells_by_tile(board, len(board)), view, pattern, raw(moves), int64(0))


def _solve_remainders(
    pattern: FullPattern, others: Array, source: TableSource, threads: int, report: Callable[[float], None]
) -> Array:
    """A shortest path for each way that the other tiles can lie, in the order of their ranks.

    The fringe leaves a smaller square, which is solved as a puzzle of its own. The corner leaves a shape
    with a dead end, so its tiles must be disturbed again; only boards with the blank home are needed.
    """
    is_square = pattern.kind == "fringe"
    shape = Shape(pattern.side - is_square, pattern.side - is_square)
    labels = np.arange(len(others)) if is_square else others
    placings = np.array(list(itertools.permutations(labels.tolist())))
    boards = np.tile(np.arange(shape.cells, dtype=np.uint8), (len(placings), 1))
    np.put_along_axis(boards, placings, labels[None], axis=1)
    goal = tuple(range(shape.cells))
    wanted = np.flatnonzero(can_reach(shape, goal, boards) & (is_square | (boards[:, 0] == 0)))
    kernel = additive_table_sets(shape, goal, REMAINDER_BUDGET)[0].load(source, threads)
    parts = []
    for start in range(0, len(wanted), 200):
        parts.append(kernel.batch_pass(boards[wanted[start : start + 200]], cap=1 << 60).paths)
        report(start / len(wanted))
    found = join_paths(parts)
    paths = np.full((len(boards), found.shape[1]), END, np.uint8)
    paths[wanted] = found
    return paths
