"""An automaton that refuses move sequences for which an earlier one does the same (Taylor and Korf, 1993).

Order sequences by length and then by move number. A sequence is redundant if an earlier one from the same
context (for tiles, the blank's cell) permutes the pieces alike. The first of a position's shortest
solutions has no redundant stretch, so refusing such stretches keeps it. Other shortest solutions may go.
"""

import math
from collections.abc import Callable

import numpy as np

from fewest.model.arrays import Array

REFUSED = -1


def count_sequences(leads_to: Array, longest: int) -> list[int]:
    """How many sequences of each length from 1 never return at once to the context that they left."""
    contexts = len(leads_to)
    adjacent = np.zeros((contexts, contexts))
    for context, targets in enumerate(leads_to):
        adjacent[context, targets[targets != REFUSED]] = 1
    along, counts = adjacent, []
    for _ in range(longest):
        counts.append(int(along.sum()))
        along = adjacent * (along.sum(axis=0)[:, None] - along.T)
    return counts


def learn_automaton(
    leads_to: Array,
    permutations: Array,
    longest: int,
    on_length: Callable[[int], None] = lambda _: None,
    most_sequences: float = math.inf,
) -> Array:
    """Return `automaton[state, move]`: the next state, or `REFUSED`. Context `c` starts in state `c`.

    `leads_to[context, move]` is the context after a move, or `REFUSED` where it cannot be made, and
    `permutations[context, move]` its permutation. Where a move lacks its inverse, less may be pruned.
    Learning ends at the length `longest`, or before one that could have over `most_sequences`.
    """
    contexts, moves = leads_to.shape
    # The sequences that are not redundant form a tree. A node's link is its sequence less the first move.
    table = np.full((contexts, moves), REFUSED, np.int32)
    parents = links = np.arange(contexts, dtype=np.int32)
    needed = np.ones(contexts, bool)
    walks = [_Walk(context, leads_to, permutations) for context in range(contexts)]
    first = 0
    for length in range(1, longest + 1):
        nodes = np.arange(first, len(table), dtype=np.int32)
        suffixes = table[links[nodes]] if length > 1 else leads_to.astype(np.int32)
        parts = np.split(suffixes != REFUSED, np.cumsum([walk.breadth for walk in walks])[:-1])
        fresh = np.concatenate([walk.extend(tried) for walk, tried in zip(walks, parts, strict=True)])
        needed[nodes] |= ((suffixes != REFUSED) & ~fresh).any(axis=1)
        first, added = len(table), int(fresh.sum())
        is_last = (
            length == longest or not added or (length > 1 and added * added > most_sequences * len(nodes))
        )
        if is_last:
            table[nodes] = np.where(fresh, suffixes, REFUSED)
        else:
            rows, columns = np.nonzero(fresh)
            table[nodes[rows], columns] = np.arange(first, first + added)
            table = np.concatenate([table, np.full((added, moves), REFUSED, np.int32)])
            parents = np.concatenate([parents, nodes[rows]])
            links = np.concatenate([links, suffixes[fresh]])
            needed = np.concatenate([needed, np.zeros(added, bool)])
        on_length(length)
        if is_last:
            break
    return _merge_equal_states(_keep_needed(table, parents, links, needed), leads_to)


def contexts_of(automaton: Array, leads_to: Array) -> Array:
    """The context that each state stands in."""
    contexts = np.full(len(automaton), -1)
    states = np.arange(len(leads_to))
    contexts[states] = states
    while len(states):
        targets, reached = automaton[states].ravel(), leads_to[contexts[states]].ravel()
        new = (targets != REFUSED) & (contexts[targets] < 0)
        contexts[targets[new]] = reached[new]
        states = np.unique(targets[new])
    return contexts


class _Walk:
    """Breadth-first search from one context. A row is a permutation followed by the context reached.

    It forgets all but its last two levels, which the store of states cannot.
    """

    def __init__(self, context: int, leads_to: Array, permutations: Array) -> None:
        self._leads_to, self._permutations = leads_to, permutations.astype(np.uint8)
        self._level = np.array([[*range(permutations.shape[2]), context]], np.uint8)
        self._previous = self._level[:0]

    @property
    def breadth(self) -> int:
        return len(self._level)

    def extend(self, tried: Array) -> Array:
        """Make the moves marked in `tried[sequence, move]`, and mark those that reach something new."""
        rows, moves = np.nonzero(tried)
        contexts = self._level[rows, -1]
        reached = self._level[rows]
        reached[:, :-1] = np.take_along_axis(reached, self._permutations[contexts, moves], axis=1)
        reached[:, -1] = self._leads_to[contexts, moves]
        # Moves can be undone, so anything met before lies in one of the last two levels.
        known = len(self._previous) + len(self._level)
        new = _first_occurrences(np.concatenate([self._previous, self._level, reached]))[known:]
        self._previous, self._level = self._level, reached[new]
        fresh = np.zeros_like(tried)
        fresh[rows[new], moves[new]] = True
        return fresh


def _first_occurrences(rows: Array) -> Array:
    """Mark the rows that no earlier row equals. A clash of hashes can only leave a repeat marked."""
    padded = np.zeros((len(rows), -(-rows.shape[1] // 8) * 8), np.uint8)
    padded[:, : rows.shape[1]] = rows
    hashes = np.zeros(len(rows), np.uint64)
    for word in padded.view(np.uint64).T:
        hashes = (hashes ^ word ^ hashes >> np.uint64(29)) * np.uint64(0x9E3779B97F4A7C15)
    # With the row's number in the low bits, a plain sort puts the earliest of equal rows first.
    low = np.uint64((1 << len(rows).bit_length()) - 1)
    keys = np.sort(hashes & ~low | np.arange(len(rows), dtype=np.uint64))
    order = (keys & low).astype(np.int64)
    suspects = np.flatnonzero(keys[1:] ^ keys[:-1] <= low)
    earlier, later = order[suspects], order[suspects + 1]
    first = np.ones(len(rows), bool)
    first[later[(rows[earlier] == rows[later]).all(axis=1)]] = False
    return first


def _keep_needed(table: Array, parents: Array, links: Array, needed: Array) -> Array:
    """Keep the nodes that begin some redundant sequence. Any other acts as its longest suffix that does."""
    ancestors = np.flatnonzero(needed)
    while len(ancestors):
        ancestors = parents[ancestors]
        ancestors = ancestors[~needed[ancestors]]
        needed[ancestors] = True
    kept = table[needed]
    while (passing := (kept != REFUSED) & ~needed[kept]).any():
        kept[passing] = links[kept[passing]]
    return _renumber(kept, np.cumsum(needed) - 1)


def _merge_equal_states(table: Array, leads_to: Array) -> Array:
    """Moore's algorithm: a smaller automaton stays in the processor's cache."""
    # Start states keep their numbers, and no state may stand in two contexts, not even a dead end.
    classes = contexts_of(table, leads_to) + len(leads_to) * (np.arange(len(table)) >= len(leads_to))
    classes = np.unique(classes, return_inverse=True)[1]
    while True:
        refined = classes
        for targets in _renumber(table, classes).T:
            pairs = refined * (len(table) + 2) + targets + 1
            refined = np.unique(pairs, return_inverse=True)[1]
        if refined.max() == classes.max():
            return _renumber(table[np.unique(classes, return_index=True)[1]], classes)
        classes = refined


def _renumber(table: Array, numbers: Array) -> Array:
    return np.where(table == REFUSED, REFUSED, numbers[table]).astype(np.int32)
