"""Twisty Timer's backup. Its header has commas, and its rows have semicolons."""

import re
from collections.abc import Iterator
from copy import copy

from fewest.files.formats import columns
from fewest.files.formats.delimited import Header, read_below
from fewest.files.records import Record
from fewest.files.source import Source

_HEADER = "Puzzle,Category,Time(millis),Date(millis),Scramble"
_NO_SOLVE = re.compile(r'(?:"[^"]*";){4}"";"10"')
"""The app keeps a category that has no solves yet as a row with this penalty."""


def fits(source: Source) -> bool:
    return len(source.first) == 2 and source.first[0].startswith(_HEADER) and '";"' in source.first[1]


def read(source: Source) -> Iterator[Record]:
    if not fits(source):  # Its export for other timers has no header: a time, a scramble and a date.
        source = copy(source)
        source.column = "2"
        return columns.read(source)
    number, text = source.written[0]
    rows = (line for line in source.lines() if not _NO_SOLVE.match(line.text))
    return read_below(Header(number, ";", text.split(","), [_HEADER.count(",")]), rows)
