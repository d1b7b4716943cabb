"""What the moves of a puzzle do, and what counts as solved. No kernel shares code with these."""

from collections.abc import Iterator, Sequence
from dataclasses import fields
from functools import cached_property
from typing import Any, NamedTuple, Protocol

import numpy as np

from fewest.model.arrays import END, Array, Path, Position, as_rows, pad_paths
from fewest.model.space import Space
from fewest.model.traits import Trait


class Ends(NamedTuple):
    """Rows for a search from both ends. A path solves the position if it takes any of the starts to any goal."""

    starts: Array
    goals: Array | None  # None if they are too many to list.


class Rules(Protocol):
    """Equal rules hash alike."""

    @property
    def name(self) -> str: ...

    @property
    def metric(self) -> str: ...

    @property
    def identity(self) -> str:
        """Tells these rules from all others. Users' stored results depend on it, so it must never change."""

    @property
    def traits(self) -> Trait: ...

    @property
    def move_numbers(self) -> Sequence[int]: ...

    @property
    def leads_to(self) -> Array:
        """By context and action: the next context, or -1. If there are several, they are the cells of the blank."""

    @property
    def goal(self) -> Position:
        """A position that passes the goal test. Others may pass it too."""

    @property
    def greatest_distance(self) -> float:
        """No position is farther from the goal. It is infinite where nothing is known."""

    @property
    def has_free_turns(self) -> bool:
        """Some turns cost nothing before and after a solution. Paths leave them out."""

    def starts(self, rows: Array) -> Array:
        """By start and row: a path solves a row if it takes one of its starts to the goal. Free turns give several."""

    def with_free_turns(self, position: Position, path: Path) -> Path:
        """All that is to be played of a solution."""

    def at_goal(self, rows: Array) -> Array:
        """The goal test, for each row."""

    def goal_reached(self, position: Position) -> str | None:
        """The name of the goal that a position meets, where any of several would do."""

    def play(self, rows: Array, paths: Array) -> tuple[Array, Array]:
        """Each row after its path, and whether that path was legal."""

    def children(self, rows: Array) -> tuple[Array, Array]:
        """By row and action: the row after it, and whether it is legal. An illegal one changes nothing.

        An *action* is the place of a move in `move_numbers`.
        """

    def is_goal(self, state: bytes) -> bool:
        """The goal test for a plain search, which keeps its many positions small as bytes."""

    def successors(self, state: bytes) -> Iterator[tuple[int, bytes]]:
        """Each move, in the textbook's order, with the position after it."""

    def wastes_turns(self, path: Path) -> bool:
        """Whether some moves in a row, on one axis, could be written in fewer. Kernels may rule out all or some."""

    def solvable(self, rows: Array) -> Array: ...

    def why_unsolvable(self, position: Position) -> str:
        """The proof, in words, for a position that `solvable` refuses."""

    def doubt(self, position: Position) -> str | None:
        """Why a position that `solvable` accepts may yet have no solution."""

    def random_rows(self, count: int, random: "np.random.Generator") -> Array:
        """Solvable positions, all equally likely."""

    def random_goals(self, count: int, random: "np.random.Generator") -> Array:
        """Rows that pass the goal test. Where only one does, this draws no random number."""

    def as_read(self, rows: Array) -> Array:
        """What the rows become if they are written out and read again."""

    def ends(self, row: Array) -> Ends: ...

    def space(self) -> Space:
        """Raises `UncountableError` where there is none."""


class BasicRules:
    """A start for a dataclass of rules whose goal is the one row `goal`, and whose `solvable` is exact."""

    goal: Position

    @property
    def has_free_turns(self) -> bool:
        return False

    @cached_property
    def leads_to(self: Any) -> Array:
        return np.zeros((1, len(self.move_numbers)), np.int64)

    def starts(self, rows: Array) -> Array:
        return rows[None]

    def with_free_turns(self, position: Position, path: Path) -> Path:
        return path

    def at_goal(self, rows: Array) -> Array:
        return (rows == self.goal).all(axis=1)

    def goal_reached(self, position: Position) -> str | None:
        return None

    def random_goals(self, count: int, random: "np.random.Generator") -> Array:
        return np.repeat(as_rows([self.goal]), count, axis=0)

    def as_read(self, rows: Array) -> Array:
        return rows

    def ends(self, row: Array) -> Ends:
        return Ends(self.starts(row[None])[:, 0], as_rows([self.goal]))

    def is_goal(self, state: bytes) -> bool:
        return state == self._goal_bytes

    def wastes_turns(self, path: Path) -> bool:
        return False

    def doubt(self, position: Position) -> str | None:
        return None

    def __getstate__(self: Any) -> dict[str, Any]:
        """Another process gets the fields alone, without all that has been worked out from them."""
        return {each.name: getattr(self, each.name) for each in fields(self)}

    @cached_property
    def _goal_bytes(self) -> bytes:
        return bytes(self.goal)


def replay(rules: Rules, rows: Array, paths: Array) -> Array:
    """Whether each path is legal and takes its row to the goal."""
    ends = (rules.play(start, paths) for start in rules.starts(rows))
    return np.any([legal & rules.at_goal(reached) for reached, legal in ends], axis=0)


def solves(rules: Rules, position: Position, path: Path) -> bool:
    return bool(replay(rules, as_rows([position]), pad_paths([path]))[0])


def direct_solutions(rules: Rules, row: Array, paths: list[Path]) -> list[Path]:
    """Those that waste no turns, and reach the goal only with their last move."""
    is_early = np.zeros(len(paths), bool)
    for rows in rules.starts(np.tile(row, (len(paths), 1))):
        for moves in pad_paths(paths).T:
            is_early |= rules.at_goal(rows) & (moves != END)
            rows = rules.play(rows, moves[:, None])[0]
    return [
        path
        for path, early in zip(paths, is_early, strict=True)
        if not early and not rules.wastes_turns(path)
    ]


def are_solvable(rules: Rules, rows: Array) -> Array:
    return np.any([rules.solvable(start) for start in rules.starts(rows)], axis=0)


def is_solvable(rules: Rules, position: Position) -> bool:
    return bool(are_solvable(rules, as_rows([position]))[0])


def position_after(rules: Rules, position: Position, path: Path) -> Position:
    return tuple(rules.play(as_rows([position]), pad_paths([path]))[0][0].tolist())
