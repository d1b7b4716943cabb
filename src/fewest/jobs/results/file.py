"""A file of results that the same command can take up again."""

import codecs
import contextlib
import itertools
import json
import os
import time
import warnings
from collections.abc import Iterator, Mapping
from functools import lru_cache, partial
from typing import Any, Self

import xxhash

from fewest.files.writing import cannot_write, sole_writer, with_home
from fewest.jobs.batch import Row
from fewest.jobs.results.checkpoint import Checkpoint
from fewest.jobs.results.lines import CsvLines, JsonLines
from fewest.model.errors import FileError, InputError, excerpt
from fewest.model.limits import Limits
from fewest.model.query import EVERY_SOLUTION, ONE_SOLUTION, Query
from fewest.model.rules import solves
from fewest.model.solution import Solution, Status
from fewest.puzzles.catalog import PuzzleChoice
from fewest.puzzles.first_release import FirstReading, FirstRelease
from fewest.solving.options import SearchOptions

VERSION = 1
SYNCING_SECONDS = 5.0
LEFT_WHOLE = "It is left as it is. Choose another --output, or delete it."
_OTHER_FORMATS = (".npy", ".npz", ".parquet", ".tsv", ".xls", ".xlsx")


class Results:
    """Only final rows go in: not an interrupted one, nor one that failed for want of memory or a GPU."""

    def __init__(
        self, path: str, choice: PuzzleChoice, options: SearchOptions, limits: Limits, query: Query
    ) -> None:
        self._path, self._first_release = with_home(path), FirstRelease(choice)
        if self._path.suffix.lower() in _OTHER_FORMATS:
            raise FileError("Results are written as JSON Lines or CSV. End the name in .jsonl or .csv.")
        self._lines = CsvLines() if self._path.suffix.lower() == ".csv" else JsonLines()
        seconds = limits.seconds if limits.is_timed else None
        # The first release knew only these two queries, and its rows must keep their digests.
        wanted = (
            query.wants_many if query in (ONE_SOLUTION, EVERY_SOLUTION) else [query.most_listed, query.slack]
        )
        self._options = json.dumps([options.algorithm.name, options.heuristic, seconds, wanted])
        self._synced, self._line_end = time.monotonic(), b"\n"
        self.statuses: set[Status] = set()
        self.count = self.kept = 0
        self._has_warned = False

    def __enter__(self) -> Self:
        with contextlib.ExitStack() as stack:
            try:
                if self._path.exists() and not self._path.is_file():
                    raise FileError(
                        f"{excerpt(self._path, 200)} is no plain file. Give --output the name of one."
                    )
                stack.enter_context(sole_writer(self._path))
                self.journal = Checkpoint(self._path.with_name(self._path.name + ".checkpoint"))
                self._file = stack.enter_context(self._path.open("a+b", buffering=0))
            except OSError as error:
                raise cannot_write(self._path, error) from None
            self._stack = stack.pop_all()
        return self

    def __exit__(self, *_exception: object) -> None:
        self._stack.close()

    def unfinished(self, rows: Iterator[Row]) -> Iterator[Row]:
        """Check the file against the first rows, and pass on the rest. Nothing is changed if they differ.

        An editor may have added a byte-order mark or empty lines, changed the line ends, or dropped the last.
        """
        header, size, last = self._lines.header, 0, b"\n"
        with self._path.open("rb") as file:
            for whole in file:
                line = whole.removeprefix(codecs.BOM_UTF8).rstrip(b"\0\r\n")
                fields, row = (
                    self._lines.decode(line),
                    None if header or not line.strip() else next(rows, None),
                )
                if fields is None and not whole.endswith(b"\n") and self._may_start(line, row, header):
                    rows = itertools.chain([row] if row else [], rows)  # A kill or a full disk tore it.
                    break
                if row and fields:
                    self._keep(row, fields)
                elif header and fields == self._lines.decode(header):
                    header = b""
                elif line.strip():
                    raise self._foreign(whole)
                size, last = size + len(whole.rstrip(b"\0")), whole.rstrip(b"\0")
                self._line_end = next((end for end in (b"\r\n", b"\n") if last.endswith(end)), self._line_end)
        first = list(itertools.islice(rows, 1))
        if first:
            self.begin(first[0])
        else:
            self.journal.discard()
        self._file.truncate(size)
        self._append(b"" if last.endswith(b"\n") else b"\n" if last.endswith(b"\r") else self._line_end)
        self._append(header and header + self._line_end)
        return itertools.chain(first, rows)

    def begin(self, row: Row) -> None:
        """Tell the checkpoint which row is next."""
        self.journal.move_to(self.count, partial(self._key, row), partial(self._was_keyed, row))

    def write(self, row: Row, solution: Solution) -> None:
        fields = {"id": row.id, **solution.to_dict(), "options": self._digest(row)}
        self._append(self._lines.encode(fields) + self._line_end)
        self.statuses.add(solution.status)
        self.count += 1
        if time.monotonic() > self._synced + SYNCING_SECONDS:
            os.fsync(self._file.fileno())
            self._synced = time.monotonic()
        self.journal.discard()

    def _append(self, line: bytes) -> None:
        while line:
            line = line[self._file.write(line) :]

    def _keep(self, row: Row, fields: Mapping[str, Any]) -> None:
        def is_row(position: str, digest: str) -> bool:
            wanted = [self._lines.stored(text) for text in (row.id, position, digest)]
            return [fields.get(name) for name in ("id", "position", "options")] == wanted

        if fields.get("status") not in list(Status):
            raise self._foreign()
        if not is_row(row.text, self._digest(row)):
            old = self._first_reading(row)
            if not old or not is_row(old.position, _digest(self._options, old.identity)):
                raise self._foreign()
            # The puzzle was read as an easier one, so its bounds hold, and so does a solution that still solves.
            if old.fault and not self._still_solves(row, fields):
                raise FileError(
                    f"Row {self.count + 1} of {excerpt(self._path, 200)} is wrong, since the release that wrote it "
                    f"{old.fault}. {LEFT_WHOLE}"
                )
            if not old.fault and not self._has_warned:
                self._has_warned = True
                warnings.warn(
                    f"The older rows of {excerpt(self._path, 200)} have their faces in the order URFDLB. New rows "
                    "follow --face-order.",
                    stacklevel=2,
                )
        self.statuses.add(Status(fields["status"]))
        self.count = self.kept = self.count + 1

    def _still_solves(self, row: Row, fields: Mapping[str, Any]) -> bool:
        assert row.puzzle
        with contextlib.suppress(InputError, TypeError):
            read = [
                row.puzzle.notation.read_moves(row.position, text, None)
                for text in self._lines.solutions(fields)
            ]
            return all(
                not each.illegal
                and len(each.path) == len(each.words)
                and solves(row.puzzle.rules, row.position, each.path)
                for each in read
            )
        return False

    def _may_start(self, line: bytes, row: Row | None, header: bytes) -> bool:
        """Whether a torn line could be the start of the line that is due."""
        if not row or b"\r" in line:  # The latter is many lines with another kind of end.
            return header.startswith(line)
        old = self._first_reading(row)
        starts = [
            self._lines.start(row.id, position) for position in {row.text, old.position if old else row.text}
        ]
        return any(line.startswith(start) or start.startswith(line) for start in starts)

    def _first_reading(self, row: Row) -> FirstReading | None:
        return self._first_release.reading(row.given) if row.puzzle else None

    def _digest(self, row: Row) -> str:
        return _digest(self._options, row.puzzle.rules.identity if row.puzzle else "")

    def _key(self, row: Row) -> str:
        return f"{self._digest(row)} {row.text if row.puzzle else ''}"

    def _was_keyed(self, row: Row, key: str) -> bool:
        """Whether the first release gave a checkpoint of this row that key."""
        old = self._first_reading(row)
        if not old or key != f"{_digest(self._options, old.identity)} {old.position}":
            return False
        if old.fault:
            raise FileError(
                f"The checkpoint beside {excerpt(self._path, 200)} holds a wrong search, since the release that "
                f"wrote it {old.fault}. {LEFT_WHOLE}"
            )
        return True

    def _foreign(self, line: bytes = b"") -> FileError:
        if line.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
            return FileError(
                f"{excerpt(self._path, 200)} is in UTF-16, and is left as it is. Save it as UTF-8."
            )
        return FileError(
            f"{excerpt(self._path, 200)} holds something other than this input's results under these options, "
            f"from row {self.count + 1}. {LEFT_WHOLE}"
        )


@lru_cache(maxsize=64)
def _digest(options: str, identity: str) -> str:
    return f"v{VERSION}-{xxhash.xxh3_64_hexdigest((options + identity).encode(errors='backslashreplace'))}"
