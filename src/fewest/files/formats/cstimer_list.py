"""The list of times that csTimer shows for copying. It does not name its puzzle."""

import itertools
import re
from collections.abc import Iterator

from fewest.files.records import Record
from fewest.files.source import Source, is_written
from fewest.files.text import Line

_TIME = r"(?:DNF\([0-9:.]+\)|DNF|[0-9:]*[0-9]\.[0-9]+\+?)(?:=[0-9:.+]+)?"
_SOLVE = re.compile(rf"\s*[0-9]+\.\s+\(?{_TIME}(?:\[.*\](?=\)?\s))?\)?(?:\s+|$)")
_DATE = re.compile(r"\s*@[0-9: -]+$")
_MORE_MOVES = re.compile(r"\s*(?:[A-Za-z0-9'+-]{1,4}(?:\s+|$))+")


def fits(source: Source) -> bool:
    return any(_SOLVE.match(line.text) for line in source.written)


def read(source: Source) -> Iterator[Record]:
    """A megaminx's scramble goes on over several lines. Other lines are statistics."""
    place, parts = "", list[str]()
    for number, whole in itertools.chain(filter(is_written, source.lines()), [Line(0, "")]):
        text = _DATE.sub("", whole)
        if parts and _MORE_MOVES.fullmatch(text):
            parts.append(text)
            continue
        if scramble := " ".join(parts).strip():
            yield Record(place, scramble)
        elif parts:
            yield Record(
                place, "", fault="This time has no scramble. Let csTimer print scrambles in statistics."
            )
        solve = _SOLVE.match(text)
        place, parts = f"Line {number}", [text[solve.end() :]] if solve else []
