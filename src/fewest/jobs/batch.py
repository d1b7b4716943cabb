"""Solves many positions in order, going on past a bad one."""

import contextlib
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Protocol

import numpy as np

from fewest.files.records import Record
from fewest.model.arrays import Array, Position, as_rows
from fewest.model.errors import InputError, OptionError, PositionError
from fewest.model.kernel import BatchResults
from fewest.model.limits import Limits
from fewest.model.puzzle import BlockNotation, Puzzle
from fewest.model.query import Query
from fewest.model.search_state import Journal, SearchState
from fewest.model.solution import Interrupted, Solution, Status
from fewest.puzzles.catalog import PuzzleChoice
from fewest.puzzles.stated import StatedChoices
from fewest.solving.searcher import Searcher

ROWS_AT_ONCE = 4096
SMALLEST_BLOCK = 8
"""Fewer rows are written more quickly one by one."""
LONGEST_ECHO = 500


@dataclass(frozen=True)
class Row:
    """A record after parsing: a puzzle and a position, or else why it is invalid."""

    id: str
    puzzle: Puzzle | None = None
    position: Position = ()
    invalid: Solution | None = None
    given: object = None

    @property
    def text(self) -> str:
        """The position as its solution will have it."""
        if self.puzzle:
            return self.puzzle.notation.format(self.position)
        return self.invalid.position if self.invalid else ""


@dataclass(frozen=True, eq=False)
class Block(Row):
    """Many sound rows of one puzzle, which stay in an array. As a `Row` it is the first of them."""

    ids: Sequence[str] = ()
    rows: Array = field(default_factory=lambda: np.zeros((0, 0), np.uint8))

    @classmethod
    def of(cls, puzzle: Puzzle | None, ids: Sequence[str], rows: Array) -> "Block":
        return cls(ids[0], puzzle, tuple(rows[0].tolist()), ids=ids, rows=rows)

    def row(self, number: int) -> Row:
        return Row(self.ids[number], self.puzzle, tuple(self.rows[number].tolist()))


class Recorder(Journal, Protocol):
    """Keeps the finished rows, and the search of the row in hand."""

    def begin(self, row: Row) -> None: ...

    def write(self, row: Row, solution: Solution) -> None: ...

    def write_block(self, block: Block, results: BatchResults) -> None:
        """All its rows are new, and solved."""


def parse_records(
    records: Iterable[Record],
    choice: PuzzleChoice,
    strict: bool = False,
    in_blocks: Callable[[], bool] = lambda: False,
) -> Iterator[Row]:
    """One row for each record, or a `Block` for many if `in_blocks` allows it by then.

    Unless `strict`, a file that breaks off or has no record ends in an invalid row.
    """
    count, choices = 0, StatedChoices(choice)
    try:
        for record in records:
            count += 1
            row = parse_record(record, record.id or str(count), partial(choices.read, record.settings))
            yield row
            if (
                record.ahead
                and row.puzzle
                and in_blocks()
                and not row.puzzle.shows_cost
                and _has_blocks(type(row.puzzle.notation))
            ):
                for rows, ids in record.ahead.runs(record, row.position, row.puzzle.notation.parse_numbers):
                    first, count = count + 1, count + len(rows)
                    yield Block.of(row.puzzle, ids or list(map(str, range(first, count + 1))), rows)
        if not count:
            raise PositionError("There is no position in the input. Give a board like '1 2 3/4 0 6/7 5 8'.")
    except InputError as error:
        if strict:
            raise
        yield invalid_row(str(count + 1), "", str(error))


def _has_blocks(notation: type) -> bool:
    return issubclass(notation, BlockNotation)  # It is far quicker than isinstance.


def parse_record(record: Record, name: str, read: Callable[[object], tuple[Puzzle, Position]]) -> Row:
    given = record.position
    try:
        if record.fault:
            raise PositionError(record.fault)
        return Row(name, *read(given), given=given)
    except InputError as error:
        echo = str(given.tolist() if isinstance(given, np.ndarray) else given)
        row = invalid_row(name, echo, f"{record.place}: {error}" if record.place else str(error))
        return replace(row, given=given)


def invalid_row(name: str, text: str, message: str) -> Row:
    return Row(name, invalid=Solution(position=text[:LONGEST_ECHO], status=Status.INVALID, message=message))


