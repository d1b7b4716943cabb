"""The rules of Rubik's Cube. A position has the colour of each of 54 stickers."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from typing import ClassVar

import numpy as np

from fewest.groups.membership import Group
from fewest.groups.pieces import Pieces
from fewest.model.arrays import Array, Position, permute_along
from fewest.model.option_names import option
from fewest.model.rules import BasicRules
from fewest.model.space import Space
from fewest.model.traits import Trait
from fewest.puzzles.cube import cubies
from fewest.puzzles.cube.cubies import CORNERS, EDGES, IDENTITY, PIECE, SLOT_NAMES, TURNED
from fewest.puzzles.cube.facelets import MOVE_NAMES, MOVES, SOLVED, STICKERS
from fewest.puzzles.cube.moveset import MoveSet

ROWS_AT_ONCE = 20_000
DIAMETERS = {"half-turn": 20, "quarter-turn": 26}
"""Proven by Rokicki and others."""


@dataclass(frozen=True)
class CubeRules(BasicRules):
    moveset: MoveSet = MoveSet()
    goal: Position = tuple(SOLVED.tolist())
    name: ClassVar[str] = "3x3x3"

    @property
    def metric(self) -> str:
        return self.moveset.metric

    @cached_property
    def identity(self) -> str:
        return f"cube {self.metric} {self.moveset.generators} {list(self.goal)}"

    @property
    def traits(self) -> Trait:
        # Every quarter turn changes the parity of the corners' permutation.
        return Trait.INVERSES | Trait.ONE_GOAL | (Trait.PARITY if self.moveset.quarter_turns else Trait.NONE)

    @property
    def move_numbers(self) -> Sequence[int]:
        return self.moveset.single_moves

    @property
    def greatest_distance(self) -> float:
        return DIAMETERS[self.metric] if self.moveset.is_whole else math.inf

    @cached_property
    def goal_inverse(self) -> Array:
        return cubies.invert(cubies.cubies_of(np.array(self.goal)))

    def relative(self, rows: Array) -> Array:
        """The cubes whose solutions take these positions to the goal."""
        return cubies.multiply(self.goal_inverse, cubies.cubies_of(rows))

    def solvable(self, rows: Array) -> Array:
        parts = np.array_split(rows, len(rows) // ROWS_AT_ONCE + 1)
        possible = np.concatenate([~np.any(_faults(self.relative(part)), axis=0) for part in parts])
        for row in () if self.moveset.is_whole else np.flatnonzero(possible):
            possible[row] = cubies.permutation_of(self.relative(rows[row])).tolist() in _group(self.moveset)
        return possible

    def why_unsolvable(self, position: Position) -> str:
        cube = self.relative(np.array(position))
        twisted, flipped, swapped = _faults(cube)
        at_home = cube & PIECE == IDENTITY

        def named(one_piece: Array, count: int, unnamed: str, kind: str) -> str:
            """Pieces can be named only where nothing else of the sort is amiss."""
            names = [SLOT_NAMES[slot] for slot in np.flatnonzero(one_piece)]
            return f"the {kind} at {' and '.join(names)}" if len(names) == count else unnamed

        amiss, is_corner = cube != IDENTITY, np.arange(len(cube)) < CORNERS.stop
        reasons = [
            *[named(amiss & is_corner, 1, "a corner", "corner") + " is twisted"] * bool(twisted),
            *[named(amiss & ~is_corner, 1, "an edge", "edge") + " is flipped"] * bool(flipped),
            *[named(~at_home, 2, "two pieces", "pieces") + " are swapped"] * bool(swapped),
        ]
        if reasons:
            return f"No turns can reach the goal: {', and '.join(reasons)}. Check the stickers, or repair the cube."
        names = ", ".join(MOVE_NAMES[move] for move in self.moveset.generators)
        return f"The goal cannot be reached with {names} alone. Allow more faces in the option {option('moves')}."

    def play(self, rows: Array, paths: Array) -> tuple[Array, Array]:
        return permute_along(rows, MOVES, paths), self.moveset.allows(paths)

    def random_rows(self, count: int, random: "np.random.Generator") -> Array:
        return np.array(self.goal, np.uint8)[_group(self.moveset).random_elements(count, STICKERS, random)]

    def successors(self, state: bytes) -> Iterator[tuple[int, bytes]]:
        moves = self.moveset.single_moves
        return zip(moves, map(bytes, np.frombuffer(state, np.uint8)[MOVES[moves]]), strict=True)

    def space(self) -> Space:
        # Neighbouring stickers tell apart all those of one colour.
        space = Pieces(MOVES[self.moveset.single_moves], np.arange(STICKERS)).space()
        return space._replace(goal=np.array(self.goal, np.uint8))


def _faults(cubes: Array) -> tuple[Array, Array, Array]:
    """The three things that turns cannot undo: a twist, a flip and a swap."""
    corners, edges = cubes[..., CORNERS], cubes[..., EDGES]
    twist, flip = (corners // TURNED).sum(axis=-1) % 3, (edges // TURNED).sum(axis=-1) % 2
    return twist != 0, flip != 0, cubies.is_odd(corners) != cubies.is_odd(edges)


@cache
def _group(moveset: MoveSet) -> Group:
    return Group(MOVES[moveset.generators].tolist())
