"""DIMACS road graphs: arcs in a `.gr`, and coordinates in a `.co`."""

import contextlib
import itertools
import os
import re
import warnings
from collections.abc import Iterator

import numpy as np

from fewest.files.text import Line
from fewest.model.arrays import Array
from fewest.model.errors import FileError, excerpt
from fewest.routes.graph import Graph
from fewest.routes.lines import after_letter, blocks_of, words_of, written_lines

SPARE_NODES = 1_000_000
"""A graph may state this many nodes beyond those that its arcs could touch."""

PROBLEM_LINE = re.compile(r"p[\s,;]+sp\b", re.IGNORECASE)


def read_graph(blocks: Iterator[Line], coordinates: str | os.PathLike[str] | None) -> Graph:
    lines, blocks = _from_first(PROBLEM_LINE, blocks)
    number, text = next(lines)
    try:
        size, stated = map(int, words_of(text)[2:])
    except ValueError:
        raise FileError(f"Line {number}: cannot read {excerpt(text)}. Write 'p sp NODES ARCS'.") from None
    arcs = _read_triples(lines, blocks, "a TAIL HEAD WEIGHT", size, nodes=2)
    if len(arcs) != stated:
        raise FileError(
            f"The header gives {stated:,} arcs, but the file has {len(arcs):,}. Get the whole file."
        )
    if not 0 < size <= 2 * stated + SPARE_NODES:
        raise FileError(f"The header gives {size:,} nodes for {stated:,} arcs. Fix the number of nodes.")
    return Graph._numbered(size, arcs, None if coordinates is None else _read_points(coordinates, size))


def _read_points(path: str | os.PathLike[str], size: int) -> Array:
    rows = _read_triples(*_from_first(re.compile(r"(?i)v\b"), blocks_of(path)), "v NODE X Y", size, nodes=1)
    points = np.full((size, 2), np.nan)
    points[rows[:, 0].astype(int)] = rows[:, 1:]
    for node in np.flatnonzero(~(np.abs(points) < 1e150).all(axis=1))[:1]:
        raise FileError(
            f"{excerpt(path, 200)} has no coordinates for node {node + 1}. Give the graph's own file."
        )
    return points


def _from_first(start: re.Pattern[str], blocks: Iterator[Line]) -> tuple[Iterator[Line], Iterator[Line]]:
    """The first line that starts so with the rest of its block, and the blocks after that."""
    for block in blocks:
        if lines := list(itertools.dropwhile(lambda line: not start.match(line.text), written_lines(block))):
            return iter(lines), blocks
    return iter(()), blocks


def _read_triples(lines: Iterator[Line], blocks: Iterator[Line], form: str, size: int, nodes: int) -> Array:
    """Lines of a letter and three numbers. The first `nodes` of them are nodes, counted here from 0."""
    parts = [_line_by_line(lines, form, size, nodes)]
    for block in blocks:
        plain = _all_at_once(block.text, form[0], size, nodes)
        parts.append(_line_by_line(written_lines(block), form, size, nodes) if plain is None else plain)
    return np.concatenate(parts)


def _all_at_once(text: str, letter: str, size: int, nodes: int) -> Array | None:
    """None unless every line is sound and plainly written."""
    fields = [("letter", "S2"), ("nodes", np.int64, (nodes,)), ("rest", float, (3 - nodes,))]
    # NumPy before 2.3 reads the node 1.5 as 1, with only a warning.
    with (
        contextlib.suppress(ValueError),
        warnings.catch_warnings(action="error", category=DeprecationWarning),
    ):
        table = np.loadtxt(text.split("\n"), fields, comments=None, ndmin=1) if text.strip() else None
        if table is not None and (table["letter"] == letter.encode()).all():
            ends = table["nodes"] - 1
            return np.hstack([ends, table["rest"]]) if ends.min() >= 0 and ends.max() < size else None
    return None


def _line_by_line(lines: Iterator[Line], form: str, size: int, nodes: int) -> Array:
    numbers: list[float] = []
    for number, text in lines:
        try:
            words = after_letter(form[0], words_of(text), 3)
            ends = [int(word) - 1 for word in words[:nodes]]
            numbers += [*map(float, ends), *map(float, words[nodes:])]
        except (ValueError, OverflowError):
            raise FileError(f"Line {number}: cannot read {excerpt(text)}. Write '{form}'.") from None
        if not (0 <= ends[0] < size and 0 <= ends[-1] < size):
            raise FileError(
                f"Line {number}: {excerpt(text)} names a node that does not exist. Nodes run from 1 to {size}."
            )
    return np.array(numbers).reshape(-1, 3)
