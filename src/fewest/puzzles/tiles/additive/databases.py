"""Additive tables in memory, and their arrays as the compiled code wants them."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from fewest.model.arrays import Array, Position
from fewest.model.table_sets import TableSource
from fewest.puzzles.tiles.additive.builder import build_table
from fewest.puzzles.tiles.additive.indexing import make_index
from fewest.puzzles.tiles.additive.kernel import PLACEMENTS, AdditiveData
from fewest.puzzles.tiles.additive.lookups import ROW, Slots, Trail, distances_after
from fewest.puzzles.tiles.additive.partitions import Partition, Pattern, pattern_of
from fewest.puzzles.tiles.additive.sizes import block_words, table_words
from fewest.puzzles.tiles.shape import Shape, cells_of, neighbours
from fewest.tables.memory import allocate


class AdditiveDatabases:
    """The tables of some partitions, loaded for one goal."""

    def __init__(
        self, shape: Shape, goal: Position, partitions: Sequence[Partition], source: TableSource, threads: int
    ) -> None:
        self.shape, self.goal, self.partitions, self.threads = shape, goal, partitions, threads
        self.groups = list(dict.fromkeys(group for partition in partitions for group in partition))
        placed = [pattern_of(shape, goal.index(0), group) for group in self.groups]
        patterns = list(dict.fromkeys(pattern for pattern, _ in placed))
        self._index = make_index(shape.upright, {pattern.size for pattern in patterns})

        starts = np.cumsum([0, *(table_words(shape, pattern.size) for pattern in patterns)])
        bits = allocate(starts[-1], np.int64)
        for pattern, table in zip(patterns, np.split(bits, starts[1:-1]), strict=True):
            source.obtain(pattern.name, partial(self._build, pattern, table, threads), into=table)

        turn, home = np.full((2, len(placed), ROW), -1, np.int8)
        turn[:, : shape.cells] = [turn for _, turn in placed]
        homes = np.argsort(goal)
        members = np.array(self.groups)[:, None] >> homes & 1
        home[:, : shape.cells] = np.where(members, turn[:, homes], -1)
        first_bits = np.array([starts[patterns.index(pattern)] * 64 for pattern, _ in placed])
        block_bits = np.array([block_words(pattern.size) * 64 for pattern, _ in placed])
        self._slots = Slots(self._index, bits, turn.ravel(), home.ravel(), first_bits, block_bits)
        slot_of = {group: slot for slot, group in enumerate(self.groups)}
        self._partition_slots = np.array(
            [[slot_of[group] for group in partition] for partition in partitions]
        )

    def _build(self, pattern: Pattern, table: Array, threads: int, report: Callable[[float], None]) -> Array:
        build_table(self._index, pattern, table, threads, report)
        return table

    def kernel_data(self, chosen: Sequence[int], steps: Array) -> AdditiveData:
        """What the kernel needs to search with these partitions, which it consults in this order."""
        used, places = np.unique(self._partition_slots[list(chosen)], return_inverse=True)
        every = self._slots
        turn, home = every.turn.reshape(-1, ROW)[used], every.home.reshape(-1, ROW)[used]
        slots = Slots(
            every.layout, every.bits, turn.ravel(), home.ravel(), every.start[used], every.block_bits[used]
        )
        slot_of = np.array(
            [
                partition[(home[partition] >= 0).argmax(axis=0)]
                for partition in places.reshape(len(chosen), -1)
            ]
        )
        board = PLACEMENTS + len(used)
        words = board + (self.shape.cells + 7) // 8
        return AdditiveData(slots, len(chosen), slot_of.astype(np.int8).ravel(), steps, board, words)

    def estimates_after(self, board: Array, paths: Array) -> Array:
        """`estimates[partition, path]` for the board that each path leads to. Sorted paths are quickest."""
        count, depths = len(self.groups), paths.shape[1] + 1
        distances, scratch = np.empty((len(paths), count), np.int16), np.empty((2, count), np.int64)
        trail = Trail(np.tile(board, (depths, 1)), *np.empty((2, depths, count), np.int64))
        distances_after(self._slots, neighbours(self.shape).ravel(), paths, distances, trail, scratch)
        return np.ascontiguousarray(distances.T)[self._partition_slots].sum(axis=1, dtype=np.int16)

    def name(self, partition: Partition) -> str:
        """A partition by its tiles, as in `1-7/8-15`."""
        groups = sorted(sorted(self.goal[cell] for cell in cells_of(group)) for group in partition)
        return "/".join(",".join(_runs(tiles)) for tiles in groups)


def _runs(tiles: list[int]) -> list[str]:
    firsts = [tile for tile in tiles if tile - 1 not in tiles]
    lasts = [tile for tile in tiles if tile + 1 not in tiles]
    return [
        f"{first}-{last}" if first < last else str(first) for first, last in zip(firsts, lasts, strict=True)
    ]
