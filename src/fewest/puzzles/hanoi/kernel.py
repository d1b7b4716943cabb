"""Additive pattern databases for Hanoi (Felner, Korf and Hanan, 2004), and the children of a packed state.

A state has a field for each disc's peg, the smallest disc lowest. A move shifts one disc, so groups of discs can be
solved apart and their moves added. A group's fields are its place in its table.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from fewest.compiled.intrinsics import lowest_bit, raw
from fewest.compiled.policy import entry, implements, inline
from fewest.compiled.vectors import MATCHED, matches
from fewest.engine.frontier import sweep
from fewest.engine.frontier.sweep import PRUNED
from fewest.model.arrays import Array, Path, as_rows
from fewest.model.kernel import Pace, Reading
from fewest.model.table_sets import TableSource
from fewest.puzzles.hanoi.groups import Groups
from fewest.puzzles.hanoi.rules import HanoiRules
from fewest.system.workers import Workers
from fewest.tables.memory import allocate

UNREACHED, ENTRIES_PER_TASK = 255, 1 << 22
SHIFT, MASK, START, IS_LAST, GROUP = range(5)
"""The columns of a group. The last group of a split ends a sum."""
TOPS = 1
"""In the scratch space: by peg, the lowest bit of its top disc's field."""


class HanoiData(NamedTuple):
    pegs: int
    bits: int
    ones: int  # The lowest bit of each field.
    groups: Array
    tables: Array
    branching: int
    scratch_words: int
    narrow: tuple[int, ...] = (0,)
    words: int = 1


