"""Positions of several lines each: stacked, or parted by empty lines or titles. One that is titled Goal is the goal."""

import itertools
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

from fewest.files.formats.lines import (
    Labels,
    holds_position,
    is_count,
    is_empty,
    read_line,
    vote,
    without_comments,
)
from fewest.files.records import Recogniser, Record, repeats_itself
from fewest.files.source import LINES_TESTED, Source
from fewest.files.text import Line
from fewest.model.errors import FileError

TALLEST_GRID = LINES_TESTED
"""Lines of one grid, with its size and any rules between its rows."""

TALLEST_STACKED, MOST_BEFORE_A_GOAL = 21, 10_000

_GOAL = r"(?:the\s+)?(?:goal|target|final|end|desired|destination)"
_START = r"(?:start(?:ing)?|initial|source|input)"
ROLE = re.compile(
    rf"(?i)[\s=*\[-]*(?:({_GOAL})|{_START})(?:[\s_]*(?:state|board|position|puzzle|config\w*|matrix|grid|node|is))*"
    r"(?:\s*[0-9]*[\s=*\]:-]*$|\s*[:=]\s*(.+))"
)
_TITLE = re.compile(r"[\s=*-]*[^\W\d_]{3}")
_STICKERS = re.compile(r"(?i)[urfdlbwygo\W]+")


class Title(NamedTuple):
    line: Line
    is_goal: bool
    is_sure: bool  # If not, it is a title only above a grid, and otherwise a position with a fault.


def fits(source: Source) -> bool:
    if source.column is not None or not source.first:
        return False
    found, knows = list(itertools.islice(_parts(source.sample()), TALLEST_GRID)), source.knows
    grids = [each.position for each in found if isinstance(each, Record) and _is_grid(each)]
    has_titles = any(isinstance(each, Title) and each.is_sure for each in found)
    return bool(grids) or (
        has_titles and any(isinstance(each, Record) and knows.is_position(each.position) for each in found)
    )


def read(source: Source) -> Iterator[Record]:
    """A goal is for the positions above it that have none. If it comes first, goals are for those below them."""
    waiting, goal, is_first, has_passed = list[Record](), dict[str, str](), False, False
    for record, is_goal in _titled(_parts(source)):
        if not is_goal:
            waiting.append(record)
        elif has_passed and not is_first:
            raise FileError(f"{record.place}: this goal comes too late for so many positions. Put it first.")
        else:
            is_first, goal = is_first or not (waiting or goal), {"goal": str(record.position)}
        if is_first or is_goal or len(waiting) > MOST_BEFORE_A_GOAL:
            has_passed = not is_goal
            yield from (replace(each, settings=goal) for each in waiting)
            waiting = []
    if (
        len(waiting) == 2
        and not (goal or source.is_named or has_passed)
        and _is_in_order(source.knows.meaning(waiting[1].position))
    ):
        raise FileError(
            f"{waiting[1].place}: the second grid could be the goal of the first, or a position of its own. Write "
            "Goal above it, or give --input-format grids to solve both."
        )
    yield from (replace(each, settings=goal) for each in waiting)


def _titled(parts: Iterator[Record | Title]) -> Iterator[tuple[Record, bool]]:
    """Each record, and whether it is a goal."""
    titles: list[Title] = []
    for part in itertools.chain(parts, [None]):
        if isinstance(part, Title):
            titles.append(part)
            continue
        for title in () if part and _is_grid(part) else titles:
            if not title.is_sure:
                yield Record(f"Line {title.line.number}", title.line.text), False
        if part:
            yield part, any(title.is_goal for title in titles[-1:])
        titles = []


def _parts(source: Source) -> Iterator[Record | Title]:
    knows, lines = source.knows, without_comments(source.lines())
    written = list(itertools.filterfalse(is_empty, without_comments(source.start)))
    if 1 < len(written) <= len(source.start) < TALLEST_GRID and _is_one_state(written, knows):
        yield _grid(written)  # It may have empty lines between its rows.
        return
    votes = vote(source)
    if written and _starts_with_a_count(list(without_comments(source.start)), written[0], votes, knows):
        lines = (line for line in lines if line.number != written[0].number)
    yield from _paragraphs(lines, votes, knows)


