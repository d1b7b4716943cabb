"""One position a line, perhaps with an index before it or a length after it."""

import itertools
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

from fewest.files.records import Recogniser, Record
from fewest.files.source import Source
from fewest.files.text import Line
from fewest.model.errors import FileError, excerpt

_INDEX = re.compile(r"\s*([0-9]+)(?:[.:)]\s+|[\s,;:]+)")
_WORD, _SPACED = r" *+([A-Za-z][^\s,;()\[\]]*+) *+", r" *+[A-Za-z(\[][^\s,;]*+ ++[^\s,;][^\t;]*+"
_NAMED_CASE = re.compile(rf"{_WORD}[\t,;]{_SPACED}[\s;]*|[^\s,;]++ [^\t,;]++[\t,;]{_WORD}[\s,;]*")
_LENGTH = re.compile(r"[\s,;:][0-9]+[\s,;]{0,100}$")


class Labels(NamedTuple):
    """Whether a line has an index before its position, and a length after it."""

    before: bool
    after: bool

    def strip(self, text: str) -> tuple[str | None, str] | None:
        """The index and the position, if the line has these labels."""
        index = _INDEX.match(text) if self.before else None
        rest = text[index.end() :] if index else text
        length = _LENGTH.search(rest) if self.after else None
        if (bool(index), bool(length)) != self:
            return None
        position = rest[: length.start()] if length else rest
        # Without its ends, a mistyped small board could pass for a smaller one.
        if any(self) and re.fullmatch(r"\W*(?:[0-9]\W*){0,3}", position):
            return None
        return index[1] if index else None, position


_BARE = Labels(False, False)
_LABELS = (_BARE, Labels(True, False), Labels(False, True), Labels(True, True))


def fits(source: Source) -> bool:
    return source.column is None and any(
        holds_position(line.text, source.knows) for line in without_comments(source.start)
    )


def read(source: Source) -> Iterator[Record]:
    knows, votes = source.knows, vote(source)
    written = itertools.filterfalse(is_empty, without_comments(source.lines()))
    is_headed = (
        len(source.first) == 2
        and _may_be_pandas_header(source.first[0])
        and knows.stands_alone(source.first[1])
    )
    if is_headed and not source.is_named:
        raise FileError(
            f"Line {source.written[0].number} could be a position, or a header as pandas writes it. Give "
            "--input-format lines if it is a position, or --input-format csv if it is a header."
        )
    records = (read_line(line, knows, votes) for line in written)
    records = records if source.is_named else (_unless_named_case(each, knows) for each in records)
    for first in itertools.islice(records, 1):
        word = str(first.position).strip(' "')
        if is_count(word, knows) and int(word) >= len(source.written) - 1 > 0:
            continue
        is_name = re.fullmatch(r"[A-Za-z][a-z_]{3,30}", word) and not knows.is_position(word)
        fault = f"'{word}' is not a position. If it names the column, give --column {word}."
        yield replace(first, fault=fault) if is_name else first
    yield from records


def _unless_named_case(record: Record, knows: Recogniser) -> Record:
    """The name of a case, such as Ub, may look like moves. It stands in a column of its own."""
    text = str(record.position)
    if (match := _NAMED_CASE.fullmatch(text)) and knows.is_position(text) and not knows.is_state(text):
        return replace(
            record,
            fault=f"{excerpt(match[1] or match[2])} could be a name in a column of its own, or moves. Give --column "
            f"{1 + bool(match[1])} if it is a name, or --input-format lines if the whole line is one scramble.",
        )
    return record


def vote(source: Source) -> Counter[Labels]:
    """One line can fit two ways by chance. The file tells which is meant."""
    lines = without_comments(source.written)
    return Counter(labels for line in lines for labels in _fitting(line.text, source.knows, _LABELS))


def without_comments(lines: Iterable[Line]) -> Iterator[Line]:
    kept = (line for line in lines if not line.text.lstrip().startswith(("#", "//")))
    return (Line(number, text.partition("#")[0]) for number, text in kept)


def is_count(text: str, knows: Recogniser) -> bool:
    """Contests say first how many positions follow."""
    return bool(re.fullmatch(r"[0-9]{1,7}", text)) and not knows.is_position(text)


def read_line(line: Line, knows: Recogniser, votes: Counter[Labels] | None = None) -> Record:
    """One position, less its index and length."""
    place, votes = f"Line {line.number}", votes or Counter()

    def rank(labels: Labels) -> tuple[int, int]:
        return -votes[labels], sum(labels)

    by_votes = sorted(_LABELS, key=rank)
    for _, equals in itertools.groupby(by_votes, key=rank):
        readings = _fitting(line.text, knows, equals)
        if len(readings) > 1:
            fault = "Either the first number is an index or the last is a length. Remove the one that is."
            return Record(place, line.text, fault=fault)
        for index, position in readings.values():
            return Record(place, position, index)
        if votes[by_votes[0]] and by_votes[0] != _BARE:
            break
    index, position = by_votes[0].strip(line.text) or (None, line.text)
    return Record(place, position, index)


def _fitting(text: str, knows: Recogniser, choices: Iterable[Labels]) -> dict[Labels, tuple[str | None, str]]:
    readings = {labels: labels.strip(text) for labels in choices}
    # After a scramble, a number may be a slip for a half turn, so only a state can have a length.
    return {
        labels: each
        for labels, each in readings.items()
        if each and (knows.is_state if labels.after else knows.is_position)(each[1])
    }


def holds_position(text: str, knows: Recogniser) -> bool:
    return any(knows.stands_alone(position) for _, position in _fitting(text, knows, _LABELS).values())


def is_empty(line: Line) -> bool:
    return not line.text.strip(" \t,;\u00a0")


def _may_be_pandas_header(line: str) -> bool:
    names = re.split(r"[,;\t]", line.strip())
    return names == [str(number) for number in range(len(names))]
