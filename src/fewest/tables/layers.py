"""Breadth-first search that holds the positions themselves, for the start of a space too large to number."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from fewest.compiled.hashing import hash_words
from fewest.compiled.intrinsics import prefetch, raw
from fewest.compiled.policy import entry, inline
from fewest.model.arrays import Array
from fewest.model.space import Space

ROWS_PER_CALL = 1 << 17
INDEX_BYTES = 32
"""For each row, at the worst moment: the index is a quarter to a half full."""

AHEAD = 16


class _Set(NamedTuple):
    words: Array  # The rows in the order in which they were met, each padded to whole words.
    places: Array  # An open hash table of row numbers plus 1, with the hash's top bits above them.
    width: int


class OutOfRoomError(Exception):
    """The next layer does not fit in the budget."""


def bytes_per_row(space: Space) -> int:
    return -(-space.goals.shape[1] // 8) * 8 + INDEX_BYTES


def spread(space: Space, budget: int) -> Iterator[Array]:
    """Yield the positions at each distance from the goal."""
    points, moves = space.goals.shape[1], space.permutations.shape[1]
    width, room = (
        -(-points // 8),
        min(budget // bytes_per_row(space), space.positions + moves * ROWS_PER_CALL),
    )
    words = np.zeros((room + 1, width), np.int64)  # The system gives its pages only as they are written.
    rows = words.view(np.uint8)[:, :points]
    known = _Set(words.ravel(), np.zeros(4, np.int64), width)
    first, count = 0, len(space.goals)
    if count > room:
        raise OutOfRoomError
    rows[:count] = space.goals
    indexed, step = 0, max(min(ROWS_PER_CALL, room // 8) // moves, 1)
    while first < count:
        yield rows[first:count]
        layer, first = rows[first:count], count
        for start in range(0, len(layer), step):
            parents = layer[start : start + step]
            end = count + len(parents) * moves
            if end > room:
                raise OutOfRoomError
            if 2 * end > len(known.places):
                known, indexed = known._replace(places=np.zeros(2 << end.bit_length(), np.int64)), 0
            while indexed < count:
                indexed = _keep_new(known, indexed, min(indexed + ROWS_PER_CALL, count))
            _write_children(
                np.ascontiguousarray(parents), space.permutations, words[count:end].view(np.uint8)
            )
            indexed = count = _keep_new(known, count, end)


@entry
def _write_children(parents: Array, permutations: Array, children: Array) -> None:
    contexts, moves, points = permutations.shape
    for parent in range(len(parents)):
        context = 0
        while contexts > 1 and parents[parent, context]:
            context += 1
        for move in range(moves):
            row, permutation, child = (
                raw(parents[parent]),
                raw(permutations[context, move]),
                raw(children[parent * moves + move]),
            )
            for point in range(points):
                child[point] = row[permutation[point]]


@inline
def _hash(known: _Set, row: int) -> int:
    return hash_words(raw(known.words), row * known.width, (row + 1) * known.width)


@entry
def _keep_new(known: _Set, count: int, end: int) -> int:
    """Index the rows from `count` to `end`, close up over those that are repeats, and return the new count."""
    words, index, width, mask = raw(known.words), raw(known.places), known.width, len(known.places) - 1
    for row in range(count, end):
        prefetch(index, _hash(known, min(row + AHEAD, end - 1)) & mask)
        mixed = _hash(known, row)
        place, same = mixed & mask, False
        while index[place] and not same:
            if index[place] >> 40 == mixed >> 40:
                other, same = (index[place] & (1 << 40) - 1) - 1, True
                for word in range(width):
                    same &= words[other * width + word] == words[row * width + word]
            place = place + 1 & mask
        if not same:
            for word in range(width):
                words[count * width + word] = words[row * width + word]
            count += 1
            index[place] = mixed >> 40 << 40 | count
    return count