def solve_rows(
    rows: Iterable[Row],
    searcher_for: Callable[[Puzzle], Searcher],
    limits: Limits,
    query: Query,
    *,
    strict: bool,
    recorder: Recorder | None = None,
    at_first: int = ROWS_AT_ONCE,
) -> Iterator[tuple[Row, Solution]]:
    """Each row with its solution, but for those that go to the recorder by the block. Ctrl-C raises `RowInterrupted`.

    Options that do not suit a row's puzzle may suit the next, so they make the row invalid, unless `strict`.
    It reads `at_first` rows ahead, and twice as many each time after.
    """
    # A card or a cluster needs more rows to stay busy.
    waiting, most = iter(rows), ROWS_AT_ONCE * (8 if limits.on_gpu or limits.scheduler is not None else 1)
    while chunk := _at_least(at_first, waiting):
        at_first = min(2 * at_first, most)
        for run in _runs_of_one_puzzle(chunk):
            answers = _Answers(run, searcher_for, limits, query, recorder, strict)
            with contextlib.closing(answers):
                for row in run:
                    yield from answers.to_block(row) if isinstance(row, Block) else [answers.to_row(row)]


class _Answers:
    """Searches the valid rows of one puzzle together, and hands out what is found as the rows ask for it."""

    def __init__(
        self,
        run: list[Row],
        searcher_for: Callable[[Puzzle], Searcher],
        limits: Limits,
        query: Query,
        recorder: Recorder | None,
        strict: bool,
    ) -> None:
        self._searcher_for, self._query, self._recorder, self._strict = searcher_for, query, recorder, strict
        self._found = self._search([row for row in run if row.puzzle], limits)
        self._in_hand: SearchState | BatchResults | OptionError | None = None
        self._taken = 0  # Of the batch in hand.

    def close(self) -> None:
        self._found.close()

    def to_row(self, row: Row) -> tuple[Row, Solution]:
        if self._recorder:
            self._recorder.begin(row)
        solution = row.invalid or self._solution(row)
        if self._recorder:
            self._recorder.write(row, solution)
        return row, solution

    def to_block(self, block: Block) -> Iterator[tuple[Row, Solution]]:
        done = 0
        while done < len(block.ids):
            row = block.row(done)
            if self._recorder:
                self._recorder.begin(row)
            found = self._next()
            count = (
                min(len(found.bounds) - self._taken, len(block.ids) - done)
                if isinstance(found, BatchResults)
                else 0
            )
            if self._recorder and isinstance(found, BatchResults) and count >= SMALLEST_BLOCK:
                part, done = slice(done, done + count), done + count
                self._recorder.write_block(
                    Block.of(block.puzzle, block.ids[part], block.rows[part]), self._take(found, count)
                )
            else:
                done += 1
                yield self.to_row(row)

    def _solution(self, row: Row) -> Solution:
        found = self._next()
        if isinstance(found, OptionError):
            return Solution(position=row.text, status=Status.INVALID, message=str(found))
        if isinstance(found, BatchResults):
            found = SearchState.after(self._take(found, 1), 0)
        else:
            self._in_hand = None
        try:
            return self._searcher.solution(row.position, found, self._query)
        except Interrupted as interrupt:
            raise RowInterrupted(row, interrupt.solution) from None

    def _next(self) -> SearchState | BatchResults | OptionError:
        self._in_hand = self._in_hand or next(self._found)
        return self._in_hand

    def _take(self, batch: BatchResults, count: int) -> BatchResults:
        self._taken += count
        taken = batch[self._taken - count : self._taken]
        if self._taken == len(batch.bounds):
            self._in_hand, self._taken = None, 0
        return taken

    def _search(
        self, valid: list[Row], limits: Limits
    ) -> Generator[SearchState | BatchResults | OptionError, None, None]:
        assert valid[0].puzzle
        parts = (row.rows if isinstance(row, Block) else as_rows([row.position]) for row in valid)
        try:
            self._searcher = self._searcher_for(valid[0].puzzle)
            yield from self._searcher.search_rows(
                np.concatenate(list(parts)), limits, self._query, self._recorder
            )
        except OptionError as error:
            if self._strict:
                raise
            yield error


def _at_least(count: int, rows: Iterator[Row]) -> list[Row]:
    chunk = []
    while count > 0 and (row := next(rows, None)):
        chunk.append(row)
        count -= len(row.ids) if isinstance(row, Block) else 1
    return chunk


class RowInterrupted(Interrupted):
    def __init__(self, row: Row, solution: Solution) -> None:
        super().__init__(solution)
        self.row = row


def _runs_of_one_puzzle(rows: list[Row]) -> Iterator[list[Row]]:
    """Invalid rows belong to no puzzle, so they do not break a run."""
    start, puzzle = 0, None
    for number, row in enumerate(rows):
        if puzzle and row.puzzle and row.puzzle is not puzzle and row.puzzle != puzzle:
            yield rows[start:number]
            start = number
        puzzle = row.puzzle or puzzle
    yield rows[start:]
