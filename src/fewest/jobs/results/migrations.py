"""All that is known of the results, labels and checkpoints that earlier releases wrote.

A row records its puzzle and position as the release that wrote it saw them. This tells such a row from one of other
input, says why it is wrong if it is, and gives it the mark that it would get today.
"""

import contextlib
import re
import warnings
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from functools import cached_property
from typing import Any, NamedTuple

from fewest.files.cells import spreadsheet_safe, without_guard
from fewest.jobs.batch import Row
from fewest.jobs.optimal_moves import label
from fewest.jobs.results.marks import SECONDS, Limit, Mark, Method, digest_of, read_mark, unit_that_stopped
from fewest.model.arrays import Array, as_rows
from fewest.model.errors import InputError
from fewest.model.limits import Limits
from fewest.model.puzzle import Puzzle
from fewest.model.rules import solves
from fewest.model.solution import Status
from fewest.puzzles.catalog import PuzzleChoice
from fewest.puzzles.cube.rules import CubeRules
from fewest.puzzles.cube.state_text import write_cube
from fewest.puzzles.permutation.definition import IGNORED, Orbit, Piece
from fewest.puzzles.permutation.puzzle import read_rules
from fewest.puzzles.permutation.rules import PermutationRules
from fewest.puzzles.permutation.state_text import StateReader
from fewest.puzzles.permutation.tips import TIPS, TippedRules
from fewest.puzzles.permutation.wildcards import WildcardRules
from fewest.puzzles.tiles.rules import TileRules
from fewest.solving.searcher import Searcher

_BEFORE_SETTINGS = (
    *("id", "position", "status", "length", "lower_bound", "moves", "metric"),
    *("expanded", "generated", "seconds", "heuristic", "solutions", "message"),
)
OLDER_COLUMNS = (
    (*_BEFORE_SETTINGS, "options"),
    (*_BEFORE_SETTINGS, "puzzle", "goal", "allowed_moves", "free", "face_order", "reached", "options"),
    (
        *_BEFORE_SETTINGS,
        "puzzle",
        "goal",
        "allowed_moves",
        "free",
        "face_order",
        "wildcards",
        "reached",
        "options",
    ),
)
"""A CSV file keeps the columns that it began with."""
ADVICE = " If an earlier release wrote it under another time limit, run it once with that limit."
_OLDER_HEURISTICS = {
    "h48": "cosets",
    "h48:0": "cosets:small",
    "h48:4": "cosets:medium",
    "h48:5": "cosets:large",
    "h48:8": "cosets:huge",
}
_KNOWN_ROTATION = re.compile(r"[xyz]|[A-Z_]+v")


class WrongRowError(Exception):
    """The message completes "the release that wrote it ..."."""


class _Reading(NamedTuple):
    """How an earlier release took a row of the input."""

    identity: str
    position: str
    fault: str = ""
    is_easier: bool = False  # The fault only made the puzzle easier than it is, so the row's bounds hold.
    is_harder: bool = False  # The fault only made it harder, so the row's moves solve it.


def upgrade_checkpoint(saved: dict[str, Any]) -> dict[str, Any]:
    """Version 1 always searched forward. Its cubes' prefixes grew at both ends, so that iteration starts again."""
    is_usable = saved["pending"] and not str(saved["heuristic"]).startswith("cosets:")
    return saved | {"pending": {"backward": False} | saved["pending"] if is_usable else None}


