"""The names, sizes and costs of a defined puzzle's pattern databases. Working them out needs no Numba."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import xxhash

from fewest.groups.pieces import Pieces
from fewest.groups.projection import Projection, working_bytes
from fewest.model.arrays import Array

LARGEST_TABLE = 4_000_000_000

# Rough times in nanoseconds. Only their ratios matter, and they are fixed so that runs repeat.
NODE_TIME, CHILD_TIME, GAP_TIME = 60, 25, 4
ENTRY_TIME, NEIGHBOUR_TIME = 15, 1


@dataclass(frozen=True)
class PatternDatabases:
    pieces: Pieces
    patterns: tuple[Projection, ...]
    title: str

    @cached_property
    def names(self) -> list[str]:
        return [f"permutation-{each.size}-{each.digest(self.pieces.inverses)}" for each in self.patterns]

    @property
    def node_time(self) -> int:
        is_gap = flip_lengths(self.pieces).any()
        return (
            NODE_TIME
            + 2 * self.pieces.size
            + len(self.pieces.permutations) * (GAP_TIME if is_gap else CHILD_TIME)
        )

    @cached_property
    def sequences(self) -> int:
        """How many move sequences to compare in search of redundant ones: about a tenth of the building."""
        return min(max(sum(each.size for each in self.patterns) // 50, 2000), 1_000_000)

    @property
    def automaton_name(self) -> str:
        moves = xxhash.xxh3_128_hexdigest(repr(self.pieces.permutations.tolist()).encode())
        return f"permutation-pruning-{self.sequences}-{moves}"

    @cached_property
    def costs(self) -> dict[str, int]:
        entry_time = ENTRY_TIME + NEIGHBOUR_TIME * len(self.pieces.permutations)
        return {
            name: min(each.size, self.pieces.group.order) * entry_time // self.node_time
            for name, each in zip(self.names, self.patterns, strict=True)
        }

    @property
    def peak_bytes(self) -> int:
        sizes = [each.size for each in self.patterns]
        learning = self.sequences * 12 * (self.pieces.size + 16)
        return max(sum(sizes) + working_bytes(max(sizes, default=0)), learning)


def flip_lengths(pieces: Pieces) -> Array:
    """How many points each move reverses, if the puzzle is a stack of pancakes; or else zeros."""
    lengths = pieces.permutations[:, :1].sum(axis=1) + 1
    points = np.arange(pieces.size)
    flips = np.where(points < lengths[:, None], lengths[:, None] - 1 - points, points)
    return lengths * (pieces.are_distinct and 0 < pieces.size < 256 and (pieces.permutations == flips).all())
