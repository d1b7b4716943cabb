"""The board under the textbook IDA*. Only the parent is pruned, and the blank tries up, left, right, down.

`state` starts with the board, a word a cell, and then has a frame for each depth. A frame carries a *sum*
over the tiles that is 0 only at the goal; an *estimator* turns a child's sum into its estimate.
"""

from typing import Any, NamedTuple

import numpy as np

from fewest.compiled.intrinsics import raw
from fewest.compiled.policy import implements
from fewest.engine.ida import textbook
from fewest.engine.ida.pruning import learn_automaton
from fewest.engine.ida.textbook import TextbookKernel
from fewest.model.arrays import Array, Path, Position
from fewest.model.kernel import NO_BOUND
from fewest.puzzles.tiles.shape import OFF_BOARD, Shape, neighbours, slides

ROW = 64
FRAMES = ROW
BLANK, CHOICES, SUM, ESTIMATE, CHILD_ESTIMATES = range(5)
FRAME = CHILD_ESTIMATES + 4
AT_ROOT = 4
"""In place of the last move."""

COUNT, CHOICE_WORDS = 4, 8


class TextbookTiles(NamedTuple):
    estimator: Any
    cells: int
    beside: Array
    # By the blank's cell and the last move: the moves to try, and at COUNT how many they are.
    choices: Array
    costs: Array  # By tile and cell: what it adds to the sum.
    changes: Array  # By the blank's cell, the move and the tile that slides: the change of the sum.


def estimate_board(estimator: Any, board: Array, blank: int, total: int) -> int:
    """The estimate of a board whose sum is `total`."""
    raise NotImplementedError("an estimator supplies this")


def estimate_child(estimator: Any, board: Array, frame: int, source: int, total: int, room: int) -> int:
    """The estimate after the tile on `source` slides. Above `room`, any lower bound above it will do."""
    raise NotImplementedError("an estimator supplies this")


class JustTheSum(NamedTuple):
    """Misplaced tiles or Manhattan distance, according to the costs."""

    unused: int = 0


@implements(estimate_board, JustTheSum)
def _sum_of_board(estimator: JustTheSum, board: Array, blank: int, total: int) -> int:
    return total


@implements(estimate_child, JustTheSum)
def _sum_of_child(estimator: JustTheSum, board: Array, frame: int, source: int, total: int, room: int) -> int:
    return total


@implements(textbook.set_up, TextbookTiles)
def set_up(data: TextbookTiles, state: Array, position: Array) -> int:
    total = blank = 0
    for cell in range(data.cells):
        state[cell] = position[cell]
        total += data.costs[state[cell] * ROW + cell]
        blank = blank if position[cell] else cell
    state[FRAMES + BLANK], state[FRAMES + SUM] = blank, total
    state[FRAMES + CHOICES] = (blank * 5 + AT_ROOT) * CHOICE_WORDS
    state[FRAMES + ESTIMATE] = estimate_board(data.estimator, state, blank, total)
    return state[FRAMES + ESTIMATE]


@implements(textbook.judge_children, TextbookTiles)
def judge_children(data: TextbookTiles, state: Array, depth: int, room: int) -> tuple[int, int, int]:
    choices, beside, changes = raw(data.choices), raw(data.beside), raw(data.changes)
    frame = FRAMES + depth * FRAME
    blank, first, total = state[frame + BLANK], state[frame + CHOICES], state[frame + SUM]
    fitting, least = 0, NO_BOUND
    for place in range(choices[first + COUNT]):
        move = choices[first + place]
        source = beside[blank * 4 + move]
        child_total = total + changes[(blank * 4 + move) * ROW + state[source]]
        estimate = estimate_child(data.estimator, state, frame, source, child_total, room)
        state[frame + CHILD_ESTIMATES + move] = estimate
        fitting |= (estimate <= room) << move
        least = min(least, NO_BOUND if estimate <= room else estimate)
    return fitting, choices[first + COUNT], least


@implements(textbook.descend, TextbookTiles)
def descend(data: TextbookTiles, state: Array, depth: int, move: int) -> bool:
    frame = FRAMES + depth * FRAME
    blank = state[frame + BLANK]
    source = raw(data.beside)[blank * 4 + move]
    tile = state[source]
    total = state[frame + SUM] + raw(data.changes)[(blank * 4 + move) * ROW + tile]
    state[blank], state[source] = tile, 0
    child = frame + FRAME
    state[child + BLANK], state[child + CHOICES] = source, (source * 5 + move) * CHOICE_WORDS
    state[child + SUM], state[child + ESTIMATE] = total, state[frame + CHILD_ESTIMATES + move]
    return total == 0


@implements(textbook.ascend, TextbookTiles)
def ascend(data: TextbookTiles, state: Array, depth: int) -> None:
    frame = FRAMES + depth * FRAME
    blank, source = state[frame + BLANK], state[frame + FRAME + BLANK]
    state[source], state[blank] = state[blank], 0


class TextbookTileKernel(TextbookKernel):
    """`costs[cell][tile]` must be 0 for the blank and for a tile at home, and above 0 elsewhere."""

    def __init__(
        self, shape: Shape, goal: Position, costs: Array, estimator: Any, name: str, unit_nodes: int
    ) -> None:
        self._shape, self._goal, self._beside = shape, goal, neighbours(shape)
        by_tile = np.zeros((ROW, ROW), np.int64)
        by_tile[: shape.cells, : shape.cells] = costs.T
        changes = by_tile.T[: shape.cells, None] - by_tile.T[self._beside]
        choices = np.zeros((shape.cells, 5, CHOICE_WORDS), np.int8)
        for blank, last in np.ndindex(shape.cells, 5):
            moves = self._moves(blank, last)
            choices[blank, last, : len(moves)], choices[blank, last, COUNT] = moves, len(moves)
        arrays = (self._beside.astype(np.int8), choices, by_tile, changes.astype(np.int8))
        data = TextbookTiles(estimator, shape.cells, *(array.ravel() for array in arrays))
        super().__init__(data, name, unit_nodes, words_per_depth=FRAMES // 2)

    def automaton(self) -> Array:
        return learn_automaton(self._beside, slides(self._shape, self._beside), longest=2)

    def is_goal(self, position: Array) -> bool:
        return tuple(position.tolist()) == self._goal

    def moves_after(self, position: Array, path: Path) -> int:
        blank, last, later = int(position.argmin()), AT_ROOT, 0
        for move in path:
            later += sum(other > move for other in self._moves(blank, last))
            blank, last = self._beside[blank, move], move
        return later

    def _moves(self, blank: int, last: int) -> list[int]:
        return [move for move in range(4) if self._beside[blank, move] != OFF_BOARD and move != 3 - last]
