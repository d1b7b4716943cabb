"""A competition in JSON: the WCA's interchange format, alone or as its scrambler and its results hold it."""

from collections.abc import Iterator
from typing import Any

from fewest.files.events import event_records
from fewest.files.records import Record
from fewest.files.source import Source

_LEVELS = ("wcif", "events", "sheets", "rounds", "scrambleSets", "groups")


def fits(source: Source) -> bool:
    whole = source.document
    return isinstance(whole, dict) and ("wcif" in whole or "formatVersion" in whole or any(read(source)))


def read(source: Source) -> Iterator[Record]:
    return _below(source.document, "", _LEVELS)


def _below(value: Any, event: str, levels: tuple[str, ...]) -> Iterator[Record]:
    for part in (each for each in _as_list(value) if isinstance(each, dict)):
        own = str(part.get("eventId") or part.get("event") or ("rounds" in part and part.get("id")) or event)
        scrambles = [each for key in ("scrambles", "extraScrambles") for each in _as_list(part.get(key))]
        for number, scramble in enumerate(scrambles if own else (), 1):
            yield from event_records(
                f"Set {part.get('id', part.get('group', ''))}, scramble {number}", own, scramble
            )
        for depth, level in enumerate(levels, 1):
            yield from _below(part.get(level), own, levels[depth:])


def _as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [] if value is None else [value]
