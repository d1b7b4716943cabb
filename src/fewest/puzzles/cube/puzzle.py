"""Rubik's Cube: its positions, its moves and its goal."""

import contextlib
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any, ClassVar

import numpy as np

from fewest.groups.membership import Group
from fewest.groups.pieces import Pieces
from fewest.model.arrays import Array, Path, Position, permute_along
from fewest.model.drawing import Drawing, Patch
from fewest.model.errors import OptionError, PositionError, excerpt
from fewest.model.moves import WrittenMoves
from fewest.model.puzzle import Heuristic, SuboptimalSolver, TableSet, TableSource, parse_doubtful_rows
from fewest.model.space import Space
from fewest.puzzles.cube import cubies
from fewest.puzzles.cube.cosets.table_sets import coset_table_sets
from fewest.puzzles.cube.cubies import CORNERS, EDGES, IDENTITY, PIECE, SLOT_NAMES, TURNED
from fewest.puzzles.cube.facelets import CENTRES, FACES, MOVE_NAMES, MOVES, SOLVED, STICKERS
from fewest.puzzles.cube.move_text import read_moves
from fewest.puzzles.cube.moveset import MoveSet
from fewest.puzzles.cube.solvers import formula, read_heuristic
from fewest.puzzles.cube.state_text import by_centres, read_cube, write_cube

ROWS_AT_ONCE = 20_000
DIAMETERS = {"half-turn": 20, "quarter-turn": 26}
"""Proven by Rokicki and others."""

COLOURS = ("#ffffff", "#e5383b", "#2dc653", "#ffd60a", "#ff8c1a", "#2f7df6")
NET_CORNERS = ((3, 0), (6, 3), (3, 3), (3, 6), (0, 3), (9, 3))


