"""Compiled loops over many boards, each in a row."""

import numpy as np

from fewest.compiled.intrinsics import raw
from fewest.compiled.policy import entry
from fewest.model.arrays import Array
from fewest.puzzles.tiles.shape import OFF_BOARD


def children_of_boards(rows: Array, leads_to: Array, columns: int) -> tuple[Array, Array]:
    cells, actions = leads_to.shape
    children = np.empty((len(rows), actions, cells), rows.dtype)
    legal = np.empty((len(rows), actions), bool)
    # The tiles between the blank and the next cell of its row go by 1, and those of its column by a row.
    blanks = np.arange(cells)[:, None]
    steps = np.sign(leads_to - blanks) * np.where(leads_to // columns == blanks // columns, 1, columns)
    _slide_each(np.require(rows, requirements=["C", "W"]).ravel(), leads_to, steps, children.ravel(), legal)
    return children, legal


def has_every_tile(rows: Array) -> Array:
    """Whether each row has each number below its length."""
    sound = np.empty(len(rows), bool)
    _find_every_tile(rows.ravel(), np.full(rows.shape[1] + 1, -1), sound)
    return sound


@entry
def _slide_each(rows: Array, leads_to: Array, steps: Array, children: Array, legal: Array) -> None:
    (cells, actions), boards, after = leads_to.shape, raw(rows), raw(children)
    for row in range(len(legal)):
        start, blank = row * cells, 0
        for cell in range(cells):
            blank += cell * (boards[start + cell] == 0)
        for action in range(actions):
            child, source = (row * actions + action) * cells, leads_to[blank, action]
            for cell in range(cells):
                after[child + cell] = boards[start + cell]
            legal[row, action] = source != OFF_BOARD
            cell, source = blank, blank if source == OFF_BOARD else source
            while cell != source:
                after[child + cell] = boards[start + cell + steps[blank, action]]
                cell += steps[blank, action]
            after[child + source] = 0


@entry
def _find_every_tile(rows: Array, last_seen: Array, sound: Array) -> None:
    cells, tiles, seen = len(last_seen) - 1, raw(rows), raw(last_seen)
    for row in range(len(sound)):
        is_spoilt, seen[cells] = False, row
        for cell in range(cells):
            tile = min(tiles[row * cells + cell], cells)
            is_spoilt |= seen[tile] == row
            seen[tile] = row
        sound[row] = not is_spoilt
