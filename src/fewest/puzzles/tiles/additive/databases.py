"""Additive tables in memory, and their arrays as the compiled code wants them."""

import math
from collections.abc import Callable, Sequence
from functools import cache, cached_property, partial

import numpy as np

from fewest.model.arrays import Array, Position, cells_of
from fewest.model.kernel import Reading
from fewest.model.table_sets import TableSource
from fewest.puzzles.tiles.additive.builder import build_table
from fewest.puzzles.tiles.additive.indexing import make_index
from fewest.puzzles.tiles.additive.kernel import PLACEMENTS, AdditiveData
from fewest.puzzles.tiles.additive.lookups import ROW, Slots, Trail, distances_after, distances_of
from fewest.puzzles.tiles.additive.partitions import (
    Partition,
    Pattern,
    partitions_from,
    pattern_of,
    ranked_partitions,
)
from fewest.puzzles.tiles.additive.sizes import block_words, table_words
from fewest.puzzles.tiles.shape import OFF_BOARD, Shape, neighbours
from fewest.tables.memory import allocate


class LoadedTables:
    """Tables end to end in memory. A table knows only its cells, so it serves many goals."""

    def __init__(self, shape: Shape, patterns: Sequence[Pattern], source: TableSource, threads: int) -> None:
        self.shape, self.source, self.threads = shape, source, threads
        self.index = make_index(shape.upright, {pattern.size for pattern in patterns})
        starts = np.cumsum([0, *(table_words(shape, pattern.size) for pattern in patterns)])
        self.bits = allocate(starts[-1], np.int64)
        self.first_bits = dict(zip(patterns, starts * 64, strict=False))
        for pattern, table in zip(patterns, np.split(self.bits, starts[1:-1]), strict=True):
            source.obtain(pattern.name, partial(self._build, pattern, table), into=table)
        self._partitions: dict[tuple[int, int], list[Partition]] = {}

    def _build(self, pattern: Pattern, table: Array, on_progress: Callable[[float], None]) -> Array:
        build_table(self.index, pattern, table, self.threads, self.source.card, on_progress)
        return table

    def partitions(self, home: int, groups: int) -> list[Partition]:
        """Those that the tables serve for a goal with its blank at `home`. There may be none."""
        if (home, groups) not in self._partitions:
            self._partitions[home, groups] = partitions_from(self.shape, home, self.first_bits, groups)
        return self._partitions[home, groups]


