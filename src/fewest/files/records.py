"""What every reader of positions yields, and what it needs to know of positions."""

import re
from collections.abc import Callable, Hashable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol

from fewest.model.arrays import Array, Position

ParseNumbers = Callable[[Array], tuple[Array, Array] | None]
"""As a notation has it: from numbers to rows, and which of those are sound."""


class Run(NamedTuple):
    """Positions that follow a record, are of its puzzle, and have been read already."""

    rows: Array
    ids: list[str] | None


class Ahead(Protocol):
    def runs(self, record: "Record", position: Position, parse: ParseNumbers) -> Iterator[Run]:
        """Given the last record and what it was read as, take those that are like it. They get no records."""


@dataclass(frozen=True)
class Record:
    """One position as it was written, or the `fault` that kept it from being found."""

    place: str  # Such as "Line 3".
    position: object
    id: str | None = None
    fault: str | None = None
    settings: Mapping[str, str] = field(default_factory=dict)
    """What the file says of its puzzle, goal and metric."""
    ahead: Ahead | None = field(default=None, compare=False, repr=False)


class Recogniser(Protocol):
    def stating(self, settings: Mapping[str, str]) -> "Recogniser":
        """Itself, with these settings for the options that the user left open."""

    def is_position(self, position: object) -> bool: ...

    def is_state(self, position: object) -> bool:
        """Whether it is a position that is given whole, and not by moves. Only such may span lines."""

    def stands_alone(self, line: str) -> bool:
        """Whether a line is a position, and no row of a larger one."""

    def with_walls_hidden(self, line: str) -> str:
        """With `HIDDEN_WALL` for each `#` that is part of a position, so that any other starts a comment."""

    def may_be_row(self, line: str) -> bool:
        """Whether a line of letters could be one row of a grid, and no title."""

    def meaning(self, position: object) -> Hashable:
        """What it is read as, or None if it has any fault."""


def repeats_itself(text: str) -> bool:
    """Several positions use the same words again and again. The rows of one grid do not."""
    words = re.findall(r"\w+", text)
    return len(set(words)) < 0.65 * len(words)