class Migrations:
    def __init__(
        self, choice: PuzzleChoice, method: Method, limits: Limits, searcher_for: Callable[[Puzzle], Searcher]
    ) -> None:
        self._first, self._method, self._limits = _FirstRelease(choice), method, limits
        self._searcher_for = searcher_for
        heuristics = {method.heuristic, _OLDER_HEURISTICS.get(str(method.heuristic), method.heuristic)}
        times = {None, limits.seconds if limits.is_timed else None}
        self._methods = [
            method._replace(heuristic=name, seconds=time) for name in heuristics for time in times
        ]
        self._has_warned = False

    def positions(self, row: Row) -> set[str]:
        """Each text that a release has had for the row's position."""
        return {each.position for each in self._readings(row)}

    def mark_of(self, row: Row, fields: Mapping[str, Any], mark: Mark) -> Mark | None:
        """The stored row's mark without a time limit in its hash, or None if the row is not this one's."""
        if not _is_stored_as(row.id, fields.get("id")):
            return None
        for old in self._readings(row):
            method = self._method_of(mark, old.identity)
            if method and _is_stored_as(old.position, fields.get("position")):
                self._check(row, old, fields)
                limit = mark.limit or self._old_limit(row, method, unit_that_stopped(fields.get("message")))
                return (
                    Mark(digest_of(self._method, old.identity), limit)
                    if method.seconds
                    else mark._replace(limit=limit)
                )
        if fields["status"] == Status.INVALID and row.puzzle:
            raise WrongRowError("could not read that position, which can be read now")
        if mark.version == 1 and (change := _change_in(row, fields)):
            raise WrongRowError(f"read it {change}, unless the input or the options have changed")
        return None

    def limits_of_labels(
        self, rows: list[Row], stored: Mapping[str, Array], mark: Mark
    ) -> list[Limit | None] | None:
        """For an archive of version 1: what cut each row short. None if it has other options."""
        valid = [number for number, row in enumerate(rows) if row.puzzle]
        first = rows[valid[0]] if valid else Row("")
        for old in self._readings(first):
            if method := self._method_of(mark, old.identity):
                if (old.is_harder or old.identity == self._first.undirected) and first.puzzle:
                    positions = as_rows([rows[number].position for number in valid])
                    lengths, optimal = label(self._searcher_for(first.puzzle), positions, self._limits)
                    differ = (lengths != stored["lengths"][valid]) | (
                        optimal != stored["optimal_moves"][valid]
                    ).any(axis=1)
                    if (differ & (stored["statuses"][valid] != Status.UNKNOWN)).any():
                        raise WrongRowError(old.fault)
                pairs = zip(rows, stored["statuses"] == Status.UNKNOWN, strict=True)
                return [self._old_limit(row, method, SECONDS if is_open else None) for row, is_open in pairs]
        return None

    def was_keyed(self, row: Row, key: str) -> bool:
        """Whether an earlier release gave a checkpoint of this row that key."""
        options, _, position = key.partition(" ")
        for old in self._readings(row) if (mark := read_mark(options)) else ():
            if mark and position == old.position and self._method_of(mark, old.identity):
                if old.fault:
                    raise WrongRowError(old.fault)
                return True
        return False

    def _method_of(self, mark: Mark, identity: str) -> Method | None:
        return next((each for each in self._methods if digest_of(each, identity) == mark.digest), None)

    def _old_limit(self, row: Row, method: Method, unit: str | None) -> Limit | None:
        """Version 1 did not record its memory, so any counts as more."""
        if not unit or not row.puzzle:
            return None
        return Limit(
            min(method.seconds or row.puzzle.solvers.default_seconds, 1e300) if unit == SECONDS else 0, unit
        )

    def _readings(self, row: Row) -> Iterator[_Reading]:
        rules = row.puzzle.rules if row.puzzle else None
        if isinstance(rules, WildcardRules):
            yield _Reading(rules.exact.identity, row.text, "ignored the wildcards", is_harder=True)
        elif isinstance(rules, PermutationRules) and len(rules.goals) > 1:
            yield _Reading(
                rules.identity, row.text, "missed that these moves can turn the whole puzzle", is_harder=True
            )
        elif isinstance(rules, TippedRules) and any(row.position[-TIPS:]):
            yield _Reading(rules.identity, row.text.rpartition("/")[0], "left the tips turned")
        else:
            yield _Reading(rules.identity if rules else "", row.text)
        if row.puzzle and (undirected := self._first.undirected):
            yield _Reading(
                undirected, row.text, "added inverses that the graph does not have", is_easier=True
            )
        if first := self._first.reading(row.given, row.puzzle):
            yield first

    def _check(self, row: Row, old: _Reading, fields: Mapping[str, Any]) -> None:
        if not old.fault:
            if old.position != row.text and not self._has_warned:
                self._has_warned = True
                warnings.warn(
                    "The older rows of the results have their faces in the order URFDLB. New rows follow --face-order.",
                    stacklevel=2,
                )
        elif not (
            _still_solves(row, fields)
            if old.is_easier
            else old.is_harder and self._keeps_its_bound(row, fields)
        ):
            raise WrongRowError(old.fault)

    def _keeps_its_bound(self, row: Row, fields: Mapping[str, Any]) -> bool:
        """Only a new search can tell."""
        assert row.puzzle
        (fresh,) = self._searcher_for(row.puzzle).solve([row.position], self._limits, self._method.query)
        if Status.UNSOLVABLE in (fields["status"], fresh.status):
            return fields["status"] == fresh.status
        claimed, listed = str(fields.get("lower_bound")), _solutions_in(fields)
        proven = fresh.lower_bound if fields["status"] == Status.OPTIMAL else fresh.length
        is_whole = (
            not fresh.solutions or fields["status"] != Status.OPTIMAL or len(listed) == len(fresh.solutions)
        )
        return is_whole and claimed.isdecimal() and (proven is None or int(claimed) <= proven)


