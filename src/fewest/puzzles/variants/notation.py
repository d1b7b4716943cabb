"""The notation of a variant: the base's, but for moves that are not possible."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from fewest.model.arrays import Array, Position, as_rows, pad_paths
from fewest.model.errors import OptionError, PositionError
from fewest.model.moves import Niss, WrittenMoves
from fewest.model.option_names import option
from fewest.model.puzzle import Notation
from fewest.model.rules import Rules


@dataclass(frozen=True)
class VariantNotation:
    base: Notation
    rules: Rules
    is_scramble: Callable[[object], bool] | None = field(
        default=None, compare=False
    )  # None if there are no conditions.
    scramble_start: Position = ()
    check_whole: Callable[[Position], None] = field(default=id, compare=False)  # type: ignore[assignment]

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__") or name == "base":  # Unpickling asks before there is a base.
            raise AttributeError(name)
        return getattr(self.base, name)

    def parse(self, position: object) -> Position:
        parsed = self.base.parse(position)
        if self.is_scramble and self.is_scramble(position):
            written = self.read_moves(self.scramble_start, str(position), None)
            if written.illegal and written.reason == IMPOSSIBLE:
                raise PositionError(
                    f"Move {len(written.words) + 1} of the scramble ({written.illegal}) is not possible there. "
                    "Check it."
                )
        self.check_whole(parsed)
        return parsed

    def parse_numbers(self, numbers: Array) -> tuple[Array, Array] | None:
        return None if self.is_scramble else self.base.parse_numbers(numbers)

    def read_moves(self, position: Position, text: str, directions: str | None) -> WrittenMoves:
        written, rows = self.base.read_moves(position, text, directions), as_rows([position])
        for count, path in enumerate(written.paths if self.is_scramble else ()):
            rows, legal = self.rules.play(rows, pad_paths([path]))
            if not legal[0]:
                return WrittenMoves(
                    written.words[:count], written.paths[:count], written.words[count], IMPOSSIBLE
                )
        return written

    def read_niss(self, position: Position, text: str) -> Niss:
        raise OptionError(
            f"Moves on the inverse must be plain ones, with no costs or conditions. Leave out {option('niss')}."
        )


IMPOSSIBLE = "It would part pieces that are joined, or bring one to where it is illegal."