class AdditiveDatabases:
    """The tables of some partitions, laid over one goal."""

    def __init__(self, tables: LoadedTables, goal: Position, partitions: Sequence[Partition]) -> None:
        self.tables, self.shape, self.goal, self.partitions = tables, tables.shape, goal, partitions
        self.groups = list(dict.fromkeys(group for partition in partitions for group in partition))
        self._slots = _slots_for(tables, goal, self.groups)
        slot_of = {group: slot for slot, group in enumerate(self.groups)}
        self._partition_slots = [[slot_of[group] for group in partition] for partition in partitions]

    def towards(self, goal: Position, at_any_cost: bool) -> "AdditiveDatabases | None":
        """The same tables for another goal. If they cannot serve it, then `at_any_cost` smaller ones are built."""
        tables, home, groups = self.tables, goal.index(0), len(self.partitions[0])
        if partitions := tables.partitions(home, groups):
            return AdditiveDatabases(tables, goal, partitions)
        if not at_any_cost:
            return None
        # With a tile fewer in each group, they take a small share of the memory and the time.
        size = max(max(group.bit_count() for group in self.groups) - 1, 1)
        partition = ranked_partitions(self.shape, home, math.ceil((self.shape.cells - 1) / size))[0]
        patterns = list(dict.fromkeys(pattern_of(self.shape, home, group)[0] for group in partition))
        return AdditiveDatabases(
            LoadedTables(self.shape, patterns, tables.source, tables.threads), goal, [partition]
        )

    def kernel_data(self, chosen: Sequence[int], steps: Array) -> AdditiveData:
        """What the kernel needs to search with these partitions, which it consults in this order."""
        # A partition with fewer groups than another repeats some, which changes no look-up.
        most = max(len(self.partitions[each]) for each in chosen)
        slots_of = [np.resize(self._partition_slots[each], most) for each in chosen]
        used, places = np.unique(slots_of, return_inverse=True)
        every = self._slots
        turn, codes = every.turn.reshape(-1, ROW)[used], every.codes.reshape(-1, ROW * 4)[used]
        by_slot = (every.parities[used], every.start[used], every.block_bits[used])
        slots = Slots(every.layout, every.bits, turn.ravel(), codes.ravel(), *by_slot)
        # A tile is in one group of a partition, and the others have -1 for it.
        numbered = np.where(codes >= 0, np.arange(len(used))[:, None] << 8 | codes, 0)
        lookups = numbered[places.reshape(len(chosen), -1)].max(axis=1).astype(np.int32)
        board = PLACEMENTS + len(used)
        words = board + (self.shape.cells + 7) // 8
        return AdditiveData(slots, len(chosen), lookups.ravel(), steps, board, words)

    def estimates(self, chosen: Sequence[int], boards: Array) -> Array:
        """The greatest of these partitions' sums."""
        sums = [distances_of(self._slots, self._partition_slots[each], boards).sum(axis=0) for each in chosen]
        return np.max(sums, axis=0)

    def estimates_after(self, board: Array, paths: Array) -> Array:
        """`estimates[partition, path]` for the board that each path leads to. Sorted paths are quickest."""
        count, depths = len(self.groups), paths.shape[1] + 1
        distances, scratch = np.empty((len(paths), count), np.int16), np.empty((2, count), np.int64)
        trail = Trail(np.tile(board, (depths, 1)), *np.empty((2, depths, count), np.int64))
        distances_after(self._slots, neighbours(self.shape).ravel(), paths, distances, trail, scratch)
        return np.ascontiguousarray(distances.T)[self._slot_table].sum(axis=1, dtype=np.int16)

    def readings(self, boards: Array) -> dict[str, Reading]:
        slots = {
            pattern_of(self.shape, self.goal.index(0), group)[0].name: slot
            for slot, group in enumerate(self.groups)
        }
        distances = distances_of(self._slots, slots.values(), boards)
        # Search adds up the changes that a table tells of, so one that says too little misleads it too.
        homes, cells, columns = np.argsort(self.goal)[boards], np.arange(self.shape.cells), self.shape.columns
        steps = abs(homes // columns - cells // columns) + abs(homes % columns - cells % columns)
        return {
            name: Reading(values, least=(steps * (self.groups[slot] >> homes & 1)).sum(axis=1))
            for (name, slot), values in zip(slots.items(), distances, strict=True)
        }

    @cached_property
    def _slot_table(self) -> Array:
        return np.array(self._partition_slots)

    def name(self, partition: Partition) -> str:
        """A partition by its tiles, as in `1-7/8-15`."""
        groups = sorted(sorted(self.goal[cell] for cell in cells_of(group)) for group in partition)
        return "/".join(",".join(_runs(tiles)) for tiles in groups)


def _slots_for(tables: LoadedTables, goal: Position, groups: Sequence[int]) -> Slots:
    shape, index = tables.shape, tables.index
    patterns, turns = zip(*(pattern_of(shape, goal.index(0), group) for group in groups), strict=True)
    turn, homes = np.array(turns), np.argsort(goal)
    members = np.array(groups)[:, None] >> homes & 1 > 0
    ranks = np.argsort(np.argsort(np.where(members, turn[:, homes], ROW)))
    ways = np.array([_turned_ways(shape, each) for each in turns])
    codes = np.where(members[..., None], ranks[..., None] | ways[:, None] << 3, -1)
    block_bits = np.array([block_words(pattern.size) * 64 for pattern in patterns])
    first_blocks = index.first_blocks[[pattern.size for pattern in patterns]]
    padding = ((0, 0), (0, ROW - shape.cells))
    return Slots(
        index,
        tables.bits,
        turn=np.pad(turn, padding).astype(np.int8).ravel(),
        codes=np.pad(codes, (*padding, (0, 0)), constant_values=-1).astype(np.int8).ravel(),
        parities=np.array([(pattern.cells & index.dark).bit_count() & 1 for pattern in patterns], np.int8),
        start=np.array([tables.first_bits[pattern] for pattern in patterns]) - first_blocks * block_bits,
        block_bits=block_bits,
    )


@cache
def _turned_ways(shape: Shape, turn: tuple[int, ...]) -> list[int]:
    """By the blank's move: the way that the tile goes, as the table sees it."""
    ways = [0] * 4
    for (blank, move), source in np.ndenumerate(neighbours(shape)):
        if source != OFF_BOARD:
            ways[move] = neighbours(shape.upright)[turn[source]].tolist().index(turn[blank])
    return ways


def _runs(tiles: list[int]) -> list[str]:
    firsts = [tile for tile in tiles if tile - 1 not in tiles]
    lasts = [tile for tile in tiles if tile + 1 not in tiles]
    return [
        f"{first}-{last}" if first < last else str(first) for first, last in zip(firsts, lasts, strict=True)
    ]
