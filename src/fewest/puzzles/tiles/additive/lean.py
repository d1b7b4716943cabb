"""The node of a GPU, which computes more quickly than it copies. lean.cu expands it.

    words 0-1   as in kernel.py
    then        a bit for each slot: bit 1 of its distance
    then        the cell of each tile from 1, ten to a word
    then        the engine's path

It holds no placements, since a look-up works out its own from the cells of the group's tiles.
"""

from typing import NamedTuple

import numpy as np

from fewest.engine.ida.nodes import OWN_SHIFT
from fewest.model.arrays import Array
from fewest.puzzles.tiles.additive.indexing import PHASE_SHIFT
from fewest.puzzles.tiles.additive.kernel import CELL, CELL_BITS, PLACEMENTS, AdditiveData
from fewest.puzzles.tiles.additive.lookups import ROW, Slots
from fewest.puzzles.tiles.additive.sizes import LARGEST_GROUP

CELLS_PER_WORD = 10


class LeanData(NamedTuple):
    slots: Slots
    partitions: int
    lookups: Array
    steps: Array
    markup: int
    exact_moves: int
    members: Array  # By slot: a byte for each of its tiles, from the highest home down, and then zeros.
    tile_cells: int  # The word at which they start.
    words: int
    move_bits: int = 2
    branching: int = 4
    bound_step: int = 2
    scratch_words: int = 0


def lean_nodes(data: AdditiveData, nodes: Array) -> tuple[LeanData, Array]:
    codes, cells = data.slots.codes.reshape(-1, ROW, 4)[..., 0], data.slots.layout.cells
    tiles = np.argsort(-np.where(codes >= 0, codes & 7, -1))[:, :LARGEST_GROUP]
    members = _packed(tiles * (np.take_along_axis(codes, tiles, axis=1) >= 0), 8, 8, 0).ravel()

    boards = nodes[:, data.board : data.words].copy().view(np.uint8)[:, :cells]
    boards[np.arange(len(nodes)), nodes[:, 0] >> OWN_SHIFT & CELL] = 0
    bits = _packed(nodes[:, PLACEMENTS : data.board] >> PHASE_SHIFT + 1 & 1, 1, 64, 0)
    tile_cells = _packed(np.argsort(boards)[:, 1:], CELL_BITS, CELLS_PER_WORD, CELL)
    start = PLACEMENTS + bits.shape[1]
    shared = (data.slots, data.partitions, data.lookups, data.steps, data.markup, data.exact_moves)
    return (
        LeanData(*shared, members, start, start + tile_cells.shape[1]),
        np.column_stack([nodes[:, :PLACEMENTS], bits, tile_cells, nodes[:, data.words :]]),
    )


def _packed(rows: Array, bits: int, per_word: int, padding: int) -> Array:
    words = -(-rows.shape[1] // per_word)
    padded = np.pad(rows, ((0, 0), (0, words * per_word - rows.shape[1])), constant_values=padding)
    return padded.reshape(len(rows), words, per_word) @ (1 << bits * np.arange(per_word))
