"""The sets of additive tables for a board, from cheapest to strongest. Planning them needs no Numba."""

import math
from dataclasses import dataclass
from functools import cached_property, partial
from typing import TYPE_CHECKING

import numpy as np

from fewest.engine.ida.pruning import count_sequences
from fewest.model.arrays import Position
from fewest.model.table_sets import TableSource
from fewest.puzzles.tiles.additive.partitions import (
    Partition,
    Pattern,
    pattern_of,
    ranked_partitions,
    reflections,
)
from fewest.puzzles.tiles.additive.sizes import (
    LARGEST_GROUP,
    MOST_PARTITIONS,
    index_bytes,
    table_words,
)
from fewest.puzzles.tiles.shape import Shape, neighbours

if TYPE_CHECKING:
    from fewest.puzzles.tiles.additive.search import AdditiveKernel

LARGEST_TABLE = 1_000_000_000
FIRST_TIER_NODES = 2_000_000
CATALOGUE_TABLES = (16, 64, 128)
SMALLEST_CATALOGUE_BOARD = 17
"""Smaller boards are solved in less time than it takes to choose among partitions."""

MOST_REFLECTIONS = 4
LONGEST_PRUNED = 14
ENTRIES_PER_NODE = 13
NODES_PER_SEQUENCE = 10
BYTES_PER_SEQUENCE = 100


@dataclass(frozen=True)
class AdditiveTableSet:
    """The tables of some partitions, and an automaton that knows sequences of up to `pruned` moves."""

    shape: Shape
    goal: Position
    partitions: tuple[Partition, ...]
    pruned: int
    chooses: bool = True  # Whether the partitions are a catalogue to choose from, or are all consulted.
    loading_cost = 0

    @cached_property
    def patterns(self) -> list[Pattern]:
        groups = (group for partition in self.partitions for group in partition)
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

    def load(self, source: TableSource, threads: int) -> "AdditiveKernel":
        from fewest.puzzles.tiles.additive.databases import AdditiveDatabases, LoadedTables
        from fewest.puzzles.tiles.additive.pruning import learn_pruning, pack_steps
        from fewest.puzzles.tiles.additive.search import AdditiveKernel

        automaton = source.obtain(self.automaton_name, partial(learn_pruning, self.shape, self.pruned))
        steps = pack_steps(self.shape, automaton.view(np.int32).reshape(-1, 4))
        home = self.goal.index(0)
        first = reflections(self.shape, home, self.partitions[0])[:MOST_REFLECTIONS]
        tables = LoadedTables(self.shape, self.patterns, source, threads)
        others = []
        if self.partitions[1:] and self.chooses:
            others = [*self.partitions, *tables.partitions(home, len(first[0]))]
        elif self.partitions[1:]:
            images = (image for each in self.partitions for image in reflections(self.shape, home, each))
            first = list(dict.fromkeys([*self.partitions, *images]))[:MOST_PARTITIONS]
        databases = AdditiveDatabases(tables, self.goal, list(dict.fromkeys([*first, *others])))
        return AdditiveKernel(databases, range(len(first)), steps)

    @cached_property
    def _sequences(self) -> int:
        return count_sequences(neighbours(self.shape), self.pruned)[-1]


def additive_table_sets(shape: Shape, goal: Position, budget: int) -> list[AdditiveTableSet]:
    """One partition for each size of group that fits, and above the largest, ever more partitions."""
    tiles, home = shape.cells - 1, goal.index(0)
    table_sets: list[AdditiveTableSet] = []
    for groups in sorted({math.ceil(tiles / size) for size in range(1, LARGEST_GROUP + 1)}):
        table_bytes = table_words(shape, math.ceil(tiles / groups)) * 8
        if table_bytes > min(LARGEST_TABLE, budget):
            continue
        wide = not table_sets and shape.cells >= SMALLEST_CATALOGUE_BOARD
        partitions = ranked_partitions(shape, home, groups)
        table_set = with_pruning(shape, goal, (partitions[0],), budget)
        if table_set.peak_bytes > budget and groups < tiles:
            continue
        table_sets = [table_set, *(_catalogues(table_set, partitions, budget) if wide else table_sets)]
        if sum(table_set.costs.values()) <= FIRST_TIER_NODES:
            break
    return table_sets


def _catalogues(narrow: AdditiveTableSet, ranked: list[Partition], budget: int) -> list[AdditiveTableSet]:
    shape, home = narrow.shape, narrow.goal.index(0)
    largest = max(pattern.size for pattern in narrow.patterns)
    fitting = (budget - _working_bytes(shape, largest)) // (table_words(shape, largest) * 8)
    table_sets = [narrow]
    for most in CATALOGUE_TABLES:
        partitions, patterns = list(table_sets[-1].partitions), set(table_sets[-1].patterns)
        for partition in ranked:
            more = patterns | {pattern_of(shape, home, group)[0] for group in partition}
            if len(patterns) < len(more) <= min(most, fitting):
                partitions, patterns = [*partitions, partition], more
        if len(partitions) > len(table_sets[-1].partitions):
            table_sets.append(with_pruning(shape, narrow.goal, tuple(partitions), budget))
    return table_sets[1:]


def with_pruning(
    shape: Shape, goal: Position, partitions: tuple[Partition, ...], budget: int
) -> AdditiveTableSet:
    """Add the longest automaton that fits and costs at most a third of the table set."""
    for pruned in range(LONGEST_PRUNED, 0, -2):
        table_set = AdditiveTableSet(shape, goal, partitions, pruned)
        if (
            3 * table_set.costs[table_set.automaton_name] <= sum(table_set.costs.values())
            and table_set.peak_bytes <= budget
        ):
            break
    return table_set


def _working_bytes(shape: Shape, size: int) -> int:
    """The index, and the builder's two bitmaps."""
    return index_bytes(shape, size) + 2 * table_words(shape, size) * 8
