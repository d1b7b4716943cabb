"""Makes a puzzle of sliding blocks from a user's options. The size of a grid may be left to each position."""

import contextlib
import re
from dataclasses import dataclass
from functools import cached_property, lru_cache, partial

from fewest.model.arrays import Position
from fewest.model.errors import OptionError, PositionError, excerpt
from fewest.model.option_names import option, plain_name
from fewest.model.puzzle import Puzzle
from fewest.model.reader import HIDDEN_WALL, Reader
from fewest.puzzles.blocks.board import (
    ANY_PATH,
    EMPTY,
    SINGLE_CELL,
    STRAIGHT_LINE,
    WALL,
    Board,
    Grid,
    is_connected,
)
from fewest.puzzles.blocks.grid_text import (
    BLOCKS,
    CARS,
    LETTERS,
    MOST_CELLS,
    Rows,
    Size,
    read_klotski_code,
    read_letters,
    read_numbers,
)
from fewest.puzzles.blocks.notation import GridNotation
from fewest.puzzles.blocks.rules import BlockRules, KlotskiRules, RushHourRules
from fewest.puzzles.blocks.solvers import BlockSolvers

RUSH_HOUR, KLOTSKI = "rush-hour", "klotski"
METRICS = (ANY_PATH, STRAIGHT_LINE, SINGLE_CELL)
USUAL_SIZES = {RUSH_HOUR: (6, 6), KLOTSKI: (5, 4)}
USUAL_KLOTSKI = "BAAC/BAAC/DEEF/DGHF/I..J"


@dataclass(frozen=True)
class LetterReader(Reader):
    """For `rush-hour`, `klotski` and `blocks`."""

    name: str = "blocks"
    size: Size | None = None
    goal: object = None
    metric: str | None = None

    def with_walls_hidden(self, line: str) -> str:
        return line if re.match(r"\s*#(\s|$)", line) else line.replace("#", HIDDEN_WALL)

    def may_be_row(self, line: str) -> bool:
        return bool(re.fullmatch(rf"\s*[\w.@\[{HIDDEN_WALL}-]+\s*", line))

    def check(self) -> None:
        """The goal of `blocks` may still come from a file."""
        _ = self._metric, self.goal is None or self.named(), self.size is None or self.named()

    def named(self) -> Puzzle:
        return self._of_size(self._size or USUAL_SIZES.get(self.name, (0, 0)))

    def read(self, position: object) -> tuple[Puzzle, Position]:
        rows = self._rows(position)
        puzzle = self._of_size(self._size or (len(rows), len(rows[0])))
        assert isinstance(puzzle.rules, BlockRules)
        return puzzle, _checked(puzzle.rules, rows)

    def is_position(self, position: object) -> bool:
        """A fault in its pieces is for `read` to explain."""
        with contextlib.suppress(PositionError):
            rows = self._rows(position)
            is_whole = len(rows) > 1 or "/" in str(position) or self._size == (1, len(rows[0]))
            return is_whole and not _are_several(position)
        return False

    def is_state(self, position: object) -> bool:
        with contextlib.suppress(PositionError):
            rows = self._rows(position)
            _check_pieces(Grid(len(rows), len(rows[0]), has_lanes=self.name == RUSH_HOUR), _flat(rows))
            return self.is_position(position) and self._size in (None, (len(rows), len(rows[0])))
        return False

    def _rows(self, position: object) -> Rows:
        size = self._size or (USUAL_SIZES[KLOTSKI] if self.name == KLOTSKI else None)
        rows = read_klotski_code(position) if self.name == KLOTSKI else None
        return rows or read_letters(position, CARS if self.name == RUSH_HOUR else BLOCKS, size)

    @cached_property
    def _metric(self) -> str:
        metric = plain_name(self.metric or ANY_PATH)
        if metric not in METRICS:
            raise OptionError(
                f"{self.name} has no metric {excerpt(self.metric)}. Choose {', '.join(METRICS)}."
            )
        return metric

    @cached_property
    def _goal_rows(self) -> Rows | None:
        if self.goal is None:
            return None
        try:
            rows = read_letters(self.goal, CARS if self.name == RUSH_HOUR else BLOCKS, self.size)
            _check_pieces(Grid(len(rows), len(rows[0])), _flat(rows))
        except PositionError as error:
            raise OptionError(f"The goal {excerpt(self.goal)} is no grid: {error}") from None
        return rows

    @property
    def _size(self) -> Size | None:
        return (len(self._goal_rows), len(self._goal_rows[0])) if self._goal_rows else self.size

    def _of_size(self, size: Size) -> Puzzle:
        if size not in self._puzzles:
            rules = _rules(
                self.name, size, self._metric, (self._goal_rows and _flat(self._goal_rows)) or None
            )
            is_usual = isinstance(rules, KlotskiRules) and size == USUAL_SIZES[KLOTSKI]
            notation = GridNotation(rules, partial(_parse, self, rules))
            start = notation.parse(USUAL_KLOTSKI) if is_usual else None
            self._puzzles[size] = Puzzle(rules, notation, BlockSolvers(rules), usual_start=start)
        return self._puzzles[size]

    @cached_property
    def _puzzles(self) -> dict[Size, Puzzle]:
        return {}


