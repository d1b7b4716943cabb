"""CSV and its relatives, with a header that names the column of positions, or numbers one for each place."""

import csv
import re
import warnings
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from fewest.files.cells import DELIMITERS, delimiter_of, rows_of, without_guard
from fewest.files.fields import column_name, find_column, find_id, no_column, row_records
from fewest.files.records import Recogniser, Record
from fewest.files.source import Source
from fewest.files.text import Line
from fewest.model.errors import FileError

LONGEST_HEADER = 100_000
FEWEST_PLACES = 4
ROWS_TRIED = 3

_NUMBERED = re.compile(r"(\D*)([0-9]{1,5})")


class Header(NamedTuple):
    line: int
    delimiter: str
    names: list[str]
    places: list[int]  # The columns that hold the position, in its order.


def fits(source: Source) -> bool:
    if source.has_object_lines or source.document is not None:
        return False
    return bool(_header(source)) or (source.column is None and _has_unknown_header(source.first))


def read(source: Source) -> Iterator[Record]:
    header = _header(source)
    for number, text in source.written[:1] if not header and source.column is None else ():
        delimiter = delimiter_of(text)
        names = _cells(Line(number, text), delimiter)
        if len(places := _numbered_columns(names)) >= FEWEST_PLACES:
            header = Header(number, delimiter, names, places)
    if not header:
        raise FileError(no_column(source.column))
    return read_below(header, source.lines())


def _header(source: Source) -> Header | None:
    header, knows = find_header(source.start, source.column), source.knows
    if header and str(source.column).isdecimal():  # The number may be only a cell of a row.
        is_first = header.line == source.written[0].number
        return header if is_first and not any(map(knows.stands_alone, header.names)) else None
    return header or (find_numbered_header(source.start, knows) if source.column is None else None)


def _has_unknown_header(first: list[str]) -> bool:
    """Two or more names over as many cells."""
    if len(first) < 2:
        return False
    names, cells = (_cells(Line(0, text), delimiter_of(first[0])) for text in first)
    return 1 < len(names) == len(cells) and all(re.match(r"\s*[^\W\d_]{2}", name) for name in names)


def find_header(lines: Iterable[Line], column: str | None) -> Header | None:
    """The first line that names the column. Titles and comments may stand above it."""
    for line in filter(_may_be_header, lines):
        names = _cells(line, delimiter := delimiter_of(line.text))
        if (position := find_column(names, column)) is not None:
            return Header(line.number, delimiter, names, [position])
    return None


def find_numbered_header(lines: Iterable[Line], knows: Recogniser) -> Header | None:
    """A line such as `id,t0,t1,...` above positions that have a cell for each place, as data frames are saved."""
    written = [line for line in filter(_may_be_header, lines) if line.text.strip(DELIMITERS + " ")]
    for at, line in enumerate(written):
        delimiter = delimiter_of(line.text)
        names = _cells(line, delimiter)
        header = Header(line.number, delimiter, names, _numbered_columns(names))
        if len(header.places) >= FEWEST_PLACES:
            rows = [_cells(each, delimiter) for each in written[at + 1 :][:ROWS_TRIED]]
            return header if any(_stands_above(header, row, knows) for row in rows) else None
        if knows.stands_alone(line.text):
            break
    return None


def _numbered_columns(names: list[str]) -> list[int]:
    """The most columns whose names differ only in a number, by those numbers, if none is left out."""
    by_stem: defaultdict[str, list[tuple[int, int]]] = defaultdict(list)
    for place, name in enumerate(names):
        if match := _NUMBERED.fullmatch(name.strip()):
            by_stem[match[1]].append((int(match[2]), place))
    most = sorted(by_stem[max(by_stem, key=lambda stem: len(by_stem[stem]), default="")])
    is_whole = all(number == most[0][0] + rank for rank, (number, _) in enumerate(most))
    return [place for _, place in most] if is_whole else []


def _stands_above(header: Header, row: list[str], knows: Recogniser) -> bool:
    names, places = header.names, header.places
    if len(row) != len(names) or not knows.is_state(_position_in(row, header)):
        return False
    if not names[places[0]].strip().isdigit():
        return True
    if places != sorted(places) or int(names[places[0]]) != 0:
        return False
    # Bare numbers in order may be the goal itself. Another column then tells, with a name above a number.
    others = set(range(len(names))) - set(places)
    return (
        not knows.is_state(_position_in(names, header))
        or find_id(names) is not None
        or any(row[place].strip().isdigit() and not re.search(r"\d", names[place]) for place in others)
    )


def _position_in(cells: list[str], header: Header) -> str:
    return ",".join(cells[place] for place in header.places)


def _may_be_header(line: Line) -> bool:
    return len(line.text) <= LONGEST_HEADER and not line.text.lstrip().startswith("#")


def _cells(line: Line, delimiter: str) -> list[str]:
    return next(csv.reader([line.text], delimiter=delimiter, skipinitialspace=True), [])


def read_below(header: Header, lines: Iterator[Line]) -> Iterator[Record]:
    id_place, names = find_id(header.names), list(map(column_name, header.names))
    if id_place is None and not header.names[0].strip():  # The index of a data frame has no name.
        id_place = 0
    for number, cells in rows_of((line for line in lines if line.number > header.line), header.delimiter):
        place = f"Line {number}"
        filled = [cell.strip() for cell in cells if cell.strip()]
        is_comment = len(filled) == 1 and filled[0].startswith("#")
        is_rule = not "".join(filled).strip("-:=")
        # A lone "" is how a table of one column writes an empty cell. Unlike an empty line, it is a row.
        is_empty_cell = cells == [""] and len(header.names) == 1
        # Joined files repeat their header. But one of bare numbers is a board too, and no row may be lost.
        is_header, is_bare = cells == header.names, all(map(str.isdigit, cells))
        if is_comment or (is_rule and not is_empty_cell) or (is_header and not is_bare):
            continue
        if is_header:
            warnings.warn(
                "A row that equals the header is read as a position. If files were joined, remove the later headers.",
                stacklevel=2,
            )
        # A position that holds the delimiter, and was not quoted, spills into extra cells.
        extra = len(cells) - len(header.names)
        if extra > 2 or (extra > 0 and len(header.places) > 1 and cells[-1].strip()):
            spill = slice(header.places[0], header.places[0] + extra + 1)
            cells[spill] = [header.delimiter.join(cells[spill])]
        cells += [""] * (len(header.names) - len(cells))
        name = None if id_place is None else without_guard(cells[id_place].strip())
        position = without_guard(_position_in(cells, header))
        if position.strip(" ,"):
            fields = dict(zip(names, map(without_guard, cells), strict=False)) | {
                names[header.places[0]]: position
            }
            yield from row_records(place, names[header.places[0]], name, fields)
        else:
            yield Record(place, "", name, "There is no position in this row. Fill it in, or remove the row.")
