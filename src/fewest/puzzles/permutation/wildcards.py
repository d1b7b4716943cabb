"""Santa 2023's wildcards: a position is solved if at most so many of its points differ from the goal."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from fewest.groups.permutations import orbits_of
from fewest.model.arrays import Array, Position, as_rows
from fewest.model.extras import Ends
from fewest.model.space import Space, UncountableError
from fewest.model.traits import PLAIN_MOVES, Trait
from fewest.puzzles.permutation.rules import PermutationRules
from fewest.states.store import StateStore

MOST_GOAL_CELLS = 20_000_000


@dataclass(frozen=True)
class WildcardRules(PermutationRules):
    """Most rows near the goal fit no pattern of pieces, so these rules are searched without tables."""

    wildcards: int = 0

    __hash__ = PermutationRules.__hash__

    @cached_property
    def identity(self) -> str:
        return f"{self.exact.identity} wildcards {self.wildcards}"

    @cached_property
    def exact(self) -> PermutationRules:
        return PermutationRules(self.definition, self.orbits, self.moves, self.move_names, self.metric)

    @property
    def traits(self) -> Trait:
        return self.exact.traits & PLAIN_MOVES

    @property
    def has_tables(self) -> bool:
        return False

    def at_goal(self, rows: Array) -> Array:
        return (rows != self.goals[0]).sum(axis=1) <= self.wildcards

    def is_goal(self, state: bytes) -> bool:
        return not self.misplaced(state)

    def misplaced(self, position: Sequence[int]) -> int:
        return max(super().misplaced(position) - self.wildcards, 0)

    def solvable(self, rows: Array) -> Array:
        """Wildcards may make up for what no move can mend. Only a search that runs dry rules that out."""
        return np.ones(len(rows), bool)

    def doubt(self, position: Position) -> str | None:
        rows = as_rows([position])
        if self.at_goal(rows)[0] or self._reachable(rows[0]):
            return None
        return "It is not known whether the position can come within its wildcards of the goal at all."

    def ends(self, row: Array) -> Ends:
        return Ends(row[None], self._near_goals if self.pieces.are_whole(row[None])[0] else None)

    def space(self) -> Space:
        raise UncountableError("Positions cannot be counted with wildcards. Leave them out.")

    @cached_property
    def _near_goals(self) -> Array | None:
        """All goals with whole pieces. Exchanging two points at a time leads to each, and never past the wildcards."""
        goal, orbits = self.goals[0], orbits_of(self.permutations)
        ones, others = np.nonzero(np.triu(orbits[:, None] == orbits, 1))
        store, first, pairs = StateStore(goal, MOST_GOAL_CELLS // len(goal)), 0, np.arange(len(ones))
        store.add(self.goals)
        while first < store.count:
            layer, first = store[first : store.count], store.count
            # Each step of that way spoils at least one more point.
            layer = layer[(layer != goal).sum(axis=1) < self.wildcards]
            if store.count + len(layer) * len(pairs) > store.room:
                return None
            rows = np.repeat(layer[:, None], len(pairs), axis=1)
            rows[:, pairs, ones], rows[:, pairs, others] = layer[:, others], layer[:, ones]
            rows = rows.reshape(-1, len(goal))
            store.add(rows[self.at_goal(rows)])
        rows = store[: store.count]
        return rows[self.pieces.are_whole(rows)]
