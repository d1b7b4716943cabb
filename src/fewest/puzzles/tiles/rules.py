"""The rules of the sliding-tile puzzle: a tile beside the blank slides into it."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar

import numpy as np

from fewest.model.arrays import END, Array, Position, as_rows
from fewest.model.extras import Ends
from fewest.model.option_names import option
from fewest.model.rules import BasicRules
from fewest.model.space import Kind, Space, UncountableError
from fewest.model.traits import PLAIN_MOVES, Trait
from fewest.puzzles.tiles.arrays import Slides
from fewest.puzzles.tiles.board_text import UNKNOWN, write_board
from fewest.puzzles.tiles.goals import can_reach, named_goals, random_boards, reachable_goal
from fewest.puzzles.tiles.shape import DIRECTIONS, OFF_BOARD, Shape, neighbours, slides, turns

SINGLE_TILE = "single-tile"
DIAMETERS = {(4, 4, SINGLE_TILE): 80, (4, 4, "multi-tile"): 43}
"""With the blank's home in a corner, of boards that are too large to count here (Brungger and others, 1999; Norskog
and Davidson, 2010)."""

FEW_ROWS, MOST_GOAL_CELLS = 8, 100_000


@dataclass(frozen=True)
class TileRules(BasicRules):
    shape: Shape
    goal: Position
    ignored: frozenset[int] = frozenset()  # Two or more tiles that may be anywhere. The blank may be one.
    metric: ClassVar[str] = SINGLE_TILE

    @property
    def name(self) -> str:
        return str(self.shape)

    @cached_property
    def identity(self) -> str:
        return f"tiles {self.shape} {list(self.goal)}" + f" {self.metric} {sorted(self.ignored)}" * (
            not self.is_classic
        )

    @property
    def is_classic(self) -> bool:
        return self.metric == SINGLE_TILE and not self.ignored

    @property
    def traits(self) -> Trait:
        # On a chessboard, every single move takes the blank to the other colour. That fixes the parity.
        has_parity = self.metric == SINGLE_TILE and 0 not in self.ignored
        parity = Trait.PARITY if has_parity else Trait.NONE
        one_goal = Trait.NONE if self.ignored else Trait.ONE_GOAL
        return PLAIN_MOVES | parity | one_goal

    @cached_property
    def move_numbers(self) -> range:
        return range(self.leads_to.shape[1])

    @property
    def greatest_distance(self) -> float:
        in_a_corner = not all(turn[self.goal.index(0)] for turn in turns(self.shape))
        return (
            DIAMETERS.get((*self.shape, self.metric), math.inf)
            if in_a_corner and not self.ignored
            else math.inf
        )

    @cached_property
    def leads_to(self) -> Array:
        """By the blank's cell and its move: its next cell, or `OFF_BOARD`."""
        return neighbours(self.shape)

    @cached_property
    def beside(self) -> list[list[int]]:
        """The same as lists, which plain loops read more quickly."""
        return self.leads_to.tolist()

    @cached_property
    def slides(self) -> Slides:
        return Slides(self.leads_to, self.shape.columns)

    def at_goal(self, rows: Array) -> Array:
        return ((rows == self.goal) | self._is_open).all(axis=1)

    def is_goal(self, state: bytes) -> bool:
        return (
            all(state[cell] == tile for cell, tile in self._placed)
            if self.ignored
            else super().is_goal(state)
        )

    def solvable(self, rows: Array) -> Array:
        if not self.ignored:
            return can_reach(self.shape, self.goal, rows)
        if self._can_swap:
            return np.ones(len(rows), bool)
        return np.array(
            [reachable_goal(self.shape, self.goal, self.ignored, row) is not None for row in rows], bool
        )

    def why_unsolvable(self, position: Position) -> str:
        goals, row = named_goals(self.shape), as_rows([position])
        written = write_board(self.shape, [UNKNOWN if tile in self.ignored else tile for tile in self.goal])
        name = next((name for name in goals if goals[name] == self.goal and not self.ignored), written)
        reason = (
            "its tiles are out of order, and on a board one cell wide they cannot pass each other"
            if min(self.shape) == 1
            else "it has the wrong parity, as if two tiles had been lifted out and swapped"
        )
        others = [option("goal", name) for name, goal in goals.items() if can_reach(self.shape, goal, row)[0]]
        hint = f" It is solvable with {' or '.join(others)}." if others else ""
        return f"The board cannot reach the goal {name}: {reason}.{hint}"

    def play(self, rows: Array, paths: Array) -> tuple[Array, Array]:
        if len(rows) > FEW_ROWS:
            return self.slides.play(rows, paths)[:2]
        boards = rows.copy()
        return boards, np.array([self._play_one(*pair) for pair in zip(boards, paths, strict=True)], bool)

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

    def children(self, rows: Array) -> tuple[Array, Array]:
        return self.slides.children(rows)

    def successors(self, state: bytes) -> Iterator[tuple[int, bytes]]:
        blank = state.index(0)
        for move, source in enumerate(self.beside[blank]):
            if source != OFF_BOARD:
                board = bytearray(state)
                board[blank], board[source] = board[source], 0
                yield move, bytes(board)

    def random_rows(self, count: int, random: "np.random.Generator") -> Array:
        return random_boards(self.shape, self.goal, count, random)

    def random_goals(self, count: int, random: "np.random.Generator") -> Array:
        return self._completed(super().random_goals(count, random), random, moves_blank=0 in self.ignored)

    def ends(self, row: Array) -> Ends:
        if not self.ignored:
            return super().ends(row)
        if 0 in self.ignored and len(self.ignored) * self.shape.cells > MOST_GOAL_CELLS:
            return Ends(row[None], None)
        return Ends(self._alike(row[None]), self._alike(as_rows([self.goal])[0][self._placements]))

    def space(self) -> Space:
        cells, is_line = self.shape.cells, min(self.shape) == 1
        if cells > 256:
            raise UncountableError(f"A {self.shape} board is too large for this. Use one of up to 256 cells.")
        blank, permutations = self.goal.index(0), slides(self.shape, self.leads_to)
        # The blank comes first. If no tile is ignored, parity tells where the last two are.
        homes = [blank, *(cell for cell in np.argsort(self.goal)[1:].tolist() if not self._is_open[cell])]
        homes = homes if self.ignored else homes[: 1 if is_line else cells - 2]
        kinds = [Kind(0, (home,), np.arange(cells), 1) for home in homes]
        space = Space(
            as_rows([self.goal]), permutations, math.perm(cells, len(homes)), kinds, np.argsort(permutations)
        )
        if not self.ignored:
            return space
        goals = self._alike(space.goals[0][self._placements])
        return space._replace(goals=goals, placements=self._placements, complete=self._completed)

    def _alike(self, rows: Array) -> Array:
        """With one number for all the ignored tiles."""
        return np.where(np.isin(rows, list(self.ignored - {0})), max(self.ignored), rows)

    @property
    def _placements(self) -> Array:
        """For each cell in which the blank may end, the permutation that exchanges it with the blank's home."""
        blank = self.goal.index(0)
        others = np.flatnonzero(self._is_open) if 0 in self.ignored else np.array([blank])
        placements = np.tile(np.arange(self.shape.cells), (len(others), 1))
        placements[range(len(others)), others], placements[:, blank] = blank, others
        return placements

    def _completed(self, rows: Array, random: "np.random.Generator", moves_blank: bool = False) -> Array:
        """Deal the ignored tiles anew. Where they allow it, the whole of `goal` can then be reached too."""
        tiles = sorted(self.ignored - (set() if moves_blank else {0}))
        if tiles:
            rows = rows.copy()
            rows[np.isin(rows, tiles)] = random.permuted(np.tile(tiles, (len(rows), 1)), axis=1).ravel()
        if self._can_swap:
            odd = ~can_reach(self.shape, self.goal, rows)[:, None] & np.isin(rows, tiles[-2:])
            rows[odd] = sum(tiles[-2:]) - rows[odd].astype(int)
        return rows

    @property
    def _can_swap(self) -> bool:
        """Two ignored tiles can take each other's place, and so make up for the wrong parity."""
        return len(self.ignored - {0}) > 1 and min(self.shape) > 1

    @cached_property
    def _is_open(self) -> Array:
        return np.isin(self.goal, list(self.ignored))

    @cached_property
    def _placed(self) -> list[tuple[int, int]]:
        return [(cell, tile) for cell, tile in enumerate(self.goal) if tile not in self.ignored]
