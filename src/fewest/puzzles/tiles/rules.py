"""The rules of the sliding-tile puzzle: a tile beside the blank slides into it."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar

import numpy as np

from fewest.model.arrays import END, Array, Position, as_rows
from fewest.model.errors import OptionError
from fewest.model.option_names import option
from fewest.model.rules import BasicRules
from fewest.model.space import Kind, Space
from fewest.model.traits import Trait
from fewest.puzzles.tiles.board_text import write_board
from fewest.puzzles.tiles.goals import can_reach, named_goals, random_boards
from fewest.puzzles.tiles.shape import DIRECTIONS, OFF_BOARD, Shape, neighbours, swaps, turns

DIAMETERS = {(4, 4): 80}
"""With the blank's home in a corner, of boards that are too large to count here (Brungger and others, 1999)."""

FEW_ROWS = 8


@dataclass(frozen=True)
class TileRules(BasicRules):
    shape: Shape
    goal: Position
    metric: ClassVar[str] = "single-tile"
    move_numbers: ClassVar[range] = range(len(DIRECTIONS))
    # On a chessboard, every move takes the blank to the other colour. That fixes the parity.
    traits: ClassVar[Trait] = Trait.INVERSES | Trait.PARITY | Trait.ONE_GOAL

    @property
    def name(self) -> str:
        return str(self.shape)

    @cached_property
    def identity(self) -> str:
        return f"tiles {self.shape} {list(self.goal)}"

    @property
    def greatest_distance(self) -> float:
        in_a_corner = not all(turn[self.goal.index(0)] for turn in turns(self.shape))
        return DIAMETERS.get(self.shape, math.inf) if in_a_corner else math.inf

    @cached_property
    def beside(self) -> list[list[int]]:
        """`neighbours` as lists, which plain loops read more quickly."""
        return neighbours(self.shape).tolist()

    def solvable(self, rows: Array) -> Array:
        return can_reach(self.shape, self.goal, rows)

    def why_unsolvable(self, position: Position) -> str:
        goals, row = named_goals(self.shape), as_rows([position])
        name = next((name for name in goals if goals[name] == self.goal), write_board(self.shape, self.goal))
        reason = (
            "its tiles are out of order, and on a board one cell wide they cannot pass each other"
            if min(self.shape) == 1
            else "it has the wrong parity, as if two tiles had been lifted out and swapped"
        )
        others = [option("goal", name) for name, goal in goals.items() if can_reach(self.shape, goal, row)[0]]
        hint = f" It is solvable with {' or '.join(others)}." if others else ""
        return f"The board cannot reach the goal {name}: {reason}.{hint}"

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
        board, blank, beside, moves = row.tolist(), int(row.argmin()), self.beside, path[path != END]
        if moves.max(initial=0) >= len(DIRECTIONS):
            return False
        for move in moves.tobytes():
            if (source := beside[blank][move]) == OFF_BOARD:
                return False
            board[blank], blank = board[source], source
        board[blank] = 0
        row[:] = board
        return True

    def successors(self, state: bytes) -> Iterator[tuple[int, bytes]]:
        blank = state.index(0)
        for move, source in enumerate(self.beside[blank]):
            if source != OFF_BOARD:
                board = bytearray(state)
                board[blank], board[source] = board[source], 0
                yield move, bytes(board)

    def random_rows(self, count: int, random: "np.random.Generator") -> Array:
        return random_boards(self.shape, self.goal, count, random)

    def space(self) -> Space:
        cells, is_line = self.shape.cells, min(self.shape) == 1
        if cells > 256:
            raise OptionError(f"A {self.shape} board is too large for this. Use one of up to 256 cells.")
        # The blank comes first, and parity tells where the last two tiles are.
        homes = np.argsort(self.goal)[: 1 if is_line else cells - 2].tolist()
        kinds = [Kind(0, (home,), np.arange(cells), 1) for home in homes]
        positions = cells if is_line else math.factorial(cells) // 2
        return Space(np.array(self.goal, np.uint8), swaps(self.shape), positions, kinds, swaps(self.shape))
