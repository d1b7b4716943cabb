"""A text file as the formats see it: a start that each may test, and the rest for the one that reads it."""

import itertools
import json
import re
from collections.abc import Iterator
from copy import copy
from functools import cached_property
from typing import Any

from fewest.files.records import Recogniser
from fewest.files.text import Line
from fewest.model.errors import FileError

LINES_TESTED = 250

_OBJECT_LINE = re.compile(r'\s*\{\s*".*\}\s*')
_LIST_LINE = re.compile(r"\s*\[.*\]\s*")


class Source:
    def __init__(
        self, lines: Iterator[Line], column: str | None, knows: Recogniser, is_named: bool = False
    ) -> None:
        """If the format `is_named` by the user, a reader takes its own reading where there are two."""
        self.start, self._rest = list(itertools.islice(lines, LINES_TESTED)), lines
        self.column, self.knows, self.is_named = column, knows, is_named
        self.written = [line for line in self.start if is_written(line)]
        self.first = [line.text for line in self.written[:2]]

    def lines(self) -> Iterator[Line]:
        """All of them, but only once."""
        return itertools.chain(self.start, self._rest)

    def sample(self) -> "Source":
        """The start alone, which can be read any number of times."""
        sample = copy(self)
        sample._rest = iter(())
        return sample

    @property
    def has_object_lines(self) -> bool:
        return self._opens_with("{") and any(map(_OBJECT_LINE.fullmatch, self.first))

    @cached_property
    def document(self) -> Any:
        """The whole file as one JSON value, or None if it is not meant as one."""
        is_by_line = self.has_object_lines or all(map(_LIST_LINE.fullmatch, self.first))
        if not self._opens_with("{", "[") or (is_by_line and len(self.first) > 1):
            return None
        rest = list(self._rest)
        text = "\n".join(line.text if is_written(line) else "" for line in self.start + rest)
        self._rest = iter(rest)
        try:
            return parse_json(text)
        except ValueError as error:
            if re.search(r'"\s*:', text):
                raise FileError(f"The file is not valid JSON: {error}. Fix it there.") from None
            return None  # NumPy's printed form, for one, is not JSON.

    def _opens_with(self, *brackets: str) -> bool:
        return any(text.lstrip().startswith(brackets) for text in self.first[:1])


def is_written(line: Line) -> bool:
    """Whether it is neither empty nor a comment."""
    return line.text.lstrip()[:1] not in ("", "#")


def parse_json(text: str) -> Any:
    """Raises `ValueError` for anything that is not JSON."""
    try:
        return json.loads(text)
    except RecursionError:
        raise ValueError("it is nested too deeply") from None
