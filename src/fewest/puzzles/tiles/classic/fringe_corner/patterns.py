"""Culberson and Schaeffer's patterns and reflections. Everything here is for the blank-first goal.

Their tables count every move, not only those of the pattern's tiles, so two tables never add.
"""

import math
from typing import NamedTuple

import numpy as np

from fewest.model.arrays import Array, Position
from fewest.model.errors import OptionError
from fewest.puzzles.tiles.shape import Shape, turns

SIDES = (3, 4)


class FullPattern(NamedTuple):
    """Tiles to bring home, with the blank ending at home too or anywhere."""

    kind: str
    side: int
    anywhere: bool

    @property
    def tiles(self) -> list[int]:
        """Fringe: the bottom row and right column. Corner: the bottom two rows, less the upper's last cell."""
        side = self.side
        others = (
            range(side - 1, side * (side - 1), side)
            if self.kind == "fringe"
            else range(side * (side - 2), side * (side - 1) - 1)
        )
        return [*others, *range(side * (side - 1), side * side)]

    @property
    def name(self) -> str:
        return f"tiles-{self.side}x{self.side}-{self.kind}-blank-{'anywhere' if self.anywhere else 'home'}"

    @property
    def part_bytes(self) -> int:
        """A table has one part for each cell of the blank, and a byte an entry."""
        return math.perm(self.side**2 - 1, len(self.tiles))

    @property
    def remainder_name(self) -> str:
        return f"tiles-{self.side}x{self.side}-{self.kind}-remainder"

    def part_name(self, blank: int) -> str:
        return f"{self.name}-part-{blank}"


class View(NamedTuple):
    """A board's image under a symmetry, for the blank-first goal. It is at most `penalty` moves farther."""

    cells: Array
    tiles: Array
    penalty: int

    def of(self, board: Array) -> Array:
        image = np.empty_like(board)
        image[self.cells] = self.tiles[board]
        return image


def applies(shape: Shape, goal: Position) -> bool:
    is_square = shape.rows == shape.columns and shape.rows in SIDES
    return is_square and not all(turn[goal.index(0)] for turn in turns(shape))


def check_applies(name: str, shape: Shape, goal: Position) -> None:
    if not applies(shape, goal):
        raise OptionError(
            f"{name} needs a 4x4 or 3x3 board whose goal has the blank in a corner. Leave it out for this puzzle."
        )


def views(shape: Shape, goal: Position) -> list[View]:
    """All eight, the lowest penalty first.

    A symmetry takes the goal's blank to some corner. The tiles are renamed so that the goal's image is the
    blank-first goal with its blank slid there along the edge; those slides are the penalty.
    """
    side, last = shape.rows, shape.cells - 1
    top, left = list(range(side)), list(range(0, shape.cells, side))
    routes = {
        0: [[0], [0]],
        top[-1]: [top, top],
        left[-1]: [left, left],
        last: [top + [cell + side - 1 for cell in left[1:]], left + [cell + left[-1] for cell in top[1:]]],
    }
    found = []
    for turn in turns(shape):
        route = routes[turn[goal.index(0)]].pop()
        slid = np.arange(shape.cells)
        slid[route] = np.roll(route, -1)
        found.append(View(np.array(turn), slid[np.array(turn)[np.argsort(goal)]], len(route) - 1))
    return sorted(found, key=lambda view: view.penalty)
