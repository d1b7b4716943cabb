"""The heuristics of formulas.py, compiled for the textbook IDA*."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from fewest.compiled.intrinsics import popcount, raw
from fewest.compiled.policy import implements, inline
from fewest.model.arrays import Array
from fewest.model.kernel import Kernel
from fewest.puzzles.tiles.classic.formulas import Formulas
from fewest.puzzles.tiles.classic.textbook import (
    BLANK,
    ESTIMATE,
    ROW,
    SUM,
    JustTheSum,
    TextbookTileKernel,
    estimate_board,
    estimate_child,
)

QUICK_UNIT, SLOW_UNIT = 2_000_000, 400_000


class Conflicts(NamedTuple):
    rows: int
    columns: int
    bit: Array  # By line and tile: a bit for the tile's home along the line, or 0 if it belongs elsewhere.
    # By the two cells of a move and the tile: the tile's own line if the move enters or leaves it, else -1.
    crossed: Array


class OneTile(NamedTuple):
    homes: Array
    moves_to_fetch: Array


class Weighted(NamedTuple):
    weights: Array
    goal: Array
    rim: Array
    rim_bit: Array  # By tile: a bit for its home along the rim, or 0.


def formula_kernel(formulas: Formulas, kind: str, name: str, weights: Sequence[float]) -> Kernel:
    steps = np.array(formulas.steps)
    estimator: Any = JustTheSum()
    if kind == "linear-conflict":
        estimator = conflicts(formulas)
    elif kind == "one-tile":
        estimator = OneTile(np.array(formulas.homes), formulas.moves_to_fetch)
    elif weights:
        estimator = Weighted(
            np.array(weights, float),
            np.array(formulas.goal),
            np.array(formulas.rim),
            _bits_along(formulas, formulas.rim),
        )
    costs, unit = np.sign(steps) if kind == "misplaced" else steps, SLOW_UNIT if weights else QUICK_UNIT
    return TextbookTileKernel(formulas.shape, formulas.goal, costs, estimator, name, unit)


def conflicts(formulas: Formulas) -> Conflicts:
    (rows, columns), cells = formulas.shape, formulas.shape.cells
    bit = np.array([_bits_along(formulas, line) for line in formulas.lines])
    crossed = np.full((ROW, ROW, ROW), -1, np.int8)
    for number, line in enumerate(formulas.lines):
        others = np.setdiff1d(np.arange(cells), line)
        for tile in np.flatnonzero(bit[number]):
            for inside in line:
                beside = [cell for cell in others if formulas.shape.steps(inside, cell) == 1]
                crossed[inside, beside, tile] = crossed[beside, inside, tile] = number
    return Conflicts(rows, columns, bit.ravel(), crossed.ravel())


def _bits_along(formulas: Formulas, cells: list[int]) -> Array:
    bits = np.zeros(ROW, np.int64)
    bits[[formulas.goal[cell] for cell in cells]] = 1 << np.arange(len(cells))
    bits[0] = 0
    return bits


@inline
def swap(board: Array, cell: int, other: int) -> None:
    board[cell], board[other] = board[other], board[cell]


@inline
def _leaving(estimator: Conflicts, board: Array, line: int) -> int:
    """Tiles that must leave a line. `ends` holds the lowest last tile of a rising run of each length."""
    rows, columns, bit = estimator.rows, estimator.columns, raw(estimator.bit)
    first, stride, length = (line * columns, 1, columns) if line < rows else (line - rows, columns, rows)
    ends = leaving = 0
    for place in range(length):
        home = bit[line * ROW + board[first + place * stride]]
        higher = ends & -home
        leaving += higher != 0
        ends ^= home | higher & -higher
    return leaving


@implements(estimate_board, Conflicts)
def _conflicts_of_board(estimator: Conflicts, board: Array, blank: int, total: int) -> int:
    for line in range(estimator.rows + estimator.columns):
        total += 2 * _leaving(estimator, board, line)
    return total


@implements(estimate_child, Conflicts)
def _conflicts_of_child(
    estimator: Conflicts, board: Array, frame: int, source: int, total: int, room: int
) -> int:
    blank = board[frame + BLANK]
    estimate = board[frame + ESTIMATE] - board[frame + SUM] + total
    line = raw(estimator.crossed)[(blank * ROW + source) * ROW + board[source]]
    if line >= 0:
        estimate -= 2 * _leaving(estimator, board, line)
        swap(board, blank, source)
        estimate += 2 * _leaving(estimator, board, line)
        swap(board, blank, source)
    return estimate


@implements(estimate_board, OneTile)
def _one_tile(estimator: OneTile, board: Array, blank: int, total: int) -> int:
    for tile in range(1, len(estimator.homes)):
        if board[estimator.homes[tile]] != tile:
            cell = 0
            while board[cell] != tile:
                cell += 1
            return estimator.moves_to_fetch[tile, cell, blank]
    return 0


@implements(estimate_board, Weighted)
def _weighted(estimator: Weighted, board: Array, blank: int, total: int) -> int:
    """Rounded up to a whole move, and never below 0."""
    misplaced = pairs = passed = 0
    for cell in range(len(estimator.goal)):
        misplaced += board[cell] != estimator.goal[cell] and cell != blank
    for cell in estimator.rim:
        home = raw(estimator.rim_bit)[board[cell]]
        pairs += popcount(passed & -home)
        passed |= home
    weights = estimator.weights
    return max(0, int(np.ceil(weights[0] * misplaced + weights[1] * total + weights[2] * pairs - 1e-9)))


@implements(estimate_child, OneTile)
@implements(estimate_child, Weighted)
def _afresh(estimator: Any, board: Array, frame: int, source: int, total: int, room: int) -> int:
    swap(board, board[frame + BLANK], source)
    estimate = estimate_board(estimator, board, source, total)
    swap(board, board[frame + BLANK], source)
    return estimate
