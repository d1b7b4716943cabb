"""The tile heuristics that need no pattern database, as the textbook states them. None counts the blank."""

import bisect
from collections import deque
from collections.abc import Sequence
from functools import cached_property
from itertools import combinations

import numpy as np

from fewest.model.arrays import Array, Position
from fewest.puzzles.tiles.shape import OFF_BOARD, Shape, neighbours

Board = Sequence[int]


class Formulas:
    def __init__(self, shape: Shape, goal: Position) -> None:
        self.shape, self.goal = shape, goal
        self.homes = [goal.index(tile) for tile in range(shape.cells)]
        grid = np.arange(shape.cells).reshape(shape)
        self.lines: list[list[int]] = [*grid.tolist(), *grid.T.tolist()]
        clockwise = [*grid[0], *grid[:, -1], *grid[-1, ::-1], *grid[::-1, 0]]
        self.rim = [int(cell) for cell in dict.fromkeys(clockwise)]
        # By cell and tile.
        self.steps = [
            [shape.steps(cell, home) * bool(tile) for tile, home in enumerate(self.homes)]
            for cell in range(shape.cells)
        ]

    def misplaced(self, board: Board) -> int:
        return sum(tile not in (0, wanted) for tile, wanted in zip(board, self.goal, strict=True))

    def manhattan(self, board: Board) -> int:
        return sum(steps[tile] for steps, tile in zip(self.steps, board, strict=True))

    def linear_conflict(self, board: Board) -> int:
        """Manhattan distance, plus 2 for each tile that must leave its goal line to let the others pass.

        The most that can stay are the longest run already in order. Counting pairs would overestimate.
        """
        leaving = 0
        for line in self.lines:
            homes = [
                self.homes[board[cell]] for cell in line if board[cell] and self.homes[board[cell]] in line
            ]
            leaving += len(homes) - _longest_rising(homes)
        return self.manhattan(board) + 2 * leaving

    def one_tile(self, board: Board) -> int:
        """The moves that it really takes to bring the lowest misplaced tile home."""
        tile = next((tile for tile in range(1, len(board)) if board[self.homes[tile]] != tile), 0)
        return int(self.moves_to_fetch[tile, board.index(tile), board.index(0)])

    def reversed_pairs(self, board: Board) -> int:
        """Pairs of tiles on the rim, in both board and goal, whose clockwise order is the goal's reversed."""
        homes = (self.homes[board[cell]] for cell in self.rim if board[cell])
        places = [self.rim.index(home) for home in homes if home in self.rim]
        return sum(earlier > later for earlier, later in combinations(places, 2))

    def weighted(self, weights: Sequence[float], board: Board) -> float:
        terms = (self.misplaced, self.manhattan, self.reversed_pairs)
        return sum(weight * term(board) for weight, term in zip(weights, terms, strict=True) if weight)

    @cached_property
    def moves_to_fetch(self) -> Array:
        """By tile, its cell and the blank's cell, from a breadth-first search that fills this array itself."""
        cells, beside = self.shape.cells, neighbours(self.shape).tolist()
        table = np.zeros((cells, cells, cells), np.int64)
        for tile, home in enumerate(self.homes[1:], 1):
            found = {(home, blank): 0 for blank in range(cells) if blank != home}
            waiting = deque(found)
            while waiting:
                cell, blank = place = waiting.popleft()
                table[tile, cell, blank] = found[place]
                for source in beside[blank]:
                    after = (blank if source == cell else cell, source)
                    if source != OFF_BOARD and after not in found:
                        found[after] = found[place] + 1
                        waiting.append(after)
        return table


def _longest_rising(numbers: list[int]) -> int:
    ends: list[int] = []
    for number in numbers:
        place = bisect.bisect(ends, number)
        ends[place : place + 1] = [number]
    return len(ends)
