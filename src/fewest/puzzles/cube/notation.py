"""How cubes and their moves are read, written and drawn."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from fewest.model.arrays import Array, Path, Position
from fewest.model.drawing import Drawing, Patch
from fewest.model.moves import WrittenMoves
from fewest.puzzles.cube.cubies import FIRST_OF_KIND, IDENTITY, PIECE, cubies_of
from fewest.puzzles.cube.facelets import CENTRES, FACES, MOVE_NAMES, SOLVED, STICKERS
from fewest.puzzles.cube.move_text import read_moves
from fewest.puzzles.cube.moveset import MoveSet
from fewest.puzzles.cube.rules import ROWS_AT_ONCE
from fewest.puzzles.cube.state_text import by_centres, read_cube, write_cube
from fewest.puzzles.sequences import without_niss

COLOURS = ("#ffffff", "#e5383b", "#2dc653", "#ffd60a", "#ff8c1a", "#2f7df6")
NET_CORNERS = ((3, 0), (6, 3), (3, 3), (3, 6), (0, 3), (9, 3))


@dataclass(frozen=True)
class CubeNotation:
    """Stickers are read and given out in the user's `face_order`. Inside, the order is always URFDLB."""

    moveset: MoveSet
    face_order: str = FACES

    @cached_property
    def _written_order(self) -> list[int]:
        return [9 * FACES.index(face) + sticker for face in self.face_order for sticker in range(9)]

    def parse(self, position: object) -> Position:
        return read_cube(position, self.face_order)

    def parse_numbers(self, numbers: Array) -> tuple[Array, Array] | None:
        if numbers.dtype.kind == "f" or numbers.size != len(numbers) * STICKERS:
            return None
        rows, sound = np.zeros((len(numbers), STICKERS), np.uint8), np.zeros(len(numbers), bool)
        for start in range(0, len(rows), ROWS_AT_ONCE):
            part = slice(start, start + ROWS_AT_ONCE)
            colours = numbers[part].reshape(-1, STICKERS)[:, np.argsort(self._written_order)]
            rows[part], sound[part] = _read_colours(colours)
        return rows, sound

    def format(self, position: Position) -> str:
        return write_cube([position[sticker] for sticker in self._written_order])

    def export(self, rows: Array) -> Array:
        return rows.take(self._written_order, axis=1)

    def read_moves(self, position: Position, text: str, directions: str | None) -> WrittenMoves:
        return read_moves(text, self.moveset)

    def without_niss(self, text: str) -> str:
        return without_niss(text)

    def spell(self, position: Position, path: Path) -> list[str]:
        return [MOVE_NAMES[move] for move in path]

    def describe_moves(self, position: Position, moves: Sequence[str]) -> dict[str, str]:
        return {"Moves": " ".join(moves)}

    def drawing(self, position: Position) -> Drawing:
        corners = (NET_CORNERS[sticker // 9] for sticker in range(STICKERS))
        return Drawing.around(
            Patch(str(sticker), column + sticker % 3, row + sticker % 9 // 3, COLOURS[colour])
            for sticker, (colour, (column, row)) in enumerate(zip(position, corners, strict=True))
        )


def _read_colours(colours: Array) -> tuple[Array, Array]:
    """Rows of numbered colours as positions, and whether each is a real cube."""
    rows = by_centres(colours)
    named = (np.take_along_axis(colours[:, CENTRES], rows, axis=1) == colours).all(axis=1)
    pieces = np.sort((cubies_of(rows) & PIECE) + 2 * FIRST_OF_KIND)
    whole = (pieces == IDENTITY + 2 * FIRST_OF_KIND).all(axis=1)
    return rows, named & whole & (rows[:, CENTRES] == SOLVED[CENTRES]).all(axis=1)
