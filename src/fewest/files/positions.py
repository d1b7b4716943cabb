"""Reads a file of positions, telling its form from its content. Lines are read as they are needed."""

import itertools
import re
import warnings
from collections.abc import Iterator
from dataclasses import replace

from fewest.files.delimited import find_header, find_numbered_header, read_delimited
from fewest.files.plain import read_plain
from fewest.files.records import Recogniser, Record, no_column
from fewest.files.structured import is_numpy, parse_json, read_json_lines, read_npy, read_value
from fewest.files.text import Line, open_bytes, read_lines
from fewest.model.errors import FileError

LINES_ABOVE_HEADER = 200

_OBJECT_LINE = re.compile(r'\s*\{\s*".*\}\s*')
_SCRAMBLE_BLOCK = re.compile(r"\s*Scramble(?:State|Alg)?\s+(\S+)")
_LIST_LINE = re.compile(r"\s*\[.*\]\s*")


def read_positions(path: str, column: str | None, knows: Recogniser) -> Iterator[Record]:
    with open_bytes(path) as file:
        if is_numpy(file.peek(512)[:512]):
            yield from read_npy(file, column, knows)
        else:
            yield from _read_text(read_lines(file), column, knows)


def _read_text(rest: Iterator[Line], column: str | None, knows: Recogniser) -> Iterator[Record]:
    start = list(itertools.islice(rest, LINES_ABOVE_HEADER))
    lines: Iterator[Line] = itertools.chain(start, rest)
    first = [text for _, text in start if text.strip() and not text.lstrip().startswith("#")][:2]
    opening = first[0].lstrip()[:1] if first else ""
    if first and _SCRAMBLE_BLOCK.match(first[0]) and any(text.split()[-1:] == ["End"] for _, text in start):
        return _read_blocks(lines)
    if opening == "{" and any(_OBJECT_LINE.fullmatch(text) for text in first):
        return read_json_lines(lines, column, knows)
    if opening in ("{", "[") and not (len(first) == 2 and all(map(_LIST_LINE.fullmatch, first))):
        whole = list(lines)
        text = "\n".join("" if text.lstrip().startswith("#") else text for _, text in whole)
        try:
            return read_value(parse_json(text), column, knows)
        except ValueError as error:
            if re.search(r'"\s*:', text):
                raise FileError(f"The file is not valid JSON: {error}. Fix it there.") from None
            lines = iter(whole)  # NumPy's printed form, for one, is not JSON.
    if header := find_header(start, column) or (column is None and find_numbered_header(start, knows)):
        return read_delimited(lines, header)
    if column is not None or _has_unknown_header(first):
        raise FileError(no_column(column))
    if len(first) == 2 and _may_be_pandas_header(first[0]) and knows.stands_alone(first[1]):
        warnings.warn(
            "The first line is read as a position, though pandas writes such a header. "
            "If it is one, save the file with header=False.",
            stacklevel=2,
        )
    return _naming_a_lone_header(read_plain(lines, knows), knows)


def _may_be_pandas_header(line: str) -> bool:
    names = re.split(r"[,;\t]", line.strip())
    return names == [str(number) for number in range(len(names))]


def _naming_a_lone_header(records: Iterator[Record], knows: Recogniser) -> Iterator[Record]:
    for first in itertools.islice(records, 1):
        word = str(first.position).strip(' "')
        is_name = re.fullmatch(r"[A-Za-z][a-z_]{3,30}", word) and not knows.is_position(word)
        fault = f"'{word}' is not a position. If it names the column, give --column {word}."
        yield replace(first, fault=fault) if is_name else first
    yield from records


def _read_blocks(lines: Iterator[Line]) -> Iterator[Record]:
    """The scramble files of twsearch: each block has a name, and closes with End."""
    written = (line for line in lines if line.text.partition("#")[0].strip())
    for number, opening in written:
        block = [opening]
        while block[-1].partition("#")[0].split()[-1] != "End" and (line := next(written, None)):
            block.append(line.text)
        name = _SCRAMBLE_BLOCK.match(opening)
        yield Record(f"Line {number}", "\n".join(block), name[1] if name else None)


def _has_unknown_header(first: list[str]) -> bool:
    """Two or more names over as many cells."""
    for delimiter in "\t,;" if len(first) == 2 else "":
        names, cells = first[0].split(delimiter), re.sub(r'"[^"]*"', "", first[1]).split(delimiter)
        if 1 < len(names) == len(cells) and all(re.match(r'[\s"]*[^\W\d_]{2}', name) for name in names):
            return True
    return False