def _is_stored_as(text: str, stored: object) -> bool:
    """In JSON, or in CSV, which once kept every control character but the line ends."""
    plain = text.encode(errors="backslashreplace").decode()
    return stored in (
        text,
        without_guard(spreadsheet_safe(plain)),
        plain.replace("\r", "\\r").replace("\n", "\\n"),
    )


def _change_in(row: Row, fields: Mapping[str, Any]) -> str | None:
    if not row.puzzle:
        return (
            "as a position, though it is ambiguous or has a fault"
            if fields["status"] != Status.INVALID
            else None
        )
    for name, now in (("position", row.text), *row.puzzle.settings.items()):
        if fields.get(name) and not _is_stored_as(now, fields[name]):
            return f"with the {name} {str(fields[name])[:100]}, and not {now[:100]}"
    return None


def _solutions_in(fields: Mapping[str, Any]) -> list[str]:
    """From JSON's lists, or from CSV's text."""
    listed = fields.get("solutions") or [fields.get("moves")] * (fields.get("length") not in (None, ""))
    if isinstance(listed, str):
        return listed.split(";")
    return [moves if isinstance(moves, str) else " ".join(moves) for moves in listed]


def _still_solves(row: Row, fields: Mapping[str, Any]) -> bool:
    assert row.puzzle
    with contextlib.suppress(InputError, TypeError):
        read = [row.puzzle.notation.read_moves(row.position, text, None) for text in _solutions_in(fields)]
        return all(
            not each.illegal
            and len(each.path) == len(each.words)
            and solves(row.puzzle.rules, row.position, each.path)
            for each in read
        )
    return False


class _FirstRelease:
    def __init__(self, choice: PuzzleChoice) -> None:
        self.choice = choice

    def reading(self, given: object, now: Puzzle | None) -> _Reading | None:
        """None for what the first release could not read. It heeded nothing that a file said of its puzzle."""
        if now and (now.shows_cost or not isinstance(now.rules, TileRules | CubeRules | PermutationRules)):
            return None
        with contextlib.suppress(InputError):
            if not self.choice.names_several and self.choice.definition:
                return self._of_pieces(given) if now else None
            choice = self._as_a_cube if self.choice.is_cube(given) else self.choice
            puzzle = choice.read(given)[0] if choice is self.choice else choice.named()
            position = puzzle.notation.parse(given)
            # A cube's faces were in the usual order, whatever the option said.
            text = write_cube(position) if choice is not self.choice else puzzle.notation.format(position)
            if now and now.rules == puzzle.rules:
                return _Reading(puzzle.rules.identity, text)
            fault = (
                f"took it for a {puzzle.rules.name} with the goal {puzzle.settings['goal']} and the metric "
                f"{puzzle.rules.metric}, unlike the input"
            )
            return _Reading(puzzle.rules.identity, text, fault)
        return None

    @cached_property
    def undirected(self) -> str | None:
        """The identity that a graph of CayleyPy had, whose moves now go one way by default."""
        choice = self.choice
        is_directed = not choice.names_several and choice.definition and choice.definition.is_directed
        if not is_directed or choice.metric is not None or choice.costs is not None:
            return None
        return replace(choice, metric="quarter-turn").named().rules.identity

    @cached_property
    def _as_a_cube(self) -> PuzzleChoice:
        return replace(self.choice, name="3x3x3")

    def _of_pieces(self, given: object) -> _Reading:
        now, then, fault = self._rules
        row = now.palette.read_row(given)
        state = now.palette.state(row) if row else StateReader(then.definition).read(given)
        return _Reading(then.identity, then.palette.write(then.palette.paint(state)), fault, is_easier=True)

    @cached_property
    def _rules(self) -> tuple[PermutationRules, PermutationRules, str]:
        """As they are now, as they were, and what was wrong with them."""
        definition = self.choice.definition
        options = (self.choice.goal, self.choice.metric, self.choice.moves)
        assert definition
        missed = [name for name in definition.rotation_names if not _KNOWN_ROTATION.fullmatch(name)]
        generators = tuple(name for name in definition.named if name in (*definition.generators, *missed))
        now, turning = (
            read_rules(each, *options)[0] for each in (definition, replace(definition, generators=generators))
        )
        then, faults = replace(turning, orbits=tuple(map(_without_twists, turning.orbits))), []
        if turning.identity != now.identity:
            faults.append(f"took the rotation {missed[0]} for a move")
        if then.identity != turning.identity:
            faults.append("ignored the twist in a goal's ?:0")
        return now, then, " and ".join(faults)


def _without_twists(orbit: Orbit) -> Orbit:
    return orbit._replace(
        solved=tuple(Piece(IGNORED, 0, 1) if each.label == IGNORED else each for each in orbit.solved)
    )
