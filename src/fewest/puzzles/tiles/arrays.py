"""Work on many boards, each in a row."""

import numpy as np

from fewest.model.arrays import END, Array
from fewest.puzzles.tiles.shape import OFF_BOARD

ROWS_IN_CACHE = 8192


class Slides:
    """What moves do, in either metric. Its arrays go by the blank's cell and the byte of a path."""

    def __init__(self, leads_to: Array, columns: int) -> None:
        cells, self._actions = leads_to.shape
        homes, sources = np.arange(cells)[:, None], np.full((cells, self._actions + 2), OFF_BOARD)
        sources[:, : self._actions], sources[:, -1] = leads_to, homes[:, 0]
        self._columns = np.minimum(
            np.arange(END + 1), self._actions
        )  # The last two: no such move, and `END`.
        self._columns[END] += 1
        self._is_legal = sources != OFF_BOARD
        self._reaches = np.where(self._is_legal, sources - homes, 0)
        # The tiles between the blank and the next cell of its row go by 1, and those of its column by a row.
        self._steps = np.sign(self._reaches) * np.where(sources // columns == homes // columns, 1, columns)
        self._are_single = np.array_equal(self._steps, self._reaches)

    def children(self, rows: Array) -> tuple[Array, Array]:
        (count, cells), actions = rows.shape, self._actions
        children, legal = np.repeat(rows, actions, axis=0), np.empty((count, actions), bool)
        for start in range(0, count, ROWS_IN_CACHE):
            part = slice(start, start + ROWS_IN_CACHE)
            blanks = np.flatnonzero(rows[part] == 0)  # Several times quicker than argmin.
            firsts = np.arange(0, len(blanks) * cells, cells)
            moves, holes = (blanks - firsts) * (actions + 2), blanks + firsts * (actions - 1)
            for action in range(actions):
                legal[part, action] = self._is_legal.take(moves + action)
                self._slide(children[start * actions :].ravel(), holes + action * cells, moves + action)
        return children.reshape(count, actions, cells), legal

    def play(self, rows: Array, paths: Array) -> tuple[Array, Array, Array]:
        """Each row after its path, whether that was legal, and the farthest tile that each move slid, or 0."""
        boards, firsts = rows.flatten(), np.arange(0, rows.size, rows.shape[1])
        blanks, legal = rows.argmin(axis=1), np.ones(len(rows), bool)
        tiles = np.empty(paths.T.shape, rows.dtype)
        for slid, column in zip(tiles, paths.T, strict=True):
            moves = blanks * (self._actions + 2) + self._columns.take(column)
            legal &= self._is_legal.take(moves)
            slid[:] = self._slide(boards, firsts + blanks, moves)
            blanks += self._reaches.take(moves)
        return boards.reshape(rows.shape), legal, tiles.T

    def _slide(self, cells: Array, holes: Array, moves: Array) -> Array:
        sources = holes + self._reaches.take(moves)
        farthest = cells.take(sources)
        if self._are_single:
            cells[holes] = farthest
        else:
            steps, ends = self._steps.take(moves), sources
            while len(going := np.flatnonzero(holes != ends)):
                holes, steps, ends = holes[going], steps[going], ends[going]
                cells[holes] = cells.take(holes + steps)
                holes = holes + steps
        cells[sources] = 0
        return farthest


def has_every_tile(rows: Array) -> Array:
    """Whether each row has each number below its length."""
    cells = rows.shape[1]
    if cells >= 64:
        return (np.sort(rows, axis=1) == np.arange(cells)).all(axis=1)
    # One bit for each tile is several times quicker than sorting. A number that is too high gets none.
    kind, seen = np.min_scalar_type((1 << cells) - 1), np.empty(len(rows), bool)
    for start in range(0, len(rows), ROWS_IN_CACHE):
        bits = np.left_shift(1, rows[start : start + ROWS_IN_CACHE].T.copy(), dtype=kind)
        seen[start : start + ROWS_IN_CACHE] = np.bitwise_or.reduce(bits) == (1 << cells) - 1
    return seen
