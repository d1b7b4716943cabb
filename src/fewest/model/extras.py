"""What only some puzzles' rules have. Each default is right for a puzzle that lacks it."""

import math
from functools import cached_property
from typing import Any, NamedTuple, Protocol

import numpy as np

from fewest.model.arrays import Array, Path, Position, as_rows


class Ends(NamedTuple):
    """Rows for a search from both ends. A path solves the position if it takes any of the starts to any goal."""

    starts: Array
    goals: Array | None  # None if they are too many to list.


class FreeTurns(Protocol):
    """Turns that cost nothing before and after a solution. Paths leave them out."""

    @property
    def has_free_turns(self) -> bool:
        """Whether they give a position several starts."""
        return False

    def starts(self, rows: Array) -> Array:
        """By start and row: a path solves a row if it takes one of its starts to the goal."""
        return rows[None]

    def with_free_turns(self, position: Position, path: Path) -> Path:
        """All that is to be played of a solution."""
        return path


class SeveralGoals(Protocol):
    """For a goal that other rows than `goal` meet too."""

    def at_goal(self: Any, rows: Array) -> Array:
        return (rows == self.goal).all(axis=1)

    def is_goal(self: Any, state: bytes) -> bool:
        """The same test for a plain search, which keeps its many positions small as bytes."""
        return state == self._goal_bytes

    def goal_reached(self, position: Position) -> str | None:
        """The name of the goal that a position meets."""
        return None

    def random_goals(self: Any, count: int, random: "np.random.Generator") -> Array:
        """Rows that pass the goal test. Where only one does, this draws no random number."""
        return np.repeat(as_rows([self.goal]), count, axis=0)

    def ends(self: Any, row: Array) -> Ends:
        """For a partial goal, the rows show only the pieces that it is about."""
        return Ends(self.starts(row[None])[:, 0], as_rows([self.goal]))

    @cached_property
    def _goal_bytes(self: Any) -> bytes:
        return bytes(self.goal)


class Refinements(Protocol):
    @property
    def leads_to(self: Any) -> Array:
        """By context and action: the next context, or -1. If there are several, they are the cells of the blank."""
        return np.zeros((1, len(self.move_numbers)), np.int64)

    @property
    def greatest_distance(self) -> float:
        """No position is farther from the goal."""
        return math.inf

    def wastes_turns(self, path: Path) -> bool:
        """Whether some moves in a row, on one axis, could be written in fewer. Kernels may rule out all or some."""
        return False

    def doubt(self, position: Position) -> str | None:
        """Why a position that `solvable` accepts may yet have no solution."""
        return None

    def as_read(self, rows: Array) -> Array:
        """What the rows become if they are written out and read again."""
        return rows
