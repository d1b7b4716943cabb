"""What the solver, the jobs and the command line know of any puzzle."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np

from fewest.model.arrays import Array, Path, Position
from fewest.model.drawing import Drawing
from fewest.model.errors import PositionError
from fewest.model.kernel import Kernel
from fewest.model.moves import WrittenMoves
from fewest.model.progress import Report
from fewest.model.space import Space

Build = Callable[[Callable[[float], None]], Array]
"""Makes a table, telling its argument now and then what fraction is done."""

BuildParts = Callable[[Callable[[float], None]], Sequence[Array]]


class TableSource(Protocol):
    report: Report

    def obtain(self, name: str, build: Build, into: Array | None = None) -> Array:
        """Read a table, or else build and store it. If `into` is given, `build` must fill that array."""

    def obtain_parts(
        self, title: str, parts: Mapping[str, Array | None], build: BuildParts
    ) -> Sequence[Array]:
        """Likewise for tables that one search builds together."""


class TableSet(Protocol):
    """One set of tables that can serve a puzzle."""

    @property
    def costs(self) -> Mapping[str, int]:
        """Each table's name, and how many nodes could be expanded in the time that building it takes."""

    @property
    def peak_bytes(self) -> int:
        """The most memory that building and holding them takes."""

    def load(self, source: TableSource, threads: int) -> Kernel: ...


@dataclass(frozen=True)
class Heuristic:
    """An estimate of the moves that remain: compiled kernels by memory budget, plain Python, or both."""

    name: str
    admissible: bool
    table_sets: Callable[[int], Sequence[TableSet]] | None = None
    function: Callable[[Sequence[int]], float] | None = None
    is_tuned: bool = False  # It is meant for speed, and not for counts to compare with the textbook's.


class SuboptimalSolver(Protocol):
    """Solves a position at once, a part at a time, though not in the fewest moves."""

    def solve(self, position: Position) -> Path: ...

    def improve(self, position: Position) -> Iterator[Path | None]:
        """Yield further solutions, and None after every few milliseconds of work without one."""


class Puzzle(Protocol):
    """A puzzle with its goal. Equal puzzles hash alike."""

    @property
    def name(self) -> str: ...

    @property
    def metric(self) -> str: ...

    @property
    def goal(self) -> Position: ...

    @property
    def identity(self) -> str:
        """Tells it from every other puzzle. Users' stored results depend on it, so it must never change."""

    @property
    def move_numbers(self) -> Sequence[int]: ...

    @property
    def default_seconds(self) -> float:
        """The time limit if none is given: finite where a proof is out of reach for most positions."""

    @property
    def greatest_distance(self) -> float:
        """No position is farther from the goal. It is infinite where nothing is known."""

    @property
    def has_instant_subgoals(self) -> bool:
        """Whether `quick_subgoals` needs neither tables nor compiling."""

    @property
    def quick_heuristics(self) -> Sequence[str]:
        """Those that need no large table, from weakest to strongest."""

    def parse(self, position: object) -> Position:
        """Read text, nested lists or an array, or raise `PositionError`."""

    def parse_rows(self, positions: Any) -> Array:
        """Read many positions as the rows of an array."""

    def format(self, position: Position) -> str: ...

    def solvable(self, rows: Array) -> Array: ...

    def why_unsolvable(self, position: Position) -> str:
        """The proof, in words, for a position that `solvable` refuses."""

    def doubt(self, position: Position) -> str | None:
        """Why a position that `solvable` accepts may yet have no solution."""

    def play(self, rows: Array, paths: Array) -> tuple[Array, Array]:
        """Each row after its path, and whether that was legal. This shares no code with a kernel."""

    def random_rows(self, count: int, random: "np.random.Generator") -> Array:
        """Solvable positions, all equally likely."""

    def read_moves(self, position: Position, text: str, directions: str | None) -> WrittenMoves: ...

    def drawing(self, position: Position) -> Drawing: ...

    def spell(self, position: Position, path: Path) -> list[str]: ...

    def describe_moves(self, position: Position, moves: Sequence[str]) -> dict[str, str]:
        """Spelled moves for a person to read, by the label of each line."""

    def successors(self, state: bytes) -> Iterator[tuple[int, bytes]]:
        """Each move, in the textbook's order, with the position after it. Bytes keep many states small."""

    def space(self) -> Space: ...

    def lower_bound(self, position: Position) -> int:
        """A bound that needs no table."""

    def table_sets(self, budget: int) -> Sequence[TableSet]:
        """The tuned path's sets of tables that fit in `budget` bytes, from cheapest to strongest."""

    def heuristic(self, name: str | None, tuned: bool) -> Heuristic:
        """The heuristic of this name. Without one: the tuned tables, or else a simple textbook one."""

    def subgoals(self, source: TableSource, budget: int, threads: int) -> SuboptimalSolver:
        """The algorithm of that name."""

    def quick_subgoals(self, source: TableSource, budget: int, threads: int) -> SuboptimalSolver | None:
        """Ones that are cheap enough to give every hard search an upper bound."""


def replay(puzzle: Puzzle, rows: Array, paths: Array) -> Array:
    """Whether each path is legal and takes its row to the goal."""
    reached, legal = puzzle.play(rows, paths)
    return legal & (reached == puzzle.goal).all(axis=1)


def children_of(puzzle: Puzzle, rows: Array) -> tuple[Array, Array]:
    """By row and by the place of a move in `move_numbers`: the row after it, and whether it is legal."""
    moves = np.array(puzzle.move_numbers, np.uint8)
    after, legal = puzzle.play(np.repeat(rows, len(moves), axis=0), np.tile(moves, len(rows))[:, None])
    return after.reshape(len(rows), len(moves), -1), legal.reshape(len(rows), -1)


def parse_doubtful_rows(
    parse: Callable[[object], Position], positions: Any, rows: Array, doubtful: Array
) -> Array:
    """Fill in, one at a time, the rows that could not be read all at once."""
    for number in doubtful:
        try:
            rows[number] = parse(positions[number])
        except PositionError as error:
            raise PositionError(f"Position {number} (counting from 0): {error}") from None
    return rows
