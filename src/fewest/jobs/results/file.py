"""A file of results that the same command can take up again."""

import codecs
import contextlib
import itertools
import os
import time
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np

from fewest.jobs.batch import Block, Row
from fewest.jobs.results.lines import lines_for
from fewest.jobs.results.marks import VERSION, Mark, read_mark, unit_that_stopped
from fewest.jobs.results.migrations import ADVICE, WrongRowError
from fewest.jobs.results.output import LEFT_WHOLE, Output
from fewest.model.arrays import Array
from fewest.model.errors import FileError, excerpt
from fewest.model.kernel import BatchResults
from fewest.model.progress import Finished, report
from fewest.model.puzzle import BlockNotation
from fewest.model.search_state import SearchState
from fewest.model.solution import Solution, Status
from fewest.solving.result import make_solution
from fewest.system.writing import replacing

SYNCING_SECONDS = 5.0
REWRITING_SHARE = 0.05
_OTHER_FORMATS = (".npy", ".parquet", ".tsv", ".xls", ".xlsx")


class _Stored(NamedTuple):
    """A row that a limit cut short, and that a higher one takes up again."""

    row: Row
    line: int
    fields: Mapping[str, Any]


class Results(Output):
    """New rows are appended. For a row that is taken up again, the whole file is replaced, so a kill tears nothing.

    No row goes in that was interrupted, or that failed for want of a GPU or of memory for its tables.
    """

    def __exit__(self, *_exception: object) -> None:
        with self._stack:
            self._rewrite()

    def _open(self, stack: contextlib.ExitStack) -> None:
        if self._path.suffix.lower() in _OTHER_FORMATS:
            raise FileError(
                "Results are JSON Lines, CSV or an archive. End the name in .jsonl, .csv or .npz."
            )
        self._file, self._lines = self._path.open("a+b", buffering=0), lines_for(self._path)
        stack.callback(lambda: self._file.close())
        self._synced, self._next_rewrite, self._line_end = time.monotonic(), 0.0, b"\n"
        self._stored: dict[int, _Stored] = {}
        self._new_lines: dict[int, bytes] = {}
        self._new_marks: dict[bytes, bytes] = {}

    def unfinished(self, rows: Iterator[Row]) -> Iterator[Row]:
        """Check the file against the first rows, and pass on those to be solved. Nothing is changed if they differ.

        An editor may have added a byte-order mark or empty lines, changed the line ends, or dropped the last.
        """
        header, size, last = self._lines.header, 0, b"\n"
        new_lines, new_marks = dict[int, bytes](), dict[bytes, bytes]()
        with self._path.open("rb") as file:
            for number, whole in enumerate(file):
                line = whole.removeprefix(codecs.BOM_UTF8).rstrip(b"\0\r\n")
                fields = self._lines.decode(line)
                row = None if header or not line.strip() else next(rows, None)
                if fields is None and not whole.endswith(b"\n") and self._may_start(line, row, header):
                    rows = itertools.chain([row] if row else [], rows)  # A kill or a full disk tore it.
                    break
                if row and fields:
                    mark = self._keep(row, fields, number)
                    if mark.version == VERSION and str(mark) != fields["options"]:
                        if mark.limit:
                            new_lines[number] = self._lines.encode(fields | {"options": str(mark)})
                        else:
                            new_marks[fields["options"].encode()] = str(mark).encode()
                elif header and fields == self._lines.decode(header):
                    header = b""
                elif line.strip():
                    raise self._foreign(whole)
                size, last = size + len(whole.rstrip(b"\0")), whole.rstrip(b"\0")
                self._line_end = next((end for end in (b"\r\n", b"\n") if last.endswith(end)), self._line_end)
        rows = itertools.chain([each.row for each in self._stored.values()], rows)
        if first := list(itertools.islice(rows, 1)):
            self.begin(first[0])
        else:
            self._checkpoint.discard()
        self._file.truncate(size)
        self._append(b"" if last.endswith(b"\n") else b"\n" if last.endswith(b"\r") else self._line_end)
        self._append(header and header + self._line_end)
        self._new_lines, self._new_marks = new_lines, new_marks
        self._rewrite()
        return itertools.chain(first, rows)

    def write(self, row: Row, solution: Solution) -> None:
        mark = Mark(self._digest(row), self._limit(row, unit_that_stopped(solution.message)))
        fields = {"id": row.id, **solution.to_dict(), "options": str(mark)}
        if self._retaken:
            self._replace(self._stored.pop(self._retaken.popleft()), fields)
        else:
            self._append(self._lines.encode(fields) + self._line_end)
            self.statuses.add(solution.status)
            self.count += 1
        self._after_writing()

    def write_block(self, block: Block, results: BatchResults) -> None:
        assert block.puzzle
        assert isinstance(block.puzzle.notation, BlockNotation)
        notation = block.puzzle.notation
        first = make_solution(block.puzzle, block.position, SearchState.after(results, 0), self._method.query)
        columns = {
            "id": block.ids,
            "position": notation.format_many(block.rows),
            "moves": notation.spell_many(block.rows, results.paths),
            **dict.fromkeys(("length", "lower_bound"), _as_texts(results.bounds)),
            "expanded": _as_texts(results.expanded),
            "generated": _as_texts(results.generated),
            "seconds": _as_texts(results.seconds.round(6)),
        }
        fields = {"id": block.id, **first.to_dict(), "options": str(Mark(self._digest(block)))}
        self._append(self._lines.encode_many(fields, columns, self._line_end))
        self.statuses.add(Status.OPTIMAL)
        self.count += len(block.ids)
        self._after_writing()
        report(Finished(self.done))

    def _after_writing(self) -> None:
        if time.monotonic() > self._synced + SYNCING_SECONDS:
            os.fsync(self._file.fileno())
            self._synced = time.monotonic()
        if self._is_due:
            self._checkpoint.discard()

    def keep(self, state: SearchState, at_once: bool) -> None:
        """Rows that were taken up again must not wait for the end of a long search."""
        if time.monotonic() > self._next_rewrite:
            self._rewrite()
        super().keep(state, at_once)

    def _replace(self, old: _Stored, fields: dict[str, Any]) -> None:
        """More time seldom ends in a longer solution. If it does, the shorter one stays."""
        measure = "length" if old.fields.get("cost") in (None, "") else "cost"
        had = str(old.fields.get(measure))
        is_worse = had.isdecimal() and (fields.get(measure) is None or fields[measure] > int(had))
        fields = {**old.fields, "options": fields["options"]} if is_worse else fields
        self._new_lines[old.line] = self._lines.encode(fields)
        self.statuses.add(Status(fields["status"]))
        if not self._retaken or time.monotonic() > self._next_rewrite:
            self._rewrite()

    def _rewrite(self) -> None:
        if not self._new_lines and not self._new_marks:
            return
        started = time.monotonic()
        self._file.close()  # Windows replaces no file that is open.
        with replacing(self._path) as new, self._path.open("rb") as old:
            for number, line in enumerate(old):
                for before, after in self._new_marks.items():
                    line = after.join(line.rsplit(before, 1))
                new.write(self._new_lines[number] + self._line_end if number in self._new_lines else line)
        self._file, self._new_lines, self._new_marks = self._path.open("a+b", buffering=0), {}, {}
        self._next_rewrite = started + (time.monotonic() - started) / REWRITING_SHARE

    def _append(self, line: bytes) -> None:
        while line:
            line = line[self._file.write(line) :]

    def _keep(self, row: Row, fields: Mapping[str, Any], line: int) -> Mark:
        """The mark that the stored row has, or is to get."""
        stored = read_mark(str(fields.get("options")))
        if not stored or fields.get("status") not in list(Status):
            raise self._foreign()
        wanted = (VERSION, self._digest(row), self._lines.stored(row.id), self._lines.stored(row.text))
        try:
            is_current = (stored.version, stored.digest, fields.get("id"), fields.get("position")) == wanted
            mark = stored if is_current else self._migrations.mark_of(row, fields, stored)
        except WrongRowError as fault:
            raise self._wrong(self.count, fault) from None
        if not mark:
            raise self._foreign(advice=ADVICE * (stored.version < VERSION))
        if self._is_higher(row, mark.limit):
            self._stored[self.count] = _Stored(row, line, fields)
            self._retaken.append(self.count)
        else:
            self.statuses.add(Status(fields["status"]))
            self.kept += 1
        self.count += 1
        return mark

    def _may_start(self, line: bytes, row: Row | None, header: bytes) -> bool:
        """Whether a torn line could be the start of the line that is due."""
        if not row or b"\r" in line:  # The latter is many lines with another kind of end.
            return header.startswith(line)
        starts = [
            self._lines.start(row.id, position) for position in {row.text, *self._migrations.positions(row)}
        ]
        return any(line.startswith(start) or start.startswith(line) for start in starts)

    def _foreign(self, line: bytes = b"", advice: str = "") -> FileError:
        if line.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
            return FileError(
                f"{excerpt(self._path, 200)} is in UTF-16, and is left as it is. Save it as UTF-8."
            )
        return FileError(
            f"{excerpt(self._path, 200)} holds something other than this input's results under these options, "
            f"from row {self.count + 1}. {LEFT_WHOLE}{advice}"
        )


def _as_texts(numbers: Array) -> list[str]:
    """Most are the same as others, so each value is written only once."""
    values, places = np.unique(numbers, return_inverse=True)
    return np.array(list(map(str, values.tolist())), object)[places].tolist()
