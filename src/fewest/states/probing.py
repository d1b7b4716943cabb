"""The compiled probing of a large `StateStore`."""

from fewest.compiled.intrinsics import prefetch, raw
from fewest.compiled.policy import entry, inline
from fewest.model.arrays import Array
from fewest.states.hash_table import MIXER, NUMBER_BITS, TAG, Table

AHEAD = 16


@inline
def _hash(table: Table, number: int) -> int:
    row, weights, total = raw(table.words[number]), raw(table.weights), 0
    for word in range(len(table.weights)):
        total += row[word] * weights[word]
    return (total ^ total >> 32) * MIXER


@inline
def _slot(table: Table, number: int, hashed: int) -> int:
    """Where the index has a row equal to this one, or else would have it."""
    index, mask, row = raw(table.entries), len(table.entries) - 1, raw(table.words[number])
    slot = hashed >> 24 & mask
    while index[slot]:
        if index[slot] >> NUMBER_BITS == hashed & TAG:
            other, is_same = raw(table.words[(index[slot] & (1 << NUMBER_BITS) - 1) - 1]), True
            for word in range(len(table.weights)):
                is_same &= other[word] == row[word]
            if is_same:
                break
        slot = slot + 1 & mask
    return slot


@entry
def keep_new(table: Table, count: int, numbers: Array) -> int:
    """Number the rows that wait after the first `count`, close up over the repeats, and return the new count."""
    index, first = raw(table.entries), count
    for place in range(len(numbers)):
        numbers[place] = _hash(table, first + place)
    for place in range(len(numbers)):
        prefetch(index, numbers[min(place + AHEAD, len(numbers) - 1)] >> 24 & len(table.entries) - 1)
        slot = _slot(table, first + place, numbers[place])
        if not index[slot]:
            source, target = raw(table.words[first + place]), raw(table.words[count])
            for word in range(len(table.weights)):
                target[word] = source[word]
            count += 1
            index[slot] = (numbers[place] & TAG) << NUMBER_BITS | count
        numbers[place] = (index[slot] & (1 << NUMBER_BITS) - 1) - 1
    return count


@entry
def forget(table: Table, first: int, end: int) -> None:
    """The last row goes first, since no older one lies beyond it in the index."""
    for number in range(end - 1, first - 1, -1):
        table.entries[_slot(table, number, _hash(table, number))] = 0
