"""Expands a block of boards whose tiles have costs.

word 0      the engine's 32 bits | the pruning automaton's state
word 1      the Manhattan distance, with each tile's steps times its cost
then        the board, a byte for each cell
then        for each partition the sum of its entries, and for each of its groups the entry (8 bits) | the placement
then        the engine's path
"""

import math
import threading
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from fewest.compiled.intrinsics import popcount, raw, raw_bytes
from fewest.compiled.policy import implements, inline
from fewest.engine.ida import nodes
from fewest.engine.ida.block_kernel import BlockKernel
from fewest.engine.ida.nodes import (
    ANY_MOVE,
    LARGEST_BLOCK,
    OWN_SHIFT,
    moves_left,
    prefetch_each,
    push_child,
    spend,
)
from fewest.engine.ida.pruning import contexts_of, learn_automaton
from fewest.model.arrays import Array
from fewest.model.kernel import Reading
from fewest.model.table_sets import TableSource
from fewest.model.traits import bound_step
from fewest.puzzles.tiles.additive.indexing import (
    BLOCK,
    BLOCK_SHIFT,
    ORDER,
    Index,
    after_slide,
    make_index,
    placement_at,
    slide_at,
)
from fewest.puzzles.tiles.heavy.builder import build_table
from fewest.puzzles.tiles.heavy.groups import Group, Groups
from fewest.puzzles.tiles.shape import slides
from fewest.system.workers import Workers
from fewest.tables.memory import allocate

MANHATTAN, BOARD, ENTRY_SHIFT = 1, 2, 48
PLACEMENT = (1 << ENTRY_SHIFT) - 1

WORD, RANK, SUM, START, ORDERS, LOOKUP = 0, 1, 2, 3, 4, 8
"""By partition and tile: the word of its group, its rank there, the word of the sum, where block 0 of the table would
lie, and the entries of a block. A tile that the goal ignores has no word."""

MOST = 4 * LARGEST_BLOCK + 1
ALIVE, ADDRESS, PARENT, TILE, MOVE, SLACK, MOVED = (column * MOST for column in range(7))
"""Columns of the scratch space. The first two go by place among the survivors, and the others by candidate. Its slack
is what its entries may add up to. `MOVED` has its group's next word, in a column for each partition."""

SAME_COST_UP_TO = 6
"""Up to this length, the only sequences that do the same are the two halves of a 2x2 cycle. Those cost the same."""


class HeavyData(NamedTuple):
    layout: Index
    tables: Array
    lookups: Array
    costs: Array  # By tile.
    distances: Array  # By tile and cell, times the cost.
    wanted: Array  # By cell: the tile of the goal, or -1.
    automaton: Array
    blanks: Array  # By state of the automaton.
    partitions: int
    least_cost: int
    words: int
    bound_step: int
    scratch_words: int
    move_bits: int = 2
    branching: int = 4


class HeavyKernel(BlockKernel):
    deepest = 30_000

    def __init__(self, groups: Groups, data: HeavyData) -> None:
        super().__init__(data, groups.title, 600_000)
        self._groups, self._data = groups, data

    def encode(self, positions: Array) -> Array:
        return positions.astype(np.uint8)

    def exhaustive(self) -> "HeavyKernel":
        return HeavyKernel(self._groups, self._data._replace(**_pruning(self._groups, 2)))

    def readings(self, positions: Array) -> Mapping[str, Reading]:
        groups, cells, roots = self._groups, np.argsort(positions), self.roots(positions, 0)
        distances = self._data.distances.reshape(cells.shape[1], -1)
        words = self._data.lookups.reshape(len(groups.partitions), -1, LOOKUP)[:, :, WORD]
        return {
            groups.names[group]: Reading(
                2 * (roots[:, own[group[0]]] >> ENTRY_SHIFT) + distances[group, cells[:, group]].sum(axis=1)
            )
            for partition, own in zip(groups.partitions, words, strict=True)
            for group in partition
        }