@dataclass(frozen=True)
class NumberReader(Reader):
    """For a numbered board whose goal has walls, several blanks, or tiles that are alike."""

    has_walls: bool = False

    @classmethod
    def of(cls, goal: object, size: Size | None, metric: str | None) -> "NumberReader | None":
        """None for any other goal."""
        try:
            rows = read_numbers(goal, None)
            rows = read_numbers(rows[0], [[EMPTY] * size[1]] * size[0]) if size and len(rows) == 1 else rows
        except PositionError:
            return None
        cells, side = _flat(rows), len(rows[0]) ** 0.5
        if WALL not in cells and len(set(cells)) == len(cells):
            return None
        if len(rows) == 1 and not size and "/" not in str(goal) and side.is_integer():
            rows = [rows[0][at : at + int(side)] for at in range(0, len(cells), int(side))]
        grid = Grid(len(rows), len(rows[0]), SINGLE_CELL, has_tiles=True)
        if size not in (None, (grid.rows, grid.columns)) or not set(cells) - {EMPTY, WALL}:
            raise OptionError(
                f"The goal {excerpt(goal)} has no tile, or another size than the puzzle. Mend it."
            )
        if plain_name(metric or "stm") not in ("stm", "single-tile", SINGLE_CELL):
            raise OptionError(
                f"With walls, several blanks or tiles that are alike, a move is one tile. Leave out {option('metric')}."
            )
        rules = BlockRules(f"{grid.rows}x{grid.columns}", grid, cells)
        return cls(
            Puzzle(rules, GridNotation(rules, partial(_parse_numbers, rules, rows)), BlockSolvers(rules)),
            WALL in cells,
        )

    def is_position(self, position: object) -> bool:
        return not _are_several(position) and super().is_position(position)

    def with_walls_hidden(self, line: str) -> str:
        if not self.has_walls or re.match(r"\s*#[^#]*[a-wyzA-Z]|\s*#\s*$", line):
            return line
        return re.sub(r"""#(?=\s*(?:[0-9_./#,;"'\]]|x\b|$))""", HIDDEN_WALL, line)


