"""Expands a block of boards whose tiles have costs.

word 0      the engine's 32 bits | the pruning automaton's state
word 1      the Manhattan distance, with each tile's steps times its cost
then        the board, a byte for each cell
then        for each partition the sum of its entries, and for each of its groups the index (56 bits) | the entry
then        the engine's path
"""

import threading
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from fewest.compiled.intrinsics import raw, raw_bytes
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
from fewest.puzzles.tiles.heavy.builder import build_table
from fewest.puzzles.tiles.heavy.groups import Groups
from fewest.puzzles.tiles.shape import slides
from fewest.system.workers import Workers
from fewest.tables.memory import allocate

MANHATTAN, BOARD, ENTRY_BITS = 1, 2, 8
WORD, SHIFT, SUM, LOOKUP = 0, 1, 2, 4
"""By partition and tile: the word of its group, where its cell stands in the index, and the word of the sum."""

MOST = 4 * LARGEST_BLOCK + 1
CANDIDATE, SLACK, STEP, PLACE = (column * MOST for column in range(4))
"""Columns of the scratch space. A candidate is its parent's first word, its tile and its move. Its slack is what its
entries may add up to, and its step how far its tile's cell changes."""
PARENT_SHIFT, TILE_SHIFT = 16, 8

SAME_COST_UP_TO = 6
"""Up to this length, the only sequences that do the same are the two halves of a 2x2 cycle. Those cost the same."""


class HeavyData(NamedTuple):
    tables: Array
    lookups: Array
    firsts: Array  # By word: the index's start, where its group's table starts.
    costs: Array  # By tile.
    distances: Array  # By tile and cell, times the cost.
    wanted: Array  # By cell: the tile of the goal, or -1.
    beside: Array
    automaton: Array
    blanks: Array  # By state of the automaton.
    partitions: int
    least_cost: int
    words: int
    bound_step: int
    move_bits: int = 2
    branching: int = 4
    scratch_words: int = 4 * MOST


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
        groups, cells, start, readings = self._groups, np.argsort(positions), 0, {}
        distances = self._data.distances.reshape(cells.shape[1], -1)
        for group, name in groups.names.items():
            entries = self._data.tables[start + cells[:, group] @ (1 << groups.bits * np.arange(len(group)))]
            readings[name] = Reading(2 * entries.astype(int) + distances[group, cells[:, group]].sum(axis=1))
            start += groups.entries(group)
        return readings


