"""What the columns of a table, or the fields of an object, are for."""

import json
from collections.abc import Iterator, Mapping
from typing import Any

from fewest.files.events import event_records, is_event
from fewest.files.records import Recogniser, Record
from fewest.model.errors import FileError, excerpt
from fewest.model.puzzle import SETTINGS

POSITION_COLUMNS = ("position", "board", "facelets", "scramble")
_STARTS = {"initial_state": "initial_state", "start": "goal"}
"""Where none of those is there, each of these holds the positions, if the other stands beside it."""

_IDS = ("id", "initial_state_id")
_OURS = {"puzzle", "goal", "metric"}


def column_name(name: str) -> str:
    return name.strip().strip("\"'").strip().casefold()


def find_column(names: list[str], column: str | None) -> int | None:
    """The place of the positions among a header's names, if it has them."""
    plain = list(map(column_name, names))
    wanted = {*POSITION_COLUMNS} if column is None else {column_name(column)}
    if column is None and {*_OURS, "position"} <= {*plain}:
        wanted = {"position"}
    elif column is None and wanted.isdisjoint(plain):
        wanted = {start for start, other in _STARTS.items() if other in plain}
    places = [place for place, name in enumerate(plain) if name in wanted]
    if len(places) > 1:
        one, other = places[:2]
        fix = "Rename one" if plain[one] == plain[other] else "Choose one with --column"
        raise FileError(
            f"The columns {excerpt(names[one])} and {excerpt(names[other])} could both hold the positions. {fix}."
        )
    return places[0] if places else None


def find_id(names: list[str]) -> int | None:
    return next((place for place, name in enumerate(names) if column_name(name) in _IDS), None)


def no_column(column: str | None) -> str:
    if column is None:
        return (
            f"There is no column named {' or '.join(POSITION_COLUMNS)}. Name the one to read with --column."
        )
    return f"There is no column named {excerpt(column)}. Check --column against the file's header."


def own_settings(fields: Mapping[str, Any]) -> dict[str, str]:
    """Those of our own output. The first release's had a metric alone, which was never read."""
    if not all(isinstance(fields.get(name), str) for name in _OURS):
        return {}
    return {name: str(fields[name]).replace("\\n", "\n") for name in SETTINGS if fields.get(name)}


def row_records(
    place: str, position: object, name: str | None, fields: Mapping[str, Any], knows: Recogniser
) -> Iterator[Record]:
    """A row's position, under what its other `fields` say. Their names are as `column_name` gives them."""
    settings = own_settings(fields)
    if "scramble" in fields and not settings:
        # Columns with the vaguer names may hold anything.
        coded = [fields.get(each) for each in ("eventid", "event_id")]
        named = [fields[each] for each in ("event", "puzzle") if is_event(str(fields.get(each)))]
        if event := next(filter(None, coded + named), None):
            yield from event_records(place, str(event), position, name)
            return
    if "solution_state" in fields and "puzzle_type" in fields:
        settings = {"kind": str(fields["puzzle_type"]), "goal": str(fields["solution_state"])}
    elif not settings and (goal := fields.get("goal")) and knows.stands_alone(text := _as_text(goal)):
        settings = {"goal": text} if knows.is_state(text) else {}
    yield Record(place, position, name, settings=settings)


def _as_text(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value)
