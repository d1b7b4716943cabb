"""The gap heuristic, for any puzzle whose moves all reverse a prefix, as with a stack of pancakes.

A *gap* is two neighbours that are none in the goal, and a move mends at most one. It needs no table. The functions read
a stack of points from its top, with the plate as one more point below it.
"""

from typing import NamedTuple

from fewest.compiled.intrinsics import raw
from fewest.compiled.policy import inline
from fewest.model.arrays import Array


class Gaps(NamedTuple):
    flips: Array  # By move: how many points it reverses. All are 0 for a puzzle of another kind.


@inline
def are_counted(gaps: Gaps) -> bool:
    return raw(gaps.flips)[0] != 0


@inline
def count_gaps(gaps: Gaps, points: Array, top: int, size: int) -> int:
    count = 0
    for place in range(top, top + size * are_counted(gaps)):
        count += _is_gap(points[place], points[place + 1])
    return count


@inline
def gained_gaps(gaps: Gaps, points: Array, top: int, move: int) -> int:
    """A flip changes only which point lies on the first that stays."""
    stays = top + raw(gaps.flips)[move]
    return _is_gap(points[top], points[stays]) - _is_gap(points[stays - 1], points[stays])


@inline
def _is_gap(one: int, other: int) -> int:
    return int((one + 1 != other) & (other + 1 != one))
