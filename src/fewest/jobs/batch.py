"""Solves many positions in order, going on past a bad one."""

import itertools
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Protocol

import numpy as np

from fewest.files.records import Record
from fewest.model.arrays import Position
from fewest.model.errors import InputError, OptionError, PositionError
from fewest.model.limits import Limits
from fewest.model.puzzle import Puzzle
from fewest.model.query import Query
from fewest.model.search_state import Journal
from fewest.model.solution import Interrupted, Solution, Status
from fewest.puzzles.catalog import PuzzleChoice
from fewest.puzzles.stated import StatedChoices
from fewest.solving.searcher import Searcher

ROWS_AT_ONCE = 4096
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


class Recorder(Journal, Protocol):
    """Keeps the finished rows, and the search of the row in hand."""

    def begin(self, row: Row) -> None: ...

    def write(self, row: Row, solution: Solution) -> None: ...


def parse_records(records: Iterable[Record], choice: PuzzleChoice, strict: bool = False) -> Iterator[Row]:
    """One row for each record. Unless `strict`, a file that breaks off or has no record ends in an invalid row."""
    number, choices = 0, StatedChoices(choice)
    try:
        for number, record in enumerate(records, 1):
            yield parse_record(record, record.id or str(number), partial(choices.read, record.settings))
        if not number:
            raise PositionError("There is no position in the input. Give a board like '1 2 3/4 0 6/7 5 8'.")
    except InputError as error:
        if strict:
            raise
        yield invalid_row(str(number + 1), "", str(error))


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
    """Each row with its solution. Ctrl-C raises `RowInterrupted`.

    Options that do not suit a row's puzzle may suit the next, so they make the row invalid, unless `strict`.
    It reads `at_first` rows ahead, and twice as many each time after.
    """

    def solutions_of(valid: list[Row]) -> Iterator[Solution]:
        puzzle, done = valid[0].puzzle, 0
        assert puzzle
        try:
            for solution in searcher_for(puzzle).solve(
                [row.position for row in valid], limits, query, recorder
            ):
                done += 1
                yield solution
        except OptionError as error:
            if strict:
                raise
            yield from (
                Solution(position=row.text, status=Status.INVALID, message=str(error)) for row in valid[done:]
            )

    # A card or a cluster needs more rows to stay busy.
    waiting, most = iter(rows), ROWS_AT_ONCE * (8 if limits.on_gpu or limits.scheduler is not None else 1)
    while chunk := list(itertools.islice(waiting, at_first)):
        at_first = min(2 * at_first, most)
        for run in _runs_of_one_puzzle(chunk):
            solutions = solutions_of([row for row in run if row.puzzle])
            for row in run:
                if recorder:
                    recorder.begin(row)
                try:
                    solution = row.invalid or next(solutions)
                except Interrupted as interrupt:
                    raise RowInterrupted(row, interrupt.solution) from None
                if recorder:
                    recorder.write(row, solution)
                yield row, solution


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
