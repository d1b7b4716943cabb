"""What every reader of positions yields, and what it needs to know of positions."""

import re
from dataclasses import dataclass
from typing import Protocol

from fewest.model.errors import FileError, excerpt

POSITION_COLUMNS = ("position", "board", "facelets", "scramble")
GENERATED_COLUMNS = (["position", "scramble"], ["position", "scramble", "length"])
"""As `generate` writes a cube for a step. The first two say the same."""


@dataclass(frozen=True)
class Record:
    """One position as it was written, or the `fault` that kept it from being found."""

    place: str  # Such as "Line 3".
    position: object
    id: str | None = None
    fault: str | None = None


class Recogniser(Protocol):
    def is_position(self, position: object) -> bool: ...

    def is_state(self, position: object) -> bool:
        """Whether it is a position that is given whole, and not by moves. Only such may span lines."""

    def stands_alone(self, line: str) -> bool:
        """Whether a line is a position, and no row of a larger one."""


def plain_name(name: str) -> str:
    return name.strip().strip("\"'").strip().casefold()


def find_column(names: list[str], column: str | None) -> int | None:
    """The place of the positions among a header's names, if it has them."""
    wanted = POSITION_COLUMNS if column is None else (plain_name(column),)
    places = [place for place, name in enumerate(names) if plain_name(name) in wanted]
    if len(places) > 1 and names not in GENERATED_COLUMNS:
        one, other = (excerpt(names[place]) for place in places[:2])
        fix = "Rename one" if plain_name(one) == plain_name(other) else "Choose one with --column"
        raise FileError(f"The columns {one} and {other} could both hold the positions. {fix}.")
    return places[0] if places else None


def find_id(names: list[str]) -> int | None:
    return next((place for place, name in enumerate(names) if plain_name(name) == "id"), None)


def no_column(column: str | None) -> str:
    if column is None:
        return (
            f"There is no column named {' or '.join(POSITION_COLUMNS)}. Name the one to read with --column."
        )
    return f"There is no column named {excerpt(column)}. Check --column against the file's header."


def repeats_itself(text: str) -> bool:
    """Several positions use the same words again and again. The rows of one grid do not."""
    words = re.findall(r"\w+", text)
    return len(set(words)) < 0.65 * len(words)
