"""The groups of tiles that have tables, where tiles have costs.

A move slides one tile, so the groups of a partition still add. But a mirror image has other costs, and so needs tables
of its own. An entry is half of what the group costs beyond its tiles' Manhattan distances. The blank is left out.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import xxhash

from fewest.puzzles.tiles.heavy.rules import HeavyRules

Group = tuple[int, ...]
SMALLEST_TABLE, ENTRIES_PER_NODE = 64, 2


@dataclass(frozen=True)
class Groups:
    rules: HeavyRules
    size: int  # Of a group.
    count: int  # Of the partitions, at most.

    @property
    def bits(self) -> int:
        """For the cell of one tile, in a table's index."""
        return (self.rules.shape.cells - 1).bit_length()

    @cached_property
    def partitions(self) -> list[list[Group]]:
        """Tiles that lie near each other in the goal: by rows, by columns, and along both diagonals."""
        rules = self.rules
        tiles = sorted(
            (tile for tile in rules.goal if tile and tile not in rules.ignored), key=rules.costs.__getitem__
        )
        # A few that are left over had best be the cheapest.
        spare = len(tiles) % self.size * (2 * (len(tiles) % self.size) < self.size < len(tiles))
        rows, columns = np.divmod(np.argsort(rules.goal)[tiles[spare:]], rules.shape.columns)
        orders = [(columns, rows), (rows, columns), (rows, rows - columns), (rows, rows + columns)][
            : self.count
        ]
        partitions = []
        for order in (np.take(tiles[spare:], np.lexsort(keys)).tolist()[::-1] for keys in orders):
            groups = [order[at : at + self.size] for at in range(0, len(order), self.size)] + [tiles[:spare]]
            partitions.append(tuple(sorted(tuple(sorted(group)) for group in groups if group)))
        return list(map(list, dict.fromkeys(partitions)))

    @cached_property
    def names(self) -> dict[Group, str]:
        def name(group: Group) -> str:
            homes = [(self.rules.goal.index(tile), self.rules.costs[tile]) for tile in group]
            return f"tiles-heavy-{self.rules.shape}-{len(group)}-{xxhash.xxh3_64_hexdigest(repr(homes).encode())}"

        return {group: name(group) for groups in self.partitions for group in groups}

    def entries(self, group: Group) -> int:
        return max(1 << self.bits * len(group), SMALLEST_TABLE)

    @property
    def title(self) -> str:
        return f"additive:{len(self.partitions)}x{self.size}-tiles"

    @property
    def costs(self) -> dict[str, int]:
        return {name: self.entries(group) // ENTRIES_PER_NODE for group, name in self.names.items()}

    @property
    def peak_bytes(self) -> int:
        return sum(map(self.entries, self.names))
