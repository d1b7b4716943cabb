"""The sliding-tile puzzle: its boards, its moves and its goal."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any, ClassVar

import numpy as np

from fewest.model.arrays import END, Array, Path, Position, as_rows, pad_paths, row_type
from fewest.model.drawing import AT_HOME, AWAY, Drawing, Patch
from fewest.model.errors import OptionError, PositionError, excerpt
from fewest.model.moves import WrittenMoves
from fewest.model.puzzle import (
    Heuristic,
    SuboptimalSolver,
    TableSet,
    TableSource,
    parse_doubtful_rows,
    replay,
)
from fewest.model.space import Kind, Space
from fewest.puzzles.tiles.additive.sizes import LARGEST_BOARD
from fewest.puzzles.tiles.additive.table_sets import LargeBoardTableSet, additive_table_sets
from fewest.puzzles.tiles.board_text import read_board, write_board
from fewest.puzzles.tiles.classic.fringe_corner.patterns import applies
from fewest.puzzles.tiles.classic.fringe_corner.table_set import fringe_subgoals
from fewest.puzzles.tiles.goals import DEFAULT_GOAL, can_reach, manhattan, named_goals, random_boards
from fewest.puzzles.tiles.move_text import read_moves
from fewest.puzzles.tiles.shape import DIRECTIONS, OFF_BOARD, Shape, neighbours, swaps, turns
from fewest.puzzles.tiles.solvers import read_heuristic
from fewest.puzzles.tiles.suboptimal.shortening import LineSolver

MOST_CELLS = 10_000
LARGEST_UNTIMED, DEFAULT_SECONDS = 25, 10.0
DIAMETERS = {(4, 4): 80}
"""With the blank's home in a corner, of boards that are too large to count here (Brungger and others, 1999)."""

FEW_ROWS = 8


