"""The multi-tile metric, in which sliding any part of a row or a column is one move.

A move takes the blank to another cell of its row or column, counted onward from its own and round the edge. So every
move can be made in every position. Those along the row come first.
"""

import itertools
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar

import numpy as np

from fewest.model.arrays import END, Array, Path, Position
from fewest.model.moves import WrittenMoves
from fewest.model.puzzle import Convention
from fewest.model.rules import solves
from fewest.puzzles.tiles.move_text import read_moves
from fewest.puzzles.tiles.notation import TileNotation
from fewest.puzzles.tiles.rules import TileRules
from fewest.puzzles.tiles.shape import Shape, slide_of

MULTI_TILE = "multi-tile"


@dataclass(frozen=True)
class MultiTileRules(TileRules):
    metric: ClassVar[str] = MULTI_TILE

    @cached_property
    def leads_to(self) -> Array:
        (rows, columns), cells = self.shape, np.arange(self.shape.cells)[:, None]
        along_row = cells - cells % columns + (cells + np.arange(1, columns)) % columns
        return np.hstack([along_row, (cells + columns * np.arange(1, rows)) % self.shape.cells])

    def _play_one(self, row: Array, path: Array) -> bool:
        tiles, blank = row.tolist(), int(row.argmin())
        for move in filter(self.move_numbers.__contains__, path.tolist()):
            blank = _slide(self.shape, tiles, blank, self.beside[blank][move])
        row[:] = tiles
        return bool(((path < len(self.move_numbers)) | (path == END)).all())

    def successors(self, state: bytes) -> Iterator[tuple[int, bytes]]:
        blank = state.index(0)
        for move, source in enumerate(self.beside[blank]):
            board = list(state)
            _slide(self.shape, board, blank, source)
            yield move, bytes(board)

    def to_single_tiles(self, blank: int, path: Path) -> Path:
        steps, singles = self.shape.offsets, list[int]()
        for move in path:
            cells = slide_of(self.shape, blank, self.beside[blank][move])
            singles += [steps.index(cells.step)] * len(cells)
            blank = cells.stop
        return tuple(singles)

    def from_single_tiles(self, blank: int, path: Path) -> Path:
        """The same slides, with all those in a row on one axis as one move."""
        columns, stops = self.shape.columns, [blank]
        for move in path:
            cell = stops[-1] + self.shape.offsets[move]
            if len(stops) > 1 and (stops[-2] // columns == stops[-1] // columns) == (move in (1, 2)):
                stops.pop()
            stops += [cell] * (cell != stops[-1])
        return tuple(self.beside[one].index(other) for one, other in itertools.pairwise(stops))


@dataclass(frozen=True)
class MultiTileNotation(TileNotation):
    """A move is named for the farthest tile that slides."""

    @property
    def action_names(self) -> Sequence[str]:
        rows, columns = self.rules.shape
        return [
            f"{way}{cells}" for way, side in (("right", columns), ("down", rows)) for cells in range(1, side)
        ]

    def layouts(self) -> Mapping[str, Callable[[], Convention]]:
        return {}

    def read_moves(self, position: Position, text: str, directions: str | None) -> WrittenMoves:
        rules = self.rules
        return read_moves(
            rules.shape, position, text, directions, lambda path: solves(rules, position, path), rules.beside
        )

    def spell(self, position: Position, path: Path) -> list[str]:
        board, blank, tiles = list(position), position.index(0), []
        for move in path:
            source = self.rules.beside[blank][move]
            tiles.append(str(board[source]))
            blank = _slide(self.rules.shape, board, blank, source)
        return tiles

    def describe_moves(self, position: Position, moves: Sequence[str]) -> dict[str, str]:
        shape, blank, runs = self.rules.shape, position.index(0), []
        for move in self.read_moves(position, " ".join(moves), None).path:
            source = self.rules.beside[blank][move]
            cells = slide_of(shape, blank, source)
            letter = ("LR" if blank // shape.columns == source // shape.columns else "UD")[source < blank]
            runs.append(letter + str(len(cells)) * (len(cells) > 1))
            blank = source
        return {"Tiles to push": " ".join(moves), "The tiles go": " ".join(runs), "In short": "".join(runs)}


def _slide(shape: Shape, board: list[int], blank: int, source: int) -> int:
    cells = slide_of(shape, blank, source)
    for cell in cells:
        board[cell] = board[cell + cells.step]
    board[source] = 0
    return source