def _data(pegs: int, discs: int, groups: Array, tables: Array) -> HanoiData:
    bits = (pegs - 1).bit_length()
    ones = sum(1 << bits * disc for disc in range(discs))
    return HanoiData(pegs, bits, ones, groups, tables, pegs * (pegs - 1) // 2, TOPS + pegs)


def _packed(pegs: int, rows: Array) -> Array:
    return rows @ (1 << (pegs - 1).bit_length() * np.arange(rows.shape[1]))


@dataclass(frozen=True)
class HanoiPacking:
    rules: HanoiRules
    data: HanoiData
    start: Array
    goal: Array
    estimate: int | None

    def states_of(self, words: Array) -> Array:
        bits = self.data.bits
        return (words >> bits * np.arange(len(self.rules.goal)) & (1 << bits) - 1).astype(np.uint8)

    def path_along(self, way: Array) -> Path:
        rows = self.states_of(way)
        moved = rows[:-1] != rows[1:]
        return tuple(
            map(self.rules.pairs.index, zip(rows[:-1][moved].tolist(), rows[1:][moved].tolist(), strict=True))
        )


class HanoiKernel:
    pace = Pace(400_000)

    def __init__(self, chosen: Groups, source: TableSource, threads: int) -> None:
        self._rules, self.heuristic, pegs = chosen.rules, chosen.title, chosen.rules.pegs
        sizes, bits = chosen.sizes, (pegs - 1).bit_length()
        starts = dict(zip(sizes, np.cumsum([0, *sizes.values()]).tolist(), strict=False))
        tables, groups, self._names = allocate(sum(sizes.values()), np.uint8), [], []
        for name, goal in chosen.goals.items():
            table = tables[starts[name] : starts[name] + sizes[name]]
            source.obtain(name, partial(_build, pegs, goal, table, threads), into=table)
        for split in chosen.splits:
            for discs in split:
                self._names.append(name := chosen.name_of(discs))
                groups.append(
                    [bits * discs.start, (1 << bits * len(discs)) - 1, starts[name], discs is split[-1]]
                )
        self._data = _data(pegs, len(self._rules.goal), np.array(groups).ravel(), tables)

    def estimates(self, positions: Array) -> Array:
        ends = np.flatnonzero(self._data.groups[IS_LAST::GROUP]) + 1
        return np.max(
            [part.sum(axis=1) for part in np.split(self._values(positions), ends[:-1], axis=1)], axis=0
        )

    def readings(self, positions: Array) -> Mapping[str, Reading]:
        return dict(zip(self._names, map(Reading, self._values(positions).T), strict=True))

    def packing(self, position: Array) -> HanoiPacking:
        start, goal = (
            _packed(self._rules.pegs, rows) for rows in (position[None], as_rows([self._rules.goal]))
        )
        return HanoiPacking(
            self._rules, self._data, start, np.r_[-1, goal], int(self.estimates(position[None])[0])
        )

    def _values(self, positions: Array) -> Array:
        shifts, masks, starts, _ = self._data.groups.reshape(-1, GROUP).T
        return self._data.tables[
            starts + (_packed(self._rules.pegs, positions)[:, None] >> shifts & masks)
        ].astype(np.int64)


def _build(
    pegs: int, goal: tuple[int, ...], table: Array, threads: int, report: Callable[[float], None]
) -> Array:
    """Breadth-first search that finds each layer by looking through the table."""
    data, reached = _data(pegs, len(goal), np.zeros(0, np.int64), table), 0
    table[:] = UNREACHED
    table[_packed(pegs, as_rows([goal]))] = 0

    def spread(distance: int, start: int) -> int:
        stop, tops = min(start + ENTRIES_PER_TASK, len(table)), np.zeros(data.scratch_words, np.int64)
        return _spread(data, start, stop, distance, tops)

    with Workers(threads) as workers:
        for distance in range(
            UNREACHED - 1
        ):  # Whatever is farther is then at least as far as its entry says.
            reached += sum(workers.map(partial(spread, distance), range(0, len(table), ENTRIES_PER_TASK)))
            report(reached / pegs ** len(goal))
            if reached == pegs ** len(goal):
                break
    return table


@inline
def _find_tops(data: HanoiData, state: int, tops: Array) -> None:
    """An empty peg gets 64."""
    for peg in range(data.pegs):
        others = state ^ peg * data.ones
        others |= others >> 1 | others >> data.bits - 1
        tops[TOPS + peg] = lowest_bit(~others & data.ones)


@inline
def _after(state: int, tops: Array, one: int, other: int) -> int:
    """Between two pegs, only the smaller top disc can move. If both are empty, the state stays."""
    top = min(tops[TOPS + one], tops[TOPS + other])
    return state ^ ((one ^ other) << (top & 63)) * (top < 64)


@entry
def _spread(data: HanoiData, start: int, stop: int, distance: int, scratch: Array) -> int:
    """Return how many entries lie at the distance. Threads that race write the same byte."""
    table, tops, count = raw(data.tables), raw(scratch), 0
    for first in range(start, stop, MATCHED):
        found = matches(data.tables, first, distance)
        while found:
            state, found, count = first + lowest_bit(found), found & found - 1, count + 1
            _find_tops(data, state, tops)
            for one in range(1, data.pegs):
                for other in range(one):
                    child = _after(state, tops, one, other)
                    table[child] = min(table[child], distance + 1)
    return count


@implements(sweep.add_children, HanoiData)
def add_children(
    data: HanoiData, states: Array, at: int, left: int, out: Array, top: int, space: Array
) -> int:
    state, groups, tables = raw(states)[at], raw(data.groups), raw(data.tables)
    children, scratch = raw(out), raw(space)
    _find_tops(data, state, scratch)
    for one in range(1, data.pegs):
        for other in range(one):
            child, total, highest = _after(state, scratch, one, other), 0, 0
            for group in range(0, len(data.groups), GROUP):
                total += tables[
                    groups[group + START] + (child >> groups[group + SHIFT] & groups[group + MASK])
                ]
                highest, total = max(highest, total), total * (1 - groups[group + IS_LAST])
            children[top] = child
            top += (highest <= left) & (child != state)
            scratch[PRUNED] |= highest > left
    return top
