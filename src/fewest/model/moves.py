"""Moves as a user wrote them."""

from collections.abc import Iterable
from typing import NamedTuple

from fewest.model.arrays import Path


class WrittenMoves(NamedTuple):
    """The words that can be played, each with the puzzle's own moves for it: none for a rotation, two for a slice."""

    words: list[str]
    paths: list[Path]
    illegal: str | None = None  # The word after those, if there is one.
    reason: str = ""
    reading: str | None = None  # How words that could be meant in two ways were taken.

    @property
    def path(self) -> Path:
        return tuple(move for part in self.paths for move in part)


def as_text(moves: object) -> str:
    """Moves may be given as text, or as a list with one move in each item."""
    if isinstance(moves, Iterable) and not isinstance(moves, str):
        return " ".join(map(str, moves))
    return str(moves)
