"""Moves as a user wrote them."""

import itertools
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from fewest.model.arrays import Path, Position


class WrittenMoves(NamedTuple):
    """The words that can be played, each with the puzzle's own moves for it: none for a rotation, two for a slice."""

    words: list[str]
    paths: list[Path]
    illegal: str | None = None  # The word after those, if there is one.
    reason: str = ""
    reading: str | None = None  # How words that could be meant in two ways were taken.
    free: Sequence[Path] = ()  # If set, for each word the free turns that it makes, which must be made too.

    @property
    def path(self) -> Path:
        return tuple(move for part in self.paths for move in part)

    @property
    def played(self) -> Path:
        """With the free turns that must be made."""
        parts = itertools.zip_longest(self.paths, self.free, fillvalue=())
        return tuple(move for path, free in parts for move in (*path, *free))


class Niss(NamedTuple):
    """Moves in one direction that mean the same, and the position that they start from."""

    position: Position
    text: str
    on_inverse: Sequence[str] = ()  # Moves that went into that position, and not into the text.


def as_text(moves: object) -> str:
    """Moves may be given as text, or as a list with one move in each item."""
    if isinstance(moves, Iterable) and not isinstance(moves, str):
        return " ".join(map(str, moves))
    return str(moves)
