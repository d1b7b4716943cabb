"""What words do, and how their moves cancel. Many words are the rows of a byte array, with `END` as filler."""

from typing import Any, NamedTuple

import numpy as np
from numba import int64

from fewest.compiled.intrinsics import raw
from fewest.compiled.policy import entry, helper
from fewest.groups.permutations import order_of
from fewest.model.arrays import END, Array

NO_PRODUCT = -1
LOOK_BACK = 64
"""A move is tried against so many before it. Only where nearly all moves commute would more be of use."""


class Algebra(NamedTuple):
    """The moves, of which each has its inverse among them."""

    permutations: Array
    inverses: Array  # By move, and by `END`.
    orders: Array
    products: Array  # By two moves: the one that does the same, `END` if they cancel, or `NO_PRODUCT`.
    commute: Array
    starts: Array  # By move: where its part of `shifted` begins.
    shifted: Array  # The points that each move changes.
    salts: Array  # A random number for each point.


def algebra_of(permutations: Array) -> Algebra:
    moves, points = permutations.shape
    salts: Array = np.random.default_rng(0).integers(0, 1 << 63, (points,))
    # A permutation's hash is its dot product with the salts, so one product of matrices hashes all pairs.
    pairs = permutations @ salts[np.argsort(permutations)].T
    known = {hashed: move for move, hashed in reversed(list(enumerate((permutations @ salts).tolist())))}
    inverses = [known[hashed] for hashed in (np.argsort(permutations) @ salts).tolist()]
    known[int(np.arange(points) @ salts)] = END
    owners, shifted = np.nonzero(permutations != np.arange(points))
    return Algebra(
        np.ascontiguousarray(permutations, np.uint16),
        np.array(inverses + [END] * (END + 1 - moves), np.uint8),
        np.array([min(order_of(each), 4 * LOOK_BACK) for each in permutations]),
        np.array([[known.get(each, NO_PRODUCT) for each in row] for row in pairs.tolist()], np.int16),
        pairs == pairs.T,
        np.searchsorted(owners, np.arange(moves + 1)),
        shifted.astype(np.uint16),
        salts,
    )


def undone(algebra: Algebra, words: Array) -> Array:
    return algebra.inverses[words[..., ::-1]]


def reduced(algebra: Algebra, words: Array) -> tuple[Array, Array]:
    """The words with all that cancels or merges taken out, and their lengths."""
    words, lengths = np.array(words, np.uint8, order="C"), np.empty(len(words), np.int64)
    _reduce(algebra, words, lengths)
    return np.ascontiguousarray(words[:, : lengths.max(initial=0)]), lengths


def joined(algebra: Algebra, *parts: Array) -> Array:
    """One reduced word."""
    return reduced(algebra, np.concatenate([np.zeros(0, np.uint8), *parts])[None])[0][0]


def elements(algebra: Algebra, words: Array) -> tuple[Array, Array]:
    """The permutation that each word makes, and its hash."""
    rows, hashes = np.empty((len(words), len(algebra.salts)), np.uint16), np.empty(len(words), np.int64)
    _multiply(algebra, np.array(words, np.uint8, order="C"), rows, hashes, np.empty(rows.shape[1], np.uint16))
    return rows, hashes


def element(algebra: Algebra, word: Array) -> Array:
    return elements(algebra, word[None])[0][0]


def cycle_sizes(rows: Array) -> Array:
    """For each point of each permutation, the length of its cycle."""
    sizes = np.zeros_like(rows)
    _size_cycles(rows, sizes)
    return sizes


@helper
def append(algebra: Algebra, word: Any, length: int, move: int) -> int:
    """Add a move to a reduced word, and return the new length."""
    at, copies = length - 1, 0
    while at >= max(length - LOOK_BACK, 0):
        product = algebra.products[word[at], move]
        if product == END:
            for later in range(at + 1, length):
                word[later - 1] = word[later]
            return length - 1
        if product != NO_PRODUCT:
            word[at] = product
            return length
        if not algebra.commute[word[at], move]:
            break
        copies += word[at] == move
        at -= 1
    backward = algebra.orders[move] - copies - 1
    if backward > copies:
        word[length] = move
        return length + 1
    kept = at + 1  # The other way round is shorter.
    for later in range(at + 1, length):
        is_copy = word[later] == move
        word[kept] = algebra.inverses[move] if is_copy else word[later]
        kept += backward > 0 or not is_copy
        backward -= is_copy
    return kept


@helper
def make_move(algebra: Algebra, row: Any, move: int, spare: Any) -> None:
    shifted, permutation = raw(algebra.shifted), raw(algebra.permutations[move])
    first, end = algebra.starts[move], algebra.starts[move + 1]
    for at in range(first, end):
        spare[at - first] = row[permutation[shifted[at]]]
    for at in range(first, end):
        row[shifted[at]] = spare[at - first]


@entry
def _reduce(algebra: Algebra, words: Array, lengths: Array) -> None:
    for number in range(len(words)):
        word, length = raw(words[number]), int64(0)
        for at in range(words.shape[1]):
            if word[at] != END:
                length = append(algebra, word, length, int64(word[at]))
        for at in range(length, words.shape[1]):
            word[at] = END
        lengths[number] = length


@entry
def _multiply(algebra: Algebra, words: Array, rows: Array, hashes: Array, spare: Array) -> None:
    for number in range(len(words)):
        row, hashed = raw(rows[number]), 0
        for point in range(len(spare)):
            row[point] = point
        for at in range(words.shape[1]):
            if words[number, at] != END:
                make_move(algebra, row, int64(words[number, at]), raw(spare))
        for point in range(len(spare)):
            hashed += raw(algebra.salts)[point] * row[point]
        hashes[number] = hashed


@entry
def _size_cycles(rows: Array, sizes: Array) -> None:
    for number in range(len(rows)):
        row, own = raw(rows[number]), raw(sizes[number])
        for first in range(rows.shape[1]):
            if not own[first]:
                size, point = 1, row[first]
                while point != first:
                    size, point = size + 1, row[point]
                for _ in range(size):
                    own[point], point = size, row[point]
