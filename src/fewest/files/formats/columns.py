"""A table that names no column of positions: rows of cells, or of words aligned with spaces."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from fewest.files.cells import DELIMITERS, rows_of
from fewest.files.formats.grids import ROLE
from fewest.files.formats.lines import holds_position
from fewest.files.records import Record
from fewest.files.source import Source, is_written
from fewest.files.text import Line
from fewest.model.errors import FileError

ROWS_TESTED, LONGEST_ROW, MOST_CELLS = 12, 5000, 80
_SPACES = (r"\s{2,}", r"\s+")
_DELIMITERS = (*DELIMITERS, *_SPACES)
_MOVES = re.compile(r"[URFDLB]w?[0-9]?[^\w\s]?(?:\s|$)")
_WIDTHS = (1, 9, 16, 25, 36, 49)
"""A position fills one cell, or one for each place of a square board."""


class Place(NamedTuple):
    delimiter: str
    first: int
    width: int

    def position_in(self, cells: list[str]) -> str:
        return " ".join(cells[self.first : self.first + self.width]).strip()


def fits(source: Source) -> bool:
    """Where whole lines are positions too, it fits only if tabs or semicolons part them into several scrambles."""
    if source.column is not None:
        return source.column.isdecimal() or bool(_headed(source))
    texts = [line.text for line in source.written[:ROWS_TESTED]]
    if any(holds_position(text, source.knows) for text in texts):
        cells = [re.split(r"[\t;]", text.strip()) for text in texts]
        are_scrambles = all(re.search(r"[A-Z]\S* +[A-Z]", cell) for row in cells for cell in row)
        return are_scrambles and len(cells) > 1 and all(len(row) == len(cells[0]) > 1 for row in cells)
    return not any(map(ROLE.fullmatch, texts)) and bool(_places(source))


def read(source: Source) -> Iterator[Record]:
    places = _places(source)
    if not places:
        raise FileError(
            f"There are no positions in {f'column {source.column}' if source.column else 'any one column'}. "
            "Give --column the number of theirs, counting from 1."
        )
    place, *others = places
    for other in (each for each in others if each.delimiter == place.delimiter):
        raise FileError(
            f"The columns {place.first + 1} and {other.first + 1} could both hold the positions. "
            "Choose one with --column."
        )
    usual = Counter(
        len(cells) for _, cells in _rows(_tested(source), place.delimiter) if len(cells) > place.first
    )
    is_below_titles = False
    for number, cells in _rows(filter(is_written, source.lines()), place.delimiter):
        position = place.position_in(cells)
        # Above the first position, a row is one with a fault only if it has the shape of the others.
        is_shaped = len(cells) == usual.most_common(1)[0][0] and re.search(r"[0-9']", position)
        is_below_titles = is_below_titles or bool(is_shaped) or source.knows.is_position(position)
        if is_below_titles and "".join(cells).strip("-:=+_ "):
            yield Record(f"Line {number}", position)


def _places(source: Source) -> list[Place]:
    """Those that hold a position in the most rows, if that is a third of all."""
    column, found = source.column or "", Counter[Place]()
    for delimiter in _DELIMITERS:
        rows = [cells for _, cells in _rows(_tested(source), delimiter) if len(cells) <= MOST_CELLS]
        for cells in (each for each in rows if len(each) > 1 or column):
            firsts = [int(column[:9]) - 1] if column.isdecimal() else range(len(cells))
            for place in (Place(delimiter, first, width) for first in firsts for width in _WIDTHS):
                text = place.position_in(cells) if 0 <= place.first <= len(cells) - place.width else ""
                # A lone letter is more likely a label, and a word in a line of words is part of a scramble.
                is_whole = column.isdecimal() or len(text) > 3
                tests = (
                    source.knows.is_state
                    if place.width > 1 or delimiter == _SPACES[1]
                    else source.knows.is_position
                )
                # Padded moves have two spaces between some of them, so such a gap beside more moves parts nothing.
                beside = cells[max(place.first - 1, 0) : place.first] + cells[place.first + place.width :][:1]
                is_whole &= bool(column) or delimiter != _SPACES[0] or not any(map(_MOVES.match, beside))
                found[place] += bool(is_whole and text and tests(text) and source.knows.stands_alone(text))
    most = max(found.values(), default=0)
    is_enough = most and (column or 3 * most >= len(_tested(source)))
    best = [place for place, count in found.items() if count == most and is_enough]
    text = "".join(line.text for line in _tested(source))
    # With --column 1, a delimiter that the file lacks would give each whole line.
    return sorted(best, key=lambda place: (place.delimiter not in text, _DELIMITERS.index(place.delimiter)))


def _headed(source: Source) -> bool:
    return any(str(source.column).casefold() in line.text.casefold().split() for line in _tested(source))


def _tested(source: Source) -> list[Line]:
    return [line for line in source.written[:ROWS_TESTED] if len(line.text) <= LONGEST_ROW]


def _rows(lines: Iterable[Line], delimiter: str) -> Iterator[tuple[int, list[str]]]:
    if delimiter in _SPACES:
        return ((number, re.split(delimiter, text.strip())) for number, text in lines)
    return rows_of((Line(number, text.strip("|")) for number, text in lines), delimiter)