def load_kernel(groups: Groups, source: TableSource, threads: int) -> HeavyKernel:
    rules, cells = groups.rules, groups.rules.shape.cells
    counted = np.isin(range(cells), [0, *rules.ignored], invert=True) * rules.costs
    steps = np.array(
        [[rules.shape.steps(home, cell) for cell in range(cells)] for home in np.argsort(rules.goal)]
    )
    away = (steps[:, rules.leads_to] > steps[:, :, None]) * counted[:, None, None]
    index = make_index(rules.shape, set(map(len, groups.names)))
    ends = np.cumsum([*map(groups.entries, groups.names)])
    memory = allocate(ends[-1], np.uint8)
    _obtain(
        groups,
        index,
        dict(zip(groups.names, np.split(memory, ends[:-1]), strict=True)),
        away,
        source,
        threads,
    )

    starts = dict(zip(groups.names, [0, *ends[:-1]], strict=True))
    lookups, word = np.zeros((len(groups.partitions), cells, LOOKUP), np.int64), BOARD + -(-cells // 8)
    for partition, own in zip(groups.partitions, lookups, strict=True):
        own[:, SUM] = word
        for group in partition:
            tiles, word = list(group), word + 1
            orders = own[tiles, ORDERS] = math.factorial(len(tiles))
            own[tiles, WORD], own[tiles, RANK] = word, range(len(tiles))
            own[tiles, START] = starts[group] - index.first_blocks[len(tiles)] * orders
        word += 1
    data = HeavyData(
        index,
        memory,
        lookups.ravel(),
        np.array(rules.costs),
        (steps * counted[:, None]).ravel(),
        np.where(np.isin(rules.goal, list(rules.ignored)), -1, rules.goal),
        **_pruning(groups, SAME_COST_UP_TO),
        partitions=len(groups.partitions),
        least_cost=min(rules.costs[1:]),
        words=word,
        bound_step=bound_step(rules.traits),
        scratch_words=MOVED + len(groups.partitions) * MOST,
    )
    return HeavyKernel(groups, data)


def _obtain(
    groups: Groups, index: Index, tables: dict[Group, Array], away: Array, source: TableSource, threads: int
) -> None:
    """Each thread builds whole tables. A stronger tier shares some with the last, and those are only read."""
    rules, stopped = groups.rules, threading.Event()

    def check() -> None:
        if stopped.is_set():
            raise KeyboardInterrupt

    def build_one(group: Group, *_report: object) -> Array:
        homes = list(map(rules.goal.index, group))
        build_table(index, tables[group], homes, groups.blanks(group), away[list(group)], check)
        return tables[group]

    stored = set(source.names())
    missing = [group for group in tables if groups.names[group] not in stored]
    for group in tables:
        if group not in missing:
            source.obtain(groups.names[group], partial(build_one, group), into=tables[group])

    def build(report: Callable[[float], None]) -> Sequence[Array]:
        with Workers(threads) as workers:
            try:
                for done, _ in enumerate(workers.map(build_one, missing), 1):
                    report(done / len(missing))
            finally:
                stopped.set()
        return list(named.values())

    named = {groups.names[group]: tables[group] for group in missing}
    source.obtain_parts(f"tiles-heavy-{rules.shape}-{groups.size}", named, build)


def _pruning(groups: Groups, longest: int) -> dict[str, Any]:
    leads_to = groups.rules.leads_to
    automaton = learn_automaton(leads_to, slides(groups.rules.shape, leads_to), longest)
    return {"automaton": automaton.ravel(), "blanks": contexts_of(automaton, leads_to)}


@inline
def _is_solved(data: HeavyData, board: Array, node: int) -> bool:
    is_solved = True
    for cell in range(len(data.wanted)):
        is_solved &= (data.wanted[cell] < 0) | (board[8 * (node + BOARD) + cell] == data.wanted[cell])
    return is_solved


@inline
def _address(data: HeavyData, lookup: int, placement: int) -> int:
    lookups = raw(data.lookups)
    block = placement >> BLOCK_SHIFT & BLOCK
    return lookups[lookup + START] + block * lookups[lookup + ORDERS] + (placement & ORDER)


@implements(nodes.plant_root, HeavyData)
def plant_root(data: HeavyData, position: Array, node: Array) -> int:
    cells, board, lookups = len(data.wanted), raw_bytes(node), raw(data.lookups)
    blank = highest = 0
    for word in range(data.words):
        node[word] = 0
    for cell in range(cells):
        tile = board[8 * BOARD + cell] = position[cell]
        blank += cell * (tile == 0)
        node[MANHATTAN] += data.distances[tile * cells + cell]
    node[0] = blank << OWN_SHIFT
    for lookup in range(0, len(data.lookups), LOOKUP):
        word, total, first = lookups[lookup + WORD], lookups[lookup + SUM], lookup - lookup % (cells * LOOKUP)
        if word and lookups[lookup + RANK] == 0:
            occupied = ranks = 0
            for cell in range(cells):
                if lookups[first + position[cell] * LOOKUP + WORD] == word:
                    ranks |= lookups[first + position[cell] * LOOKUP + RANK] << 3 * popcount(occupied)
                    occupied |= 1 << cell
            placement = placement_at(data.layout, occupied, blank, ranks)
            value = np.int64(data.tables[_address(data, lookup, placement)])
            node[word] = placement | value << ENTRY_SHIFT
            node[total] += value
            highest = max(highest, node[total])
    return max(node[MANHATTAN] + 2 * highest, data.least_cost * (not _is_solved(data, board, 0)))


@implements(nodes.expand, HeavyData)
def expand(
    data: HeavyData, block: Array, count: int, width: int, only: int, stack: Array, top: int, scratch: Array
) -> tuple[int, int]:
    columns = raw(scratch)
    alive, generated = _list_moves(data, block, count, width, only, columns)
    for partition in range(data.partitions):
        _locate_entries(data, raw(block), alive, partition, columns)
        prefetch_each(data.tables, columns, ADDRESS, ADDRESS + alive, 0)
        alive = _keep_within_slack(data, raw(block), alive, partition, columns)
    return _push_survivors(data, raw(block), alive, columns, stack, top, width), generated


@inline
def _list_moves(
    data: HeavyData, block: Array, count: int, width: int, only: int, columns: Array
) -> tuple[int, int]:
    """The candidates are those that Manhattan distance leaves."""
    parents, boards, distances, cells = raw(block), raw_bytes(block), raw(data.distances), len(data.wanted)
    alive = generated = 0
    for node in range(0, count * width, width):
        state, left = parents[node] >> OWN_SHIFT, moves_left(parents[node]) - parents[node + MANHATTAN]
        blank = raw(data.blanks)[state]
        for move in range(4):
            is_tried = (raw(data.automaton)[4 * state + move] >= 0) & ((only == ANY_MOVE) | (only == move))
            source = max(raw(data.layout.neighbours)[4 * blank + move], 0)
            tile = np.int64(boards[8 * (node + BOARD) + source])
            gain = distances[tile * cells + source] - distances[tile * cells + blank]
            slack = left - raw(data.costs)[tile] + gain
            columns[ALIVE + alive], columns[PARENT + alive], columns[TILE + alive] = alive, node, tile
            columns[MOVE + alive], columns[SLACK + alive] = move, slack >> 1
            alive, generated = alive + (is_tried & (slack >= 0)), generated + is_tried
    return alive, generated


@inline
def _lookup_of(data: HeavyData, partition: int, tile: int) -> int:
    return (partition * len(data.wanted) + tile) * LOOKUP


@inline
def _locate_entries(data: HeavyData, parents: Array, alive: int, partition: int, columns: Array) -> None:
    index, lookups = data.layout, raw(data.lookups)
    for place in range(alive):
        candidate, columns[ADDRESS + place] = columns[ALIVE + place], 0
        lookup = _lookup_of(data, partition, columns[TILE + candidate])
        if lookups[lookup + WORD]:
            placement = parents[columns[PARENT + candidate] + lookups[lookup + WORD]]
            code = lookups[lookup + RANK] | 3 - columns[MOVE + candidate] << 3  # The tile goes the other way.
            moved = (
                after_slide(index, placement, raw(index.slides)[slide_at(index, placement, code)]) & PLACEMENT
            )
            columns[MOVED + partition * MOST + candidate] = moved
            columns[ADDRESS + place] = _address(data, lookup, moved)


@inline
def _sum_after(data: HeavyData, parents: Array, node: int, lookup: int, moved: int) -> int:
    word, total = raw(data.lookups)[lookup + WORD], parents[node + raw(data.lookups)[lookup + SUM]]
    return total + ((moved >> ENTRY_SHIFT) - (parents[node + word] >> ENTRY_SHIFT) if word else 0)


@inline
def _keep_within_slack(data: HeavyData, parents: Array, alive: int, partition: int, columns: Array) -> int:
    kept, moved = 0, MOVED + partition * MOST
    for place in range(alive):
        candidate = columns[ALIVE + kept] = columns[ALIVE + place]
        columns[moved + candidate] |= np.int64(raw(data.tables)[columns[ADDRESS + place]]) << ENTRY_SHIFT
        lookup = _lookup_of(data, partition, columns[TILE + candidate])
        total = _sum_after(data, parents, columns[PARENT + candidate], lookup, columns[moved + candidate])
        kept += total <= columns[SLACK + candidate]
    return kept


@inline
def _push_survivors(
    data: HeavyData, parents: Array, alive: int, columns: Array, stack: Array, top: int, width: int
) -> int:
    children, boards, lookups = raw(stack), raw_bytes(stack), raw(data.lookups)
    distances = raw(data.distances)
    for place in range(alive):
        candidate, child = columns[ALIVE + place], top * width
        node, tile, move = columns[PARENT + candidate], columns[TILE + candidate], columns[MOVE + candidate]
        state, row = parents[node] >> OWN_SHIFT, tile * len(data.wanted)
        blank = raw(data.blanks)[state]
        source = raw(data.layout.neighbours)[4 * blank + move]
        push_child(data, parents, node, children, child, width, move, raw(data.automaton)[4 * state + move])
        boards[8 * (child + BOARD) + blank], boards[8 * (child + BOARD) + source] = tile, 0
        children[child + MANHATTAN] += distances[row + blank] - distances[row + source]
        for partition in range(data.partitions):
            lookup, moved = _lookup_of(data, partition, tile), columns[MOVED + partition * MOST + candidate]
            if lookups[lookup + WORD]:
                children[child + lookups[lookup + WORD]] = moved
                children[child + lookups[lookup + SUM]] = _sum_after(data, parents, node, lookup, moved)
        is_goal = children[child + MANHATTAN] == 0 and _is_solved(data, boards, child)
        spend(children, child, raw(data.costs)[tile], is_goal)
        top += is_goal or moves_left(children[child]) > 0
    return top
