"""The rules of sliding blocks. A position has each cell's label, and a move takes a piece from one bit to another."""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import ClassVar

import numpy as np

from fewest.groups.permutations import is_odd
from fewest.model.arrays import END, Array, Path, Position, as_rows
from fewest.model.errors import OptionError
from fewest.model.extras import Ends
from fewest.model.graph import Edges
from fewest.model.option_names import option
from fewest.model.rules import BasicRules
from fewest.model.space import Space, UncountableError
from fewest.model.traits import PLAIN_MOVES, Trait
from fewest.model.walks import far_walks
from fewest.puzzles.blocks.board import ANY_PATH, EMPTY, SINGLE_CELL, WALL, Board, Grid
from fewest.puzzles.blocks.layout import Layout

MOST_CHILD_CELLS = 1 << 28


class _Alike(bytes):
    """A position for a plain search. It equals any other that differs only by swapping pieces that are alike."""

    key: frozenset[tuple[int, int, int]]

    def __hash__(self) -> int:
        return hash(self.key)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Alike) and self.key == other.key

    def __ne__(self, other: object) -> bool:
        return not self == other


@dataclass(frozen=True)
class BlockRules(BasicRules):
    """`goal` shows only the pieces that it places."""

    name: str
    grid: Grid
    goal: Position
    traits: ClassVar[Trait] = PLAIN_MOVES

    @property
    def metric(self) -> str:
        return self.grid.metric

    @cached_property
    def identity(self) -> str:
        grid = self.grid
        return (
            f"blocks {self.name} {grid.metric} {grid.rows}x{grid.columns} {self.goal_name or list(self.goal)}"
        )

    @property
    def goal_name(self) -> str:
        """Where the goal is a rule, and `goal` only an example of it."""
        return ""

    @cached_property
    def move_numbers(self) -> list[int]:
        grid = self.grid
        rows, columns = (abs(each[:, None] - each) for each in np.divmod(np.array(grid.bits), grid.stride))
        is_near = (
            rows + columns == 1 if grid.metric == SINGLE_CELL else (rows * columns == 0) | grid.turns_corners
        )
        starts, ends = np.take(grid.bits, np.nonzero(is_near & (rows + columns > 0)))
        return (grid.move(0, 0) + starts * grid.span + ends).tolist()

    def homes(self, position: Position) -> dict[int, list[int]]:
        """For each label that the goal names: where such pieces must lie."""
        homes: dict[int, list[int]] = {}
        for at, piece in Board(self.grid, self.goal).pieces.items():
            homes.setdefault(piece.label, []).append(at)
        return homes

    def at_goal(self, rows: Array) -> Array:
        return ((rows == self.goal) | self._is_open).all(axis=1)

    def is_goal(self, state: bytes) -> bool:
        return bool(self.at_goal(np.frombuffer(state, np.uint8)[None])[0])

    def graph(self, row: Array) -> Layout:
        return _layout(self, tuple(row.tolist()))

    def ends(self, row: Array) -> Ends:
        layout = self.graph(row)
        is_whole = layout.is_possible and layout.goal.min() >= 0
        return Ends(layout.start[None], layout.goal.astype(layout.start.dtype)[None] if is_whole else None)

    def solvable(self, rows: Array) -> Array:
        """Mostly only a search can tell."""
        return np.array(
            [self.graph(row).is_possible and not self._has_wrong_parity(row) for row in rows], bool
        )

    def why_unsolvable(self, position: Position) -> str:
        row = as_rows([position])[0]
        if not self.graph(row).is_possible:
            return "A piece could not reach its place in the goal even if it were alone. Check the walls and the goal."
        if self._has_wrong_parity(row):
            return "The board has the wrong parity, as if two tiles had been lifted out and swapped."
        return "No sequence of moves takes this position to the goal."

    def play(self, rows: Array, paths: Array) -> tuple[Array, Array]:
        after, legal = rows.copy(), np.ones(len(rows), bool)
        for number, (row, path) in enumerate(zip(rows.tolist(), paths.tolist(), strict=True)):
            board = Board(self.grid, tuple(row))
            for start, end in (self.grid.ends_of(move) for move in path if move != END):
                if not board.way(start, end):
                    legal[number] = False
                    break
                board.slide(start, end)
            after[number] = board.position()
        return after, legal

    def edges(self, rows: Array) -> Edges:
        steps = [
            (parent, move, board.position())
            for parent, row in enumerate(rows.tolist())
            for move, board in self._boards_after(tuple(row))
        ]
        parents, moves = (np.array([step[part] for step in steps], np.int64) for part in range(2))
        children = np.array([step[2] for step in steps], rows.dtype).reshape(-1, rows.shape[1])
        return Edges(children, parents, moves, np.ones(len(steps), np.int64))

    def children(self, rows: Array) -> tuple[Array, Array]:
        if len(self.move_numbers) * rows.shape[1] > MOST_CHILD_CELLS:
            raise OptionError(
                f"A grid this large has too many actions for an array. Give {option('metric', SINGLE_CELL)}."
            )
        return self.edges(rows).as_children(rows, self.move_numbers)

    def as_state(self, row: Array) -> bytes:
        position = tuple(row.tolist())
        return _as_state(Board(self.grid, position), self.homes(position))

    def successors(self, state: bytes) -> Iterator[tuple[int, bytes]]:
        homes = self.homes(tuple(state))
        return ((move, _as_state(board, homes)) for move, board in self._boards_after(tuple(state)))

    def wastes_turns(self, path: Path) -> bool:
        """One piece moves twice running, where one move or none would do."""
        for (start, middle), (again, end) in itertools.pairwise(map(self.grid.ends_of, path)):
            is_straight = (
                end - start
            ) % self.grid.stride == 0 or end // self.grid.stride == start // self.grid.stride
            if middle == again and (
                start == end or self.metric == ANY_PATH or (is_straight and self.metric != SINGLE_CELL)
            ):
                return True
        return False

    def random_goals(self, count: int, random: "np.random.Generator") -> Array:
        if not self.grid.has_tiles:
            raise OptionError(self._no_pieces())
        return super().random_goals(count, random)

    def random_rows(self, count: int, random: "np.random.Generator") -> Array:
        return far_walks(self, count, random)

    def space(self) -> Space:
        if not self.grid.has_tiles:
            raise UncountableError(self._no_pieces())
        layout = self.graph(as_rows([self.goal])[0])
        space = Space.by_edges(layout.start[None], layout.edges)
        return space._replace(rows_of=layout.rows_of)

    def _no_pieces(self) -> str:
        return f"The goal of {self.name} does not tell what pieces there are. Give a position as {option('start')}."

    def _boards_after(self, position: Position) -> Iterator[tuple[int, Board]]:
        """Each board lasts only until the next is asked for."""
        board = Board(self.grid, position)
        for start in list(board.pieces):
            for end in sorted(board.ways(start)):
                board.slide(start, end)
                yield self.grid.move(start, end), board
                board.slide(end, start)

    def _has_wrong_parity(self, row: Array) -> bool:
        """With one blank and tiles that all differ, each move is one swap and one step of the blank."""
        if not self.grid.has_tiles:
            return False
        tiles, goal = (each[each != WALL].tolist() for each in (row, np.array(self.goal)))
        if len(set(tiles)) < len(tiles) or EMPTY not in tiles:
            return False
        steps = sum(sum(divmod(each.index(EMPTY), self.grid.columns)) for each in (row.tolist(), self.goal))
        return is_odd(list(map(goal.index, tiles))) != bool(steps % 2)

    @cached_property
    def _is_open(self) -> Array:
        return np.isin(self.goal, [EMPTY, WALL])


