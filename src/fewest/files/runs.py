"""Reads many boards at once, where each is written just like the ones before it.

The usual reader goes first. Once it has read many lines in a row that differ only in their tiles and their id, such
lines are taken from under it by the thousand. Any other line, and any faulty board, goes to the usual reader again.
"""

import itertools
import re
from collections import deque
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from fewest.files.records import ParseNumbers, Record, Run
from fewest.files.text import Line
from fewest.model.arrays import Array, Position
from fewest.model.errors import FileError

LINES_COMPARED, LONGEST_RUN, MOST_CELLS = 32, 1 << 14, 1 << 20
_NUMBER = "(?:0|[1-9][0-9]{0,8})"
_ONLY_DIGITS = bytes(code if chr(code) in "0123456789" else ord(" ") for code in range(256))


class _Template(NamedTuple):
    pattern: re.Pattern[str]
    is_packed: bool  # Each digit is a tile.

    def numbers(self, matches: list[re.Match[str]]) -> Array:
        text = " ".join([match["tiles"] for match in matches])
        digits = (" ".join(text) if self.is_packed else text).encode().translate(_ONLY_DIGITS)
        return np.fromstring(digits, np.int64, sep=" ").reshape(len(matches), -1)

    def agrees(self, text: str, name: str | None, position: Position) -> bool:
        match = self.pattern.fullmatch(text)
        return bool(
            match
            and match.groupdict().get("id") == name
            and tuple(self.numbers([match])[0].tolist()) == position
        )


def _template_of(text: str, name: str | None, position: Position) -> _Template | None:
    for is_packed, number in ((False, _NUMBER), (True, "[0-9]")):
        between = "[^0-9]*" if is_packed else "[^0-9]+"
        if tiles := re.search(rf"(?<![0-9]){between.join(map(str, position))}(?![0-9])", text):
            if is_packed and "{" in text and not text[: tiles.start()].endswith('"'):
                return None  # A number in JSON cannot start with 0.
            before, after = map(re.escape, (text[: tiles.start()], text[tiles.end() :]))
            # An id that CSV or JSON would have to escape is left to the usual way.
            if name is not None and re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9_]*", name):
                before = before.replace(name, f"(?P<id>{_NUMBER.join(re.split('[0-9]+', name))})", 1)
            middle = number.join(map(re.escape, re.split(number, tiles[0])))
            return _Template(re.compile(f"{before}(?P<tiles>{middle}){after}"), is_packed)
    return None


class LinesAhead:
    """The lines, for a reader that takes each by itself."""

    def __init__(self, lines: Iterator[Line]) -> None:
        self._lines, self._given_back = lines, deque[Line]()
        self._last = Line(0, "")
        self._template: _Template | None = None
        self._fault: FileError | None = None
        self._previous = self._next_try = 0
        self._agreed = deque[tuple[str | None, Position]](maxlen=LINES_COMPARED)

    def __iter__(self) -> Iterator[Line]:
        return self

    def __next__(self) -> Line:
        if self._fault and not self._given_back:
            raise self._fault
        self._last = self._given_back.popleft() if self._given_back else next(self._lines)
        return self._last

    def runs(self, record: Record, position: Position, parse: ParseNumbers) -> Iterator[Run]:
        template, size = self._trusted_template(record, position), LINES_COMPARED
        while template:
            lines = [self._given_back.popleft() for _ in range(min(size, len(self._given_back)))]
            try:
                lines += itertools.islice(self._lines, size - len(lines))
            except FileError as fault:  # The lines before it come first.
                self._fault = fault
            texts = [line.text for line in lines]
            matches = list(filter(None, itertools.takewhile(bool, map(template.pattern.fullmatch, texts))))
            rows = _leading_sound(template.numbers(matches), parse) if matches else np.zeros(0)
            self._given_back.extendleft(reversed(lines[len(rows) :]))
            if len(rows):
                has_ids = record.id is not None
                yield Run(rows, [match["id"] for match in matches[: len(rows)]] if has_ids else None)
            if len(rows) < size:
                return
            size = _next_size(size, position)

    def _trusted_template(self, record: Record, position: Position) -> _Template | None:
        number, text = self._last
        # The reader may be behind, or may find several positions in a line.
        is_its_line = record.place == f"Line {number}" and number > self._previous and len(text) < 2000
        self._previous = number if record.place == f"Line {number}" else self._previous
        if is_its_line and self._template and self._template.agrees(text, record.id, position):
            self._agreed.append((record.id, position))
            # While an id or a board stays the same, another column could be taken for its own.
            ids, positions = map(set, zip(*self._agreed, strict=True))
            have_varied = len(positions) > 1 and (record.id is None or len(ids) > 1)
            return self._template if have_varied and len(self._agreed) == LINES_COMPARED else None
        self._agreed.clear()
        if is_its_line and number >= self._next_try:  # Making one takes as long as reading dozens of lines.
            self._template, self._next_try = _template_of(text, record.id, position), number + number // 8
        return None


class RowsAhead:
    """Likewise the rows of an array."""

    def __init__(self, array: Array) -> None:
        self._array, self.taken = array, 0

    def __iter__(self) -> Iterator[Array]:
        while self.taken < len(self._array):
            self.taken += 1
            yield np.asarray(self._array[self.taken - 1])

    def runs(self, record: Record, position: Position, parse: ParseNumbers) -> Iterator[Run]:
        size, given = LINES_COMPARED, np.asarray(record.position)
        if (
            self.taken % LINES_COMPARED
            or given.dtype.kind not in "iuf"
            or tuple(given.ravel().tolist()) != position
        ):
            return
        while len(
            rows := _leading_sound(self._array[self.taken : self.taken + size].reshape(-1, given.size), parse)
        ):
            self.taken, size = self.taken + len(rows), _next_size(size, position)
            yield Run(rows, None)


def _leading_sound(numbers: Array, parse: ParseNumbers) -> Array:
    rows, are_sound = parse(np.asarray(numbers)) or (numbers, np.zeros(0, bool))
    return rows[: np.append(are_sound, False).argmin()]


def _next_size(size: int, position: Position) -> int:
    """What follows a line that does not fit is read again, so runs start short."""
    return max(min(2 * size, LONGEST_RUN, MOST_CELLS // len(position)), 1)
