"""Opens a map, and reads Moving AI's `.map` and the scenarios of `.scen` and `.p2p`."""

import itertools
import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from pathlib import PureWindowsPath

from fewest.files.text import STANDARD_INPUT, Line, lines_in
from fewest.model.errors import FileError, InputError, OptionError, excerpt
from fewest.routes.dimacs import PROBLEM_LINE, read_graph
from fewest.routes.graph import Graph
from fewest.routes.grid import Grid
from fewest.routes.lines import blocks_of, words_of, written_lines
from fewest.routes.tables import is_bits, read_bits, read_edges
from fewest.system.writing import with_home

HEADER_LINES = 200
ROUGH_DIAGONALS = 1e-4
"""Some scenarios were made with a rounded square root of 2."""

_NOTE = r"\s*(?:(?:#|//|\().*)?"
_MAP_LINE = re.compile(rf"(?i)map{_NOTE}")
_HEADER_LINE = re.compile(rf'(?i)"?(type|height|width)[\s,;:"]+(?:([0-9]+)\b.*|(\w+)"?{_NOTE})')
_ENDINGS = re.compile(r"(\.[a-z]+)+$")

Place = tuple[int, int] | int


@dataclass(frozen=True)
class Trip:
    """One row of a scenario, or the `fault` that kept it from being read."""

    line: int
    start: Place | None = None
    goal: Place | None = None
    listed_cost: float | None = None
    tolerance: float = 0.0  # By how much rounding may have changed the listed cost.
    map_name: str = ""
    fault: str | None = None


def load_map(
    path: str | os.PathLike[str],
    coordinates: str | os.PathLike[str] | None = None,
    *,
    directed: bool | None = None,
) -> Grid | Graph:
    """Read a map from a file.

    Args:
        path: A Moving AI `.map`, a DIMACS `.gr`, a grid of 0 and 1, or a table with a row for each edge.
        coordinates: The graph's `.co` file. The default is the one beside it, if there is one.
        directed: Whether the edges of a table go one way only. By default they go both ways.

    Returns:
        A `Grid` or a `Graph`, whichever the file holds.

    Raises:
        FileError: A file cannot be opened, or holds no map.
        OptionError: Coordinates are given for any but a DIMACS graph.

    >>> import pathlib, tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     path = pathlib.Path(folder, "roads.gr")
    ...     _ = path.write_text("p sp 2 1\\na 1 2 7")
    ...     load_map(path).route(1, 2).cost
    7.0
    """
    blocks, seen, start = blocks_of(path), list[Line](), list[Line]()
    while len(start) < HEADER_LINES and (block := next(blocks, None)):
        seen.append(block)
        start += itertools.islice(written_lines(block), HEADER_LINES - len(start))
    blocks = itertools.chain(seen, blocks)
    if any(PROBLEM_LINE.match(text) for _, text in start):
        beside = with_home(path).with_suffix(".co")
        return read_graph(blocks, beside if coordinates is None and beside.is_file() else coordinates)
    if coordinates is not None:
        raise OptionError("Only a DIMACS graph takes a file of coordinates. Leave it out.")
    if any(_MAP_LINE.fullmatch(text) for _, text in start):
        return _read_grid(_lines(blocks))
    # Here a line that starts with c is no comment, since a node may have that name.
    lines: Iterator[Line] = (
        line for block in blocks for line in lines_in(block) if line.text.strip(" \t,;")[:1] not in ("", "#")
    )
    start = list(itertools.islice(lines, HEADER_LINES))
    lines = itertools.chain(start, lines)
    if chart := read_bits(lines) if is_bits(start) else read_edges(start, lines, directed):
        return chart
    raise FileError(
        f"{excerpt(path, 200)} is not a map. A Moving AI map has the lines 'type octile', 'height H', 'width W' and "
        "'map' above its rows, and a DIMACS graph has 'p sp NODES ARCS'. Or give rows of 0 and 1, or a table with "
        "the columns from, to and weight."
    )


def read_scenario(path: str, chart: Grid | Graph) -> Iterator[Trip]:
    """Rows of a `.scen` for a grid, or of a `.p2p` for a graph. Titles above the first row are passed over."""
    rows = itertools.dropwhile(lambda line: not re.match(r"(?i)q\b|\d", line.text), _lines(blocks_of(path)))
    for number, text in rows:
        # A decimal comma is the last one of a line whose fields are parted otherwise.
        words = words_of(text.replace(",", ".") if text.count(",") == 1 else text)
        try:
            yield (_read_trip(number, words, chart) if isinstance(chart, Grid) else _read_pair(number, words))
        except InputError as error:
            yield Trip(number, fault=str(error))
        except (ValueError, IndexError):
            form = (
                "bucket, map, width, height, start x, y, goal x, y, cost"
                if isinstance(chart, Grid)
                else "q FROM TO"
            )
            yield Trip(number, fault=f"Cannot read {excerpt(text)}. A row is: {form}.")


def _read_pair(number: int, words: list[str]) -> Trip:
    letter, start, goal = words
    if letter.lower() != "q":
        raise ValueError
    return Trip(number, int(start), int(goal))


def _read_trip(number: int, words: list[str], grid: Grid) -> Trip:
    width, height, x, y, goal_x, goal_y = map(int, words[2:][-7:-1])
    if (width, height) != (grid.width, grid.height):
        raise FileError(
            f"The row is for a map of {width} by {height}, not {grid.width} by {grid.height}. Give its own map."
        )
    cost = float(words[-1])
    return Trip(number, (x, y), (goal_x, goal_y), cost, _rounding_of(words[-1]), " ".join(words[1:-7]))


def _rounding_of(cost: str) -> float:
    """Half a unit of the last digit. A whole number has lost its zeros, so it counts as having six digits."""
    number = Decimal(cost)
    if not number.is_finite():
        raise ValueError
    last = min(number.adjusted() - 5, 0) if cost.isdecimal() else int(number.as_tuple().exponent)
    return 10.0 ** min(last, 300) / 2 + ROUGH_DIAGONALS


def names_another_map(trip: Trip, path: str) -> bool:
    """A scenario may give the name with a folder, on any system, and a copy may have another ending."""
    named, opened = (
        PureWindowsPath(" ".join(words_of(each))).name.casefold() for each in (trip.map_name, path)
    )
    return bool(named) and path != STANDARD_INPUT and _ENDINGS.sub("", named) != _ENDINGS.sub("", opened)


def _lines(blocks: Iterator[Line]) -> Iterator[Line]:
    return itertools.chain.from_iterable(map(written_lines, blocks))


def _read_grid(lines: Iterator[Line]) -> Grid:
    above = itertools.takewhile(lambda line: not _MAP_LINE.fullmatch(line.text), lines)
    header: dict[str, str] = {}
    for match in filter(
        None, (_HEADER_LINE.fullmatch(text.lower()) for _, text in above)
    ):  # Others are notes.
        header.setdefault(match[1], match[2] or match[3])
    if header.get("type", "octile") != "octile":
        raise FileError(f"The map's type is {excerpt(header['type'])}. Only 'type octile' can be read.")
    try:
        grid = Grid([text for _, text in lines])
    except InputError as error:
        raise FileError(str(error)) from None
    for name, found in (("height", grid.height), ("width", grid.width)):
        if header.get(name, str(found)) != str(found):
            raise FileError(
                f"The header gives a {name} of {excerpt(header[name])}, but the map's is {found}. Fix one of them."
            )
    return grid
