"""The layout of a store's hash table, which NumPy and compiled code both probe."""

from typing import NamedTuple

from fewest.model.arrays import Array

NUMBER_BITS, TAG, MIXER = 40, (1 << 23) - 1, 0x2545F4914F6CDD1D


class Table(NamedTuple):
    words: Array  # By number: the row, padded to whole words.
    entries: Array  # The index. Each entry is 0, or a row's number plus 1 below some bits of its hash.
    weights: Array
