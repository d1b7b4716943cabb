"""How sliding blocks and their moves are read, written and drawn. A move is a piece and each step of its way."""

import itertools
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import numpy as np

from fewest.model.arrays import Path, Position, cells_of
from fewest.model.drawing import AT_HOME, AWAY, Drawing, Outline, Patch
from fewest.model.errors import PositionError, excerpt
from fewest.model.moves import WrittenMoves
from fewest.model.puzzle import BasicNotation
from fewest.puzzles.blocks.board import ANY_PATH, SINGLE_CELL, WALL, Board
from fewest.puzzles.blocks.grid_text import LETTERS, write_letters, write_numbers
from fewest.puzzles.blocks.rules import BlockRules

RED, WALL_FILL, HOME_FILL = "#f4777f", "#5b6270", "#503c47"
FILLS = ("#f3e3c3", "#a9cdf5", "#b9e2c4", "#e0c3f0", "#f8cf9a", "#a8e0e0", "#d9dd9f")
LONGEST_TEXT = 1_000_000
_WAY = r"((?:[UDLRudlr][0-9]{0,3})+|[+-][0-9]{1,3})"
_BY_LETTER = re.compile(rf"([A-Za-z0-9\[])():?{_WAY}")
_BY_NUMBER = re.compile(rf"([0-9]{{1,3}})(?:@(r[0-9]+c[0-9]+))?:?{_WAY}")


