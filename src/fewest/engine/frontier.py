"""The compiled memory of a search that expands many rows at a time: the nodes that it has met, and their queue."""

from typing import NamedTuple

import numpy as np

from fewest.compiled.hashing import hash_words
from fewest.compiled.policy import entry, inline
from fewest.model.arrays import Array

EMPTY = -1
NEVER = np.iinfo(np.int32).max
FIRST_ROOM = 1 << 12
BYTES_PER_NODE = 64
"""Beside its row: its fields, its share of the hash table, and its entry in a queue."""


class _Nodes(NamedTuple):
    rows: Array
    parents: Array
    actions: Array
    costs: Array
    expanded_at: Array  # The cost that it had when it was last expanded.
    slots: Array  # Its place in the table.
    table: Array  # Nodes by the hash of their rows, with linear probing.


class NodeStore:
    """Each row once, with the cheapest way to it that is known. Nodes are numbered from 0, which is the root."""

    def __init__(self, root: Array, budget: int) -> None:
        # While the arrays grow, the old ones and the new are held together.
        self._most = min(budget // (2 * (root.nbytes + BYTES_PER_NODE)), NEVER // 4)
        self._nodes, self.count = _allocate(root, FIRST_ROOM), 1
        self._nodes.rows[0], self._nodes.costs[0] = root, 0
        _index(self._nodes, 0, 1)

    def rows(self, nodes: Array) -> Array:
        return self._nodes.rows.take(nodes, axis=0)

    def costs(self, nodes: Array) -> Array:
        return self._nodes.costs[nodes]

    def actions_to(self, node: int) -> list[int]:
        actions = []
        while node:
            actions.append(int(self._nodes.actions[node]))
            node = self._nodes.parents[node]
        return actions[::-1]

    def admit(self, parents: Array, children: Array, legal: Array) -> Array | None:
        """Return the nodes that are new or are now reached more cheaply, or None if they might not fit."""
        needed, old = self.count + legal.size, self._nodes
        if needed > len(old.rows):
            if needed > self._most:
                return None
            self._nodes = _allocate(old.rows[0], min(2 * needed, self._most))
            for new, filled in zip(self._nodes[:-1], old, strict=False):
                new[: self.count] = filled[: self.count]
            _index(self._nodes, 0, self.count)
        admitted = np.empty(legal.size, np.int64)
        self.count, found = _admit(self._nodes, self.count, parents, children, legal, admitted)
        return admitted[:found]

    def keep_only(self, kept: Array, first: int) -> Array:
        """Forget the nodes from `first` on, but for some. Return the new numbers of those."""
        nodes, end = self._nodes, first + len(kept)
        # They came last, so no older node lies beyond one of them in the table.
        nodes.table[nodes.slots[first : self.count]] = EMPTY
        for field in nodes[:-1]:
            field[first:end] = field.take(kept, axis=0)
        self.count = end
        _index(nodes, first, end)
        return np.arange(first, end)


class Queue:
    """A binary heap of nodes, the lowest priority first. A node that gets cheaper is simply added again."""

    def __init__(self, store: NodeStore) -> None:
        self._store, self._size = store, 0
        self._priorities, self._waiting = np.empty(FIRST_ROOM), np.empty(FIRST_ROOM, np.int64)

    @property
    def least(self) -> float:
        return float(self._priorities[0]) if self._size else np.inf

    def push(self, nodes: Array, priorities: Array) -> None:
        if (needed := self._size + len(nodes)) > len(self._waiting):
            self._priorities = np.resize(self._priorities, 2 * needed)
            self._waiting = np.resize(self._waiting, 2 * needed)
        self._size = _push(self._priorities, self._waiting, self._size, nodes, priorities)

    def pop(self, most: int) -> Array:
        """The best nodes that have not been expanded at their present cost."""
        taken = np.empty(most, np.int64)
        self._size, count = _pop(self._priorities, self._waiting, self._size, self._store._nodes, taken)
        return taken[:count]


def _allocate(row: Array, room: int) -> _Nodes:
    parents, actions, costs, slots = np.empty((4, room), np.int32)
    table = np.full(1 << (3 * room // 2).bit_length(), EMPTY, np.int32)
    rows = np.empty((room, len(row)), row.dtype)
    return _Nodes(rows, parents, actions, costs, np.full(room, NEVER, np.int32), slots, table)


@inline
def _slot_of(nodes: _Nodes, row: Array) -> int:
    """Where the row's node stands in the table, or else would."""
    mask = len(nodes.table) - 1
    slot = hash_words(row, 0, len(row)) & mask
    while nodes.table[slot] != EMPTY:
        known, place = nodes.rows[nodes.table[slot]], 0
        while place < len(row) and known[place] == row[place]:
            place += 1
        if place == len(row):
            break
        slot = slot + 1 & mask
    return slot


@entry
def _index(nodes: _Nodes, start: int, stop: int) -> None:
    for node in range(start, stop):
        slot = nodes.slots[node] = _slot_of(nodes, nodes.rows[node])
        nodes.table[slot] = node


@entry
def _admit(
    nodes: _Nodes, count: int, parents: Array, children: Array, legal: Array, admitted: Array
) -> tuple[int, int]:
    found = 0
    for number in range(len(parents)):
        cost = nodes.costs[parents[number]] + 1
        for action in range(legal.shape[1]):
            if not legal[number, action]:
                continue
            child = children[number, action]
            slot = _slot_of(nodes, child)
            if nodes.table[slot] == EMPTY:
                for place in range(len(child)):
                    nodes.rows[count, place] = child[place]
                nodes.table[slot], nodes.slots[count], nodes.costs[count] = count, slot, NEVER
                count += 1
            node = nodes.table[slot]
            if cost < nodes.costs[node]:
                nodes.parents[node], nodes.actions[node], nodes.costs[node] = parents[number], action, cost
                admitted[found] = node
                found += 1
    return count, found


@inline
def _rise(priorities: Array, waiting: Array, place: int, node: int, priority: float) -> None:
    while place and priority < priorities[place - 1 >> 1]:
        above = place - 1 >> 1
        priorities[place], waiting[place], place = priorities[above], waiting[above], above
    priorities[place], waiting[place] = priority, node


@entry
def _push(priorities: Array, waiting: Array, size: int, nodes: Array, given: Array) -> int:
    for number in range(len(nodes)):
        _rise(priorities, waiting, size + number, nodes[number], given[number])
    return size + len(nodes)


@entry
def _pop(priorities: Array, waiting: Array, size: int, nodes: _Nodes, taken: Array) -> tuple[int, int]:
    count = 0
    while size and count < len(taken):
        node, size, hole = waiting[0], size - 1, 0
        while 2 * hole + 1 < size:
            below = 2 * hole + 1
            below += (below + 1 < size) & (priorities[below + 1] < priorities[below])
            priorities[hole], waiting[hole] = priorities[below], waiting[below]
            hole = below
        _rise(priorities, waiting, hole, waiting[size], priorities[size])
        if nodes.costs[node] < nodes.expanded_at[node]:
            nodes.expanded_at[node], taken[count] = nodes.costs[node], node
            count += 1
    return size, count
