"""How boards and their moves are read, written and drawn. A move is named for the tile that slides."""

import itertools
import warnings
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from fewest.model.arrays import Array, Path, Position, as_row_type
from fewest.model.drawing import AT_HOME, AWAY, Drawing, Patch
from fewest.model.errors import OptionError, PositionError
from fewest.model.moves import Niss, WrittenMoves
from fewest.model.option_names import option
from fewest.model.puzzle import Convention
from fewest.model.rules import position_after, solves
from fewest.model.texts import spell_rows
from fewest.puzzles.tiles.arrays import has_every_tile
from fewest.puzzles.tiles.board_text import read_board, write_board
from fewest.puzzles.tiles.move_text import read_moves, read_scramble
from fewest.puzzles.tiles.rules import TileRules
from fewest.puzzles.tiles.shape import DIRECTIONS

CUBERS_NAMES = ((2, 2), (3, 3))
"""Cubers call their puzzles 2x2 and 3x3."""


@dataclass(frozen=True)
class TileNotation:
    rules: TileRules

    @property
    def action_names(self) -> Sequence[str]:
        return DIRECTIONS

    def layouts(self) -> Mapping[str, Callable[[], Convention]]:
        """DeepCubeA has our rows, and names an action for the way that the tile goes."""
        blank_goes = {"U": "down", "D": "up", "L": "right", "R": "left"}
        return {
            "deepcubea": lambda: Convention({name: DIRECTIONS.index(way) for name, way in blank_goes.items()})
        }

    def parse(self, position: object) -> Position:
        try:
            return read_board(position, self.rules.shape)[1]
        except PositionError:
            if (scrambled := self.after_scramble(position)) is None:
                raise
        shape = self.rules.shape
        hint = f" For the cube, give {option('puzzle', f'{shape}x{shape.rows}')}." * (shape in CUBERS_NAMES)
        warnings.warn(
            f"Letters are read as a scramble of the {shape} board, as the ways that tiles go.{hint}",
            stacklevel=2,
        )
        return scrambled

    def after_scramble(self, text: object) -> Position | None:
        """The board that directions such as `DR3U2` make of the goal. None unless they all can be played."""
        path = read_scramble(self.rules.shape, self.rules.goal, text) if isinstance(text, str) else None
        return (
            position_after(TileRules(self.rules.shape, self.rules.goal), self.rules.goal, path)
            if path
            else None
        )

    def parse_numbers(self, numbers: Array) -> tuple[Array, Array] | None:
        cells = self.rules.shape.cells
        forms = ((cells,), self.rules.shape)
        if numbers.shape[1:] not in forms:
            if numbers.shape in forms and numbers.max() <= cells:
                raise PositionError("That is one board. Give a list or an array with one board in each row.")
            return None
        rows, are_whole = as_row_type(numbers.reshape(-1, cells))
        return rows, are_whole & has_every_tile(rows)

    def format(self, position: Position) -> str:
        return write_board(self.rules.shape, position)

    def format_many(self, rows: Array) -> list[str]:
        cells = self.rules.shape.cells
        ends = write_board(self.rules.shape, ["."] * cells).split(".")[1:]
        kinds = sorted(set(ends))
        words = [f"{tile}{end}" for end in kinds for tile in range(cells)]
        return spell_rows(words, rows + cells * np.array(list(map(kinds.index, ends))))

    def spell_many(self, rows: Array, paths: Array) -> list[str]:
        cells, tiles = self.rules.shape.cells, self.rules.slides.play(rows, paths)[2]
        words = [f"{space}{tile}" * (tile > 0) for space in ("", " ") for tile in range(cells)]
        return spell_rows(words, tiles + cells * (np.arange(paths.shape[1]) > 0))

    def export(self, rows: Array) -> Array:
        return rows

    def read_moves(self, position: Position, text: str, directions: str | None) -> WrittenMoves:
        return read_moves(self.rules.shape, position, text, directions, partial(solves, self.rules, position))

    def read_niss(self, position: Position, text: str) -> Niss:
        raise OptionError(f"{option('niss')} is for twisty puzzles. Leave it out for a board.")

    def spell(self, position: Position, path: Path) -> list[str]:
        board, blank, beside = list(map(str, position)), position.index(0), self.rules.beside
        tiles = []
        for move in path:
            source = beside[blank][move]
            board[blank] = board[source]
            tiles.append(board[blank])
            blank = source
        return tiles

    def describe_moves(self, position: Position, moves: Sequence[str]) -> dict[str, str]:
        cell_of, blank = {str(tile): cell for cell, tile in enumerate(position)}, position.index(0)
        # On a board of one column the last two keys replace the first two, as they should.
        letter_of = {-1: "L", 1: "R", -self.rules.shape.columns: "U", self.rules.shape.columns: "D"}
        letters = []
        for tile in moves:
            source = cell_of[tile]
            letters.append(letter_of[blank - source])
            cell_of[tile], blank = blank, source
        runs = ((letter, len(list(run))) for letter, run in itertools.groupby(letters))
        return {
            "Tiles to slide": " ".join(moves),
            "Each tile goes": " ".join(letters),
            "In short": "".join(letter + str(count) * (count > 1) for letter, count in runs),
        }

    def drawing(self, position: Position, path: Path = ()) -> Drawing:
        (rows, columns), ignored = self.rules.shape, self.rules.ignored
        goal = [None if tile in ignored else tile for tile in self.rules.goal]
        patches = [
            Patch(
                str(tile), cell % columns, cell // columns, AT_HOME if tile == goal[cell] else AWAY, str(tile)
            )
            for cell, tile in enumerate(position)
            if tile
        ]
        return Drawing(columns, rows, patches)
