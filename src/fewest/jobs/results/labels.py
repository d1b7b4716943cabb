"""An archive of positions, their distances and their optimal moves, which the same command can take up again."""

import contextlib
import itertools
import time
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, Self

import numpy as np

from fewest.jobs.batch import Row
from fewest.jobs.optimal_moves import check_first_moves, judge_actions
from fewest.jobs.results.checkpoint import SAVING_SECONDS
from fewest.jobs.results.output import LEFT_WHOLE, Output
from fewest.model.arrays import END, Array, as_rows
from fewest.model.errors import FileError, OptionError, excerpt
from fewest.model.limits import Limits
from fewest.model.puzzle import Puzzle
from fewest.model.query import Query
from fewest.model.search_state import SearchState
from fewest.model.solution import Solution, Status
from fewest.solving.options import SearchOptions
from fewest.solving.searcher import CUT_SHORT, UNSOLVABLE, Searcher
from fewest.system.writing import replacing

BY_ROW = ("ids", "statuses", "positions", "lengths", "optimal_moves")
JUDGING_SECONDS = 0.5
"""The rows that were solved in about this time have their moves judged together."""


class Labels(Output):
    """An archive cannot grow, so it is written anew now and then. A kill loses only the rows since."""

    def __init__(
        self,
        path: str,
        searcher_for: Callable[[Puzzle], Searcher],
        options: SearchOptions,
        limits: Limits,
        query: Query,
    ) -> None:
        super().__init__(path, options, limits, query)
        if query.wants_many:
            raise OptionError("An archive holds no lists of solutions. End the name in .jsonl or .csv.")
        self._searcher_for, self._limits = searcher_for, limits
        self._puzzle: Puzzle | None = None
        self._parts: list[dict[str, Array]] = []
        self._waiting: list[tuple[Row, Solution]] = []
        self._judged = self._saved = time.monotonic()
        self._is_due = False  # Whether the checkpoint is the row's in hand, and not a later one's.

    @property
    def journal(self) -> Self:
        return self

    def recall(self) -> SearchState | None:
        return self._checkpoint.recall() if self._is_due else None

    def keep(self, state: SearchState, at_once: bool) -> None:
        if self._is_due:
            self._checkpoint.keep(state, at_once)

    def __exit__(self, kind: type[BaseException] | None, *_exception: object) -> None:
        with self._stack:
            try:
                if kind is None:
                    self._judge()
                    self._checkpoint.discard()
            finally:
                self._save()

    def unfinished(self, rows: Iterator[Row]) -> Iterator[Row]:
        """Check the archive against the first rows, and pass on the rest."""
        first = []
        for row in rows:
            first.append(row)
            if row.puzzle:
                self._use(row.puzzle)
                break
        else:
            raise OptionError(
                f"There is no position to label. {first[0].invalid and first[0].invalid.message}"
            )
        rows = itertools.chain(first, rows)
        if self._path.exists():
            stored = self._load()
            done = list(itertools.islice(rows, len(stored["ids"])))
            if not all(np.array_equal(stored[name], wanted) for name, wanted in self._known(done).items()):
                raise self._foreign()
            self._parts = [stored]
            self.statuses.update(map(Status, stored["statuses"].tolist()))
            self.count = self.kept = len(done)
        return rows

    def begin(self, row: Row) -> None:
        if row.puzzle and row.puzzle != self._puzzle:
            self._judge()
            raise OptionError(
                f"Position {row.id} is {row.puzzle.rules.name}, unlike the first. Label each apart."
            )
        self._is_due = self.count >= self._checkpoint.first_row
        if self._is_due:
            self._checkpoint.move_to(self.count, partial(self._key, row), lambda _: False)

    def write(self, row: Row, solution: Solution) -> None:
        self._waiting.append((row, solution))
        self.count += 1
        if time.monotonic() > self._judged + JUDGING_SECONDS:
            self._judge()
        if time.monotonic() > self._saved + SAVING_SECONDS:
            self._save()

    def _use(self, puzzle: Puzzle) -> None:
        check_first_moves(puzzle.rules)
        if not self._searcher_for(puzzle).setup.proves:
            raise OptionError(
                "Labels are proven, and this algorithm or heuristic proves nothing. Leave it out."
            )
        self._puzzle = puzzle

    def _known(self, rows: list[Row]) -> dict[str, Any]:
        """What the input and the options alone tell. An invalid row has zeros for its position."""
        assert self._puzzle
        exported = self._puzzle.notation.export(self._positions(rows))
        return {
            "ids": np.array([row.id for row in rows], str),
            "positions": exported * np.array([row.puzzle == self._puzzle for row in rows], bool)[:, None],
            "options": self._digest(Row("", self._puzzle)),
        }

    def _positions(self, rows: list[Row]) -> Array:
        assert self._puzzle
        goal = self._puzzle.rules.goal
        return as_rows([goal, *(row.position if row.puzzle == self._puzzle else goal for row in rows)])[1:]

    def _judge(self) -> None:
        if not self._waiting:
            return
        assert self._puzzle
        rows, solutions = [row for row, _ in self._waiting], [solution for _, solution in self._waiting]
        lengths, optimal = judge_actions(
            self._searcher_for(self._puzzle),
            self._positions(rows),
            np.array(list(map(_distance, solutions))),
            np.array([_first_move(*pair) for pair in self._waiting]),
            self._limits,
        )
        statuses = [
            Status.UNKNOWN if length == CUT_SHORT and each.status != Status.INVALID else each.status
            for each, length in zip(solutions, lengths, strict=True)
        ]
        self._parts.append(
            self._known(rows)
            | {"statuses": np.array(statuses, str), "lengths": lengths, "optimal_moves": optimal}
        )
        self.statuses.update(statuses)
        self._waiting, self._judged = [], time.monotonic()

    def _save(self) -> None:
        if sum(len(part["ids"]) for part in self._parts) == self.kept:
            return
        assert self._puzzle
        started = time.monotonic()
        joined = {name: np.concatenate([part[name] for part in self._parts]) for name in BY_ROW}
        about = {**self._puzzle.settings, "actions": list(self._puzzle.notation.action_names)}
        arrays: dict[str, Any] = {**about, **self._known([]), **joined}
        with replacing(self._path) as file:
            np.savez(file, **arrays)
        # A large archive is saved more seldom, so that saving stays a small share of the time.
        self._parts, self._saved = [joined], started + 20 * (time.monotonic() - started)

    def _load(self) -> dict[str, Array]:
        # NumPy's parser raises many kinds of error.
        with contextlib.suppress(Exception), np.load(self._path, allow_pickle=False) as archive:
            stored = {name: archive[name] for name in (*BY_ROW, "options")}
            if len({len(stored[name]) for name in BY_ROW}) == 1 and set(stored["statuses"].tolist()) <= set(
                Status
            ):
                return stored
        raise self._foreign()

    def _foreign(self) -> FileError:
        return FileError(
            f"{excerpt(self._path, 200)} holds something other than this input's labels under these options. "
            + LEFT_WHOLE
        )


def _distance(solution: Solution) -> int:
    if solution.status == Status.OPTIMAL:
        return solution.length or 0
    return UNSOLVABLE if solution.status == Status.UNSOLVABLE else CUT_SHORT


def _first_move(row: Row, solution: Solution) -> int:
    if not row.puzzle or not solution.moves or solution.status != Status.OPTIMAL:
        return END
    return row.puzzle.notation.read_moves(row.position, solution.moves[0], None).path[0]
