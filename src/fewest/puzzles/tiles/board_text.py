"""Boards as people write them.

Text is cut into rows of words in each way that it could be meant. A board holds every number once, which
is so strict that a wrong cut does not give one. If no cut does, the most ordinary one explains why.
"""

import contextlib
import itertools
import math
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache, partial
from typing import TypeVar

import numpy as np

from fewest.model.arrays import Position
from fewest.model.errors import PositionError, excerpt
from fewest.model.option_names import option
from fewest.puzzles.tiles.shape import Shape

Rows = list[list[str]]
Read = TypeVar("Read")

LONGEST_TEXT = 200_000
BLANKS = frozenset(["_", "__", "x", "xx", ".", "..", "-", "--", "*", "none", "null"])
LAST_BLANKS = frozenset(["-1", "-1.0", "-1.", "e", "b", "blank", "empty"])
UNKNOWN = "?"
EXAMPLE = "'1 2 3/4 0 6/7 5 8'"

_LOOK_ALIKES = {
    **dict.fromkeys([*range(0x2010, 0x2016), 0x2212], "-"),
    **dict.fromkeys([0x2502, 0x2503, 0x2551], "|"),
    **dict.fromkeys([0xFEFF, 0x200B, 0x2018, 0x2019, 0x201C, 0x201D, ord("'"), ord('"')]),
}
_RULE = re.compile(r"(?=.*(?:[-=\u2500-\u257f]{3}|\+[-=]+\+))[-=+|: \t\u2500-\u257f]*")
_NUMPY_WORDS = re.compile(r"\b(?:np\.|numpy\.)?(?:array|tensor)\b|\bdtype=[\w.]+")
_NUMPY_SCALAR = re.compile(r"\bnp\.\w+\(([\d.]+)\)")
_BRACKETED = re.compile(r"[\[({]([^\[\](){}]*)[\])}]")
_HEXADECIMAL = re.compile(r"\b0x([0-9a-f]{1,16})(?:u?ll?)?\b")
_NUMBER = re.compile(r"([0-9]{1,6})(?:\.0*)?")
_SCIENTIFIC = re.compile(r"[0-9](?:\.[0-9]+)?e\+0[0-3]")  # As numpy.savetxt writes numbers.


class ShapeUnknownError(PositionError):
    """The numbers make a board, but nothing says how many rows it has."""


def read_board(board: object, shape: Shape | None = None) -> tuple[Shape, Position]:
    """Read text, lists or an array. Without `shape`, it is read off the board."""
    if isinstance(board, str):
        return _read_text(board, shape)
    return _first_reading(board, shape, partial(_assemble, shape=shape))


@lru_cache(maxsize=4)
def _read_text(text: str, shape: Shape | None) -> tuple[Shape, Position]:
    """A file's line is read twice running: to see that it is a board, and then for its tiles."""
    return _first_reading(text, shape, partial(_assemble, shape=shape))


def read_partial_board(board: object, shape: Shape | None = None) -> tuple[Shape, Position, frozenset[int]]:
    """Likewise where `?` may stand for tiles. The missing tiles fill those cells in order, and are given too."""

    def assemble(rows: Rows, is_flat: bool) -> tuple[Shape, Position, frozenset[int]]:
        words = [word for row in rows for word in row]
        given = {_number(word, len(words)) % len(words) for word in words if word != UNKNOWN}
        for tile, count in Counter(word for word in words if word != UNKNOWN).most_common(UNKNOWN in words):
            if count > 1:
                raise PositionError(
                    f"Tile {tile} appears more than once. Write ? for the tiles that may be anywhere."
                )
        missing = [tile for tile in [*range(1, len(words)), 0] if tile not in given]
        spare = map(str, itertools.chain(missing, itertools.repeat(0)))
        filled = [[next(spare) if word == UNKNOWN else word for word in row] for row in rows]
        return *_assemble(filled, is_flat, shape), frozenset(missing)

    return _first_reading(board, shape, assemble)


def _first_reading(board: object, shape: Shape | None, assemble: Callable[[Rows, bool], Read]) -> Read:
    errors = []
    for rows, is_flat in _cuts(board, shape) if isinstance(board, str) else _rows_of(board):
        for each in _with_a_blank(rows):
            try:
                return assemble(each, is_flat)
            except PositionError as error:
                errors.append(error)
    raise next((error for error in errors if isinstance(error, ShapeUnknownError)), errors[0])


def _with_a_blank(rows: Rows) -> Iterator[Rows]:
    """As they are, and then with a word as the blank that could have been a tile, as `b` is in hexadecimal."""
    yield rows
    if sum(word in LAST_BLANKS for row in rows for word in row) == 1:
        yield [["_" if word in LAST_BLANKS else word for word in row] for row in rows]


