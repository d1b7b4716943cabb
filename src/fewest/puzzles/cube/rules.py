"""The rules of Rubik's Cube. A position has the colour of each of 54 stickers."""

import itertools
import math
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from typing import ClassVar

import numpy as np

from fewest.groups.membership import Group
from fewest.groups.pieces import Pieces
from fewest.model.arrays import Array, Path, Position, as_rows, pad_paths, permute_along, permute_by_each
from fewest.model.option_names import option
from fewest.model.rules import BasicRules
from fewest.model.space import Space
from fewest.model.traits import PLAIN_MOVES, Trait
from fewest.puzzles.cube import cubies
from fewest.puzzles.cube.cubies import CORNERS, IDENTITY, PIECE, SLOT_NAMES, faults_of, stickers_in
from fewest.puzzles.cube.facelets import MOVES, SOLVED, STICKERS
from fewest.puzzles.cube.moveset import MoveSet

ROWS_AT_ONCE = 20_000
DIAMETERS = {"half-turn": 20, "quarter-turn": 26}
"""Proven by Rokicki and others."""


@dataclass(frozen=True)
class CubeRules(BasicRules):
    moveset: MoveSet = MoveSet()
    goal: Position = tuple(SOLVED.tolist())
    free: tuple[int, ...] = ()  # Turns of one axis. They and their powers cost nothing before and after.
    name: ClassVar[str] = "3x3x3"

    @property
    def metric(self) -> str:
        return self.moveset.metric

    @cached_property
    def identity(self) -> str:
        free = f" {self.free}" if self.free else ""
        return f"cube {self.metric} {self.moveset.generators} {list(self.goal)}{free}"

    @property
    def traits(self) -> Trait:
        # Every quarter turn changes the parity of the corners' permutation.
        return PLAIN_MOVES | Trait.ONE_GOAL | (Trait.PARITY if self.moveset.quarter_turns else Trait.NONE)

    @property
    def move_numbers(self) -> Sequence[int]:
        return self.moveset.single_moves

    @property
    def greatest_distance(self) -> float:
        return DIAMETERS.get(self.metric, math.inf) if self.moveset.is_whole else math.inf

    @property
    def is_partial(self) -> bool:
        return False

    def as_named(self, rows: Array) -> Array:
        return np.zeros(len(rows), bool)

    @property
    def has_free_turns(self) -> bool:
        return bool(self.free)

    @cached_property
    def free_paths(self) -> list[Path]:
        """All that the free turns can do, the shortest first."""
        paths = [Path()]
        for path in paths:
            paths += {MoveSet().tidy((*path, move)) for move in self.free} - set(paths)
        return sorted(paths, key=lambda path: (len(path), path))

    @cached_property
    def free_turns(self) -> Array:
        """Those paths as permutations."""
        unmoved = np.tile(np.arange(STICKERS), (len(self.free_paths), 1))
        return permute_along(unmoved, MOVES, pad_paths(self.free_paths))

    def is_free(self, path: Path) -> bool:
        return max(path, default=0) < len(MOVES) and MoveSet().tidy(path) in self.free_paths

    def starts(self, rows: Array) -> Array:
        """A turn that is to follow the solution becomes a renaming of the pieces, so that there is still one goal."""
        if not self.free:
            return rows[None]
        goal = stickers_in(np.array(self.goal))
        colours = SOLVED[goal[self.free_turns[:, np.argsort(goal)]]]
        return np.concatenate(colours[:, stickers_in(rows)[:, self.free_turns].swapaxes(0, 1)])

    def with_free_turns(self, position: Position, path: Path) -> Path:
        if not self.free:
            return path
        ends = sorted(itertools.product(self.free_paths, repeat=2), key=lambda pair: sum(map(len, pair)))
        played = [(*before, *path, *after) for before, after in ends]
        reached = self.play(np.tile(as_rows([position]), (len(played), 1)), pad_paths(played))[0]
        return played[int(self._needs_no_turn(reached).argmax())]

    def _needs_no_turn(self, rows: Array) -> Array:
        return self.at_goal(rows)

    def wastes_turns(self, path: Path) -> bool:
        """At either end, free turns may help to shorten a run of moves on one axis."""
        runs = [tuple(run) for _, run in itertools.groupby(path, key=lambda move: move // 3 % 3)]
        return any(
            self._fewest_moves(run, self.free if number in (0, len(runs) - 1) else ()) < len(run)
            for number, run in enumerate(runs)
            if len(run) > 1 or self.free
        )

    def _fewest_moves(self, run: Path, free: tuple[int, ...]) -> int:
        product = permute_along(np.arange(STICKERS)[None], self.moveset.permutations, pad_paths([run]))[0]
        return _costs_on_axis(self.moveset, run[0] // 3 % 3, free)[product.tobytes()]

    @cached_property
    def goal_inverse(self) -> Array:
        return cubies.invert(cubies.cubies_of(np.array(self.goal)))

    def relative(self, rows: Array) -> Array:
        """The cubes whose solutions take these positions to the goal."""
        return cubies.multiply(self.goal_inverse, cubies.cubies_of(rows))

    def solvable(self, rows: Array) -> Array:
        parts = np.array_split(rows, len(rows) // ROWS_AT_ONCE + 1)
        possible = np.concatenate([~np.any(faults_of(self.relative(part)), axis=0) for part in parts])
        for row in () if self.moveset.has_all_faces else np.flatnonzero(possible):
            possible[row] = cubies.permutation_of(self.relative(rows[row])).tolist() in whole_group(
                self.moveset
            )
        return possible

    def why_unsolvable(self, position: Position) -> str:
        cube = self.relative(np.array(position))
        twisted, flipped, swapped = faults_of(cube)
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
        return self._needs_more_moves()

    def _needs_more_moves(self) -> str:
        names = ", ".join(map(self.moveset.name_of, self.moveset.generators))
        return f"The goal cannot be reached with {names} alone. Allow more faces in the option {option('moves')}."

    def play(self, rows: Array, paths: Array) -> tuple[Array, Array]:
        return permute_along(rows, self.moveset.permutations, paths), self.moveset.allows(paths)

    def random_rows(self, count: int, random: "np.random.Generator") -> Array:
        return np.array(self.goal, np.uint8)[
            whole_group(self.moveset).random_elements(count, STICKERS, random)
        ]

    def children(self, rows: Array) -> tuple[Array, Array]:
        return permute_by_each(rows, self.moveset.permutations[self.move_numbers])

    def successors(self, state: bytes) -> Iterator[tuple[int, bytes]]:
        moves = self.moveset.single_moves
        return zip(
            moves, map(bytes, np.frombuffer(state, np.uint8)[self.moveset.permutations[moves]]), strict=True
        )

    def space(self) -> Space:
        # Neighbouring stickers tell apart all those of one colour.
        space = Pieces(self.moveset.permutations[self.moveset.single_moves], np.arange(STICKERS)).space()
        return space._replace(goals=as_rows([self.goal]))


@cache
def whole_group(moveset: MoveSet) -> Group:
    return Group(moveset.permutations[moveset.generators].tolist())


@cache
def _costs_on_axis(moveset: MoveSet, axis: int, free: tuple[int, ...]) -> dict[bytes, int]:
    """The fewest moves for each permutation that turns of one axis can make. They are too few for the store."""
    steps = [(move, 0) for move in free] + [(move, 1) for move in moveset.moves]
    costs, waiting = dict[bytes, int](), deque([(np.arange(STICKERS), 0)])
    while waiting:
        product, cost = waiting.popleft()
        if product.tobytes() not in costs:
            costs[product.tobytes()] = cost
            for move, price in (step for step in steps if step[0] // 3 % 3 == axis):
                waiting.insert(len(waiting) * price, (product[moveset.permutations[move]], cost + price))
    return costs
