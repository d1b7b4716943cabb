"""A file of results that the same command can take up again."""

import codecs
import contextlib
import itertools
import os
import time
import warnings
from collections.abc import Iterator, Mapping
from functools import partial
from typing import Any

from fewest.jobs.batch import Row
from fewest.jobs.results.checkpoint import Checkpoint
from fewest.jobs.results.lines import lines_for
from fewest.jobs.results.output import LEFT_WHOLE, Output, digest_of
from fewest.model.errors import FileError, InputError, excerpt
from fewest.model.limits import Limits
from fewest.model.query import Query
from fewest.model.rules import solves
from fewest.model.solution import Solution, Status
from fewest.puzzles.catalog import PuzzleChoice
from fewest.puzzles.first_release import FirstReading, FirstRelease
from fewest.solving.options import SearchOptions

SYNCING_SECONDS = 5.0
_OTHER_FORMATS = (".npy", ".parquet", ".tsv", ".xls", ".xlsx")


class Results(Output):
    """Only final rows go in: not an interrupted one, nor one that failed for want of memory or a GPU."""

    def __init__(
        self, path: str, choice: PuzzleChoice, options: SearchOptions, limits: Limits, query: Query
    ) -> None:
        super().__init__(path, options, limits, query)
        if self._path.suffix.lower() in _OTHER_FORMATS:
            raise FileError(
                "Results are JSON Lines, CSV or an archive. End the name in .jsonl, .csv or .npz."
            )
        self._first_release = FirstRelease(choice)
        self._synced, self._line_end = time.monotonic(), b"\n"
        self._has_warned = False

    @property
    def journal(self) -> Checkpoint:
        return self._checkpoint

    def _open(self, stack: contextlib.ExitStack) -> None:
        self._file = stack.enter_context(self._path.open("a+b", buffering=0))
        self._lines = lines_for(self._path)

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
            if (
                fields["status"] == Status.INVALID
                and row.puzzle
                and fields.get("id") == self._lines.stored(row.id)
            ):
                raise self._wrong("could not read that position, which can be read now")
            old = self._first_reading(row)
            if not old or not is_row(old.position, digest_of(self._options, old.identity)):
                raise self._foreign()
            # The puzzle was read as an easier one, so its bounds hold, and so does a solution that still solves.
            if old.fault and not (old.is_easier and self._still_solves(row, fields)):
                raise self._wrong(old.fault)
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
        return self._first_release.reading(row.given, row.puzzle)

    def _was_keyed(self, row: Row, key: str) -> bool:
        """Whether the first release gave a checkpoint of this row that key."""
        old = self._first_reading(row)
        if not old or key != f"{digest_of(self._options, old.identity)} {old.position}":
            return False
        if old.fault:
            raise FileError(
                f"The checkpoint beside {excerpt(self._path, 200)} holds a wrong search, since the release that "
                f"wrote it {old.fault}. {LEFT_WHOLE}"
            )
        return True

    def _wrong(self, fault: str) -> FileError:
        return FileError(
            f"Row {self.count + 1} of {excerpt(self._path, 200)} is wrong, since the release that wrote it "
            f"{fault}. {LEFT_WHOLE}"
        )

    def _foreign(self, line: bytes = b"") -> FileError:
        if line.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
            return FileError(
                f"{excerpt(self._path, 200)} is in UTF-16, and is left as it is. Save it as UTF-8."
            )
        return FileError(
            f"{excerpt(self._path, 200)} holds something other than this input's results under these options, "
            f"from row {self.count + 1}. {LEFT_WHOLE}"
        )