def write_board(shape: Shape, tiles: Sequence[int | str]) -> str:
    """The form that is printed. A lone row ends in a slash, so that it is not read back as a square."""
    return "/".join([" ".join(["%s"] * shape.columns)] * shape.rows) % tuple(tiles) + "/" * (shape.rows == 1)


def _rows_of(board: object) -> Iterator[tuple[Rows, bool]]:
    if hasattr(board, "__array__"):
        board = np.asarray(board).tolist()
    if not isinstance(board, Sequence):
        if type(board) is not int or board.bit_length() > 64:
            raise PositionError(f"Expected a board as text, lists or an array, not {type(board).__name__}.")
        yield from _cuts(str(board), None)
    elif board and all(isinstance(row, list | tuple | np.ndarray) for row in board):
        yield [[_word(cell) for cell in row] for row in board], False
    else:
        yield [[_word(cell) for cell in board]], True
        if all(isinstance(row, str) for row in board):
            yield from _cuts("\n".join(board), None)


def _word(cell: object) -> str:
    return "[...]" if isinstance(cell, list | tuple | dict) else str(cell).strip().lower() or "_"


def _cuts(text: str, shape: Shape | None) -> Iterator[tuple[Rows, bool]]:
    """Each way to cut text into rows of words, and whether its one row may be folded into a grid."""
    lines, is_flat = _split_rows(text)
    aligned = "/" not in text and "\n" in text.strip()
    rows = _place_blank(lines, aligned, shape)
    size = re.fullmatch(r"\s*(\d{1,3})(?:\s*[x\u00d7 ,]\s*(\d{1,3}))?[\s,;]*", lines[0])
    stated = Shape(int(size[1]), int(size[2] or size[1])) if size and len(lines) > 1 else None
    if stated and len(rows[0]) == len(rows[1]) > 1:
        yield rows, is_flat
    if stated and stated.cells > 1:
        below = _place_blank(lines[1:], aligned, stated)
        words = [word for row in below for word in row]
        if len(below) == stated.rows and len(words) > len(below):
            yield below, False
        elif len(words) == stated.cells and (len(below) == 1 or len(below) == len(words)):
            yield _fold(words, stated), False
    # One word on each line is a list, unless slashes or the shape say that it is a column.
    if "/" not in text and all(len(row) == 1 for row in rows):
        yield [[row[0] for row in rows]], True
    yield rows, is_flat
    for separators in (r"\s+", r"[\s,-]+"):
        packed = [word for line in lines for word in re.split(separators, line.strip())]
        if len(packed) == len(lines) or (is_flat and len(packed[0]) > 1):
            yield [list(word) for word in packed], is_flat and len(packed) == 1


def _split_rows(text: str) -> tuple[list[str], bool]:
    if len(text) > LONGEST_TEXT:
        raise PositionError(f"The text has over {LONGEST_TEXT:,} characters. Give one board, like {EXAMPLE}.")
    text = unicodedata.normalize("NFKC", text).translate(_LOOK_ALIKES).lower().replace("\\n", "\n")
    lines = [line.partition("#")[0] for line in text.splitlines()]
    text = "\n".join(line for line in lines if line.strip(" \t,;") and not _RULE.fullmatch(line))
    text = _NUMPY_WORDS.sub("", _NUMPY_SCALAR.sub(r"\1", text))
    # A number has lost its leading zero, which was the blank.
    text = _HEXADECIMAL.sub(lambda each: each[1].zfill({8: 9, 15: 16}.get(len(each[1]), 0)), text)
    groups = _BRACKETED.findall(text)
    if groups and not _BRACKETED.sub("", text).strip("[](){},; \t\n"):
        if len(groups) > 1:
            return [group.replace("\n", " ") for group in groups], False
        # In a single pair of brackets, a line end may be only where the printer wrapped a flat list.
        text = groups[0]
        if len({len(re.findall(r"\w+", line)) for line in text.strip().splitlines()}) > 1:
            text = text.replace("\n", " ")
    rows = [row for row in re.split(r"[\n/]" if "\n" in text or "/" in text else ";", text) if row.strip()]
    if not rows:
        raise PositionError(f"There is no position. Give a board like {EXAMPLE}.")
    return rows, len(rows) == 1 and "/" not in text


def _split_cells(row: str) -> list[str]:
    """The words of a row, with "" for each empty cell."""
    if re.search(r"\S-|^\s*-[^\s]+-", row) and not re.search(r"[\s,;|]-|-[\s,;|]", row.strip()):
        row = row.replace("---", "-_-").replace("-", ",")
    cells = re.split(r"[,;|]" if re.search(r"[,;|]", row) else r"\t", row)
    return [word for cell in cells for word in cell.split() or [""]]


