"""When a move is possible: it may not part the pieces of a *block*, nor bring a piece to where it is illegal.

Each place adds some bits to a word, by the label of what lies there. A block has one bit for "inside the layer that
turns", and 32 places higher one for "outside". The move is possible unless both bits of some block are set.
"""

from typing import NamedTuple

import numpy as np

from fewest.model.arrays import Array

MOST_BLOCKS, OUTSIDE = 30, 32
INSIDE_BITS = (1 << MOST_BLOCKS + 1) - 1
ILLEGAL = (1 | 1 << OUTSIDE) << MOST_BLOCKS


class PointConditions(NamedTuple):
    """For the kernel, which knows where each point is."""

    watched: Array  # The points that matter.
    block_bits: Array  # By point.
    sides: Array  # By move and place.
    illegal: Array  # By point and place.
    fixed: Array  # By move: the bits of the places that never change.

    @classmethod
    def none(cls) -> "PointConditions":
        return cls(*[np.zeros(0, np.int64)] * 5)


class Conditions(NamedTuple):
    layers: Array  # By move and place: whether it turns.
    blocks: Array  # By label: both bits of its block, or 0.
    illegal: Array  # By place and label.

    def is_legal(self, labels: Array) -> Array:
        return ~np.logical_or.reduce(self.illegal[np.arange(labels.shape[1]), labels], axis=1)

    def possible(self, labels: Array, permutations: Array) -> Array:
        """By row and move."""
        layers, numbers = np.unique(self.layers, axis=0, return_inverse=True)
        blocks = (self.blocks & INSIDE_BITS).astype(np.int32)[np.ascontiguousarray(labels.T)]
        whole = [
            np.bitwise_or.reduce(blocks[layer]) & np.bitwise_or.reduce(blocks[~layer]) == 0
            for layer in layers
        ]
        possible = np.transpose(whole)[:, numbers.ravel()]
        for place in np.flatnonzero(self.illegal.any(axis=1)):
            possible &= ~self.illegal[place][labels[:, permutations[:, place]]]
        return possible

    def of_points(self, renaming: Array, goal: Array, size: int) -> PointConditions:
        """`renaming` has each place's number in the search, or -1 if it never changes. `goal` has each one's label."""
        kept = renaming >= 0
        labels, sides = np.zeros(size, np.int64), np.where(self.layers, INSIDE_BITS, INSIDE_BITS << OUTSIDE)
        labels[renaming[kept]] = goal[kept]
        joined, illegal = np.zeros((size, len(sides)), np.int64), np.zeros((size, size), np.int64)
        np.bitwise_or.at(joined, renaming[kept], sides.T[kept])
        np.bitwise_or.at(illegal, renaming[kept], self.illegal[kept][:, labels] * ILLEGAL)
        points = np.intersect1d(np.flatnonzero(self.blocks[labels] | illegal.any(axis=0)), renaming)
        fixed = np.bitwise_or.reduce((sides & self.blocks[goal])[:, ~kept], axis=1)
        return PointConditions(points, self.blocks[labels], joined.T.ravel(), illegal.T.ravel(), fixed)


def block_bits(blocks: list[set[int]], labels: int) -> Array | None:
    """Blocks that share a label are one. None if there are too many."""
    merged: list[set[int]] = []
    for block in blocks:
        merged = [
            *(each for each in merged if not each & block),
            block.union(*(each for each in merged if each & block)),
        ]
    bits = np.zeros(labels, np.int64)
    for number, block in enumerate(merged[:MOST_BLOCKS]):
        bits[list(block)] = (1 | 1 << OUTSIDE) << number
    return bits if len(merged) <= MOST_BLOCKS else None
