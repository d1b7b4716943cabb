"""DIMACS road graphs: arcs in a `.gr`, and coordinates in a `.co`."""

import itertools
import os
import re
from collections.abc import Iterator

import numpy as np

from fewest.files.text import Line
from fewest.model.arrays import Array
from fewest.model.errors import FileError, excerpt
from fewest.routes.graph import Graph
from fewest.routes.lines import blocks_of, words_of, written_lines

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
    parts = [_read_tidied(list(lines), form, size, nodes)]
    for block in blocks:
        try:
            parts.append(_parse(block.text.split("\n"), form, size, nodes))
        except (ValueError, IndexError):
            parts.append(_read_tidied(list(written_lines(block)), form, size, nodes))
    return np.concatenate(parts)


def _read_tidied(lines: list[Line], form: str, size: int, nodes: int) -> Array:
    """Tidying is slow, so only a block that needs it gets it. A faulty line is found by halving."""
    try:
        return _parse([" ".join(words_of(line.text.lower())) or "?" for line in lines], form, size, nodes)
    except (ValueError, IndexError) as error:
        if half := len(lines) // 2:
            return np.concatenate(
                [_read_tidied(part, form, size, nodes) for part in (lines[:half], lines[half:])]
            )
        (number, text), unknown = lines[0], f"names a node that does not exist. Nodes run from 1 to {size}."
        if isinstance(error, IndexError):
            raise FileError(f"Line {number}: {excerpt(text)} {unknown}") from None
        raise FileError(f"Line {number}: cannot read {excerpt(text)}. Write '{form}'.") from None


def _parse(texts: list[str], form: str, size: int, nodes: int) -> Array:
    """Raises `ValueError` for a line that is not plainly written, and `IndexError` for an unknown node."""
    if not any(map(str.strip, texts)):
        return np.zeros((0, 3))
    fields = [("letter", "U2"), ("numbers", float, (3,))]
    table = np.loadtxt(texts, fields, comments=None, ndmin=1)
    numbers, ends = table["numbers"], table["numbers"][:, :nodes]
    if (table["letter"] != form[0]).any() or (ends != np.floor(ends)).any():
        raise ValueError
    ends -= 1
    if ends.min() < 0 or ends.max() >= size:
        raise IndexError
    return numbers
