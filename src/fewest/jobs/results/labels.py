"""An archive of positions, their distances and their optimal moves, which the same command can take up again."""

import contextlib
import itertools
import time
from collections.abc import Iterator
from typing import Any

import numpy as np

from fewest.jobs.batch import Block, Row
from fewest.jobs.optimal_moves import check_first_moves, judge_actions
from fewest.jobs.results.checkpoint import SAVING_SECONDS
from fewest.jobs.results.marks import SECONDS, VERSION, Limit, Mark, read_mark, unit_that_stopped
from fewest.jobs.results.migrations import ADVICE, WrongRowError
from fewest.jobs.results.output import LEFT_WHOLE, Output
from fewest.model.arrays import END, Array, as_rows
from fewest.model.errors import FileError, OptionError, excerpt
from fewest.model.kernel import BatchResults
from fewest.model.progress import Finished, report
from fewest.model.puzzle import Puzzle
from fewest.model.solution import Solution, Status
from fewest.solving.searcher import CUT_SHORT, UNSOLVABLE
from fewest.system.writing import replacing

BY_ROW = ("ids", "statuses", "positions", "lengths", "optimal_moves")
LIMITS = ("limits", "units")
STATUS = f"U{max(map(len, Status))}"
JUDGING_SECONDS = 0.5
"""The rows that were solved in about this time have their moves judged together."""