def load_kernel(groups: Groups, source: TableSource, threads: int) -> HeavyKernel:
    rules, cells = groups.rules, groups.rules.shape.cells
    counted = np.isin(range(cells), [0, *rules.ignored], invert=True) * rules.costs
    steps = np.array(
        [[rules.shape.steps(rules.goal.index(tile), cell) for cell in range(cells)] for tile in range(cells)]
    )
    away = (steps[:, rules.leads_to] > steps[:, :, None]) * counted[:, None, None]
    # The last entry is 0, and serves the tiles that are in no group.
    starts = dict(
        zip(groups.names, np.cumsum([0, *map(groups.entries, groups.names)]).tolist(), strict=False)
    )
    memory = allocate(groups.peak_bytes + 1, np.uint8)
    tables = {name: memory[starts[group] :][: groups.entries(group)] for group, name in groups.names.items()}

    def build(report: Callable[[float], None]) -> Sequence[Array]:
        stopped = threading.Event()

        def check() -> None:
            if stopped.is_set():
                raise KeyboardInterrupt

        def one(group: tuple[int, ...]) -> Array:
            homes, table = list(map(rules.goal.index, group)), tables[groups.names[group]]
            return build_table(
                table, rules.leads_to.ravel(), away[list(group)].ravel(), homes, groups.bits, check
            )

        with Workers(threads) as workers:
            try:
                for done, _ in enumerate(workers.map(one, groups.names), 1):
                    report(done / len(tables))
            finally:
                stopped.set()
        return list(tables.values())

    source.obtain_parts(f"tiles-heavy-{rules.shape}-{groups.size}", tables, build)
    word = BOARD + -(-cells // 8)
    lookups, firsts = np.zeros((len(groups.partitions), cells, LOOKUP), np.int64), [0] * word
    for partition, own in zip(groups.partitions, lookups, strict=True):
        own[:, SUM], own[:, WORD], own[:, SHIFT] = len(firsts), len(firsts), 63
        firsts.append(0)
        for group in partition:
            own[list(group), WORD], own[list(group), SHIFT] = len(firsts), groups.bits * np.arange(len(group))
            firsts.append(starts[group])
    data = HeavyData(
        memory,
        lookups.ravel(),
        np.array(firsts),
        np.array(rules.costs),
        (steps * counted[:, None]).ravel(),
        np.where(np.isin(rules.goal, list(rules.ignored)), -1, rules.goal),
        rules.leads_to.ravel(),
        **_pruning(groups, SAME_COST_UP_TO),
        partitions=len(groups.partitions),
        least_cost=min(rules.costs[1:]),
        words=len(firsts),
        bound_step=bound_step(rules.traits),
    )
    return HeavyKernel(groups, data)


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


@implements(nodes.plant_root, HeavyData)
def plant_root(data: HeavyData, position: Array, node: Array) -> int:
    cells, board, highest = len(data.wanted), raw_bytes(node), 0
    for word in range(data.words):
        node[word] = data.firsts[word] << ENTRY_BITS
    for cell in range(cells):
        tile = board[8 * BOARD + cell] = position[cell]
        node[0] |= (cell << OWN_SHIFT) * (tile == 0)
        node[MANHATTAN] += data.distances[tile * cells + cell]
        for lookup in range(tile * LOOKUP, data.partitions * cells * LOOKUP, cells * LOOKUP):
            if data.lookups[lookup + SHIFT] < 63:
                node[data.lookups[lookup + WORD]] += cell << data.lookups[lookup + SHIFT] + ENTRY_BITS
    for lookup in range(0, data.partitions * cells * LOOKUP, LOOKUP):
        word, total = data.lookups[lookup + WORD], data.lookups[lookup + SUM]
        if data.lookups[lookup + SHIFT] == 0:
            node[word] |= data.tables[node[word] >> ENTRY_BITS]
            node[total] += node[word] & 255
            highest = max(highest, node[total])
    return max(node[MANHATTAN] + 2 * highest, data.least_cost * (not _is_solved(data, board, 0)))


@inline
def _index_after(
    data: HeavyData, parents: Array, candidate: int, step: int, partition: int
) -> tuple[int, int]:
    """The tile's look-up, and its group's next index. That is the table's last entry, a 0, if it has no group."""
    lookup = (partition * len(data.wanted) + (candidate >> TILE_SHIFT & 255)) * LOOKUP
    shift, word = (
        raw(data.lookups)[lookup + SHIFT],
        (candidate >> PARENT_SHIFT) + raw(data.lookups)[lookup + WORD],
    )
    return lookup, (parents[word] >> ENTRY_BITS) + (step << shift) if shift < 63 else len(data.tables) - 1


@inline
def _sum_without(data: HeavyData, parents: Array, node: int, lookup: int) -> int:
    lookups = raw(data.lookups)
    return parents[node + lookups[lookup + SUM]] - (parents[node + lookups[lookup + WORD]] & 255) * (
        lookups[lookup + SHIFT] < 63
    )


@implements(nodes.expand, HeavyData)
def expand(
    data: HeavyData, block: Array, count: int, width: int, only: int, stack: Array, top: int, scratch: Array
) -> tuple[int, int]:
    parents, boards, columns, cells = raw(block), raw_bytes(block), raw(scratch), len(data.wanted)
    automaton, distances, tables, alive, generated = (
        raw(data.automaton),
        raw(data.distances),
        raw(data.tables),
        0,
        0,
    )
    for node in range(0, count * width, width):
        state, left = parents[node] >> OWN_SHIFT, moves_left(parents[node]) - parents[node + MANHATTAN]
        blank = raw(data.blanks)[state]
        for move in range(4):
            is_tried = (automaton[4 * state + move] >= 0) & ((only == ANY_MOVE) | (only == move))
            source = max(raw(data.beside)[4 * blank + move], 0)
            tile = boards[8 * (node + BOARD) + source] + 0
            slack = (
                left
                - raw(data.costs)[tile]
                - distances[tile * cells + blank]
                + distances[tile * cells + source]
            )
            columns[CANDIDATE + alive] = node << PARENT_SHIFT | tile << TILE_SHIFT | move
            columns[SLACK + alive], columns[STEP + alive] = slack >> 1, blank - source
            alive, generated = alive + (is_tried & (slack >= 0)), generated + is_tried
    for partition in range(data.partitions):
        for place in range(alive):
            columns[PLACE + place] = _index_after(
                data, parents, columns[CANDIDATE + place], columns[STEP + place], partition
            )[1]
        prefetch_each(data.tables, columns, PLACE, PLACE + alive, 0)
        kept = 0
        for place in range(alive):
            candidate = columns[CANDIDATE + kept] = columns[CANDIDATE + place]
            slack = columns[SLACK + kept] = columns[SLACK + place]
            columns[STEP + kept] = columns[STEP + place]
            lookup = (partition * cells + (candidate >> TILE_SHIFT & 255)) * LOOKUP
            kept += (
                _sum_without(data, parents, candidate >> PARENT_SHIFT, lookup)
                + tables[columns[PLACE + place]]
                <= slack
            )
        alive = kept
    children, after = raw(stack), raw_bytes(stack)
    for place in range(alive):
        candidate, step, child = columns[CANDIDATE + place], columns[STEP + place], top * width
        node, tile, move = candidate >> PARENT_SHIFT, candidate >> TILE_SHIFT & 255, candidate & 255
        state = parents[node] >> OWN_SHIFT
        blank = raw(data.blanks)[state]
        push_child(data, parents, node, children, child, width, move, automaton[4 * state + move])
        after[8 * (child + BOARD) + blank], after[8 * (child + BOARD) + blank - step] = tile, 0
        children[child + MANHATTAN] += (
            distances[tile * cells + blank] - distances[tile * cells + blank - step]
        )
        for partition in range(data.partitions):
            lookup, index = _index_after(data, parents, candidate, step, partition)
            children[child + raw(data.lookups)[lookup + WORD]] = index << ENTRY_BITS | tables[index]
            children[child + raw(data.lookups)[lookup + SUM]] = (
                _sum_without(data, parents, node, lookup) + tables[index]
            )
        is_goal = children[child + MANHATTAN] == 0 and _is_solved(data, after, child)
        spend(children, child, raw(data.costs)[tile], is_goal)
        top += is_goal or moves_left(children[child]) > 0
    return top, generated