@dataclass(frozen=True)
class GridNotation(BasicNotation):
    rules: BlockRules
    read: Callable[[object], Position] = field(compare=False)

    @property
    def action_names(self) -> Sequence[str]:
        """From which cell to which a piece's first cell goes."""
        grid = self.rules.grid
        return [">".join(map(grid.place_name, grid.ends_of(move))) for move in self.rules.move_numbers]

    def parse(self, position: object) -> Position:
        return self.read(position)

    def format(self, position: Position) -> str:
        grid = self.rules.grid
        rows = [position[at : at + grid.columns] for at in range(0, len(position), grid.columns)]
        return write_numbers(rows) if grid.has_tiles else write_letters(rows) + "/" * (grid.rows == 1)

    def spell(self, position: Position, path: Path) -> list[str]:
        grid, board, words = self.rules.grid, Board(self.rules.grid, position), []
        for start, end in map(grid.ends_of, path):
            way, label = board.way(start, end) or "", board.pieces[start].label
            is_unclear = grid.has_tiles and len(self._movers(board, label, way[0])) > 1
            words.append(f"{self._name(label)}{f'@{grid.place_name(start)}' * is_unclear}:{way}")
            board.slide(start, end)
        return words

    def read_moves(self, position: Position, text: str, directions: str | None) -> WrittenMoves:
        if len(text) > LONGEST_TEXT:
            raise PositionError(f"The moves have over {LONGEST_TEXT:,} characters. Give fewer.")
        board, paths = Board(self.rules.grid, position), list[Path]()
        words = re.findall(r"""[^\s,;()'"\]]+""", re.sub(r"""\[(?=['"\s\]])""", "", text))
        for word in words:
            if not (match := (_BY_NUMBER if board.grid.has_tiles else _BY_LETTER).fullmatch(word)):
                example = (
                    "5:U, or 5@r2c3:U for the one in row 2 and column 3"
                    if board.grid.has_tiles
                    else "B:DD, BD2 or B+2"
                )
                raise PositionError(
                    f"{excerpt(word)} is not a move. Write a piece and its way, as in {example}."
                )
            if isinstance(path := self._play(board, *match.groups()), str):
                return WrittenMoves(words[: len(paths)], paths, word, path)
            paths.append(path)
        return WrittenMoves(words, paths)

    def _play(self, board: Board, name: str, place: str | None, way: str) -> Path | str:
        """The moves of the metric that make up the way, or else why it cannot be gone."""
        grid, label = board.grid, int(name) if board.grid.has_tiles else LETTERS.index(name)
        own = [
            at
            for at, piece in board.pieces.items()
            if piece.label == label and place in (None, "", grid.place_name(at))
        ]
        if not own:
            return f"There is no piece {name}{f' at {place}' * bool(place)}."
        if way[0] in "+-":
            if not grid.has_lanes:
                return "Only a car has a forward and a back. Write U, D, L or R."
            way = grid.steps_of(board.pieces[own[0]].shape)[way[0] == "+"][0] + way[1:]
        letters = "".join(letter * int(count or 1) for letter, count in re.findall(r"(\D)(\d*)", way.upper()))
        movers = [at for at in self._movers(board, label, letters[:1]) if at in own]
        if len(movers) > 1:
            return f"Several could go that way. Say which, as in {name}@{grid.place_name(movers[0])}:{way}."
        stops = [(movers or own)[0]]
        for letter in letters:
            step = dict(grid.steps_of(board.pieces[stops[0]].shape)).get(letter)
            stops.append(stops[-1] + (step or 0))
            if not step or not board.fits(stops[0], stops[-1]):
                return f"{name} cannot go that way." if step else f"{name} moves only along its length."
        ends = [
            stop
            for stop, (letter, following) in zip(
                stops[1:], itertools.zip_longest(letters, letters[1:]), strict=True
            )
            if not following
            or grid.metric == SINGLE_CELL
            or (letter != following and grid.metric != ANY_PATH)
        ]
        board.slide(stops[0], stops[-1])
        return tuple(grid.move(*pair) for pair in itertools.pairwise([stops[0], *ends]) if pair[0] != pair[1])

    def _movers(self, board: Board, label: int, letter: str) -> list[int]:
        step = board.grid.directions.get(letter, 0)
        return [
            at for at, piece in board.pieces.items() if piece.label == label and board.fits(at, at + step)
        ]

    def _name(self, label: int) -> str:
        return str(label) if self.rules.grid.has_tiles else LETTERS[label]

    def drawing(self, position: Position, path: Path = ()) -> Drawing:
        grid, homes = self.rules.grid, self.rules.homes(position)
        pieces = Board(grid, position).pieces
        patches = [
            Patch(f"wall {cell}", cell % grid.columns, cell // grid.columns, WALL_FILL)
            for cell in np.flatnonzero(np.equal(position, WALL)).tolist()
        ]
        for label, shape in () if grid.has_tiles else pieces.values():
            patches += [
                self._patch(f"home {label}", shape << at, HOME_FILL, "") for at in homes.get(label, ())
            ]
        # A tile keeps its key as it slides, though others may look the same.
        keys = {at: at for at in pieces}
        for start, end in map(grid.ends_of, reversed(path) if grid.has_tiles else ()):
            keys = {at: start if first == end else first for at, first in keys.items()}
        for at, (label, shape) in sorted(pieces.items(), key=lambda item: (item[1].label, keys[item[0]])):
            if grid.has_tiles:
                key, fill = f"{label} {keys[at]}", AT_HOME if at in homes[label] else AWAY
            else:
                key, fill = LETTERS[label], RED if label in homes else FILLS[label % len(FILLS)]
            patches.append(self._patch(key, shape << at, fill, self._name(label)))
        return Drawing(grid.columns, grid.rows, patches)

    def _patch(self, key: str, mask: int, fill: str, text: str) -> Patch:
        cells = [divmod(bit, self.rules.grid.stride)[::-1] for bit in cells_of(mask)]
        left, top = map(min, zip(*cells, strict=True))
        return Patch(key, left, top, fill, text, _outline([(x - left, y - top) for x, y in cells]))


def _outline(cells: list[tuple[int, int]]) -> Outline:
    """Clockwise from the first cell's corner. A hole is reached along a seam."""
    rings = [[(x, y), (x + 1, y), (x + 1, y + 1), (x, y + 1), (x, y)] for x, y in cells]
    sides = {side for ring in rings for side in itertools.pairwise(ring)}
    sides, corners = {side for side in sides if side[::-1] not in sides}, [cells[0]]
    while sides:
        start, end = min(sides, key=lambda side: (side[0] != corners[-1], side))
        corners += [start, end] if start != corners[-1] else [end]
        sides.remove((start, end))
    bends = zip(
        [(-1, -1), *corners],
        corners[:-1] if corners[-1] == corners[0] else corners,
        [*corners[1:], corners[0]],
        strict=False,
    )
    return tuple(
        here
        for before, here, after in bends
        if (before[0] + after[0], before[1] + after[1]) != (2 * here[0], 2 * here[1])
    )
