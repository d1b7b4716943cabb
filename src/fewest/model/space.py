"""All positions of a puzzle, for the work that visits many of them."""

from collections.abc import Sequence
from typing import NamedTuple

from fewest.model.arrays import Array


class Kind(NamedTuple):
    """Pieces that look alike. Each is followed by one of its points, and lies in a slot with a twist."""

    family: int  # Kinds of one family share their slots.
    homes: tuple[int, ...]  # Where the followed points are in the goal.
    digits: Array  # By point: slot * twists + twist, or -1 where such a piece cannot be.
    twists: int

    @property
    def slots(self) -> int:
        return (int(self.digits.max()) + 1) // self.twists


class Space(NamedTuple):
    """Moves go by context and number. With several contexts, the context is where the blank is."""

    goal: Array
    permutations: Array  # What a move does to a position. One that cannot be made does nothing.
    positions: int  # How many can reach the goal, at most.
    kinds: Sequence[Kind]  # Enough to tell them apart, the blank first.
    inverses: Array  # Where a move takes each point of those kinds.
