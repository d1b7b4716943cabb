"""A rectangle of cells, numbered row by row, and the ways to turn it."""

from functools import cache
from typing import NamedTuple

import numpy as np

from fewest.model.arrays import Array, cells_of

DIRECTIONS = ("up", "left", "right", "down")
"""A move's number is the place here of the way that the blank goes. Move 3 - m undoes move m."""

OFF_BOARD = -1


class Shape(NamedTuple):
    rows: int
    columns: int

    def __str__(self) -> str:
        return f"{self.rows}x{self.columns}"

    @property
    def cells(self) -> int:
        return self.rows * self.columns

    @property
    def upright(self) -> "Shape":
        """The same rectangle, no wider than tall. Tables are built this way up, as it is quicker."""
        return Shape(max(self), min(self))

    @property
    def offsets(self) -> tuple[int, int, int, int]:
        """What each move adds to the blank's cell."""
        return -self.columns, -1, 1, self.columns

    def steps(self, cell: int, other: int) -> int:
        (row, column), (other_row, other_column) = divmod(cell, self.columns), divmod(other, self.columns)
        return abs(row - other_row) + abs(column - other_column)


@cache
def neighbours(shape: Shape) -> Array:
    """`neighbours[cell, move]` is the cell that way, or `OFF_BOARD`."""
    grid = np.pad(np.arange(shape.cells).reshape(shape), 1, constant_values=OFF_BOARD)
    sides = (grid[:-2, 1:-1], grid[1:-1, :-2], grid[1:-1, 2:], grid[2:, 1:-1])
    return np.stack([side.ravel() for side in sides], axis=1)


def slide_of(shape: Shape, blank: int, source: int) -> range:
    """The cells that tiles slide into, as the blank goes to another cell of its row or column."""
    step = 1 if blank // shape.columns == source // shape.columns else shape.columns
    return range(blank, source, step if source > blank else -step)


def slides(shape: Shape, leads_to: Array) -> Array:
    """By the blank's cell and its move: the permutation of the cells, which does nothing at an edge."""
    permutations = np.tile(np.arange(shape.cells), (*leads_to.shape, 1))
    for blank, move in np.argwhere(leads_to != OFF_BOARD).tolist():
        cells = slide_of(shape, blank, leads_to[blank, move])
        permutations[blank, move, cells] += cells.step
        permutations[blank, move, cells.stop] = blank
    return permutations


@cache
def turns(shape: Shape) -> tuple[tuple[int, ...], ...]:
    """Each way to lay the board on its upright shape, as the new number of every cell."""
    grid = np.arange(shape.cells).reshape(shape.upright)
    grids = [grid, grid[::-1], grid[:, ::-1], grid[::-1, ::-1]]
    fitting = [each for each in grids + [each.T for each in grids] if each.shape == shape]
    return tuple(dict.fromkeys(tuple(each.ravel().tolist()) for each in fitting))


def turn_mask(turn: tuple[int, ...], mask: int) -> int:
    return sum(1 << turn[cell] for cell in cells_of(mask))


@cache
def _has_right_neighbour(shape: Shape) -> int:
    return sum(1 << cell for cell in range(shape.cells) if (cell + 1) % shape.columns)


def surround(shape: Shape, mask: int) -> int:
    """The cells of a mask and those beside them."""
    inner = _has_right_neighbour(shape)
    spread = mask | (mask & inner) << 1 | mask >> 1 & inner | mask << shape.columns | mask >> shape.columns
    return spread & (1 << shape.cells) - 1


def inner_edges(shape: Shape, mask: int) -> int:
    """How many pairs of a mask's cells lie side by side."""
    across = mask & mask >> 1 & _has_right_neighbour(shape)
    return across.bit_count() + (mask & mask >> shape.columns).bit_count()
