"""Small views of the cube with move tables, and distance tables over pairs of them.

A *location* is where a piece is and how it is turned: a byte of the inverse cube, plus `EDGE` for an edge.
A coordinate numbers the ways in which some pieces can lie.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from fewest.compiled.intrinsics import raw
from fewest.compiled.policy import entry
from fewest.model.arrays import Array
from fewest.model.table_sets import TableSource
from fewest.puzzles.cube.cubies import (
    FIRST_OF_KIND,
    IDENTITY,
    MOVE_CUBES,
    ORIENTATIONS,
    PIECE,
    TURNED,
    invert,
)
from fewest.system.workers import Workers
from fewest.tables.memory import allocate

EDGE = 64
KEY_BITS = 6
MOVE_COUNT = len(MOVE_CUBES)
UNREACHED = 255
ENTRIES_PER_TASK = 1 << 20


def locations_of(cubes: Array) -> Array:
    return invert(cubes) + FIRST_OF_KIND // 8 * EDGE


HOME = locations_of(IDENTITY)


def _moved_locations() -> Array:
    table = np.zeros((2 * EDGE, MOVE_COUNT), np.int64)
    for slot, after in enumerate(locations_of(MOVE_CUBES).T):
        for turned in range(0, TURNED * ORIENTATIONS[slot], TURNED):
            table[HOME[slot] + turned] = after // EDGE * EDGE + (after % EDGE + turned) % (
                TURNED * ORIENTATIONS[slot]
            )
    return table


MOVED = _moved_locations()
"""By location and move."""


@dataclass
class Coordinate:
    """`table[value, move]` is the value after one of `moves`. Values rise with their `keys`."""

    pieces: Sequence[int]
    ordered: bool
    oriented: bool
    moves: Sequence[int] = range(MOVE_COUNT)

    def __post_init__(self) -> None:
        # Rows that differ may be one value, so this compares keys, and does without the store of states.
        found = level = HOME[None, list(self.pieces)]
        self.keys = self._keys(found)
        while len(level):
            level = MOVED[level][..., list(self.moves)].transpose(0, 2, 1).reshape(-1, len(self.pieces))
            keys, first = np.unique(self._keys(level), return_index=True)
            new = ~np.isin(keys, self.keys, assume_unique=True)
            level = level[first[new]]
            found, self.keys = np.concatenate([found, level]), np.concatenate([self.keys, keys[new]])
        found, self.keys = found[np.argsort(self.keys)], np.sort(self.keys)
        self.table = np.zeros((len(found), MOVE_COUNT), np.uint16)
        for move in self.moves:
            self.table[:, move] = np.searchsorted(self.keys, self._keys(MOVED[found, move]))

    def __len__(self) -> int:
        return len(self.keys)

    def of(self, locations: Array) -> Array:
        return np.searchsorted(self.keys, self._keys(locations[..., list(self.pieces)]))

    def _keys(self, locations: Array) -> Array:
        kept = locations & (EDGE - 1 if self.oriented else PIECE)
        return (kept << KEY_BITS * np.arange(len(self.pieces)) if self.ordered else 1 << kept).sum(axis=-1)


def pair_table(
    name: str,
    first: Coordinate,
    second: Coordinate,
    source: TableSource,
    threads: int,
    into: Array | None = None,
) -> Array:
    """The distance of every pair of values, a byte each, in the moves of `second`."""
    table = allocate(len(first) * len(second), np.uint8) if into is None else into
    return source.obtain(name, partial(_build_pairs, first, second, table, threads), into=table)


def _build_pairs(
    first: Coordinate, second: Coordinate, table: Array, threads: int, on_progress: Callable[[float], None]
) -> Array:
    table[:] = UNREACHED
    table[first.of(HOME) * len(second) + second.of(HOME)] = 0
    tasks = np.array_split(np.arange(len(first)), len(table) // ENTRIES_PER_TASK + 1)
    columns, moves = np.ascontiguousarray(second.table.T), np.array(second.moves)
    counts = [1]
    with Workers(threads) as workers:
        while counts[-1]:
            advance = partial(
                _advance, table, first.table, columns, moves, len(counts), counts[-1] > len(table) // 100
            )
            counts.append(sum(workers.map(advance, tasks)))
            on_progress(sum(counts) / len(table))
    return table


@entry
def _advance(
    table: Array, first: Array, columns: Array, moves: Array, distance: int, pull: bool, rows: Array
) -> int:
    """Push from a small frontier, or pull from a large one. Threads that race write the same byte.

    Return about how many entries are new: a race may count one twice, but never none.
    """
    values, width, reached = raw(table), columns.shape[1], 0
    sought, beside = (UNREACHED, distance - 1) if pull else (distance - 1, UNREACHED)
    for row in rows:
        for column in range(width):
            if values[row * width + column] == sought:
                for move in moves:
                    neighbour = first[row, move] * width + columns[move, column]
                    if values[neighbour] == beside:
                        values[row * width + column if pull else neighbour] = distance
                        reached += 1
                        if pull:
                            break
    return reached
