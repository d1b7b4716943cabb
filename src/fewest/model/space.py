"""All positions of a puzzle, for the work that visits many of them."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from fewest.model.arrays import Array, permute_by_blank, permute_by_each
from fewest.model.errors import OptionError
from fewest.model.graph import Edges

UNKNOWN = 1 << 62
"""In place of a count of positions."""


class UncountableError(OptionError):
    """The positions cannot be listed by their distance."""


class Kind(NamedTuple):
    """Pieces that look alike. Each is followed by one of its points, and lies in a slot with a twist."""

    family: int  # Kinds of one family share their slots.
    homes: tuple[int, ...]  # Where the followed points are in the goal.
    digits: Array  # By point: slot * twists + twist, or -1 where such a piece cannot be.
    twists: int

    @property
    def slots(self) -> int:
        return (int(self.digits.max()) + 1) // self.twists


class Space(NamedTuple):
    """Moves go by context and number. With several contexts, the context is where the blank is."""

    goals: Array  # Rows in which the pieces that the goal does not tell apart are alike.
    permutations: Array  # What a move does to a position. One that cannot be made does nothing.
    positions: int  # How many can reach the goal, at most.
    kinds: Sequence[Kind]  # Enough to tell them apart, the blank first.
    inverses: Array  # Where a move takes each point of those kinds.
    placements: Array | None = None  # For several goals: where each has each of those points.
    repeats: int = 1  # How many rows are one position, held in different ways.
    complete: "Callable[[Array, np.random.Generator], Array] | None" = None
    """Makes a random position of each row, unless rows are positions already."""
    backward: Callable[[Array], Edges] | None = None
    """Gives the rows' predecessors, for moves that are more than permutations of cost 1. Such rows have no numbers."""
    rows_of: Callable[[Array], Array] = np.asarray
    """Where each row stands for exactly one position, in another form."""

    @classmethod
    def by_edges(cls, goals: Array, backward: Callable[[Array], Edges], positions: int = UNKNOWN) -> "Space":
        no_moves = np.zeros((0, 0, 0), np.int64)
        return cls(goals, no_moves, positions, (), no_moves, backward=backward)

    def children(self, rows: Array) -> tuple[Array, Array]:
        if len(self.permutations) == 1:
            return permute_by_each(rows, self.permutations[0])
        return permute_by_blank(rows, self.permutations), np.ones(
            (len(rows), self.permutations.shape[1]), bool
        )


class Route(NamedTuple):
    steps: list[tuple[int, int]]  # Each context and move.
    goal: int
