"""A row of results as one line of JSON or CSV. It starts with its id and position, and ends with its options."""

import contextlib
import csv
import io
import json
import re
import zipfile
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from fewest.files.cells import spreadsheet_safe, without_guard
from fewest.files.text import LONGEST_LINE, open_bytes, read_lines
from fewest.model.errors import FileError, excerpt
from fewest.model.puzzle import SETTINGS
from fewest.system.writing import sole_writer

FIRST_COLUMNS = (
    *("id", "position", "status", "length", "lower_bound", "moves", "metric"),
    *("expanded", "generated", "seconds", "heuristic", "solutions", "message", "options"),
)
"""Those of the first release, whose files keep them."""

COLUMNS = (*FIRST_COLUMNS[:-1], *(name for name in SETTINGS if name != "metric"), "reached", "options")
_FIRST_LINE = re.compile(
    r'\W*id\W+position\W+status\W.*\Woptions\W*$|\W*\{.*"(options": ?"v[0-9]+-|format": ?"fewest-checkpoint)'
)


class JsonLines:
    header = b""

    def encode(self, fields: Mapping[str, Any]) -> bytes:
        return json.dumps(fields).encode()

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

    def solutions(self, fields: Mapping[str, Any]) -> list[str]:
        listed = fields.get("solutions") or [fields.get("moves")]
        return [" ".join(moves) for moves in listed if moves is not None]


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
            if len(cells) == len(self._columns) and re.fullmatch("v[0-9]+-[0-9a-f]{16}|options", cells[-1]):
                return dict(zip(self._columns, cells, strict=True))
        return None

    def stored(self, text: str) -> str:
        """A line end is spelled out, so that a row stays one line."""
        safe = spreadsheet_safe(text.replace("\r", "\\r").replace("\n", "\\n"))
        return safe.encode(errors="backslashreplace").decode()

    def solutions(self, fields: Mapping[str, Any]) -> list[str]:
        return without_guard(fields["solutions"] or fields["moves"]).split(";") if fields["length"] else []

    def _line(self, values: Iterable[Any]) -> bytes:
        text = io.StringIO()
        csv.writer(text, lineterminator="").writerow(self.stored(_as_cell(value)) for value in values)
        return text.getvalue().encode()


def lines_for(path: Path) -> JsonLines:
    if path.suffix.lower() != ".csv":
        return JsonLines()
    is_first = re.findall(r"\w+", _first_line(path)) == list(FIRST_COLUMNS)
    return CsvLines(FIRST_COLUMNS if is_first else COLUMNS)


def _as_cell(value: object) -> str:
    if isinstance(value, list):
        return "; ".join(map(" ".join, value)) if value and isinstance(value[0], list) else " ".join(value)
    return "" if value is None else str(value)


@contextlib.contextmanager
def sparing_results(path: Path) -> Iterator[None]:
    """For replacing a file, unless it holds results or a checkpoint, or a run is about to write some there."""
    with sole_writer(path):
        if _FIRST_LINE.match(_first_line(path)) or _has_labels(path):
            raise FileError(
                f"{excerpt(path, 200)} holds results of solve. Choose another --output, or delete it."
            )
        yield


def _first_line(path: Path) -> str:
    with contextlib.suppress(FileError), open_bytes(str(path)) as file:  # There is none, or it is no text.
        return next((text for _, text in read_lines(file) if text.strip()), "")
    return ""


def _has_labels(path: Path) -> bool:
    with contextlib.suppress(OSError, zipfile.BadZipFile), zipfile.ZipFile(path) as archive:
        return "optimal_moves.npy" in archive.namelist()
    return False
