"""A set of rows, each numbered in the order in which it was first met.

It is an open hash table with linear probing, and compares whole rows. A small store probes in NumPy, so that a small
search need not wait for Numba. A large one probes in `probing.py`. Both give the same numbers.
"""

import numpy as np

from fewest.model.arrays import Array
from fewest.states.hash_table import MIXER, NUMBER_BITS, TAG, Table

COMPILED_FROM = 2_000_000
"""By this many rows, NumPy has lost about as much time as compiling takes."""
INDEX_BYTES = 32
"""For each row, at the worst moment: the index is a quarter to a half full."""
ROWS_PER_CALL = 1 << 17
ABSENT = -1


class OutOfRoomError(Exception):
    """More rows would not fit in the memory allowed."""


def bytes_per_row(row: Array) -> int:
    return -(-row.nbytes // 8) * 8 + INDEX_BYTES


class StateStore:
    """For at most `room` rows like `example`. The system gives it memory only as it fills."""

    def __init__(self, example: Array, room: int, is_compiled: bool = False) -> None:
        width = -(-example.nbytes // 8)
        weights = np.cumprod(np.full(width, MIXER))
        self._table = Table(np.zeros((room, width), np.int64), np.zeros(1024, np.int64), weights)
        self._rows = self._table.words.view(example.dtype)[:, : len(example)]
        self.room, self.count, self._is_compiled = room, 0, is_compiled

    def __getitem__(self, numbers: Array | slice | int) -> Array:
        if isinstance(numbers, np.ndarray):  # Whole words are copied several times more quickly.
            return self._table.words.take(numbers, axis=0).view(self._rows.dtype)[:, : self._rows.shape[1]]
        return self._rows[numbers]

    def add(self, rows: Array) -> Array:
        """Each row's number. There must be room for all of them, as if none were known."""
        end = self.count + len(rows)
        if end > self.room:
            raise OutOfRoomError
        self._is_compiled |= end > COMPILED_FROM
        if 2 * end > len(self._table.entries):
            self._grow(2 << end.bit_length())
        self._rows[self.count : end] = rows
        return self._keep_new(end)

    def find(self, rows: Array) -> Array:
        """Each row's number, or `ABSENT`."""
        table, words = self._table, np.zeros((len(rows), len(self._table.weights)), np.int64)
        words.view(rows.dtype)[:, : rows.shape[1]] = rows
        return _probe(table, words, None)[0]

    def forget_from(self, first: int) -> None:
        """Only a compiled store can, since it alone enters its rows strictly in order."""
        from fewest.states.probing import forget

        assert self._is_compiled
        forget(self._table, first, self.count)
        self.count = first

    def _grow(self, size: int) -> None:
        known, self.count, self._table = self.count, 0, self._table._replace(entries=np.zeros(size, np.int64))
        while self.count < known:
            self._keep_new(min(self.count + ROWS_PER_CALL, known))

    def _keep_new(self, end: int) -> Array:
        """Number the rows that wait from `count` to `end`, and close up over those that are repeats."""
        table, first = self._table, self.count
        if self._is_compiled:
            from fewest.states.probing import keep_new

            numbers = np.empty(end - first, np.int64)
            self.count = keep_new(table, first, numbers)
            return numbers
        waiting = np.arange(first, end)
        numbers, slots = _probe(table, table.words[first:end], waiting)
        new = np.flatnonzero(numbers == waiting)
        self.count += len(new)
        if self.count == end:
            return numbers
        table.words[first : self.count] = table.words[first:end].take(new, axis=0)
        gaps = np.zeros(end - first + 1, np.int64)
        gaps[new + 1] = new - np.arange(len(new))
        table.entries[slots[new]] -= gaps[new + 1]
        return numbers - gaps[np.maximum(numbers - first + 1, 0)]


def _probe(table: Table, words: Array, claims: Array | None) -> tuple[Array, Array]:
    """Each row's number and slot. With `claims`, a row that is absent takes that number, and enters the index."""
    hashes, mask = words @ table.weights, len(table.entries) - 1
    hashes = (hashes ^ hashes >> 32) * MIXER
    tags, slots = hashes & TAG, hashes >> 24 & mask
    numbers, going = np.full(len(words), ABSENT), np.arange(len(words))
    while len(going):
        here = slots[going]
        if claims is not None:
            # Equal rows come to a free slot together. The first is written last, and so wins it.
            free = going[table.entries[here] == 0][::-1]
            table.entries[slots[free]] = tags[free] << NUMBER_BITS | claims[free] + 1
        entries = table.entries[here]
        held = (entries & (1 << NUMBER_BITS) - 1) - 1
        is_met = (entries >> NUMBER_BITS == tags[going]) & (held >= 0)
        doubted = np.flatnonzero(is_met if claims is None else is_met & (held != claims[going]))
        is_met[doubted] = (table.words.take(held[doubted], axis=0) == words.take(going[doubted], axis=0)).all(
            axis=1
        )
        numbers[going[is_met]] = held[is_met]
        going = going[~is_met & (held >= 0)]
        slots[going] = slots[going] + 1 & mask
    return numbers, slots