def _starts_with_a_count(start: list[Line], first: Line, votes: Counter[Labels], knows: Recogniser) -> bool:
    """A lone number may be the first grid's size instead. It is a count if the rest reads better without it."""

    def merit(lines: Iterable[Line]) -> int:
        records = (each for each in _paragraphs(lines, votes, knows) if isinstance(each, Record))
        return sum(1 if knows.is_position(each.position) else -1 for each in records)

    return is_count(first.text.strip(), knows) and merit(each for each in start if each != first) > merit(
        start
    )


def _paragraphs(lines: Iterable[Line], votes: Counter[Labels], knows: Recogniser) -> Iterator[Record | Title]:
    for is_gap, paragraph in itertools.groupby(lines, is_empty):
        start = [] if is_gap else list(itertools.islice(paragraph, TALLEST_GRID))
        if 1 < len(start) < TALLEST_GRID and _is_one_state(start, knows):
            yield _grid(start)
        elif start:
            marked = (part for line in itertools.chain(start, paragraph) for part in _marked(line, knows))
            for are_titles, run in itertools.groupby(marked, lambda part: isinstance(part, Title)):
                if are_titles:
                    yield from (each for each in run if isinstance(each, Title))
                else:
                    yield from _positions((each for each in run if isinstance(each, Line)), votes, knows)


def _marked(line: Line, knows: Recogniser) -> Iterator[Line | Title]:
    """The line as it is, or its title and what follows that."""
    if role := ROLE.fullmatch(line.text):
        yield Title(line, bool(role[1]), is_sure=True)
        yield from [Line(line.number, role[2])] if role[2] else []
    elif (
        _TITLE.match(line.text)
        and not _STICKERS.fullmatch(line.text)
        and not holds_position(line.text, knows)
        and not knows.may_be_row(line.text)
    ):
        yield Title(line, is_goal=False, is_sure=line.text.rstrip().endswith(":"))
    else:
        yield line


def _positions(lines: Iterator[Line], votes: Counter[Labels], knows: Recogniser) -> Iterator[Record]:
    start = list(itertools.islice(lines, TALLEST_GRID))
    rest, is_whole = itertools.chain(start, lines), 1 < len(start) < TALLEST_GRID
    if is_whole and _is_one_state(start, knows):
        yield _grid(start)
    elif len(start) == 1 or any(holds_position(line.text, knows) for line in start):
        yield from (read_line(line, knows, votes) for line in rest)
    elif is_whole and not repeats_itself(_joined(start)):
        yield _grid(start)
    elif height := _height(start, knows):
        while grid := list(itertools.islice(rest, height)):
            yield _grid(grid)
    else:
        yield from (read_line(line, knows, votes) for line in rest)


def _height(rows: list[Line], knows: Recogniser) -> int | None:
    """Of grids with no empty line between them. The tallest goes first: its top rows may be a board too."""
    for height in range(min(len(rows) // 2, TALLEST_STACKED), 1, -1):
        grids = [rows[at : at + height] for at in range(0, min(len(rows) - height + 1, 4 * height), height)]
        if 2 * sum(knows.is_state(_joined(grid)) for grid in grids) >= len(grids):
            return height
    return None


def _is_one_state(lines: list[Line], knows: Recogniser) -> bool:
    """A cube with a few stickers too many counts as a state, but not where one line is a sound one by itself."""
    text = _joined(lines)
    return knows.is_state(text) and bool(
        knows.meaning(text)
        or not any(knows.stands_alone(line.text) and knows.is_state(line.text) for line in lines)
    )


def _is_in_order(board: object) -> bool:
    numbers = list(board) if isinstance(board, tuple) else []
    return bool(numbers) and numbers in (
        sorted(set(numbers)),
        [*range(1, len(numbers)), 0],
        [1, 2, 3, 8, 0, 4, 7, 6, 5],
    )


def _is_grid(record: Record) -> bool:
    return "\n" in str(record.position)


def _joined(lines: list[Line]) -> str:
    return "\n".join(line.text for line in lines)


def _grid(lines: list[Line]) -> Record:
    return Record(f"Line {lines[0].number}", _joined(lines))
