"""Solves a board of any size at once, as a person would: one outer row or column after another."""

import itertools
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TypeVar

import numpy as np

from fewest.model.arrays import Array, Path, Position
from fewest.puzzles.tiles.shape import Shape

State = TypeVar("State")


class Peeler:
    """Cells are numbered on a board with a locked border, so that no step needs a test for the edge."""

    def __init__(self, shape: Shape, goal: Position, position: Position) -> None:
        self._board, self._goal = (
            np.pad(np.reshape(each, shape), 1, constant_values=shape.cells).ravel().tolist()
            for each in (position, goal)
        )
        self._where: list[int] = np.argsort(self._board)[: shape.cells].tolist()
        self._free = [tile < shape.cells for tile in self._board]
        self._width = width = shape.columns + 2
        self._steps = (-width, -1, 1, width)
        self._left = np.arange(len(self._board)).reshape(-1, width)[1:-1, 1:-1]
        self._made: list[int] = []
        # Ways around a tile, by where the blank is and where it is wanted, both seen from the tile.
        self._detours: dict[tuple[int, int], list[list[int]]] = {}

    @property
    def path(self) -> Path:
        return tuple(map({step: move for move, step in enumerate(self._steps)}.__getitem__, self._made))

    @property
    def length(self) -> int:
        return len(self._made)

    def remainder(self) -> tuple[Shape, Position, Position]:
        """What is not locked yet, as a board of its own: its shape, its goal and its position."""
        goal, board = (np.array(each)[self._left].ravel() for each in (self._goal, self._board))
        tiles = np.sort(goal)
        return (
            Shape(*self._left.shape),
            tuple(np.searchsorted(tiles, goal).tolist()),
            tuple(np.searchsorted(tiles, board).tolist()),
        )

    def peel(self, cells: int) -> Iterator[None]:
        """Lock lines until at most so many cells are left, or a 2x2: always a short side, far from the blank's home."""
        while self._left.size > max(cells, 4) and min(self._left.shape) > 1:
            lines, rest = self._lines(self._left)
            self._solve_line(lines[0].tolist(), lines[:3, -2:].ravel().tolist())
            self._left = rest
            yield None

    def next_line(self) -> list[int]:
        """The cells of the `remainder` that are locked next."""
        return np.flatnonzero(np.isin(self._left, self._lines(self._left)[0][0])).tolist()

    def follow(self, path: Path) -> None:
        self._slide([self._steps[move] for move in path])

    def _lines(self, cells: Array) -> tuple[Array, Array]:
        """The cells line by line from the next to be locked, and as they lie without that one."""
        is_wide = cells.shape[1] > cells.shape[0]
        lines = cells.T if is_wide else cells
        way = -1 if 2 * np.argwhere(lines == self._goal.index(0))[0, 0] < len(lines) - 1 else 1
        rest = lines[::way][1:][::way]
        return lines[::way], rest.T if is_wide else rest

    def solve(self) -> Path:
        deque(self.peel(4), maxlen=0)
        cells = self._left.ravel().tolist()
        if min(self._left.shape) == 1:
            self._slide(self._route(self._goal.index(0).__eq__))
        else:
            self._arrange(cells, [self._goal[cell] for cell in cells if self._goal[cell]])
        return self.path

    def _solve_line(self, line: list[int], corner: list[int]) -> None:
        """The last two tiles cannot enter one at a time. They go to the `corner` of 3x2 cells, and are sorted there."""
        for cell in line[:-2]:
            self._carry(self._goal[cell], cell)
            self._free[cell] = False
        pair = [self._goal[cell] for cell in line[-2:]]
        if [self._where[tile] for tile in pair] != line[-2:]:
            if not all(self._where[tile] in corner for tile in (0, *pair)):
                self._carry(pair[0], line[-1])
                self._free[line[-1]] = False
                self._carry(pair[1], corner[2], near_enough=corner)
                self._free[line[-1]] = True
            self._slide(self._route(corner.__contains__, [self._where[tile] for tile in pair]))
            self._arrange(corner, pair)
        self._free[line[-2]] = self._free[line[-1]] = False

    def _carry(self, tile: int, target: int, near_enough: Sequence[int] = ()) -> None:
        """A tile that zigzags takes 3 moves a step, and one that goes straight takes 5."""
        where, free, width, last = self._where, self._free, self._width, 0
        target_row, target_column = divmod(target, width)
        while (cell := where[tile]) != target and cell not in near_enough:
            row, column = divmod(cell, width)
            down = width * ((target_row > row) - (target_row < row))
            right = (target_column > column) - (target_column < column)
            prefers_right = last == down if last else abs(target_column - column) > abs(target_row - row)
            first, second = (right, down) if prefers_right else (down, right)
            last = first if first and free[cell + first] else second
            self._slide(self._detour(cell, last))
            self._slide((-last,))

    def _detour(self, cell: int, side: int) -> list[int]:
        """Steps that take the blank to one side of a cell without crossing it."""
        blank, free, width = self._where[0], self._free, self._width
        rows, columns = (cell + side) // width - blank // width, (cell + side) % width - blank % width
        known = self._detours.setdefault((blank - cell, side), []) if abs(rows) + abs(columns) <= 2 else []
        if not known:
            down = [width if rows > 0 else -width] * abs(rows)
            right = [1 if columns > 0 else -1] * abs(columns)
            known += [down + right, right + down]
        for route in known:
            at = blank
            for step in route:
                at += step
                if at == cell or not free[at]:
                    break
            else:
                return route
        if abs(rows) + abs(columns) > 4:
            # Only the end of the way can be blocked, and searching all of it would take long.
            for route in known:
                cells = list(itertools.accumulate(route[:-3], initial=blank))
                if cell not in cells and all(free[each] for each in cells):
                    self._slide(route[:-3])
                    break
        route = self._route((cell + side).__eq__, [cell])
        known += [route] * (len(route) <= 4)
        return route

    def _route(self, is_end: Callable[[int], bool], avoided: Sequence[int] = ()) -> list[int]:
        def successors(cell: int) -> Iterator[tuple[int, int]]:
            return (
                (step, cell + step)
                for step in self._steps
                if self._free[cell + step] and cell + step not in avoided
            )

        return _shortest(self._where[0], successors, is_end)

    def _arrange(self, cells: list[int], tiles: list[int]) -> None:
        """Bring a few tiles home in the fewest moves within a few cells."""

        def successors(state: tuple[int, ...]) -> Iterator[tuple[int, tuple[int, ...]]]:
            blank, *others = state
            for step in self._steps:
                if blank + step in cells:
                    yield step, (blank + step, *(blank if cell == blank + step else cell for cell in others))

        homes = tuple(next(cell for cell in cells if self._goal[cell] == tile) for tile in tiles)
        self._slide(
            _shortest(
                tuple(self._where[tile] for tile in (0, *tiles)), successors, lambda state: state[1:] == homes
            )
        )

    def _slide(self, steps: Sequence[int]) -> None:
        board, where = self._board, self._where
        blank = where[0]
        for step in steps:
            tile = board[blank] = board[blank + step]
            where[tile] = blank
            blank += step
        board[blank], where[0] = 0, blank
        self._made += steps


def _shortest(
    start: State, successors: Callable[[State], Iterable[tuple[int, State]]], is_end: Callable[[State], bool]
) -> list[int]:
    """These searches see a few states each, too few to pay for arrays and the store of states."""
    came_from, waiting = {start: (0, start)}, deque([start])
    while not is_end(state := waiting.popleft()):
        for step, after in successors(state):
            if after not in came_from:
                came_from[after] = (step, state)
                waiting.append(after)
    route = []
    while state != start:
        step, state = came_from[state]
        route.append(step)
    return route[::-1]
