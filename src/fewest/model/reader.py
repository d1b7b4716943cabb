"""How the catalog reads the positions of a kind of puzzle that has a name or a file of its own."""

import contextlib
from dataclasses import dataclass

from fewest.model.arrays import Position
from fewest.model.errors import PositionError
from fewest.model.puzzle import Puzzle

HIDDEN_WALL = "\u2588"


@dataclass(frozen=True)
class Reader:
    """This one serves a single puzzle. Others let each position say more, such as how large its grid is."""

    puzzle: Puzzle | None = None

    @property
    def is_fleeting(self) -> bool:
        """Whether each position gets a puzzle of its own, which grows as it is searched and so must not be kept."""
        return False

    def with_walls_hidden(self, line: str) -> str:
        """A line of a file, with `HIDDEN_WALL` for each `#` that starts no comment."""
        return line

    def may_be_row(self, line: str) -> bool:
        """Whether a line could be one row of a grid, though it looks like a title."""
        return False

    def named(self) -> Puzzle:
        """The puzzle as far as the options alone tell it."""
        assert self.puzzle
        return self.puzzle

    def check(self) -> None:
        """Raise now for an option that is wrong whatever the positions are."""
        self.named()

    def read(self, position: object) -> tuple[Puzzle, Position]:
        return self.named(), self.named().notation.parse(position)

    def is_position(self, position: object) -> bool:
        with contextlib.suppress(PositionError):
            return bool(self.read(position))
        return False

    def is_state(self, position: object) -> bool:
        """Whether it is a position that is given whole, and not by moves."""
        return self.is_position(position)
