"""The groups of tiles that have tables, where tiles have costs.

A move slides one tile, so the groups of a partition still add. But a mirror image has other costs, and so needs tables
of its own. A table is indexed as in `additive/indexing.py`, and so knows the blank's region. An entry is a byte: half
of what the group costs beyond its tiles' Manhattan distances.
"""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import xxhash

from fewest.puzzles.tiles.additive.sizes import block_count, index_bytes
from fewest.puzzles.tiles.heavy.rules import HeavyRules

Group = tuple[int, ...]
"""Its tiles, in the order of their homes."""

ENTRIES_PER_NODE, SWEEP_BYTES_PER_BLOCK = 3, 40


@dataclass(frozen=True)
class Groups:
    rules: HeavyRules
    size: int  # Of a group.
    count: int  # Of the partitions, at most.

    @cached_property
    def partitions(self) -> list[list[Group]]:
        """Tiles that lie near each other in the goal: by rows, by columns, and along both diagonals."""
        rules = self.rules
        tiles = sorted(rules.placed, key=rules.costs.__getitem__)
        # A few that are left over had best be the cheapest.
        spare = len(tiles) % self.size * (2 * (len(tiles) % self.size) < self.size < len(tiles))
        rows, columns = np.divmod(np.argsort(rules.goal)[tiles[spare:]], rules.shape.columns)
        orders = [(columns, rows), (rows, columns), (rows, rows - columns), (rows, rows + columns)][
            : self.count
        ]
        partitions = []
        for order in (np.take(tiles[spare:], np.lexsort(keys)).tolist()[::-1] for keys in orders):
            groups = [order[at : at + self.size] for at in range(0, len(order), self.size)] + [tiles[:spare]]
            partitions.append(
                tuple(sorted(tuple(sorted(group, key=rules.goal.index)) for group in groups if group))
            )
        return list(map(list, dict.fromkeys(partitions)))

    @cached_property
    def names(self) -> dict[Group, str]:
        def name(group: Group) -> str:
            homes = [(self.rules.goal.index(tile), self.rules.costs[tile]) for tile in group]
            digest = xxhash.xxh3_64_hexdigest(repr((homes, self.blanks(group))).encode())
            return f"tiles-heavy-{self.rules.shape}-{len(group)}-{digest}"

        return {group: name(group) for groups in self.partitions for group in groups}

    def blanks(self, group: Group) -> list[int]:
        """The cells on which the goal may have its blank."""
        free = [cell for cell, tile in enumerate(self.rules.goal) if tile not in group]
        return free if 0 in self.rules.ignored else [self.rules.goal.index(0)]

    def entries(self, group: Group) -> int:
        return block_count(self.rules.shape, len(group)) * math.factorial(len(group))

    @property
    def title(self) -> str:
        return f"additive:{len(self.partitions)}x{self.size}-tiles"

    @property
    def costs(self) -> dict[str, int]:
        return {name: self.entries(group) // ENTRIES_PER_NODE for group, name in self.names.items()}

    @property
    def peak_bytes(self) -> int:
        sweeping = len(self.names) * SWEEP_BYTES_PER_BLOCK * block_count(self.rules.shape, self.size)
        return sum(map(self.entries, self.names)) + index_bytes(self.rules.shape, self.size) + sweeping
