"""A row of results as one line of JSON or CSV. It starts with its id and position, and ends with its options."""

import contextlib
import csv
import io
import json
import re
import secrets
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from fewest.files.cells import spreadsheet_safe, without_guard
from fewest.files.text import LONGEST_LINE, open_bytes, read_lines
from fewest.jobs.results.marks import PATTERN
from fewest.jobs.results.migrations import OLDER_COLUMNS
from fewest.model.errors import FileError
from fewest.model.puzzle import SETTINGS
from fewest.model.solution import step_lines

COLUMNS = (
    *("id", "position", "status", "length", "lower_bound", "moves", "metric"),
    *("expanded", "generated", "seconds", "heuristic", "solutions", "message"),
    *(name for name in SETTINGS if name != "metric"),
    *("reached", "cost", "steps", "options"),
)


class JsonLines:
    header = b""

    def encode(self, fields: Mapping[str, Any]) -> bytes:
        return json.dumps(fields).encode()

    def encode_many(
        self, fields: Mapping[str, Any], columns: Mapping[str, Sequence[Any]], line_end: bytes
    ) -> bytes:
        """Rows that differ from `fields` in these columns, whose values need no escaping. Moves come as one text."""
        # Any text that is no field's own will do to mark a place.
        stamp = secrets.token_hex()
        marked = self.encode({**fields, **{name: f"x{stamp}{name}{stamp}" for name in columns}}) + line_end
        parts = re.split(rf'"?x{stamp}(\w+){stamp}"?', marked.decode().replace("%", "%%"))
        forms, values = zip(*(self._column(name, columns[name]) for name in parts[1::2]), strict=True)
        parts[1::2] = forms
        return "".join(map("".join(parts).__mod__, zip(*values, strict=True))).encode()

    def _column(self, name: str, values: Sequence[Any]) -> tuple[str, Sequence[Any]]:
        if name == "moves":
            lists = '["' + "\n".join(values).replace(" ", '", "').replace("\n", '"]\n["') + '"]'
            return "%s", lists.replace('[""]', "[]").split("\n")
        return '"%s"' if name in ("id", "position") else "%s", values

    def start(self, name: str, position: str) -> bytes:
        return self.encode({"id": name, "position": position})[:-1] + b', "status": "'

    def decode(self, line: bytes) -> dict[str, Any] | None:
        """None unless the line is whole."""
        with contextlib.suppress(ValueError, RecursionError):
            fields = json.loads(line)
            return fields if isinstance(fields, dict) else {}
        return None

    def stored(self, text: str) -> str:
        """What `decode` gives for text that was encoded."""
        return text


class CsvLines(JsonLines):
    """Moves part at spaces, and several solutions at semicolons."""

    def __init__(self, columns: tuple[str, ...]) -> None:
        self._columns, self.header = columns, ",".join(columns).encode()

    def encode(self, fields: Mapping[str, Any]) -> bytes:
        return self._line(map(fields.get, self._columns))

    def start(self, name: str, position: str) -> bytes:
        return self._line([name, position]) + b","

    def decode(self, line: bytes) -> dict[str, Any] | None:
        csv.field_size_limit(LONGEST_LINE)
        with contextlib.suppress(csv.Error):
            cells = next(csv.reader([line.decode(errors="replace")]))
            if len(cells) == len(self._columns) and (cells[-1] == "options" or PATTERN.fullmatch(cells[-1])):
                return dict(zip(self._columns, map(without_guard, cells), strict=True))
        return None

    def stored(self, text: str) -> str:
        return without_guard(spreadsheet_safe(text)).encode(errors="backslashreplace").decode()

    def _column(self, name: str, values: Sequence[Any]) -> tuple[str, Sequence[Any]]:
        return "%s", values

    def _line(self, values: Iterable[Any]) -> bytes:
        text = io.StringIO()
        csv.writer(text, lineterminator="").writerow(spreadsheet_safe(_as_cell(value)) for value in values)
        return text.getvalue().encode(errors="backslashreplace")


def lines_for(path: Path) -> JsonLines:
    if path.suffix.lower() != ".csv":
        return JsonLines()
    names = tuple(re.findall(r"\w+", first_line(path)))
    return CsvLines(names if names in OLDER_COLUMNS else COLUMNS)


def _as_cell(value: object) -> str:
    if isinstance(value, list) and value and isinstance(value[0], dict):
        return "; ".join(step_lines(value))
    if isinstance(value, list):
        return "; ".join(map(" ".join, value)) if value and isinstance(value[0], list) else " ".join(value)
    return "" if value is None else str(value)


def first_line(path: Path) -> str:
    with contextlib.suppress(FileError), open_bytes(str(path)) as file:  # There is none, or it is no text.
        return next((text for _, text in read_lines(file) if text.strip()), "")
    return ""
