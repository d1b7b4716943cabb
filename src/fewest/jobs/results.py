"""A file of results that the same command can take up again. docs/scale.md describes the format."""

import contextlib
import csv
import io
import itertools
import json
import os
import re
import time
from collections.abc import Iterator
from functools import lru_cache, partial
from pathlib import Path
from typing import Any, Self

import xxhash

from fewest.files.writing import cannot_write, spreadsheet_safe
from fewest.jobs.batch import Row
from fewest.jobs.checkpoint import Checkpoint
from fewest.model.errors import FileError, excerpt
from fewest.model.limits import Limits
from fewest.model.solution import Solution, Status
from fewest.solving.options import SearchOptions

VERSION = 1
SYNCING_SECONDS = 5.0
LONGEST_ROW = 100_000_000
COLUMNS = (
    "id",
    "position",
    "status",
    "length",
    "lower_bound",
    "moves",
    "metric",
    "expanded",
    "generated",
    "seconds",
    "heuristic",
    "solutions",
    "message",
    "options",
)
_STATUS = re.compile("|".join(Status).encode())

_FIRST_LINE = re.compile(rb'id,position,status,.*,options\r?\n|\{"id": .*"options": "v[0-9]+-')
_OTHER_FORMATS = (".npy", ".npz", ".parquet", ".tsv", ".xls", ".xlsx")


def holds_results(path: str) -> bool:
    with contextlib.suppress(OSError, ValueError):
        if (found := Path(path).expanduser()).is_file():
            with found.open("rb") as file:
                return bool(_FIRST_LINE.match(file.readline(LONGEST_ROW)))
    return False


class Results:
    """Each row is one line, which starts with its id and position and ends with a digest of the options."""

    def __init__(self, path: str, method: SearchOptions, limits: Limits, every: bool) -> None:
        self._path = Path(path).expanduser()
        self._is_csv = self._path.suffix.lower() == ".csv"
        if self._path.suffix.lower() in _OTHER_FORMATS:
            raise FileError("Results are written as JSON Lines or CSV. End the name in .jsonl or .csv.")
        seconds = limits.seconds if limits.is_timed else None
        self._options = json.dumps([method.algorithm.name, method.heuristic, seconds, every])
        self._synced = time.monotonic()
        self.statuses: set[Status] = set()
        self.count = self.kept = 0

    def __enter__(self) -> Self:
        if self._path.exists() and not self._path.is_file():
            raise FileError(f"{excerpt(self._path, 200)} is no plain file. Give --output the name of one.")
        self.checkpoint = Checkpoint(self._path.with_name(self._path.name + ".checkpoint"))
        try:
            self._file = self._path.open("a+b", buffering=0)
        except OSError as error:
            raise cannot_write(self._path, error) from None
        with contextlib.suppress(ImportError, OSError):  # Not every system or disk has locks.
            import fcntl

            try:
                fcntl.flock(self._file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                raise FileError(
                    f"Another run is writing {excerpt(self._path, 200)}. Wait for it, or choose another --output."
                ) from None
        return self

    def __exit__(self, *_exception: object) -> None:
        self._file.close()

    def unfinished(self, rows: Iterator[Row]) -> Iterator[Row]:
        """Check the file against the first rows, and pass on the rest. Nothing is changed if they differ."""
        header, whole = self._csv(COLUMNS) + b"\n" if self._is_csv else b"", 0
        with self._path.open("rb") as file:
            for line in file:
                row = None if header and not whole else next(rows, None)
                start = header if header and not whole else self._start(row) if row else None
                torn = line.rstrip(b"\0")
                if start is None or not (line.startswith(start) or start.startswith(torn)):
                    raise self._foreign()
                if not line.endswith(b"\n"):
                    if (
                        row
                        and torn.endswith(b"}")
                        and self._digest(row).encode() not in torn
                        and _is_json(torn)
                    ):
                        raise self._foreign()
                    rows = itertools.chain([row] if row else [], rows)
                    break
                if row:
                    status = _STATUS.search(line, len(start))
                    if not status or not line.rstrip(b'"}\r\n').endswith(self._digest(row).encode()):
                        raise self._foreign()
                    self.statuses.add(Status(status[0].decode()))
                    self.count = self.kept = self.count + 1
                whole += len(line)
        first = list(itertools.islice(rows, 1))
        if first:
            self.begin(first[0])
        else:
            self.checkpoint.discard()
        self._file.truncate(whole)
        self._append(b"" if whole else header)
        return itertools.chain(first, rows)

    def begin(self, row: Row) -> None:
        """Tell the checkpoint which row is next."""
        self.checkpoint.move_to(self.count, partial(self._key, row))

    def write(self, row: Row, solution: Solution) -> None:
        fields = {"id": row.id, **solution.to_dict(), "options": self._digest(row)}
        self._append(
            (self._csv(map(fields.get, COLUMNS)) if self._is_csv else json.dumps(fields).encode()) + b"\n"
        )
        self.statuses.add(solution.status)
        self.count += 1
        if time.monotonic() > self._synced + SYNCING_SECONDS:
            os.fsync(self._file.fileno())
            self._synced = time.monotonic()
        self.checkpoint.discard()

    def _append(self, line: bytes) -> None:
        while line:
            line = line[self._file.write(line) :]

    def _start(self, row: Row) -> bytes:
        position = (
            row.puzzle.format(row.position) if row.puzzle else row.invalid.position if row.invalid else ""
        )
        if self._is_csv:
            return self._csv([row.id, position]) + b","
        return json.dumps({"id": row.id, "position": position}).encode()[:-1] + b', "status": "'

    def _digest(self, row: Row) -> str:
        return _digest(self._options, row.puzzle.identity if row.puzzle else "")

    def _key(self, row: Row) -> str:
        return f"{self._digest(row)} {row.puzzle.format(row.position) if row.puzzle else ''}"

    def _foreign(self) -> FileError:
        return FileError(
            f"{excerpt(self._path, 200)} holds something other than this input's results under these options, "
            f"from row {self.count + 1}. It is left as it is. Choose another --output, or delete it."
        )

    @staticmethod
    def _csv(cells: Any) -> bytes:
        text = io.StringIO()
        csv.writer(text, lineterminator="").writerow(map(_cell, cells))
        return text.getvalue().encode(errors="backslashreplace")


@lru_cache(maxsize=64)
def _digest(options: str, identity: str) -> str:
    return f"v{VERSION}-{xxhash.xxh3_64_hexdigest((options + identity).encode(errors='backslashreplace'))}"


def _is_json(line: bytes) -> bool:
    try:
        return bool(json.loads(line))
    except (ValueError, RecursionError):
        return False


def _cell(value: object) -> str:
    """Moves part at spaces, and several solutions at semicolons. A line end is spelled out."""
    if isinstance(value, list):
        value = "; ".join(map(" ".join, value)) if value and isinstance(value[0], list) else " ".join(value)
    return spreadsheet_safe("" if value is None else str(value).replace("\r", "\\r").replace("\n", "\\n"))