@dataclass(frozen=True)
class RushHourRules(BlockRules):
    """The red car must reach the right wall. It has the first of the labels `reds` that the position has."""

    reds: tuple[int, int]

    @property
    def goal_name(self) -> str:
        return "exit"

    def red_of(self, position: Position) -> int:
        return self.reds[self.reds[0] not in position]

    def homes(self, position: Position) -> dict[int, list[int]]:
        red = self.red_of(position)
        row = position.index(red) // self.grid.columns
        return {red: [row * self.grid.stride + self.grid.columns - position.count(red)]}

    def at_goal(self, rows: Array) -> Array:
        reds = np.where((rows == self.reds[0]).any(axis=1), *self.reds)
        return (rows[:, self.grid.columns - 1 :: self.grid.columns] == reds[:, None]).any(axis=1)


@dataclass(frozen=True)
class KlotskiRules(BlockRules):
    """The one piece of 2x2 cells must come to where `goal` has it, whatever its label."""

    @property
    def goal_name(self) -> str:
        return "bottom"

    def squares_of(self, position: Position) -> list[int]:
        square = 3 | 3 << self.grid.stride
        return [label for label, shape in Board(self.grid, position).pieces.values() if shape == square]

    def homes(self, position: Position) -> dict[int, list[int]]:
        return dict(zip(self.squares_of(position), super().homes(position).values(), strict=True))

    def at_goal(self, rows: Array) -> Array:
        labels = rows[:, self._is_open.argmin(), None]
        return ((rows == labels) != self._is_open).all(axis=1) & ~np.isin(labels[:, 0], [EMPTY, WALL])


@lru_cache(maxsize=8192)
def _layout(rules: BlockRules, position: Position) -> Layout:
    """A batch asks for each row's layout twice, a few thousand rows apart."""
    return Layout(rules.grid, position, rules.homes(position))


def _as_state(board: Board, homes: dict[int, list[int]]) -> _Alike:
    state = _Alike(board.position())
    state.key = frozenset(
        (at, label * (label in homes), shape) for at, (label, shape) in board.pieces.items()
    )
    return state
