"""What every file of results has: one writer, a checkpoint beside it, and rows that a higher limit takes up again."""

import contextlib
import tempfile
from collections import deque
from collections.abc import Callable
from typing import Self

from fewest.jobs.batch import Row
from fewest.jobs.results.checkpoint import Checkpoint
from fewest.jobs.results.marks import SECONDS, Limit, Mark, Method, digest_of
from fewest.jobs.results.migrations import Migrations, WrongRowError
from fewest.model.errors import FileError, excerpt
from fewest.model.limits import Limits
from fewest.model.puzzle import Puzzle
from fewest.model.query import Query
from fewest.model.search_state import SearchState
from fewest.model.solution import Status
from fewest.puzzles.catalog import PuzzleChoice
from fewest.solving.options import SearchOptions
from fewest.solving.searcher import Searcher
from fewest.system.writing import cannot_write, sole_writer, with_home
from fewest.tables.memory import default_memory

LEFT_WHOLE = "It is left as it is. Choose another --output, or delete it."
DRIFT = 1.25
"""Free memory changes from run to run, so the default limit counts as higher only beyond this ratio."""


class Output:
    """Of its `count` rows, `kept` are from an earlier run. Rows that are taken up again come before new ones."""

    def __init__(
        self,
        path: str,
        choice: PuzzleChoice,
        searcher_for: Callable[[Puzzle], Searcher],
        options: SearchOptions,
        limits: Limits,
        query: Query,
    ) -> None:
        self._path, self._searcher_for, self._limits = with_home(path), searcher_for, limits
        self._options = options
        self._method = Method(options.name, options.heuristic, query)
        self._memory = limits.memory or default_memory()
        self._migrations = Migrations(choice, self._method, limits, searcher_for)
        self.statuses: set[Status] = set()
        self.count = self.kept = 0
        self._retaken: deque[int] = deque()  # The numbers of the rows that wait to be taken up again.
        self._is_due = False  # Whether the checkpoint is the row's in hand, and not a later one's.

    def __enter__(self) -> Self:
        with contextlib.ExitStack() as stack:
            try:
                if self._path.exists() and not self._path.is_file():
                    raise FileError(
                        f"{excerpt(self._path, 200)} is no plain file. Give --output the name of one."
                    )
                stack.enter_context(sole_writer(self._path))
                self._checkpoint = Checkpoint(self._path.with_name(self._path.name + ".checkpoint"))
                self._open(stack)
            except OSError as error:
                raise cannot_write(self._path, error) from None
            self._stack = stack.pop_all()
        return self

    @property
    def done(self) -> int:
        return self.count - len(self._retaken)

    def begin(self, row: Row) -> None:
        """Tell the checkpoint which row is next."""
        number = self._retaken[0] if self._retaken else self.count
        self._is_due = number >= self._checkpoint.first_row
        if self._is_due:
            self._checkpoint.move_to(number, lambda: self._key(row), lambda key: self._was_keyed(row, key))

    def recall(self) -> SearchState | None:
        return self._checkpoint.recall() if self._is_due else None

    def keep(self, state: SearchState, at_once: bool) -> None:
        if self._is_due:
            self._checkpoint.keep(state, at_once)

    def _open(self, stack: contextlib.ExitStack) -> None:
        """Raise `OSError` now, and not after the work, if the file cannot be written."""
        with tempfile.TemporaryFile(dir=self._path.parent):
            pass

    def _limit(self, row: Row, unit: str | None) -> Limit | None:
        """The one that is in force now."""
        if unit is None or not row.puzzle:
            return None
        seconds = self._options.timed(self._limits, row.puzzle).seconds
        return Limit(min(seconds, 1e300) if unit == SECONDS else self._memory, unit)

    def _is_higher(self, row: Row, had: Limit | None) -> bool:
        if not had or not (now := self._limit(row, had.unit)):
            return False
        return now.amount > had.amount * (1 + 1e-12 if had.unit == SECONDS or self._limits.memory else DRIFT)

    def _digest(self, row: Row) -> str:
        return digest_of(self._method, row.puzzle.rules.identity if row.puzzle else "")

    def _key(self, row: Row) -> str:
        return f"{Mark(self._digest(row))} {row.text if row.puzzle else ''}"

    def _was_keyed(self, row: Row, key: str) -> bool:
        try:
            return self._migrations.was_keyed(row, key)
        except WrongRowError as fault:
            raise FileError(
                f"The checkpoint beside {excerpt(self._path, 200)} holds a wrong search, since the release that "
                f"wrote it {fault}. {LEFT_WHOLE}"
            ) from None

    def _wrong(self, number: int, fault: WrongRowError) -> FileError:
        return FileError(
            f"Row {number + 1} of {excerpt(self._path, 200)} is wrong, since the release that wrote it "
            f"{fault}. {LEFT_WHOLE}"
        )
