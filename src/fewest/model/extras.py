"""What only some puzzles' rules have. Each default is right for a puzzle that lacks it."""

import math
from collections.abc import Sequence
from functools import cached_property
from typing import Any, NamedTuple, Protocol

import numpy as np

from fewest.model.arrays import END, Array, Path, Position, as_rows
from fewest.model.graph import Edges, Graph
from fewest.model.traits import Trait


class Ends(NamedTuple):
    """States of the rules' graph for a search from both ends. A path solves the position if it takes any of the starts
    to any goal."""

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

    @property
    def has_named_goals(self) -> bool:
        return False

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


class AsGraph(Protocol):
    """The rules as their own `Graph`."""

    def graph(self: Any, row: Array) -> Graph:
        return self

    @property
    def branching(self: Any) -> int:
        return len(self.move_numbers)

    def edges(self: Any, rows: Array) -> Edges:
        children, legal = self.children(rows)
        return Edges.of_children(children, legal, self.move_numbers, self.action_costs(rows))

    def as_state(self, row: Array) -> bytes:
        """For a plain search."""
        return row.tobytes()

    def states_of(self, rows: Array) -> Array:
        return rows

    def rows_of(self, states: Array) -> Array:
        return states


class Costs(Protocol):
    """For rules that lack `Trait.UNIT_COSTS`. Costs are whole numbers from 0."""

    @property
    def has_costs(self: Any) -> bool:
        return Trait.UNIT_COSTS not in self.traits

    def action_costs(self, rows: Array) -> Array | int:
        """By row and action, or anything that broadcasts to that."""
        return 1

    def move_cost(self, state: bytes, move: int) -> int:
        return 1

    def path_costs(self, rows: Array, paths: Array) -> Array:
        """Of legal paths."""
        return (paths != END).sum(axis=1)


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

    def as_given(self, state: Sequence[int]) -> Any:
        """A position as a user's own heuristic gets it."""
        return tuple(state)

    def as_hinted(self, edges: Edges) -> Edges:
        """Where every move of cost 0 can be taken back, a hint should judge it with the move that it prepares."""
        return edges

    def as_read(self, rows: Array) -> Array:
        """What the rows become if they are written out and read again."""
        return rows
