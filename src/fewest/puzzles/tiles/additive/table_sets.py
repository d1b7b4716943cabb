"""The sets of additive tables for a board, from cheapest to strongest. Planning them needs no Numba."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property, partial

import numpy as np

from fewest.engine.ida.pruning import count_sequences
from fewest.model.arrays import Position
from fewest.model.kernel import Kernel
from fewest.model.puzzle import TableSource
from fewest.puzzles.tiles.shape import Shape, neighbours
from fewest.puzzles.tiles.additive.sizes import LARGEST_GROUP, block_count, mask_count, table_words
from fewest.puzzles.tiles.additive.partitions import Pattern, Split, pattern_of, ranked_splits, reflections, splits_from

LARGEST_TABLE = 1_000_000_000
FIRST_RUNG_NODES = 2_000_000
CATALOGUE_TABLES = (16, 64, 128)
SMALLEST_CATALOGUE_BOARD = 17
"""Smaller boards are solved in less time than it takes to choose among splits."""

MOST_REFLECTIONS = 4
LONGEST_PRUNED = 14
ENTRIES_PER_NODE = 13
NODES_PER_SEQUENCE = 10
BYTES_PER_SEQUENCE = 100


@dataclass(frozen=True)
class AdditiveRung:
    """The tables of some splits, and an automaton that knows sequences of up to `pruned` moves."""

    shape: Shape
    goal: Position
    splits: tuple[Split, ...]
    pruned: int

    @cached_property
    def patterns(self) -> list[Pattern]:
        groups = (group for split in self.splits for group in split)
        return list(dict.fromkeys(pattern_of(self.shape, self.goal.index(0), group)[0] for group in groups))

    @property
    def automaton_name(self) -> str:
        return f"tiles-{self.shape}-pruning-{self.pruned}"

    @cached_property
    def costs(self) -> dict[str, int]:
        tables = {
            each.name: table_words(self.shape, each.size) * 64 // ENTRIES_PER_NODE for each in self.patterns
        }
        return {self.automaton_name: self._sequences * NODES_PER_SEQUENCE, **tables}

    @property
    def peak_bytes(self) -> int:
        tables = sum(table_words(self.shape, pattern.size) * 8 for pattern in self.patterns)
        largest = max(pattern.size for pattern in self.patterns)
        return max(tables + _working_bytes(self.shape, largest), self._sequences * BYTES_PER_SEQUENCE)

    def load(self, source: TableSource, threads: int) -> Kernel:
        from fewest.puzzles.tiles.additive.databases import AdditiveTables
        from fewest.puzzles.tiles.additive.pruning import learn_pruning, pack_steps
        from fewest.puzzles.tiles.additive.search import AdditiveKernel

        automaton = source.obtain(self.automaton_name, partial(learn_pruning, self.shape, self.pruned))
        steps = pack_steps(self.shape, automaton.view(np.int32).reshape(-1, 4))
        home = self.goal.index(0)
        first = reflections(self.shape, home, self.splits[0])[:MOST_REFLECTIONS]
        splits = splits_from(self.shape, home, [*first, *self.splits]) if len(self.splits) > 1 else first
        tables = AdditiveTables(self.shape, self.goal, splits, source, threads)
        return AdditiveKernel(tables, range(len(first)), steps)

    @cached_property
    def _sequences(self) -> int:
        return count_sequences(neighbours(self.shape), self.pruned)[-1]


def additive_rungs(shape: Shape, goal: Position, budget: int) -> list[AdditiveRung]:
    """One split for each size of group that fits, and above the largest, ever more splits of that size."""
    tiles, home = shape.cells - 1, goal.index(0)
    rungs: list[AdditiveRung] = []
    for groups in sorted({math.ceil(tiles / size) for size in range(1, LARGEST_GROUP + 1)}):
        table_bytes = table_words(shape, math.ceil(tiles / groups)) * 8
        if table_bytes > min(LARGEST_TABLE, budget):
            continue
        wide = not rungs and shape.cells >= SMALLEST_CATALOGUE_BOARD
        splits = ranked_splits(shape, home, groups)
        rung = with_pruning(shape, goal, (splits[0],), budget)
        if rung.peak_bytes > budget and groups < tiles:
            continue
        rungs = [rung, *(_catalogues(rung, splits, budget) if wide else rungs)]
        if sum(rung.costs.values()) <= FIRST_RUNG_NODES:
            break
    return rungs


def _catalogues(narrow: AdditiveRung, ranked: list[Split], budget: int) -> list[AdditiveRung]:
    shape, home = narrow.shape, narrow.goal.index(0)
    largest = max(pattern.size for pattern in narrow.patterns)
    fitting = (budget - _working_bytes(shape, largest)) // (table_words(shape, largest) * 8)
    rungs = [narrow]
    for most in CATALOGUE_TABLES:
        splits, patterns = list(rungs[-1].splits), set(rungs[-1].patterns)
        for split in ranked:
            more = patterns | {pattern_of(shape, home, group)[0] for group in split}
            if len(patterns) < len(more) <= min(most, fitting):
                splits, patterns = [*splits, split], more
        if len(splits) > len(rungs[-1].splits):
            rungs.append(with_pruning(shape, narrow.goal, tuple(splits), budget))
    return rungs[1:]


def with_pruning(shape: Shape, goal: Position, splits: tuple[Split, ...], budget: int) -> AdditiveRung:
    """Add the longest automaton that fits and costs at most a third of the rung."""
    for pruned in range(LONGEST_PRUNED, 0, -2):
        rung = AdditiveRung(shape, goal, splits, pruned)
        if 3 * rung.costs[rung.automaton_name] <= sum(rung.costs.values()) and rung.peak_bytes <= budget:
            break
    return rung


def _working_bytes(shape: Shape, size: int) -> int:
    """The index, and the builder's two bitmaps and its graph of blocks."""
    index = mask_count(shape, size) * shape.cells * 4 + (8 << shape.cells // 2) + math.factorial(size) * 128
    return index + 2 * table_words(shape, size) * 8 + block_count(shape, size) * (16 * size + 24)


@dataclass(frozen=True)
class LargeBoardRung:
    shape: Shape
    goal: Position
    costs: Mapping[str, int] = field(default_factory=dict)
    peak_bytes: int = 0

    def load(self, source: TableSource, threads: int) -> Kernel:
        from fewest.puzzles.tiles.classic.large_boards import LargeBoardKernel

        return LargeBoardKernel(self.shape, self.goal)
