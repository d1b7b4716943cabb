"""Culberson and Schaeffer's heuristic under the textbook IDA*, with its upper bounds."""

from typing import Any, NamedTuple

import numpy as np
from numba import int64

from fewest.compiled.intrinsics import prefetch, raw
from fewest.compiled.policy import helper, implements, inline
from fewest.model.arrays import Array, Path
from fewest.model.kernel import NO_BOUND, WorkUnit
from fewest.model.table_sets import TableSource
from fewest.puzzles.tiles.classic.estimators import conflicts, swap
from fewest.puzzles.tiles.classic.formulas import Formulas
from fewest.puzzles.tiles.classic.fringe_corner.databases import (
    ABSENT,
    FringeCornerDatabases,
    Lookups,
    address_of,
    after_slide,
    cells_by_tile,
)
from fewest.puzzles.tiles.classic.fringe_corner.options import FringeCornerOptions
from fewest.puzzles.tiles.classic.fringe_corner.patterns import views
from fewest.puzzles.tiles.classic.fringe_corner.solution_databases import Finisher, Routes, follow_route
from fewest.puzzles.tiles.classic.textbook import (
    BLANK,
    FRAME,
    FRAMES,
    JustTheSum,
    TextbookTileKernel,
    estimate_board,
    estimate_child,
)

UNIT_NODES = 100_000
FIRST_LOOKUPS = 4
NEAR = 24
"""Only nodes estimated this near to the goal are tried for an upper bound: farther ones hardly ever give one."""

# The board leaves most of its row of the state free: for the length and the moves of a path that is
# noted, and for the address of each lookup or the moves of a route.
NOTED, ADDRESSES = 16, 24


class Patterns(NamedTuple):
    floor: Any  # The estimator of Manhattan distance or linear conflict.
    lookups: Lookups
    cells: int


class WithUpperBounds(NamedTuple):
    patterns: Patterns
    routes: Routes


@helper
def _largest(estimator: Patterns, board: Array, least: int, room: int) -> int:
    """The largest lookup, or the first above `room`. Those without a penalty come first and mostly decide."""
    lookups, values = estimator.lookups, raw(estimator.lookups.values)
    where, count = cells_by_tile(board, estimator.cells), len(lookups.penalties)
    for first, last in ((0, min(count, FIRST_LOOKUPS)), (FIRST_LOOKUPS, count)):
        if least > room:
            break
        for lookup in range(first, last):
            board[ADDRESSES + lookup] = address_of(lookups, lookup, where)
            prefetch(values, board[ADDRESSES + lookup])
        for lookup in range(first, last):
            if board[ADDRESSES + lookup] != ABSENT:
                least = max(least, values[board[ADDRESSES + lookup]] - raw(lookups.penalties)[lookup])
    return least


@implements(estimate_board, Patterns)
def _of_board(estimator: Patterns, board: Array, blank: int, total: int) -> int:
    floor = estimate_board(estimator.floor, board, blank, total)
    return _largest(estimator, board, floor, int64(NO_BOUND))


@implements(estimate_child, Patterns)
def _of_child(estimator: Patterns, board: Array, frame: int, source: int, total: int, room: int) -> int:
    if total > room:
        return total
    swap(board, board[frame + BLANK], source)
    estimate = _largest(estimator, board, estimate_board(estimator.floor, board, source, total), room)
    swap(board, board[frame + BLANK], source)
    return estimate


@implements(estimate_board, WithUpperBounds)
def _of_root(estimator: WithUpperBounds, board: Array, blank: int, total: int) -> int:
    return estimate_board(estimator.patterns, board, blank, total)


@implements(estimate_child, WithUpperBounds)
def _noting_upper_bounds(
    estimator: WithUpperBounds, board: Array, frame: int, source: int, total: int, room: int
) -> int:
    """Note a child that some route finishes within the next iteration's bound, which spares that iteration."""
    near = room < NEAR and not board[NOTED]
    estimate = estimate_child(estimator.patterns, board, frame, source, total, room + 2 * near)
    if near and estimate <= room + 2:
        routes = estimator.routes
        where = after_slide(cells_by_tile(board, estimator.patterns.cells), board[source])
        for route in range(2 * len(routes.others)):
            count, rank = follow_route(routes, where, route & 1, route >> 1, board, int64(ADDRESSES))
            if count + routes.lengths[route >> 1, rank] <= room + 2:
                _note_path(routes.beside, board, frame, source)
                break
    return estimate


@inline
def _note_path(beside: Array, board: Array, last_frame: int, source: int) -> None:
    board[NOTED] = (last_frame - FRAMES) // FRAME + 1
    for step in range(board[NOTED]):
        frame = FRAMES + step * FRAME
        target = source if frame == last_frame else board[frame + FRAME + BLANK]
        for move in range(4):
            if beside[board[frame + BLANK] * 4 + move] == target:
                board[NOTED + 1 + step // 32] |= move << step % 32 * 2


class FringeCornerKernel(TextbookTileKernel):
    def __init__(self, options: FringeCornerOptions, source: TableSource, threads: int) -> None:
        shape, goal = options.shape, options.goal
        formulas, chosen = Formulas(shape, goal), views(shape, goal)[: options.symmetries]
        tables = FringeCornerDatabases(options.parts, source, threads)
        floor = conflicts(formulas) if "linear-conflict" in options.switches else JustTheSum()
        estimator: Any = Patterns(floor, tables.lookups(chosen), shape.cells)
        self.tables = [each.part_name(blank) for each, blanks in options.parts.items() for blank in blanks]
        self._finisher, self.is_exact = None, options.kind != "checkerboard"
        if "upper-bounds" in options.switches:
            self._finisher = Finisher(shape, goal, tables, source, threads)
            estimator = WithUpperBounds(estimator, self._finisher.routes)
        super().__init__(shape, goal, np.array(formulas.steps), estimator, options.name, UNIT_NODES)

    def warm_up(self, position: Array) -> None:
        super().warm_up(position)
        if self._finisher:
            self._finisher.solve(tuple(position.tolist()))

    def longer_solution(self, unit: WorkUnit, state: Array) -> Path | None:
        if not self._finisher or not (state[NOTED] or unit.prefixes.size == 0):
            return None
        board, path = unit.position.tolist(), []
        for step in range(state[NOTED]):
            move = int(state[NOTED + 1 + step // 32] >> step % 32 * 2 & 3)
            blank = board.index(0)
            source = self._beside[blank, move]
            board[blank], board[source] = board[source], 0
            path.append(move)
        return (*path, *self._finisher.solve(tuple(board)))
