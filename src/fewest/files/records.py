"""What every reader of positions yields, and what it needs to know of positions."""

import re
from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field
from typing import Protocol


@dataclass(frozen=True)
class Record:
    """One position as it was written, or the `fault` that kept it from being found."""

    place: str  # Such as "Line 3".
    position: object
    id: str | None = None
    fault: str | None = None
    settings: Mapping[str, str] = field(default_factory=dict)
    """What the file says of its puzzle, goal and metric."""


class Recogniser(Protocol):
    def stating(self, settings: Mapping[str, str]) -> "Recogniser":
        """Itself, with these settings for the options that the user left open."""

    def is_position(self, position: object) -> bool: ...

    def is_state(self, position: object) -> bool:
        """Whether it is a position that is given whole, and not by moves. Only such may span lines."""

    def stands_alone(self, line: str) -> bool:
        """Whether a line is a position, and no row of a larger one."""

    def meaning(self, position: object) -> Hashable:
        """What it is read as, or None if it has any fault."""


def repeats_itself(text: str) -> bool:
    """Several positions use the same words again and again. The rows of one grid do not."""
    words = re.findall(r"\w+", text)
    return len(set(words)) < 0.65 * len(words)
