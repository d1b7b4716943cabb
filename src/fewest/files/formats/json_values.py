"""One JSON document: a position, an object that has one, or a list of either. A KPuzzle pattern is a position."""

import json
from collections.abc import Iterator, Sequence
from typing import Any

from fewest.files.fields import column_name, find_column, find_id, no_column, row_records
from fewest.files.records import Recogniser, Record, repeats_itself
from fewest.files.source import Source
from fewest.model.errors import FileError


def fits(source: Source) -> bool:
    return source.document is not None and not source.has_object_lines


def read(source: Source) -> Iterator[Record]:
    if source.document is None:
        raise FileError("The file is not one JSON list or object. Check --input-format.")
    return records_in(source.document, source)


def records_in(value: Any, source: Source, place: str = "") -> Iterator[Record]:
    if isinstance(value, dict) and find_column(list(value), source.column) is None:
        lists = [each for each in value.values() if isinstance(each, list)]
        # Beside its solves, a timer's export lists other things, such as its sessions.
        lists = [each for each in lists if len(lists) == 1 or _has_positions(each, source.column)]
        value = lists[0] if len(lists) == 1 and find_id(list(value)) is None else value
    if isinstance(value, list) and is_many(value, source.knows):
        for number, item in enumerate(value, 1):
            yield from _records(item, source, f"{place}, item {number}" if place else f"Item {number}")
    else:
        yield from _records(value, source, place or "Item 1")


def _has_positions(items: list[Any], column: str | None) -> bool:
    return any(isinstance(item, dict) and find_column(list(item), column) is not None for item in items[:1])


def is_many(items: Sequence[Any], knows: Recogniser) -> bool:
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


def _records(item: Any, source: Source, place: str) -> Iterator[Record]:
    if not isinstance(item, dict) or _is_pattern(item):
        yield Record(place, item)
        return
    names, values = list(item), list(item.values())
    id_place, position = find_id(names), find_column(names, source.column)
    given = None if id_place is None else values[id_place]
    name = given if given is None or isinstance(given, str) else json.dumps(given)
    if position is None:
        yield Record(place, "", name, no_column(source.column))
    else:
        fields = dict(zip(map(column_name, names), values, strict=True))
        yield from row_records(place, column_name(names[position]), name, fields)


def _is_pattern(item: dict[str, Any]) -> bool:
    return bool(item) and all(
        isinstance(orbit, dict) and orbit.keys() & {"pieces", "permutation"} for orbit in item.values()
    )
