"""IDA* with Manhattan distance on a board of any size. It proves short solutions, and shortens long ones.

`state` has the board's rows, columns and blank, then each cell's tile as its home's row and column, then frames.
"""

from typing import NamedTuple

import numpy as np

from fewest.compiled.policy import implements, inline
from fewest.engine.ida import textbook
from fewest.engine.ida.textbook import TextbookKernel
from fewest.model.arrays import Array, Path, Position
from fewest.model.kernel import NO_BOUND, Beams, Iteration, Pace, Plan
from fewest.puzzles.tiles.shape import Shape

ROWS, COLUMNS, BLANK_ROW, BLANK_COLUMN, BOARD = range(5)
SUM, LAST_MOVE, FRAME = range(3)
HOME_SHIFT = 16
UNIT_NODES = 1_000_000
ROW_STEPS, COLUMN_STEPS = np.array([-1, 0, 0, 1]), np.array([0, -1, 1, 0])


class LargeBoard(NamedTuple):
    unused: int = 0


class LargeBoardKernel(TextbookKernel):
    deepest = 500

    def __init__(self, shape: Shape, goal: Position, beams: Beams | None = None) -> None:
        super().__init__(LargeBoard(), "manhattan", UNIT_NODES, FRAME, BOARD + shape.cells)
        self.pace = Pace(UNIT_NODES)  # Nobody compares its counts, so all threads may search.
        self._shape, self._goal, self._beams = shape, np.array(goal), beams
        rows, columns = np.divmod(np.argsort(goal), shape.columns)
        self._homes = rows << HOME_SHIFT | columns

    def encode(self, positions: Array) -> Array:
        shapes, blanks = np.tile(self._shape, (len(positions), 1)), positions.argmin(axis=1)
        return np.column_stack([shapes, *divmod(blanks, self._shape.columns), self._homes[positions]])

    def plan(self, iteration: Iteration) -> Plan:
        return Plan(self, beams=self._beams)

    def is_goal(self, position: Array) -> bool:
        return bool((position == self._goal).all())

    def moves_after(self, position: Array, path: Path) -> int:
        return 0


@inline
def _frame(state: Array, depth: int) -> int:
    return BOARD + state[ROWS] * state[COLUMNS] + depth * FRAME


@inline
def _steps(home: int, row: int, column: int) -> int:
    return abs((home >> HOME_SHIFT) - row) + abs((home & (1 << HOME_SHIFT) - 1) - column)


@inline
def _change(state: Array, move: int) -> int:
    row, column = state[BLANK_ROW] + ROW_STEPS[move], state[BLANK_COLUMN] + COLUMN_STEPS[move]
    home = state[BOARD + row * state[COLUMNS] + column]
    return _steps(home, state[BLANK_ROW], state[BLANK_COLUMN]) - _steps(home, row, column)


@inline
def _slide(state: Array, move: int) -> None:
    blank = BOARD + state[BLANK_ROW] * state[COLUMNS] + state[BLANK_COLUMN]
    state[blank] = state[blank + ROW_STEPS[move] * state[COLUMNS] + COLUMN_STEPS[move]]
    state[BLANK_ROW] += ROW_STEPS[move]
    state[BLANK_COLUMN] += COLUMN_STEPS[move]


@implements(textbook.set_up, LargeBoard)
def set_up(data: LargeBoard, state: Array, position: Array) -> int:
    for word in range(len(position)):
        state[word] = position[word]
    total = 0
    for row in range(state[ROWS]):
        for column in range(state[COLUMNS]):
            if row != state[BLANK_ROW] or column != state[BLANK_COLUMN]:
                total += _steps(state[BOARD + row * state[COLUMNS] + column], row, column)
    state[_frame(state, 0) + SUM], state[_frame(state, 0) + LAST_MOVE] = total, -1
    return total


@implements(textbook.judge_children, LargeBoard)
def judge_children(data: LargeBoard, state: Array, depth: int, room: int) -> tuple[int, int, int]:
    frame, fitting, tried, least = _frame(state, depth), 0, 0, NO_BOUND
    for move in range(4):
        row, column = state[BLANK_ROW] + ROW_STEPS[move], state[BLANK_COLUMN] + COLUMN_STEPS[move]
        if 0 <= row < state[ROWS] and 0 <= column < state[COLUMNS] and move != 3 - state[frame + LAST_MOVE]:
            total = state[frame + SUM] + _change(state, move)
            fitting |= (total <= room) << move
            least = min(least, NO_BOUND if total <= room else total)
            tried += 1
    return fitting, tried, least


@implements(textbook.descend, LargeBoard)
def descend(data: LargeBoard, state: Array, depth: int, move: int) -> bool:
    frame = _frame(state, depth)
    total = state[frame + FRAME + SUM] = state[frame + SUM] + _change(state, move)
    state[frame + FRAME + LAST_MOVE] = move
    _slide(state, move)
    return total == 0


@implements(textbook.ascend, LargeBoard)
def ascend(data: LargeBoard, state: Array, depth: int) -> None:
    _slide(state, 3 - state[_frame(state, depth + 1) + LAST_MOVE])
