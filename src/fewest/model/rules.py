"""What the moves of a puzzle do, and what counts as solved. No kernel shares code with these."""

from collections.abc import Iterator, Sequence
from dataclasses import fields
from functools import partial
from typing import Any, Protocol

import numpy as np

from fewest.model.arrays import END, Array, Path, Position, as_rows, pad_paths
from fewest.model.errors import OptionError
from fewest.model.extras import AsGraph, Costs, FreeTurns, Refinements, SeveralGoals
from fewest.model.option_names import option
from fewest.model.space import Space
from fewest.model.traits import Trait


class Rules(FreeTurns, SeveralGoals, AsGraph, Costs, Refinements, Protocol):
    """What every puzzle must say. The rest, in `extras.py`, has defaults. Equal rules hash alike."""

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
    def goal(self) -> Position:
        """A position that passes the goal test."""

    def play(self, rows: Array, paths: Array) -> tuple[Array, Array]:
        """Each row after its path, and whether that path was legal."""

    def children(self, rows: Array) -> tuple[Array, Array]:
        """By row and action: the row after it, and whether it is legal. An illegal one changes nothing.

        An *action* is the place of a move in `move_numbers`. The first tier runs on this, so it must need no Numba.
        """

    def successors(self, state: bytes) -> Iterator[tuple[int, bytes]]:
        """For the plain searches: each move, in the textbook's order, with the position after it."""

    def solvable(self, rows: Array) -> Array: ...

    def why_unsolvable(self, position: Position) -> str:
        """The proof, in words, for a position that `solvable` refuses."""

    def random_rows(self, count: int, random: "np.random.Generator") -> Array:
        """Solvable positions, all equally likely."""

    def space(self) -> Space:
        """Raises `UncountableError` where there is none."""


class BasicRules(FreeTurns, SeveralGoals, AsGraph, Costs, Refinements):
    """A start for a dataclass of rules."""

    def __getstate__(self: Any) -> dict[str, Any]:
        """Another process gets the fields alone, without all that has been worked out from them."""
        return {each.name: getattr(self, each.name) for each in fields(self)}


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


def cost_of(rules: Rules, position: Position, path: Path) -> int:
    return int(rules.path_costs(as_rows([position]), pad_paths([path]))[0]) if rules.has_costs else len(path)


def move_between(rules: Rules, before: bytes, after: bytes) -> int:
    """The cheapest, for a plain search that knows only the states."""
    moves = [move for move, child in rules.successors(before) if child == after]
    return moves[0] if len(moves) == 1 else min(moves, key=partial(rules.move_cost, before))


def require_one_start(rules: Rules, otherwise: str) -> None:
    """For a job that cannot be done where free turns give a position several."""
    if rules.has_free_turns:
        raise OptionError(f"{otherwise} Leave out {option('free')}.")
