"""Dividing the tiles into groups whose tables add.

A group is the mask of its tiles' home cells, and a partition is a tuple of groups that cover every cell but
the blank's home. Tiles that end up side by side get in each other's way most, and a table sees only what
happens within its group, so the best partitions keep the most neighbours together.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable
from functools import cache
from typing import NamedTuple

import numpy as np

from fewest.model.arrays import cells_of
from fewest.puzzles.tiles.shape import Shape, inner_edges, surround, turn_mask, turns

Partition = tuple[int, ...]

EDGE_MERIT = 100
BEAM_GROUPS = 16_000
"""Divided by the square of the number of groups, the width of the beam: planning takes about 0.1 s."""
MOST_STARTS = 20_000
MOST_CANDIDATES = 4000


class Pattern(NamedTuple):
    """What one table is for: home cells on an upright board, and the lowest cell of the blank's region."""

    shape: Shape
    cells: int
    blank: int

    @property
    def size(self) -> int:
        return self.cells.bit_count()

    @property
    def name(self) -> str:
        return f"tiles-{self.shape}-cells-{'.'.join(map(str, cells_of(self.cells)))}-blank-{self.blank}"


@cache
def pattern_of(shape: Shape, home: int, group: int) -> tuple[Pattern, tuple[int, ...]]:
    """The table that serves a group, and the turn that lays the board on it. Mirror images share one."""
    region = 1 << home
    while (grown := surround(shape, region) & ~group) != region:
        region = grown
    cells = cells_of(group)
    masks = [sum([1 << turn[cell] for cell in cells]) for turn in turns(shape)]
    blank, turn = min(
        (min([turn[cell] for cell in cells_of(region)]), turn)
        for turn, mask in zip(turns(shape), masks, strict=True)
        if mask == min(masks)
    )
    return Pattern(shape.upright, min(masks), blank), turn


def reflections(shape: Shape, home: int, partition: Partition) -> list[Partition]:
    """A partition and its images under the symmetries that keep the blank's home. They need no more tables."""
    first = turns(shape)[0]
    back = {turned: cell for cell, turned in enumerate(first)}
    symmetries = [tuple(back[cell] for cell in turn) for turn in turns(shape) if turn[home] == first[home]]
    return list(dict.fromkeys(_turn_partition(symmetry, partition) for symmetry in symmetries))


def ranked_partitions(shape: Shape, home: int, groups: int) -> list[Partition]:
    """Partitions into groups of nearly equal size, the most promising first.

    They are found on the board turned one standard way, so that goals which are mirror images agree.
    """
    turn = min(turns(shape), key=lambda turn: turn[home])
    back = tuple(turn.index(cell) for cell in range(shape.cells))
    return [_turn_partition(back, partition) for partition in _beam_search(shape.upright, turn[home], groups)]


def _turn_partition(turn: tuple[int, ...], partition: Partition) -> Partition:
    return tuple(sorted(turn_mask(turn, group) for group in partition))


@cache
def _beam_search(shape: Shape, home: int, groups: int) -> list[Partition]:
    """Cover the lowest free cell with one group after another, keeping only the best starts."""
    tiles = (1 << shape.cells) - 1 & ~(1 << home)
    small = tiles.bit_count() // groups
    beam: list[tuple[int, int, Partition]] = [(0, tiles, ())]
    for later in reversed(range(groups)):
        longer = []
        for merit, free, partition in beam:
            for size in (small, small + 1):
                if later * small <= free.bit_count() - size <= later * (small + 1):
                    for group in _groups_within(shape, home, free, size):
                        longer.append((merit + _merit(shape, home, group), free ^ group, (*partition, group)))
        longer.sort(key=lambda start: (-start[0] - EDGE_MERIT * inner_edges(shape, start[1]), start[2]))
        beam = longer[: BEAM_GROUPS // groups**2]
    return [partition for _, _, partition in beam]


@cache
def _merit(shape: Shape, home: int, group: int) -> int:
    """Neighbours kept together, with ties going to the rounder group.

    The last move of a solution takes a tile from beside the blank's home, and only a group that holds all
    of those tiles can tell. That is worth two neighbours.
    """
    walls_in_blank = surround(shape, 1 << home) & ~group == 1 << home
    cells = cells_of(group)
    spread = sum(shape.steps(cell, other) for cell in cells for other in cells if cell < other)
    return EDGE_MERIT * (inner_edges(shape, group) + 2 * walls_in_blank) - spread


def _groups_within(shape: Shape, home: int, free: int, size: int) -> list[int]:
    """Connected groups that hold the lowest free cell; failing that, the next free cells in order."""
    if free.bit_count() == size:
        return [free]
    connected = [group for group in _connected_groups(shape, home, size)[free & -free] if not group & ~free]
    return connected or [sum(1 << cell for cell in cells_of(free)[:size])]


@cache
def _connected_groups(shape: Shape, home: int, size: int) -> dict[int, list[int]]:
    """Every connected group of one size, by the bit of its lowest cell."""
    groups = {1 << cell for cell in range(shape.cells) if cell != home}
    for _ in range(size - 1):
        groups = {
            group | 1 << cell
            for group in groups
            for cell in cells_of(surround(shape, group) & ~group)
            if cell != home
        }
    by_lowest = defaultdict(list)
    for group in sorted(groups):
        by_lowest[group & -group].append(group)
    return by_lowest


def partitions_from(shape: Shape, home: int, patterns: Collection[Pattern], groups: int) -> list[Partition]:
    """The partitions into so many groups that these tables can serve, the most promising first."""
    backs = [tuple(turn.index(cell) for cell in range(shape.cells)) for turn in turns(shape)]
    images = sorted({turn_mask(back, pattern.cells) for pattern in patterns for back in backs})
    usable = [
        each for each in images if not each >> home & 1 and pattern_of(shape, home, each)[0] in patterns
    ]
    masks, merits = np.array(usable, np.int64), np.array([_merit(shape, home, group) for group in usable])
    # Each start has the numbers of its groups, and the cells that they leave free. The lowest is covered next.
    starts, free = np.zeros((1, 0), int), np.array([(1 << shape.cells) - 1 & ~(1 << home)])
    for _ in range(groups):
        pairs = [np.zeros((2, 0), int)]
        for lowest in np.unique(free & -free):
            rows, fitting = np.flatnonzero(free & -free == lowest), np.flatnonzero(masks & -masks == lowest)
            row, column = np.nonzero(masks[fitting] & ~free[rows, None] == 0)
            pairs.append(np.stack([rows[row], fitting[column]]))
        rows, numbers = np.concatenate(pairs, axis=1)
        starts, free = np.column_stack([starts[rows], numbers]), free[rows] ^ masks[numbers]
        best = np.argsort(-merits[starts].sum(axis=1), kind="stable")[:MOST_STARTS]
        starts, free = starts[best], free[best]
    return list(map(tuple, np.sort(masks[starts[free == 0][:MOST_CANDIDATES]]).tolist()))


def unlike(partitions: Iterable[Partition], most: int) -> list[Partition]:
    """The first few that have no group in common."""
    found: list[Partition] = []
    for partition in partitions:
        if len(found) < most and all(set(each).isdisjoint(partition) for each in found):
            found.append(partition)
    return found
