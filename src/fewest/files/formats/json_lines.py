"""JSON Lines: an object on each line."""

from collections.abc import Iterator

from fewest.files.formats.json_values import records_in
from fewest.files.records import Record
from fewest.files.source import Source, is_written, parse_json


def fits(source: Source) -> bool:
    return source.has_object_lines


def read(source: Source) -> Iterator[Record]:
    for number, text in filter(is_written, source.lines()):
        try:
            value = parse_json(text)
        except ValueError as error:
            fault = f"This is not JSON ({getattr(error, 'msg', error)}). Put one object on each line."
            yield Record(f"Line {number}", text, fault=fault)
        else:
            yield from records_in(value, source, f"Line {number}")
