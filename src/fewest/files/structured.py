"""JSON, JSON Lines and NumPy's `.npy` and `.npz`."""

import contextlib
import io
import json
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from fewest.files.records import Recogniser, Record, find_column, find_id, no_column, repeats_itself
from fewest.files.text import Line
from fewest.model.errors import FileError


def is_numpy(start: bytes) -> bool:
    """An `.npz` is a zip archive of `.npy` files."""
    return start.startswith(b"\x93NUMPY") or (start.startswith(b"PK\x03\x04") and b".npy" in start)


def parse_json(text: str) -> Any:
    """Raises `ValueError` for anything that is not JSON."""
    try:
        return json.loads(text)
    except RecursionError:
        raise ValueError("it is nested too deeply") from None


def read_json_lines(lines: Iterable[Line], column: str | None, knows: Recogniser) -> Iterator[Record]:
    for number, text in lines:
        if text.strip() and not text.lstrip().startswith("#"):
            try:
                value = parse_json(text)
            except ValueError as error:
                cause = getattr(error, "msg", error)
                yield Record(
                    f"Line {number}", text, fault=f"This is not JSON ({cause}). Put one object on each line."
                )
            else:
                yield from read_value(value, column, knows, f"Line {number}")


def read_value(value: Any, column: str | None, knows: Recogniser, place: str = "") -> Iterator[Record]:
    """The positions in one document: a position, an object that has one, or a list of either."""
    if isinstance(value, dict) and find_column(list(value), column) is None:
        lists = [each for each in value.values() if isinstance(each, list)]
        value = lists[0] if len(lists) == 1 and find_id(list(value)) is None else value
    if isinstance(value, list) and _is_many(value, knows):
        for number, item in enumerate(value, 1):
            yield _record(item, column, f"{place}, item {number}" if place else f"Item {number}")
    else:
        yield _record(value, column, place or "Item 1")


def read_npy(file: io.BufferedReader, column: str | None, knows: Recogniser) -> Iterator[Record]:
    try:
        # A mapped file takes no memory, however many rows it has.
        is_file = isinstance(getattr(file, "name", None), str) and Path(file.name).is_file()
        loaded = np.load(
            file.name if is_file else io.BytesIO(file.read()), "r" if is_file else None, allow_pickle=False
        )
        if not isinstance(loaded, np.ndarray):
            loaded = _from_archive(loaded, column)
        array = np.atleast_1d(loaded)
    except Exception as error:  # NumPy's parser raises many kinds.
        raise FileError(
            f"Cannot read the array ({error}). Save an array of integers with numpy.save, "
            "or name one in an archive with --column."
        ) from None
    if _is_many(array[:200].tolist(), knows):
        yield from (Record(f"Row {number}", np.asarray(row)) for number, row in enumerate(array, 1))
    else:
        yield Record("The array", np.asarray(array))


def _from_archive(archive: Any, column: str | None) -> Any:
    """`generate` names the puzzle, without which a flat 2x8 board would pass for a 4x4."""
    rows = archive[column or (archive.files[0] if len(archive.files) == 1 else "positions")]
    if rows.ndim == 2:
        with contextlib.suppress(KeyError, ValueError):  # It names no board of this size.
            height, width = map(int, str(archive["puzzle"]).split("x"))
            return rows.reshape(len(rows), height, width)
    return rows


def _is_many(items: Sequence[Any], knows: Recogniser) -> bool:
    if not items:
        return True
    if len(items) == 1 and knows.is_position(items[0]):
        return True
    if knows.is_position(items) or not any(isinstance(item, list | dict | str) for item in items):
        return False
    sample = [item if isinstance(item, dict) else str(item) for item in items[:200]]
    return any(isinstance(item, dict) or knows.stands_alone(item) for item in sample) or repeats_itself(
        str(sample)
    )


def _record(item: Any, column: str | None, place: str) -> Record:
    if not isinstance(item, dict):
        return Record(place, item)
    names, values = list(item), list(item.values())
    id_place, position = find_id(names), find_column(names, column)
    given = None if id_place is None else values[id_place]
    name = given if given is None or isinstance(given, str) else json.dumps(given)
    return (
        Record(place, "", name, no_column(column))
        if position is None
        else Record(place, values[position], name)
    )
