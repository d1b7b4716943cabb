"""Solves the records of a file in order, going on past a bad one."""

import itertools
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

from fewest.files.records import Record
from fewest.model.arrays import Position
from fewest.model.errors import InputError, OptionError, PositionError
from fewest.model.limits import Limits
from fewest.model.progress import Report
from fewest.model.puzzle import Puzzle
from fewest.model.solution import Interrupted, Solution, Status
from fewest.puzzles.catalog import PuzzleChoice
from fewest.solving.cache import SearcherCache
from fewest.solving.options import SearchOptions

if TYPE_CHECKING:
    from fewest.jobs.results import Results

ROWS_AT_ONCE = 4096
LONGEST_ECHO = 500


@dataclass(frozen=True)
class Row:
    """A record after parsing: a puzzle and a position, or else why it is invalid."""

    id: str
    puzzle: Puzzle | None = None
    position: Position = ()
    invalid: Solution | None = None


def parse_records(records: Iterable[Record], choice: PuzzleChoice, strict: bool = False) -> Iterator[Row]:
    """One row for each record. Unless `strict`, a file that breaks off or has no record ends in an invalid row."""
    number = 0
    try:
        for number, record in enumerate(records, 1):
            yield _parse(record, record.id or str(number), choice)
        if not number:
            raise PositionError("There is no position in the input. Give a board like '1 2 3/4 0 6/7 5 8'.")
    except InputError as error:
        if strict:
            raise
        yield invalid_row(str(number + 1), "", str(error))


def solve_rows(
    rows: Iterable[Row],
    method: SearchOptions,
    limits: Limits,
    every: bool,
    report: Report,
    results: "Results | None" = None,
) -> Iterator[tuple[Row, Solution]]:
    """Each row with its solution. Ctrl-C first yields what is known of the row in hand.

    Only what is final goes into `results`: not an interrupted row, nor one that failed for want of memory or a GPU.
    """
    searchers, waiting = SearcherCache(report), iter(rows)

    def solutions_of(valid: list[Row]) -> Iterator[Solution]:
        puzzle, done = valid[0].puzzle, 0
        assert puzzle
        try:
            searcher = searchers.get(puzzle, method, limits)
            for solution in searcher.solve(
                [row.position for row in valid], limits, every, results.checkpoint if results else None
            ):
                done += 1
                yield solution
        except OptionError as error:  # The options do not suit this puzzle. They may suit the next.
            if results:
                raise
            for row in valid[done:]:
                yield Solution(
                    position=puzzle.format(row.position), status=Status.INVALID, message=str(error)
                )

    # A card or a cluster needs more rows to stay busy.
    at_once = ROWS_AT_ONCE * (8 if limits.on_gpu or limits.scheduler is not None else 1)
    while chunk := list(itertools.islice(waiting, at_once)):
        for run in _runs_of_one_puzzle(chunk):
            solutions = solutions_of([row for row in run if row.puzzle])
            for row in run:
                if results:
                    results.begin(row)
                try:
                    solution = row.invalid or next(solutions)
                except Interrupted as interrupt:
                    yield row, interrupt.solution
                    raise
                if results:
                    results.write(row, solution)
                yield row, solution


def invalid_row(name: str, text: str, message: str) -> Row:
    return Row(name, invalid=Solution(position=text[:LONGEST_ECHO], status=Status.INVALID, message=message))


def _parse(record: Record, name: str, choice: PuzzleChoice) -> Row:
    try:
        if record.fault:
            raise PositionError(record.fault)
        return Row(name, *choice.read(record.position))
    except InputError as error:
        return invalid_row(
            name, str(record.position), f"{record.place}: {error}" if record.place else str(error)
        )


def _runs_of_one_puzzle(rows: list[Row]) -> Iterator[list[Row]]:
    """Invalid rows belong to no puzzle, so they do not break a run."""
    start, puzzle = 0, None
    for number, row in enumerate(rows):
        if puzzle and row.puzzle and row.puzzle != puzzle:
            yield rows[start:number]
            start = number
        puzzle = row.puzzle or puzzle
    yield rows[start:]
