"""Maps that are plain tables: a grid of 0 and 1, or a row for each edge."""

import itertools
import re
from collections.abc import Iterator
from typing import Any

from fewest.files.cells import delimiter_of, rows_of
from fewest.files.text import Line
from fewest.model.errors import FileError, InputError, PositionError, excerpt
from fewest.model.option_names import option
from fewest.routes.graph import Graph
from fewest.routes.grid import Grid

_BITS = re.compile(r"[01\s,;\[\]\"]+")
_DECIMALS = re.compile(r"\.0+(?:[eE][-+]0+)?")
_ENDS = (
    ("from", "source", "src", "start", "tail", "origin", "u", "node1"),
    ("to", "target", "dst", "dest", "destination", "end", "head", "v", "node2"),
)
_WEIGHTS = ("weight", "cost", "length", "distance", "dist", "w")
_LABEL = re.compile(r"(?:.*[_ ])?(?:id|index|key|name|label)")
MOST_TITLES = 10


class BitGrid(Grid):
    """Some write 0 for a free cell, and some 1. A route's ends are free, so they tell which."""

    def route(self, start: Any, goal: Any, algorithm: str = "astar") -> Any:
        if len({self._terrain.flat[self._number(each)] for each in (start, goal)}) > 1:
            raise PositionError(
                "One end of the route is on a 0 and the other on a 1, so one is blocked. Choose two free cells."
            )
        return super().route(start, goal, algorithm)


def is_bits(start: list[Line]) -> bool:
    return bool(start) and all(_BITS.fullmatch(_DECIMALS.sub("", text)) for _, text in start)


def read_bits(lines: Iterator[Line]) -> Grid:
    """No step joins ground and water, so one digit is read as each."""
    rows = []
    for number, text in lines:
        if not is_bits([Line(number, text)]):
            raise FileError(
                f"Line {number}: cannot read {excerpt(text)}. A grid of 0 and 1 has nothing else."
            )
        rows.append(re.sub(r"[^01]", "", _DECIMALS.sub("", text)).translate(str.maketrans("01", ".W")))
    try:
        return BitGrid(list(filter(None, rows)))
    except InputError as error:
        raise FileError(str(error)) from None


def read_edges(start: list[Line], lines: Iterator[Line], directed: bool | None) -> Graph | None:
    """None unless a header names the two ends, or the first rows are two nodes and perhaps a weight."""
    delimiter = delimiter_of(start[-1].text if start else "", otherwise=" ")
    first = list(rows_of(start, delimiter))
    header = next(
        ((number, found) for number, cells in first[:MOST_TITLES] if (found := _columns(cells))), None
    )
    if header is None and not (first and all(_is_edge(cells) for _, cells in first[:2])):
        return None
    if header is None and first[0][1][-1].strip().casefold() in _WEIGHTS[:-1]:
        raise FileError(
            f"Line {first[0][0]} names a weight, but not two ends. Call their columns from and to."
        )
    below, columns = header or (0, list(range(len(first[0][1]))))
    edges = []
    for number, cells in rows_of(itertools.dropwhile(lambda line: line.number <= below, lines), delimiter):
        try:
            tail, head, *weight = (cells[each].strip() for each in columns)
            if not (tail and head) or (header is None and len(cells) > len(columns)):
                raise ValueError
            edges.append((_node(tail), _node(head), _weight(weight[0], number, delimiter) if weight else 1.0))
        except FileError:
            raise
        except (ValueError, IndexError):
            raise FileError(
                f"Line {number}: cannot read {excerpt(delimiter.join(cells))}. "
                f"Write two nodes{', and a weight' * (len(columns) > 2)}."
            ) from None
    if directed is None and (pair := _listed_both_ways(edges)):
        raise FileError(
            f"The edge between {pair} is listed in both directions, so edges may go one way only. Give "
            f"{option('directed', True)} if they do, or {option('directed', False)} if each goes both ways."
        )
    return NamedGraph(edges, directed=bool(directed))


class NamedGraph(Graph):
    """A file's node 7 may be asked for as a number or as text."""

    def _number(self, place: Any) -> int:
        return super()._number(_node(place.strip()) if isinstance(place, str) else place)


def _columns(cells: list[str]) -> list[int] | None:
    names = [cell.strip().casefold() for cell in cells]
    ends = next(
        ([names.index(a), names.index(b)] for a, b in itertools.product(*_ENDS) if a in names and b in names),
        None,
    )
    weights = [names.index(each) for each in _WEIGHTS if each in names][:1]
    if ends is None or any(_is_number(name) for name in names) or (len(names) == 2 and len(names[0]) == 1):
        return None
    others = [
        place for place, name in enumerate(names) if name and place not in ends and not _LABEL.fullmatch(name)
    ]
    if not weights and len(others) > 1:
        raise FileError("No column is called weight, and several could be. Rename the one that is.")
    return ends + (weights or others)


def _weight(text: str, number: int, delimiter: str) -> float:
    if delimiter == "," and re.fullmatch(r"[1-9][0-9]{0,2},[0-9]{3}", text):
        raise FileError(f"Line {number}: the comma of {text} may mark thousands. Drop it, or write a point.")
    return float(text.replace(",", "."))


def _is_edge(cells: list[str]) -> bool:
    return len(cells) == 2 or (len(cells) == 3 and _is_number(cells[2]))


def _is_number(text: str) -> bool:
    return bool(re.fullmatch(r"\s*-?[0-9]*[.,]?[0-9]+(?:[eE][-+]?[0-9]+)?\s*", text))


def _node(text: str) -> int | str:
    return int(text) if re.fullmatch(r"0|[1-9][0-9]{0,17}", text) else text


def _listed_both_ways(edges: list[tuple[Any, Any, float]]) -> str | None:
    """Two nodes that show that direction may matter. It does not if every edge has its exact reverse."""
    pairs, whole = {edge[:2] for edge in edges}, set(edges)
    if all((head, tail, weight) in whole for tail, head, weight in edges):
        return None
    return next(
        (
            f"{excerpt(tail)} and {excerpt(head)}"
            for tail, head, _ in edges
            if tail != head and (head, tail) in pairs
        ),
        None,
    )