def _rules(name: str, size: Size, metric: str, goal: Position | None) -> BlockRules:
    (rows, columns), grid = size, Grid(*size, metric, has_lanes=name == RUSH_HOUR)
    if goal:
        return BlockRules(name, grid, goal)
    if name not in USUAL_SIZES:
        raise OptionError(f"blocks needs a goal, as in {option('goal', '..../..../..../.AA./.AA.')}.")
    if (
        rows * columns > MOST_CELLS
        or rows < 1 + (name == KLOTSKI)
        or columns < 2
        or (name == KLOTSKI and columns % 2)
    ):
        raise PositionError(
            f"A grid of {rows}x{columns} cannot be {name}. Give 2 columns or more, for Klotski an even number, and at "
            f"most {MOST_CELLS:,} cells. For another goal, give {option('goal')}."
        )
    if name == RUSH_HOUR:
        last = ((rows - 1) // 2 + 1) * columns - 1
        example = tuple(int(cell in (last - 1, last)) for cell in range(rows * columns))
        return RushHourRules(name, grid, example, (CARS["X"], CARS["A"]))
    first = (rows - 2) * columns + columns // 2 - 1
    return KlotskiRules(
        name, grid, tuple(int(cell - first in (0, 1, columns, columns + 1)) for cell in range(rows * columns))
    )


def _are_several(position: object) -> bool:
    """Where slashes part the rows, each line is a position."""
    return isinstance(position, str) and "/" in position and "\n" in position.strip()


def _flat(rows: Rows) -> Position:
    return tuple(cell for row in rows for cell in row)


def _parse(reader: LetterReader, rules: BlockRules, position: object) -> Position:
    return _checked(
        rules,
        reader._rows(position)
        if isinstance(position, str)
        else read_letters(
            position, CARS if rules.grid.has_lanes else BLOCKS, (rules.grid.rows, rules.grid.columns)
        ),
    )


def _parse_numbers(rules: BlockRules, goal: Rows, position: object) -> Position:
    cells = _sized(rules, read_numbers(position, goal))
    for label in sorted({*cells, *rules.goal}):
        if cells.count(label) != rules.goal.count(label):
            name = {EMPTY: "the blank", WALL: "a wall"}.get(label, f"tile {label}")
            raise PositionError(
                f"The board has {name} {cells.count(label)} times, and the goal {rules.goal.count(label)} times. "
                "Give both the same tiles."
            )
    return cells


def _sized(rules: BlockRules, rows: Rows) -> Position:
    grid, cells = rules.grid, _flat(rows)
    if (len(rows), len(rows[0])) != (grid.rows, grid.columns):
        raise PositionError(
            f"The grid is {len(rows)}x{len(rows[0])}, where {grid.rows}x{grid.columns} was expected. Give the "
            "positions and the goal one size, with / between the rows."
        )
    for bit, own, wanted in zip(grid.bits, cells, rules.goal, strict=True):
        if wanted == WALL != own or (own == WALL and wanted not in (EMPTY, WALL) and not rules.goal_name):
            raise PositionError(
                f"Only one of the position and the goal has a wall at {grid.place_name(bit)}. Mend it."
            )
    return cells


def _checked(rules: BlockRules, rows: Rows) -> Position:
    cells = _sized(rules, rows)
    _check_pieces(rules.grid, cells)
    shapes = dict(Board(rules.grid, cells).pieces.values())
    if isinstance(rules, RushHourRules):
        if not shapes.get(red := rules.red_of(cells), 0) & 2:
            fault = f"The red car, {LETTERS[red]}, is upright" if red in shapes else "There is no red car"
            raise PositionError(f"{fault}. Write it along a row, as XX or else AA.")
    elif isinstance(rules, KlotskiRules):
        if len(squares := rules.squares_of(cells)) != 1:
            raise PositionError(
                f"Klotski has one piece of 2x2 cells, and this has {len(squares)}. For other pieces, give "
                f"{option('goal')}."
            )
    else:
        for label, shape in Board(rules.grid, rules.goal).pieces.values():
            if shapes.get(label) != shape:
                fault = (
                    "has another shape in the goal"
                    if label in shapes
                    else "is in the goal, and not in the position"
                )
                raise PositionError(f"The piece {LETTERS[label]} {fault}. Pieces slide, and never turn.")
    return cells


def _check_pieces(grid: Grid, cells: Position) -> None:
    if strays := [label for label in cells if len(LETTERS) <= label != WALL]:
        raise PositionError(
            f"{strays[0]} is no label. Use 1 to {len(LETTERS) - 1}, 0 for empty and {WALL} for a wall."
        )
    if not (pieces := Board(grid, cells).pieces):
        raise PositionError("The grid has no piece. Write a letter for each.")
    for label, shape in pieces.values():
        if fault := _fault(grid, shape):
            raise PositionError(f"The {'car' if grid.has_lanes else 'piece'} {LETTERS[label]} {fault}.")


@lru_cache(maxsize=1024)
def _fault(grid: Grid, shape: int) -> str | None:
    size = shape.bit_count()
    if not is_connected(grid, shape):
        return "is in two or more parts. Give each piece a letter of its own"
    if grid.has_lanes and size == 1:
        return "has one cell, so it has no lane. Give it two or more, or write x for a wall"
    if grid.has_lanes and shape not in ((1 << size) - 1, sum(1 << row * grid.stride for row in range(size))):
        return f"is bent. Make it straight, or give {option('puzzle', 'blocks')}"
    return None