@dataclass(frozen=True)
class CubePuzzle:
    goal: Position = tuple(SOLVED.tolist())
    moveset: MoveSet = MoveSet()
    face_order: str = FACES
    name: ClassVar[str] = "3x3x3"
    default_seconds: ClassVar[float] = math.inf
    has_instant_subgoals: ClassVar[bool] = False
    quick_heuristics: ClassVar[Sequence[str]] = ("misplaced-cubies", "misplaced-stickers", "cosets")

    @classmethod
    def of(cls, goal: object, moveset: MoveSet, face_order: str) -> "CubePuzzle":
        if goal is None or (isinstance(goal, str) and goal.strip().lower() == "solved"):
            return cls(moveset=moveset, face_order=face_order)
        try:
            return cls(read_cube(goal, face_order), moveset, face_order)
        except PositionError as error:
            raise OptionError(f"The goal {excerpt(goal)} is not a cube: {error}") from None

    @property
    def metric(self) -> str:
        return self.moveset.metric

    @cached_property
    def identity(self) -> str:
        return f"cube {self.metric} {self.moveset.generators} {list(self.goal)}"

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

    def parse(self, position: object) -> Position:
        return read_cube(position, self.face_order)

    def parse_rows(self, positions: Any) -> Array:
        rows = np.zeros((len(positions), STICKERS), np.uint8)
        clean = np.zeros(len(rows), bool)
        with contextlib.suppress(ValueError):  # Ragged lists are explained one at a time, below.
            numbers = np.asarray(positions)
            if numbers.dtype.kind in "iu" and numbers.size == rows.size and self.face_order == FACES:
                for start in range(0, len(rows), ROWS_AT_ONCE):
                    part = slice(start, start + ROWS_AT_ONCE)
                    rows[part], clean[part] = _read_colours(numbers[part].reshape(-1, STICKERS))
        return parse_doubtful_rows(self.parse, positions, rows, np.flatnonzero(~clean))

    def format(self, position: Position) -> str:
        return write_cube(position)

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
            return f"No turns can reach the goal: {', and '.join(reasons)}. Check the stickers, or mend the cube."
        names = ", ".join(MOVE_NAMES[move] for move in self.moveset.generators)
        return f"The goal cannot be reached with {names} alone. Allow more faces in --moves."

    def doubt(self, position: Position) -> None:
        return None

    def play(self, rows: Array, paths: Array) -> tuple[Array, Array]:
        return permute_along(rows, MOVES, paths), self.moveset.allows(paths)

    def random_rows(self, count: int, random: "np.random.Generator") -> Array:
        return np.array(self.goal, np.uint8)[_group(self.moveset).random_elements(count, STICKERS, random)]

    def read_moves(self, position: Position, text: str, directions: str | None) -> WrittenMoves:
        return read_moves(text, self.moveset)

    def drawing(self, position: Position) -> Drawing:
        corners = (NET_CORNERS[sticker // 9] for sticker in range(STICKERS))
        return Drawing.around(
            Patch(str(sticker), column + sticker % 3, row + sticker % 9 // 3, COLOURS[colour])
            for sticker, (colour, (column, row)) in enumerate(zip(position, corners, strict=True))
        )

    def spell(self, position: Position, path: Path) -> list[str]:
        return [MOVE_NAMES[move] for move in path]

    def describe_moves(self, position: Position, moves: Sequence[str]) -> dict[str, str]:
        return {"Moves": " ".join(moves)}

    def successors(self, state: bytes) -> Iterator[tuple[int, bytes]]:
        moves = self.moveset.single_moves
        return zip(moves, map(bytes, np.frombuffer(state, np.uint8)[MOVES[moves]]), strict=True)

    def space(self) -> Space:
        # Neighbouring stickers tell apart all those of one colour.
        space = Pieces(MOVES[self.moveset.single_moves], np.arange(STICKERS)).space()
        return space._replace(goal=np.array(self.goal, np.uint8))

    def lower_bound(self, position: Position) -> int:
        return formula(self, "unsolved-cubies", position)

    def table_sets(self, budget: int) -> Sequence[TableSet]:
        return coset_table_sets(self, budget)

    def heuristic(self, name: str | None, tuned: bool) -> Heuristic:
        return read_heuristic(self, ("cosets" if tuned else "unsolved-cubies") if name is None else name)

    def subgoals(self, source: TableSource, budget: int, threads: int) -> SuboptimalSolver:
        if not self.moveset.is_whole:
            raise OptionError("The two-phase method needs all six faces. Leave out --moves or --algorithm.")
        from fewest.puzzles.cube.suboptimal.two_phase import TwoPhase

        return TwoPhase(self, source, threads)

    def quick_subgoals(self, source: TableSource, budget: int, threads: int) -> SuboptimalSolver | None:
        return self.subgoals(source, budget, threads) if self.moveset.is_whole else None


def _read_colours(colours: Array) -> tuple[Array, Array]:
    """Rows of numbered colours as positions, and whether each is a real cube."""
    rows = by_centres(colours)
    named = (np.take_along_axis(colours[:, CENTRES], rows, axis=1) == colours).all(axis=1)
    cubes = cubies.cubies_of(rows)
    whole = (np.sort((cubes & PIECE) + 2 * cubies.FIRST_OF_KIND) == IDENTITY + 2 * cubies.FIRST_OF_KIND).all(
        axis=1
    )
    return rows, named & whole & (rows[:, CENTRES] == SOLVED[CENTRES]).all(axis=1)


def _faults(cubes: Array) -> tuple[Array, Array, Array]:
    """The three things that turns cannot mend: a twist, a flip and a swap."""
    corners, edges = cubes[..., CORNERS], cubes[..., EDGES]
    twist, flip = (corners // TURNED).sum(axis=-1) % 3, (edges // TURNED).sum(axis=-1) % 2
    return twist != 0, flip != 0, cubies.is_odd(corners) != cubies.is_odd(edges)


@cache
def _group(moveset: MoveSet) -> Group:
    return Group(MOVES[moveset.generators].tolist())
