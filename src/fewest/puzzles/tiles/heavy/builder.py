"""Fills a table of `groups.py` by Dijkstra's method, finding each level by looking through the table."""

from collections.abc import Callable

import numpy as np

from fewest.compiled.intrinsics import lowest_bit, raw
from fewest.compiled.policy import entry
from fewest.compiled.vectors import MATCHED, matches
from fewest.model.arrays import Array

UNREACHED, ENTRIES_PER_CALL, STACK = 255, 1 << 24, 1 << 22


def build_table(
    table: Array, beside: Array, away: Array, homes: list[int], bits: int, check: Callable[[], None]
) -> Array:
    """By tile of the group, cell and direction, `away` has the tile's cost if that step leads away from its home."""
    table[:] = UNREACHED
    table[sum(home << bits * place for place, home in enumerate(homes))] = 0
    stack, waiting = np.empty(STACK, np.int64), np.zeros(UNREACHED + 1, np.uint8)
    waiting[0] = 1
    for level in range(UNREACHED):
        for start in range(0, len(table) * int(waiting[level]), ENTRIES_PER_CALL):
            check()
            _spread(
                table,
                start,
                min(start + ENTRIES_PER_CALL, len(table)),
                level,
                beside,
                away,
                bits,
                waiting,
                stack,
            )
    return table


@entry
def _spread(
    whole: Array,
    start: int,
    stop: int,
    level: int,
    beside: Array,
    away: Array,
    bits: int,
    waiting: Array,
    room: Array,
) -> None:
    """Outward from the goal, a step away from home adds nothing, and a step toward it adds the tile's cost."""
    table, stack, cells = raw(whole), raw(room), len(beside) // 4
    tiles, field = len(away) // len(beside), (1 << bits) - 1
    for first in range(start, stop, MATCHED):
        found = matches(whole, first, level)
        while found:
            stack[0], top, found = first + lowest_bit(found), 1, found & found - 1
            while top:
                top, key, taken = top - 1, stack[top - 1], -1 << 63
                for tile in range(tiles):
                    taken |= 1 << (key >> bits * tile & field)
                for tile in range(tiles):
                    cell = key >> bits * tile & field
                    for way in range(4):
                        after = raw(beside)[4 * cell + way]
                        if not taken >> (after & 63) & 1:
                            other = key + (after - cell << bits * tile)
                            value = min(
                                level + raw(away)[4 * (tile * cells + after) + 3 - way], UNREACHED - 1
                            )
                            if value < table[other]:
                                table[other], raw(waiting)[value], stack[top] = value, 1, other
                                # Those further on in the table will be found there.
                                top += (value == level) & (other < first + MATCHED)
