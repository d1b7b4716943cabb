"""Moving AI's `.map` and `.scen`, and DIMACS's `.gr`, `.co` and `.p2p`."""

import array
import itertools
import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path, PureWindowsPath

import numpy as np

from fewest.files.text import STANDARD_INPUT, Line, open_bytes, read_lines
from fewest.model.arrays import Array
from fewest.model.errors import FileError, InputError, OptionError, excerpt
from fewest.routes.graph import Graph
from fewest.routes.grid import Grid

SPARE_NODES = 1_000_000
"""A graph may state this many nodes beyond those that its arcs could touch."""

ROUGH_DIAGONALS = 1e-4
"""Some scenarios were made with a rounded square root of 2."""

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


def load_map(path: str | os.PathLike[str], coordinates: str | os.PathLike[str] | None = None) -> Grid | Graph:
    """Read a map from a file.

    Args:
        path: A Moving AI `.map`, or a DIMACS `.gr`.
        coordinates: The graph's `.co` file. The default is the one beside it, if there is one.

    Returns:
        A `Grid` or a `Graph`, whichever the file holds.

    Raises:
        FileError: A file cannot be opened, or holds no map.
        OptionError: Coordinates are given for a grid.

    >>> import pathlib, tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     path = pathlib.Path(folder, "roads.gr")
    ...     _ = path.write_text("p sp 2 1\\na 1 2 7")
    ...     load_map(path).route(1, 2).cost
    7.0
    """
    lines = _written_lines(path)
    start = list(itertools.islice(lines, 200))
    if any(re.match(r"p[\s,;]+sp\b", text, re.IGNORECASE) for _, text in start):
        beside = Path(path).with_suffix(".co")
        coordinates = beside if coordinates is None and beside.is_file() else coordinates
        return _read_graph(itertools.chain(start, lines), coordinates)
    if not any(text.lower() == "map" for _, text in start):
        raise FileError(
            f"{excerpt(path, 200)} is not a map. A Moving AI map has the lines 'type octile', 'height H', "
            "'width W' and 'map' above its rows, and a DIMACS graph has 'p sp NODES ARCS'."
        )
    if coordinates is not None:
        raise OptionError("A grid has its own coordinates. Leave out the file of coordinates.")
    return _read_grid(itertools.chain(start, lines))


def read_scenario(path: str, chart: Grid | Graph) -> Iterator[Trip]:
    """Rows of a `.scen` for a grid, or of a `.p2p` for a graph. Titles above the first row are passed over."""
    rows = itertools.dropwhile(lambda line: not re.match(r"(?i)q\b|\d", line.text), _written_lines(path))
    for number, text in rows:
        # A decimal comma is the last one of a line whose fields are parted otherwise.
        words = _words(text.replace(",", ".") if text.count(",") == 1 else text)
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
    start, goal = map(int, _after("q", words, 2))
    return Trip(number, start, goal)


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
        PureWindowsPath(" ".join(_words(each))).name.casefold() for each in (trip.map_name, path)
    )
    return bool(named) and path != STANDARD_INPUT and _ENDINGS.sub("", named) != _ENDINGS.sub("", opened)


def _written_lines(path: str | os.PathLike[str]) -> Iterator[Line]:
    """Lines that are neither empty nor comments."""
    with open_bytes(os.fspath(path)) as file:
        for number, whole in read_lines(file):
            text = whole.strip(" \t,;\u00a0")
            if text and not text.startswith("#") and text[:2].rstrip(" \t,;") not in ("c", "C"):
                yield Line(number, text)


def _words(text: str) -> list[str]:
    return text.replace(",", " ").replace(";", " ").replace('"', " ").split()


def _after(letter: str, words: list[str], count: int) -> list[str]:
    if len(words) != count + 1 or words[0].lower() != letter:
        raise ValueError
    return words[1:]


def _read_grid(lines: Iterator[Line]) -> Grid:
    above = itertools.takewhile(lambda line: line.text.lower() != "map", lines)
    header = {words[0]: " ".join(words[1:]) for _, text in above if (words := _words(text.lower()))}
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


def _read_graph(lines: Iterator[Line], coordinates: str | os.PathLike[str] | None) -> Graph:
    number, text = next(line for line in lines if _words(line.text.lower())[:2] == ["p", "sp"])
    try:
        size, stated = map(int, _words(text)[2:])
    except ValueError:
        raise FileError(f"Line {number}: cannot read {excerpt(text)}. Write 'p sp NODES ARCS'.") from None
    arcs = _read_triples(lines, "a TAIL HEAD WEIGHT", size, nodes=2)
    if len(arcs) != stated:
        raise FileError(
            f"The header gives {stated:,} arcs, but the file has {len(arcs):,}. Get the whole file."
        )
    if not 0 < size <= 2 * stated + SPARE_NODES:
        raise FileError(f"The header gives {size:,} nodes for {stated:,} arcs. Fix the number of nodes.")
    points = None
    if coordinates is not None:
        below = itertools.dropwhile(
            lambda line: not re.match(r"(?i)v\b", line.text), _written_lines(coordinates)
        )
        rows, points = _read_triples(below, "v NODE X Y", size, nodes=1), np.full((size, 2), np.nan)
        points[rows[:, 0].astype(int)] = rows[:, 1:]
        for node in np.flatnonzero(~(np.abs(points) < 1e150).all(axis=1))[:1]:
            raise FileError(
                f"{excerpt(coordinates, 200)} has no coordinates for node {node + 1}. Give the graph's own file."
            )
    return Graph._numbered(size, arcs, points)


def _read_triples(lines: Iterator[Line], form: str, size: int, nodes: int) -> Array:
    """Lines of a letter and three numbers. The first `nodes` of them are nodes, counted here from 0."""
    numbers = array.array("d")
    for number, text in lines:
        try:
            words = _after(form[0], _words(text), 3)
            ends = [int(word) - 1 for word in words[:nodes]]
            numbers.extend([*ends, *map(float, words[nodes:])])
        except (ValueError, OverflowError):
            raise FileError(f"Line {number}: cannot read {excerpt(text)}. Write '{form}'.") from None
        if not (0 <= ends[0] < size and 0 <= ends[-1] < size):
            raise FileError(
                f"Line {number}: {excerpt(text)} names a node that does not exist. Nodes run from 1 to {size}."
            )
    return np.array(numbers).reshape(-1, 3)
