"""Reads a file of positions in the one format that fits it. Lines are read as they are needed."""

import contextlib
import itertools
import warnings
from collections.abc import Callable, Hashable, Iterator
from dataclasses import replace
from typing import Any, NamedTuple

from fewest.files.fields import no_column
from fewest.files.formats import (
    arrays,
    columns,
    cstimer,
    cstimer_list,
    delimited,
    grids,
    json_lines,
    json_values,
    lines,
    twisty_timer,
    twsearch,
    wcif,
)
from fewest.files.preamble import sections
from fewest.files.records import Recogniser, Record
from fewest.files.runs import LinesAhead
from fewest.files.source import LINES_TESTED, Source
from fewest.files.text import Line, open_bytes, read_lines
from fewest.model.errors import FileError, OptionError, excerpt
from fewest.model.option_names import plain_name
from fewest.model.reader import HIDDEN_WALL

RECORDS_COMPARED = 20


class Format(NamedTuple):
    fits: Callable[[Source], bool]
    read: Callable[[Source], Iterator[Record]]


MARKED = {
    "cstimer": Format(cstimer.fits, cstimer.read),
    "cstimer-list": Format(cstimer_list.fits, cstimer_list.read),
    "twisty-timer": Format(twisty_timer.fits, twisty_timer.read),
    "wcif": Format(wcif.fits, wcif.read),
    "twsearch": Format(twsearch.fits, twsearch.read),
    "jsonl": Format(json_lines.fits, json_lines.read),
    "json": Format(json_values.fits, json_values.read),
    "csv": Format(delimited.fits, delimited.read),
}
"""Each is known by a header, a keyword or its syntax."""

BARE = {
    "lines": Format(lambda source: lines.fits(source) and not grids.fits(source), lines.read),
    "grids": Format(grids.fits, grids.read),
    "columns": Format(columns.fits, columns.read),
}
"""Each is known only by where positions stand, and so is tested only on a file without such marks."""

BY_LINE = ("lines", "csv", "jsonl")
"""In these, what a line means does not depend on the positions before it."""

NUMPY = "numpy"
NAMES = (*BARE, *MARKED, NUMPY)


def read_positions(
    path: str, column: str | None, knows: Recogniser, form: str | None = None
) -> Iterator[Record]:
    """`form` names the format. Without it, the content tells."""
    name = None if form is None else plain_name(form)
    if name not in (None, *NAMES):
        raise OptionError(f"Unknown --input-format {excerpt(form)}. Choose one of {', '.join(NAMES)}.")
    with open_bytes(path) as file:
        if name == NUMPY or (name is None and arrays.fits(file.peek(512)[:512])):
            yield from arrays.read(file, column, knows)
        else:
            for stated, section in sections(read_lines(file)):
                ahead = LinesAhead(_with_walls_hidden(section, own := knows.stating(stated)))
                source = Source(ahead, column, own, is_named=name is not None)
                if source.written or len(source.start) == LINES_TESTED:
                    found = name or _format_of(source)
                    for each in (MARKED | BARE)[found].read(source):
                        yield replace(
                            each,
                            position=_shown(each.position),
                            id=_shown(each.id),
                            settings={
                                **stated,
                                **{name: _shown(text) for name, text in each.settings.items()},
                            },
                            ahead=ahead if found in BY_LINE else None,
                        )


def _with_walls_hidden(lines: Iterator[Line], knows: Recogniser) -> Iterator[Line]:
    return (
        Line(line.number, knows.with_walls_hidden(line.text)) if "#" in line.text else line for line in lines
    )


def _shown(value: Any) -> Any:
    return value.replace(HIDDEN_WALL, "#") if isinstance(value, str) else value


def _format_of(source: Source) -> str:
    with warnings.catch_warnings(action="ignore"):  # Only the reading that is taken may warn.
        for formats in (MARKED, BARE):
            if fitting := [name for name, each in formats.items() if each.fits(source)]:
                break
        else:
            if source.column is not None:
                raise FileError(no_column(source.column))
            return "lines"  # Its rows will say what is wrong with each line.
        readings = {name: _reading(formats[name], source) for name in fitting if len(fitting) > 1}
    found = [name for name, reading in readings.items() if reading]
    for other in (name for name in found if readings[name] != readings[found[0]]):
        raise FileError(
            f"The file could be {found[0]} or {other}, and they give different positions. "
            f"Say which with --input-format, as in --input-format {found[0]}."
        )
    return (found or fitting)[0]


def _reading(form: Format, source: Source) -> list[Hashable]:
    """The first positions that it finds. A reading that fails finds something too: a fault to report."""
    with contextlib.suppress(FileError):
        records = itertools.islice(form.read(source.sample()), RECORDS_COMPARED)
        return [meaning for each in records if (meaning := source.knows.meaning(each.position))]
    return [None]
