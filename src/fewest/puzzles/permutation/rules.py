"""The rules of a defined puzzle: each move is one permutation of the points."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING

import numpy as np

from fewest.groups.commuting import Commuting
from fewest.groups.permutations import generators_among
from fewest.groups.pieces import MOST_SEARCHED, Pieces
from fewest.model.arrays import END, Array, Path, Position, as_rows, permute_along, permute_by_each
from fewest.model.extras import Ends
from fewest.model.option_names import option
from fewest.model.rules import BasicRules
from fewest.model.space import Space, UncountableError
from fewest.model.traits import PLAIN_MOVES, Trait
from fewest.puzzles.permutation.definition import Definition, Orbit, Permutation
from fewest.puzzles.permutation.holding import Holding
from fewest.puzzles.permutation.palette import Palette

if TYPE_CHECKING:
    from fewest.groups.words.factoring import Factoring


@dataclass(frozen=True)
class PermutationRules(BasicRules):
    """A position has a colour for each point."""

    definition: Definition
    orbits: tuple[Orbit, ...]  # As they are in the goal.
    moves: tuple[Permutation, ...]
    move_names: tuple[str, ...]
    metric: str
    holding: Holding | None = field(default=None, compare=False)
    rotations: tuple[Permutation, ...] = ()
    """If set, the puzzle is solved in any of these ways of holding it, and no piece can serve as an anchor."""

    def __hash__(self) -> int:
        return hash((self.name, self.move_names))

    @property
    def name(self) -> str:
        return self.definition.name

    @cached_property
    def identity(self) -> str:
        return f"permutation {self.metric} {self.move_names} {self.moves} {self.palette.write(self.palette.goal)}"

    @cached_property
    def traits(self) -> Trait:
        is_one = self.pieces.are_distinct and len(self.goals) == 1
        has_inverses = set(self.moves) >= set(map(tuple, np.argsort(self.moves).tolist()))
        return (PLAIN_MOVES if has_inverses or self.holding else Trait.UNIT_COSTS) | (
            Trait.ONE_GOAL if is_one else Trait.NONE
        )

    @property
    def move_numbers(self) -> range:
        return range(len(self.moves))

    @cached_property
    def goal(self) -> Position:
        return self.palette.goal

    @cached_property
    def goals(self) -> Array:
        """The goal, and then each other way of holding it that the moves can make of it."""
        rows = self._namings(as_rows([self.goal])[0])
        return rows[[not number or self._reachable(row) is not False for number, row in enumerate(rows)]]

    @cached_property
    def palette(self) -> Palette:
        return Palette(self.orbits, self.definition.orbits)

    @cached_property
    def permutations(self) -> Array:
        return np.array(self.moves)

    @cached_property
    def pieces(self) -> Pieces:
        return pieces_of(tuple(map(tuple, self.permutations.tolist())), self.goal)

    @property
    def has_tables(self) -> bool:
        """Whether pattern databases serve it."""
        return self.pieces.size <= MOST_SEARCHED

    @property
    def factoring(self) -> "Factoring":
        from fewest.groups.words.factoring import factoring_of  # It imports Numba.

        if Trait.INVERSES in self.traits:
            return factoring_of(self.pieces)
        # Factoring needs inverses. They reach nothing new, so it still tells what can be solved.
        moves = self.permutations[generators_among(self.permutations)]
        both_ways = dict.fromkeys(map(tuple, [*moves.tolist(), *np.argsort(moves).tolist()]))
        return factoring_of(pieces_of(tuple(both_ways), self.goal))

    def wastes_turns(self, path: Path) -> bool:
        return self._commuting.has_wasteful_run(path)

    @cached_property
    def _commuting(self) -> Commuting:
        return Commuting(self.pieces.permutations)

    def at_goal(self, rows: Array) -> Array:
        return (rows[:, None] == self.goals).all(axis=2).any(axis=1)

    def is_goal(self, state: bytes) -> bool:
        return state in self._goal_states

    def ends(self, row: Array) -> Ends:
        return super().ends(row)._replace(goals=self.goals)

    def misplaced(self, position: Sequence[int]) -> int:
        """How many points must change their colour."""
        return min(sum(map(int.__ne__, position, goal)) for goal in self._goal_lists)

    def as_read(self, rows: Array) -> Array:
        """The colours of a puzzle that may end up held in any way are named so that the goal is within reach."""
        if not self.rotations:
            return rows
        return np.array([self._best_named(row) for row in rows], rows.dtype).reshape(rows.shape)

    def solvable(self, rows: Array) -> Array:
        return np.array([self._reachable(row) is not False for row in rows], bool)

    def why_unsolvable(self, position: Position) -> str:
        return (
            f"No sequence of the moves of {self.name} takes this position to the goal. "
            f"Check the position, and the options {option('goal')} and {option('moves')}."
        )

    def doubt(self, position: Position) -> str | None:
        if self.pieces.are_distinct or self._reachable(as_rows([position])[0]):
            return None
        return "With these identical pieces, it is not known whether the position can reach the goal at all."

    def play(self, rows: Array, paths: Array) -> tuple[Array, Array]:
        legal = ((paths < len(self.moves)) | (paths == END)).all(axis=1)
        return permute_along(rows, self.permutations, paths), legal

    def children(self, rows: Array) -> tuple[Array, Array]:
        return permute_by_each(rows, self.permutations)

    def successors(self, state: bytes) -> Iterator[tuple[int, bytes]]:
        return enumerate(map(bytes, np.frombuffer(state, np.uint8)[self.permutations]))

    def random_rows(self, count: int, random: "np.random.Generator") -> Array:
        if self.pieces.size <= MOST_SEARCHED:
            return self.pieces.random_rows(count, random)
        colours = np.array([self.factoring.random_colours(random) for _ in range(count)], np.int64)
        return self.pieces.rows_with(colours.reshape(count, self.pieces.size))

    def space(self) -> Space:
        if len(self.goal) > MOST_SEARCHED:
            raise UncountableError(
                f"Positions are counted for puzzles of up to {MOST_SEARCHED} points. Leave out some pieces."
            )
        if len(self.goals) == 1:
            return self.pieces.space()
        return self.pieces.space()._replace(
            goals=self.goals,
            placements=self.pieces.placements(self.goals),
            repeats=len(self.goals),
            complete=lambda rows, _: np.array([self._first_named(row) for row in rows]),
        )

    def _namings(self, row: Array) -> Array:
        """The row under each name for the colours that turning the whole goal gives, its own first."""
        if not self.rotations:
            return row[None]
        goal = as_rows([self.goal])[0]
        return goal[np.array(self.rotations)[:, np.unique(goal, return_index=True)[1][row]]]

    def _best_named(self, row: Array) -> Array:
        namings, verdicts = self._namings(row), []
        for naming in namings:
            verdicts.append(self._reachable(naming))
            if verdicts[-1]:
                return naming
        return namings[verdicts.index(None) if None in verdicts else 0]

    def _first_named(self, row: Array) -> Array:
        """The same for all rows that are one position."""
        is_goal = self.at_goal(self._namings(as_rows([self.goal])[0]))
        return min(self._namings(row)[is_goal], key=bytes)

    @cached_property
    def _goal_lists(self) -> list[list[int]]:
        return self.goals[:, : len(self.palette.goal)].tolist()

    @cached_property
    def _goal_states(self) -> set[bytes]:
        return set(map(bytes, self.goals))

    def _reachable(self, row: Array) -> bool | None:
        verdict = self.pieces.reachable(row)
        return self.factoring.reachable(row) if verdict is None else verdict


@lru_cache(maxsize=16)
def pieces_of(moves: tuple[Permutation, ...], goal: Position) -> Pieces:
    return Pieces(np.array(moves), as_rows([goal])[0])
