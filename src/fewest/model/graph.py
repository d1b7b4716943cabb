"""A puzzle as a search that remembers its states sees it."""

from typing import Any, NamedTuple, Protocol

import numpy as np

from fewest.model.arrays import Array, Path


class Edges(NamedTuple):
    """The legal moves of some states. A graph gives them in the parents' order."""

    children: Array
    parents: Array
    moves: Array
    costs: Array

    @classmethod
    def of_children(cls, children: Array, legal: Array, moves: Any, costs: Array | int = 1) -> "Edges":
        """From arrays by parent and action. `moves` has each action's number."""
        parents, actions = np.divmod(places := np.flatnonzero(legal), legal.shape[1])
        rows = children.reshape(legal.size, children.shape[2])
        return cls(
            rows if len(places) == legal.size else rows.take(places, axis=0),
            parents,
            np.take(moves, actions),
            np.full(len(places), costs)
            if isinstance(costs, int)
            else np.broadcast_to(costs, legal.shape)[parents, actions],
        )

    def as_children(self, rows: Array, moves: Any) -> tuple[Array, Array]:
        """The reverse. An action that is not legal leaves its row as it is."""
        children = np.repeat(rows[:, None], len(moves), axis=1)
        legal = np.zeros((len(rows), len(moves)), bool)
        places = self.parents, np.searchsorted(moves, self.moves)
        children[places], legal[places] = self.children, True
        return children, legal


class Graph(Protocol):
    """The positions that one position can reach, as *states*. A state may stand for many that need the same moves.

    Most rules are their own graph, and then a state is simply a position's row.
    """

    @property
    def branching(self) -> int:
        """The most children that a state can have."""

    def edges(self, states: Array) -> Edges: ...

    def at_goal(self, states: Array) -> Array: ...

    def states_of(self, rows: Array) -> Array: ...

    def rows_of(self, states: Array) -> Array: ...


class Packing(Protocol):
    """The same states in 63-bit words, for the compiled search by layers."""

    @property
    def data(self) -> Any:
        """The kernel data that `engine/frontier/sweep.py` describes."""

    @property
    def start(self) -> Array: ...

    @property
    def goal(self) -> Array:
        """A mask, and then the words that a state at the goal has under that mask."""

    @property
    def estimate(self) -> int | None:
        """Of the start. It is None if the kernel has no estimates that are worth searching under a bound for."""

    def states_of(self, words: Array) -> Array:
        """As the rules' graph has them."""

    def path_along(self, way: Array) -> Path:
        """The moves from each of these packed states to the next."""
