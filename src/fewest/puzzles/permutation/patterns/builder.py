"""Builds one pattern database, by breadth-first search from the goal."""

from collections.abc import Callable

from fewest.groups.pieces import Pieces
from fewest.groups.projection import Projection
from fewest.model.arrays import Array
from fewest.tables.breadth_first import UNREACHED, BreadthFirst


def build_table(
    pieces: Pieces, pattern: Projection, table: Array, threads: int, report: Callable[[float], None]
) -> Array:
    reached, most = 0, min(pattern.size, pieces.group.order)
    for distance, count in enumerate(BreadthFirst(pattern, pieces.inverses[None], table).layers(threads)):
        reached += count
        report(reached / most)
        if distance == UNREACHED - 1:
            table[table == UNREACHED] = distance
        if distance == UNREACHED - 1 or reached == most:
            break
    return table