@dataclass(frozen=True)
class TilePuzzle:
    shape: Shape
    goal: Position
    metric: ClassVar[str] = "single-tile"
    move_numbers: ClassVar[range] = range(len(DIRECTIONS))
    has_instant_subgoals: ClassVar[bool] = True

    @classmethod
    def of(cls, shape: Shape, goal: object = None) -> "TilePuzzle":
        if not 2 <= shape.cells <= MOST_CELLS:
            raise OptionError(
                f"A {shape} board has {shape.cells} cells. Use a board of 2 to {MOST_CELLS:,} cells."
            )
        read = _read_goal_text if goal is None or isinstance(goal, str) else _read_goal
        return cls(shape, read(shape, DEFAULT_GOAL if goal is None else goal))

    @property
    def name(self) -> str:
        return str(self.shape)

    @cached_property
    def identity(self) -> str:
        return f"tiles {self.shape} {list(self.goal)}"

    @property
    def default_seconds(self) -> float:
        return math.inf if self.shape.cells <= LARGEST_UNTIMED else DEFAULT_SECONDS

    @property
    def greatest_distance(self) -> float:
        in_a_corner = not all(turn[self.goal.index(0)] for turn in turns(self.shape))
        return DIAMETERS.get(self.shape, math.inf) if in_a_corner else math.inf

    @property
    def quick_heuristics(self) -> Sequence[str]:
        return (
            ("misplaced", "manhattan", "linear-conflict", "additive")
            if self.shape.cells <= LARGEST_BOARD
            else ("manhattan",)
        )

    @cached_property
    def _beside(self) -> list[list[int]]:
        return neighbours(self.shape).tolist()

    def parse(self, position: object) -> Position:
        return read_board(position, self.shape)[1]

    def parse_rows(self, positions: Any) -> Array:
        cells = self.shape.cells
        rows = np.zeros((len(positions), cells), row_type(cells))
        doubtful = np.arange(len(rows))
        try:
            numbers = np.asarray(positions)
        except ValueError:  # Ragged lists are explained one at a time, below.
            numbers = np.array([], object)
        if numbers.dtype.kind in "iuf" and numbers.shape[1:] in ((cells,), self.shape):
            numbers = numbers.reshape(-1, cells)
            clean = (np.sort(numbers, axis=1) == np.arange(cells)).all(axis=1)
            rows[clean], doubtful = numbers[clean], doubtful[~clean]
        elif (
            numbers.dtype.kind in "iuf" and numbers.shape in ((cells,), self.shape) and numbers.max() <= cells
        ):
            raise PositionError("That is one board. Give a list or an array with one board in each row.")
        return parse_doubtful_rows(self.parse, positions, rows, doubtful)

    def format(self, position: Position) -> str:
        return write_board(self.shape, position)

    def solvable(self, rows: Array) -> Array:
        return can_reach(self.shape, self.goal, rows)

    def why_unsolvable(self, position: Position) -> str:
        goals = named_goals(self.shape)
        name = next((name for name, goal in goals.items() if goal == self.goal), self.format(self.goal))
        reason = (
            "its tiles are out of order, and on a board one cell wide they cannot pass each other"
            if min(self.shape) == 1
            else "it has the wrong parity, as if two tiles had been lifted out and swapped"
        )
        others = [
            name for name, goal in goals.items() if can_reach(self.shape, goal, np.array([position]))[0]
        ]
        hint = " It is solvable with " + " or ".join(f"--goal {other}" for other in others) + "."
        return f"The board cannot reach the goal {name}: {reason}." + hint * bool(others)

    def doubt(self, position: Position) -> None:
        return None

    def play(self, rows: Array, paths: Array) -> tuple[Array, Array]:
        boards, each = rows.copy(), np.arange(len(rows))
        if len(rows) <= FEW_ROWS:
            return boards, np.array([self._play_one(*pair) for pair in zip(boards, paths, strict=True)], bool)
        # By the blank's cell and the byte of a path: where the blank goes.
        leads_to = np.full((self.shape.cells, END + 1), OFF_BOARD)
        leads_to[:, :4], leads_to[:, END] = neighbours(self.shape), np.arange(self.shape.cells)
        blanks, legal = boards.argmin(axis=1), np.ones(len(rows), bool)
        for moves in paths.T:
            sources = leads_to[blanks, moves]
            legal &= sources != OFF_BOARD
            boards[each, blanks] = boards[each, sources]
            boards[each, sources] = 0
            blanks = sources
        return boards, legal

    def _play_one(self, row: Array, path: Array) -> bool:
        """For a long path, a plain loop is a hundred times quicker than NumPy."""
        board, blank, beside = row.tolist(), int(row.argmin()), self._beside
        for move in path[path != END].tolist():
            if move >= len(DIRECTIONS) or (source := beside[blank][move]) == OFF_BOARD:
                return False
            board[blank], blank = board[source], source
        board[blank] = 0
        row[:] = board
        return True

    def random_rows(self, count: int, random: "np.random.Generator") -> Array:
        return random_boards(self.shape, self.goal, count, random)

    def read_moves(self, position: Position, text: str, directions: str | None) -> WrittenMoves:
        def solves(path: Path) -> bool:
            return bool(replay(self, as_rows([position]), pad_paths([path]))[0])

        return read_moves(self.shape, position, text, directions, solves)

    def drawing(self, position: Position) -> Drawing:
        rows, columns = self.shape
        patches = [
            Patch(
                str(tile),
                cell % columns,
                cell // columns,
                AT_HOME if tile == self.goal[cell] else AWAY,
                str(tile),
            )
            for cell, tile in enumerate(position)
            if tile
        ]
        return Drawing(columns, rows, patches)

    def spell(self, position: Position, path: Path) -> list[str]:
        board, blank, beside = list(map(str, position)), position.index(0), self._beside
        tiles = []
        for move in path:
            source = beside[blank][move]
            board[blank] = board[source]
            tiles.append(board[blank])
            blank = source
        return tiles

    def describe_moves(self, position: Position, moves: Sequence[str]) -> dict[str, str]:
        cell_of, beside = np.argsort(position).tolist(), self._beside
        letters = []
        for tile in map(int, moves):
            letters.append("ULRD"[beside[cell_of[tile]].index(cell_of[0])])
            cell_of[0], cell_of[tile] = cell_of[tile], cell_of[0]
        return {"Tiles to slide": " ".join(moves), "Each tile goes": " ".join(letters)}

    def successors(self, state: bytes) -> Iterator[tuple[int, bytes]]:
        blank = state.index(0)
        for move, source in enumerate(self._beside[blank]):
            if source != OFF_BOARD:
                board = bytearray(state)
                board[blank], board[source] = board[source], 0
                yield move, bytes(board)

    def space(self) -> Space:
        cells, is_line = self.shape.cells, min(self.shape) == 1
        if cells > 256:
            raise OptionError(f"A {self.shape} board is too large for this. Use one of up to 256 cells.")
        # The blank comes first, and parity tells where the last two tiles are.
        homes = np.argsort(self.goal)[: 1 if is_line else cells - 2].tolist()
        kinds = [Kind(0, (home,), np.arange(cells), 1) for home in homes]
        positions = cells if is_line else math.factorial(cells) // 2
        return Space(np.array(self.goal, np.uint8), swaps(self.shape), positions, kinds, swaps(self.shape))

    def lower_bound(self, position: Position) -> int:
        return manhattan(self.shape, self.goal, position)

    def heuristic(self, name: str | None, tuned: bool) -> Heuristic:
        name = ("additive" if tuned else "manhattan") if name is None else name
        return read_heuristic(self.shape, self.goal, name, self.table_sets)

    def subgoals(self, source: TableSource, budget: int, threads: int) -> SuboptimalSolver:
        if applies(self.shape, self.goal):
            return fringe_subgoals(self.shape, self.goal, source, budget, threads)
        return self.quick_subgoals(source, budget, threads)

    def quick_subgoals(self, source: TableSource, budget: int, threads: int) -> SuboptimalSolver:
        return LineSolver(self.shape, self.goal, source, budget, threads)

    def table_sets(self, budget: int) -> Sequence[TableSet]:
        if self.shape.cells > LARGEST_BOARD:
            return [LargeBoardTableSet(self.shape, self.goal)]
        return additive_table_sets(self.shape, self.goal, budget)


def _read_goal(shape: Shape, goal: object) -> Position:
    goals = named_goals(shape)
    if isinstance(goal, str) and (name := goal.strip().lower().replace("_", "-")) in goals:
        return goals[name]
    try:
        return read_board(goal, shape)[1]
    except PositionError as error:
        raise OptionError(
            f"The goal {excerpt(goal)} is not one of {', '.join(goals)}, nor a {shape} board: {error}"
        ) from None


_read_goal_text = lru_cache(maxsize=64)(_read_goal)