def _place_blank(lines: list[str], aligned: bool, shape: Shape | None) -> Rows:
    """Drop the empty cells and the dashes that only separate, and mark a blank that is only a gap."""
    rows = [_split_cells(line) for line in lines]
    words = [word for row in rows for word in row]
    named = any(word in BLANKS - {"-"} or re.fullmatch(r"0+(\.0*)?", word) for word in words)
    if named or words.count("-") > 1:
        rows = [[word for word in row if word != "-"] for row in rows]
    filled = [[word for word in row if word] for row in rows]
    if named or words.count("-") == 1:
        return filled
    if len(rows) == 1:
        count = len(filled[0])
        if count == (shape.cells if shape else math.isqrt(count) ** 2):
            return filled
    elif len(set(map(len, filled))) == 1 and len(filled[0]) > 1:
        return filled
    for edge, inside in ((0, slice(1, None)), (-1, slice(None, -1))):
        while sum(row.count("") for row in rows) > 1 and all(row and not row[edge] for row in rows):
            rows = [row[inside] for row in rows]
    if sum(row.count("") for row in rows) == 1:
        return [[word or "_" for word in row] for row in rows]
    return _fill_gap(filled, lines) if aligned else filled


def _fill_gap(rows: Rows, lines: list[str]) -> Rows:
    """In a grid aligned with spaces, find the one column under which a row has nothing."""
    width = max(map(len, rows))
    short = [number for number, row in enumerate(rows) if len(row) < width]
    if len(short) != 1 or len(rows[short[0]]) != width - 1:
        return rows
    spans = [[match.span() for match in re.finditer(r"[^\s,;|]+", line.expandtabs())] for line in lines]
    present = spans.pop(short[0])
    with contextlib.suppress(ValueError):  # The words do not stand in columns.
        columns = [
            (min(starts), max(ends))
            for starts, ends in (zip(*c, strict=True) for c in zip(*spans, strict=True))
        ]
        (gap,) = (
            place
            for place, (start, end) in enumerate(columns)
            if not any(left < end and start < right for left, right in present)
        )
        rows[short[0]].insert(gap, "_")
    return rows


def _fold(words: list[str], shape: Shape) -> Rows:
    return [words[start : start + shape.columns] for start in range(0, shape.cells, shape.columns)]


def _assemble(rows: Rows, is_flat: bool, shape: Shape | None) -> tuple[Shape, Position]:
    words = [word for row in rows for word in row]
    tiles = [_number(word, len(words)) for word in words]
    usual = Counter(map(len, rows)).most_common(1)[0][0]
    for number, row in enumerate(rows, 1):
        if len(row) != usual:
            raise PositionError(
                f"Row {number} has {len(row)} cells, but another row has {usual}. "
                "Make the rows equal, and write the blank as 0."
            )
    if len(tiles) < 2:
        raise PositionError(f"A board needs at least two cells. Write it like {EXAMPLE}.")
    found = Shape(len(rows), usual)
    if shape and (shape.cells != found.cells if is_flat else shape != found):
        has = f"has {found.cells} cells" if is_flat else f"is {found}"
        raise PositionError(
            f"The board {has}, but the puzzle is {shape}. Fix the board, or change {option('puzzle')}."
        )
    if 0 not in tiles:
        tiles = [tile % len(tiles) if tile == len(tiles) else tile for tile in tiles]
    check_tiles(tiles)
    return shape or (_square(len(tiles)) if is_flat else found), tuple(tiles)


def _number(word: str, cells: int) -> int:
    if word in BLANKS:
        return 0
    if match := _NUMBER.fullmatch(word):
        return int(match[1])
    if _SCIENTIFIC.fullmatch(word) and float(word).is_integer():
        return int(float(word))
    if len(word) == 1 and word in "abcdef" and 10 < cells <= 16:
        return int(word, 16)
    raise PositionError(
        f"{excerpt(word)} is not a tile. Number the tiles from 1 and write the blank as 0, like {EXAMPLE}."
    )


def check_tiles(tiles: Sequence[int]) -> None:
    counts = Counter(tiles)
    missing = next((tile for tile in range(len(tiles)) if tile not in counts), None)
    if missing is None:
        return
    wrong = next(tile for tile in tiles if counts[tile] > 1 or not 0 <= tile < len(tiles))
    fault = "appears more than once" if counts[wrong] > 1 else f"is out of range for {len(tiles)} cells"
    names = [f"tile {tile}" if tile else "the blank" for tile in (wrong, missing)]
    raise PositionError(
        f"{names[0].capitalize()} {fault}, and {names[1]} is missing. "
        f"Use each of 1 to {len(tiles) - 1} once, and 0 for the blank."
    )


def _square(cells: int) -> Shape:
    side = math.isqrt(cells)
    if side * side == cells:
        return Shape(side, side)
    rows = max(rows for rows in range(1, side + 1) if cells % rows == 0)
    one, other = Shape(rows, cells // rows), Shape(cells // rows, rows)
    error = ShapeUnknownError if rows > 1 else PositionError
    raise error(
        f"{cells} cells could be {one} or {other}. Say which with {option('puzzle', str(one))}, or end each row with /."
    )
