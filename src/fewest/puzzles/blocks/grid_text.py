"""Grids of blocks, cars and numbered tiles as people write them."""

import math
import re
import string
from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np

from fewest.model.errors import PositionError, excerpt
from fewest.model.reader import HIDDEN_WALL
from fewest.puzzles.blocks.board import EMPTY, WALL

Rows = list[list[int]]
Size = tuple[int, int]

MOST_CELLS, LONGEST_TEXT, FEWEST_FLAT = 1024, 20_000, 25
LETTERS = "." + string.ascii_uppercase + string.ascii_lowercase + string.digits + "["
"""By label. The last follows Z among SimonHung's names for single cells."""

BLOCKS = {letter: label for label, letter in enumerate(LETTERS)} | dict.fromkeys("@_-", EMPTY) | {"#": WALL}
CARS = BLOCKS | {"o": EMPTY, "x": WALL}
EXAMPLE = "'BAAC/BAAC/DEEF/DGHF/I..J'"

_FOGLEMAN = re.compile(r"\s*[0-9]+\s+([A-Za-z.]{25,})\s+[0-9]+\s*")
_CODE = re.compile(r"\s*(?![A-Fa-f]{4}\s*$)([0-9A-Fa-f]{1,9})\s*")  # Four letters are a row of a grid.
_BLANKS = ("_", "__", "x", "xx", ".", "..", "-", "*")


def read_letters(given: object, labels: Mapping[str, int], size: Size | None) -> Rows:
    """One row alone is folded to `size`, or without that to a square."""
    if not isinstance(text := _as_text(given), str):
        return _folded(text, size)
    text = match[1] if (match := _FOGLEMAN.fullmatch(text)) else text
    lines = [line.split() for line in _lines(text.replace(",", " "))]
    rows = lines[0] if len(lines) == 1 and len(lines[0][0]) > 1 else list(map("".join, lines))
    for letter in (each for row in rows for each in row if each not in labels):
        raise PositionError(
            f"{excerpt(letter)} cannot stand in a grid. Write a letter for each piece, . for an empty cell and # for "
            "a wall."
        )
    return _folded([[labels[letter] for letter in row] for row in rows], size, "/" in text)


def read_numbers(given: object, goal: Rows | None) -> Rows:
    """A `#` is a wall only where the goal has one. Elsewhere it starts a comment."""
    size = (len(goal), len(goal[0])) if goal else None
    if not isinstance(text := _as_text(given), str):
        return _folded(text, size)
    walls, rows, cell = [each == WALL for row in goal or () for each in row], list[list[int]](), 0
    for line in text.replace(HIDDEN_WALL, "#").splitlines():
        rows.append([])
        for word in re.findall(r"[#/;]|[^\s,#/;|\[\]()'\"]+", line):
            if word == "#" and goal and not any(walls[cell : cell + 1]):
                break
            if word in "/;":
                rows.append([])
            else:
                rows[-1].append(_number(word))
                cell += 1
    return _folded([row for row in rows if row], size, "/" in text)


def read_klotski_code(given: object) -> Rows | None:
    """dnomd343's: the cell of the 2x2 piece, and then two bits for whatever fills the next cell that is open."""
    if not (match := isinstance(given, str) and _CODE.fullmatch(given)):
        return None
    code, cells = int(match[1].ljust(9, "0"), 16), dict[int, int]()
    shapes, rest = ([0], [0, 1], [0, 4], [0], [0, 1, 4, 5]), code & (1 << 32) - 1
    at, kind, label = code >> 32, 4, 0
    while at < 20:
        own, label = [at + each for each in shapes[kind]], label + bool(kind)
        if max(own) >= 20 or (at % 4 == 3 and at + 1 in own) or not cells.keys().isdisjoint(own):
            break
        cells |= dict.fromkeys(own, label * bool(kind))
        at, kind, rest = min({*range(21)} - cells.keys()), rest >> 30, rest << 2 & (1 << 32) - 1
    if len(cells) < 20 or kind or rest:
        raise PositionError(
            f"{excerpt(given)} is no code of a Klotski. Check it, or give a grid like {EXAMPLE}."
        )
    return _folded([[cells[cell] for cell in range(20)]], (5, 4))


def write_letters(rows: Sequence[Sequence[int]]) -> str:
    return "/".join("".join("#" if each == WALL else LETTERS[each] for each in row) for row in rows)


def write_numbers(rows: Sequence[Sequence[int]]) -> str:
    words = (" ".join("#" if each == WALL else str(each) for each in row) for row in rows)
    return "/".join(words) + "/" * (len(rows) == 1)


def _as_text(given: object) -> str | Rows:
    """Arrays of labels stay numbers."""
    if isinstance(given, str):
        if len(given) > LONGEST_TEXT:
            raise PositionError(f"The text has over {LONGEST_TEXT:,} characters. Give one grid.")
        return given.replace("\\n", "\n")
    cells = np.asarray(given, object)
    if cells.ndim == 1 and all(isinstance(row, list | tuple) for row in cells):
        return "\n".join(" ".join(map(str, row)) for row in cells)
    if not 0 < cells.ndim < 3 or not 0 < cells.size <= MOST_CELLS:
        raise PositionError(f"Expected a grid of up to {MOST_CELLS:,} cells as text, lists or an array.")
    rows = np.atleast_2d(cells).tolist()
    if all(
        not isinstance(each, str | list | dict | set) and each in range(WALL + 1)
        for row in rows
        for each in row
    ):
        return [list(map(int, row)) for row in rows]
    is_by_row = cells.ndim == 1 and min(len(str(each)) for each in rows[0]) > 1
    return "\n".join(map(str, rows[0]) if is_by_row else (" ".join(map(str, row)) for row in rows))


def _lines(text: str) -> list[str]:
    rows = [row for row in re.split(r"[/|;\n\r]", text.replace(HIDDEN_WALL, "#")) if row.strip()]
    if not rows:
        raise PositionError(f"There is no position. Give a grid like {EXAMPLE}.")
    return rows


def _number(word: str) -> int:
    if word == "#" or word.lower() in _BLANKS:
        return WALL if word == "#" else EMPTY
    if not (re.fullmatch(r"[0-9]{1,3}", word) and int(word) < WALL):
        raise PositionError(
            f"{excerpt(word)} is not a tile. Write 1 to {WALL - 1}, 0 for a blank, or # for a wall."
        )
    return int(word)


def _folded(rows: Rows, size: Size | None, is_one_row: bool = False) -> Rows:
    count = sum(map(len, rows))
    if not 0 < count <= MOST_CELLS:
        raise PositionError(f"The grid has {count:,} cells. Give one of 1 to {MOST_CELLS:,}.")
    side = math.isqrt(count)
    size = size or ((side, side) if count >= FEWEST_FLAT else None)
    if len(rows) == 1 and size and count == math.prod(size) and not is_one_row:
        return [rows[0][at : at + size[1]] for at in range(0, count, size[1])]
    usual = Counter(map(len, rows)).most_common(1)[0][0]
    for number, row in enumerate(rows, 1):
        if len(row) != usual:
            raise PositionError(
                f"Row {number} has {len(row)} cells, but another row has {usual}. Make them equal."
            )
    return rows