class Labels(Output):
    """An archive cannot grow, so it is written anew now and then. A kill loses only the rows since."""

    def _open(self, stack: contextlib.ExitStack) -> None:
        if self._method.query.wants_many:
            raise OptionError("An archive holds no lists of solutions. End the name in .jsonl or .csv.")
        if self._method.query.within > 1:
            raise OptionError(
                "An archive holds proven distances. Leave out --within, or end the name in .jsonl or .csv."
            )
        super()._open(stack)
        self._puzzle: Puzzle | None = None
        self._parts: list[dict[str, Array]] = []
        self._waiting: list[
            tuple[Row, Solution, int | None]
        ] = []  # With its number, if it is taken up again.
        self._judged = self._saved = time.monotonic()
        self._has_changed = False

    def __exit__(self, kind: object = None, *_exception: object) -> None:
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
        if not self._path.exists():
            return rows
        stored = self._load()
        done = list(itertools.islice(rows, len(stored["ids"])))
        if not all(np.array_equal(stored[name], wanted) for name, wanted in self._known(done).items()):
            raise self._foreign()
        self._parts, self.count, limits = [stored], len(done), self._limits_in(stored, done)
        self._retaken.extend(
            number for number, row in enumerate(done) if self._is_higher(row, limits[number])
        )
        self.statuses.update(map(Status, np.delete(stored["statuses"], list(self._retaken)).tolist()))
        self.kept = len(done) - len(self._retaken)
        return itertools.chain([done[number] for number in self._retaken], rows)

    def _limits_in(self, stored: dict[str, Array], done: list[Row]) -> list[Limit | None]:
        mark = read_mark(str(stored["options"]))
        if mark == Mark(self._digest(Row("", self._puzzle))) and "limits" in stored:
            pairs = zip(stored["limits"].tolist(), stored["units"].tolist(), strict=True)
            return [Limit(*pair) if pair[1] else None for pair in pairs]
        try:
            limits = mark and mark.version < VERSION and self._migrations.limits_of_labels(done, stored, mark)
        except WrongRowError as fault:
            raise FileError(
                f"{excerpt(self._path, 200)} has wrong rows, since the release that wrote it {fault}. {LEFT_WHOLE}"
            ) from None
        if not isinstance(limits, list):
            raise self._foreign(ADVICE * bool(mark and mark.version < VERSION))
        stored |= _as_arrays(limits)
        self._has_changed = self._limits.is_timed
        return limits

    def begin(self, row: Row) -> None:
        if row.puzzle and row.puzzle != self._puzzle:
            self._judge()
            raise OptionError(
                f"Position {row.id} is {row.puzzle.rules.name}, unlike the first. Label each apart."
            )
        super().begin(row)

    def write(self, row: Row, solution: Solution) -> None:
        self.count += not self._retaken
        self._waiting.append((row, solution, self._retaken.popleft() if self._retaken else None))
        if time.monotonic() > self._judged + JUDGING_SECONDS:
            self._judge()
        if time.monotonic() > self._saved + SAVING_SECONDS:
            self._save()

    def write_block(self, block: Block, results: BatchResults) -> None:
        assert block.puzzle
        self._judge()
        first_moves = results.paths[:, 0] if results.paths.size else np.full(len(block.ids), END)
        searcher = self._searcher_for(block.puzzle)
        lengths, optimal = judge_actions(searcher, block.rows, results.bounds, first_moves, self._limits)
        is_open, limit = lengths == CUT_SHORT, _as_arrays([None, self._limit(block, SECONDS)])
        statuses = np.where(is_open, Status.UNKNOWN, Status.OPTIMAL).astype(STATUS)
        known = {"ids": np.array(block.ids, str), "positions": block.puzzle.notation.export(block.rows)}
        judged = {"statuses": statuses, "lengths": lengths, "optimal_moves": optimal}
        self._parts.append(known | judged | {name: limit[name][is_open.astype(int)] for name in LIMITS})
        self.statuses.update(Status.UNKNOWN if each else Status.OPTIMAL for each in np.unique(is_open))
        self.count, self._has_changed = self.count + len(block.ids), True
        if time.monotonic() > self._saved + SAVING_SECONDS:
            self._save()
        report(Finished(self.done))

    def _use(self, puzzle: Puzzle) -> None:
        check_first_moves(puzzle.rules)
        if not self._searcher_for(puzzle).setup.proves:
            raise OptionError(f"Labels are proven, and {self._options.lacking_proof}. Leave it out.")
        self._puzzle = puzzle

    def _known(self, rows: list[Row]) -> dict[str, Any]:
        """What the input alone tells. An invalid row has zeros for its position."""
        assert self._puzzle
        exported = self._puzzle.notation.export(self._positions(rows))
        return {
            "ids": np.array([row.id for row in rows], str),
            "positions": exported * np.array([row.puzzle == self._puzzle for row in rows], bool)[:, None],
        }

    def _positions(self, rows: list[Row]) -> Array:
        assert self._puzzle
        goal = self._puzzle.rules.goal
        return as_rows([goal, *(row.position if row.puzzle == self._puzzle else goal for row in rows)])[1:]

    def _judge(self) -> None:
        if not self._waiting:
            return
        assert self._puzzle
        rows, solutions, numbers = map(list, zip(*self._waiting, strict=True))
        lengths, optimal = judge_actions(
            self._searcher_for(self._puzzle),
            self._positions(rows),
            np.array(list(map(_distance, solutions))),
            np.array(list(map(_first_move, rows, solutions))),
            self._limits,
        )
        statuses = [
            Status.UNKNOWN if length == CUT_SHORT and each.status != Status.INVALID else each.status
            for each, length in zip(solutions, lengths, strict=True)
        ]
        limits = [
            self._limit(row, unit_that_stopped(each.message) or SECONDS) if status == Status.UNKNOWN else None
            for row, each, status in zip(rows, solutions, statuses, strict=True)
        ]
        judged = {"statuses": np.array(statuses, STATUS), "lengths": lengths, "optimal_moves": optimal}
        judged |= self._known(rows) | _as_arrays(limits)
        retaken = [number for number in numbers if number is not None]
        for name, array in judged.items() if retaken else ():
            self._parts[0][name][retaken] = array[: len(retaken)]
        self._parts.append({name: array[len(retaken) :] for name, array in judged.items()})
        self._has_changed = True
        self.statuses.update(statuses)
        self._waiting, self._judged = [], time.monotonic()

    def _save(self) -> None:
        if not self._has_changed:
            return
        assert self._puzzle
        started = time.monotonic()
        joined = {name: np.concatenate([part[name] for part in self._parts]) for name in (*BY_ROW, *LIMITS)}
        about = {**self._puzzle.settings, "actions": list(self._puzzle.notation.action_names)}
        arrays: dict[str, Any] = {
            **about,
            "options": str(Mark(self._digest(Row("", self._puzzle)))),
            **joined,
        }
        with replacing(self._path) as file:
            np.savez(file, **arrays)
        # A large archive is saved more seldom, so that saving stays a small share of the time.
        self._has_changed = False
        self._parts, self._saved = [joined], started + 20 * (time.monotonic() - started)

    def _load(self) -> dict[str, Array]:
        # NumPy's parser raises many kinds of error.
        with contextlib.suppress(Exception), np.load(self._path, allow_pickle=False) as archive:
            stored = {name: archive[name] for name in (*BY_ROW, *LIMITS, "options") if name in archive}
            stored["statuses"] = stored["statuses"].astype(STATUS)
            if len({len(stored[name]) for name in {*BY_ROW, *stored} - {"options"}}) == 1 and set(
                stored["statuses"].tolist()
            ) <= set(Status):
                return stored
        raise self._foreign()

    def _foreign(self, advice: str = "") -> FileError:
        return FileError(
            f"{excerpt(self._path, 200)} holds something other than this input's labels under these options. "
            + LEFT_WHOLE
            + advice
        )


def _as_arrays(limits: list[Limit | None]) -> dict[str, Array]:
    amounts, units = ([(each or Limit(0, ""))[part] for each in limits] for part in range(2))
    return {"limits": np.array(amounts, float), "units": np.array(units, "U1")}


def _distance(solution: Solution) -> int:
    if solution.status == Status.OPTIMAL:
        return solution.lower_bound or 0
    return UNSOLVABLE if solution.status == Status.UNSOLVABLE else CUT_SHORT


def _first_move(row: Row, solution: Solution) -> int:
    if (
        not row.puzzle
        or not solution.moves
        or solution.free_turns == len(solution.moves)
        or solution.status != Status.OPTIMAL
    ):
        return END
    return row.puzzle.notation.read_moves(row.position, solution.moves[0], None).path[0]
