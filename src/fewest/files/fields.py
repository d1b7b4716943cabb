"""What the columns of a table, or the fields of an object, are for."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from fewest.files.events import event_records, is_event
from fewest.files.records import Record
from fewest.model.errors import FileError, excerpt
from fewest.model.puzzle import SETTINGS

POSITION_COLUMNS = ("position", "board", "facelets", "scramble")
_FALLBACKS = {"initial_state": "initial_state", "start": "goal", "algorithm": "algorithm", "alg": "alg"}
"""Where none of those is there, each of these holds the positions, if the other stands beside it."""
_IDS = ("id", "initial_state_id")
_MOVES = ("scramble", "algorithm", "alg")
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
        wanted = {start for start, other in _FALLBACKS.items() if other in plain}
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
    """The options that are named as in our own output. An empty cell says nothing."""
    texts = {name: _as_text(fields[name]).strip() for name in SETTINGS if fields.get(name) is not None}
    return {name: text.replace("\\n", "\n") for name, text in texts.items() if text}


def row_records(place: str, column: str, name: str | None, fields: Mapping[str, Any]) -> Iterator[Record]:
    """The position in a row's `column`, under what its other fields say. Names are as `column_name` gives them."""
    position, settings = fields[column], own_settings({**fields, column: None})
    if "solution_state" in fields and "puzzle_type" in fields:
        wildcards = _as_text(fields.get("num_wildcards") or "").strip()
        settings |= {"kind": str(fields["puzzle_type"]), "goal": str(fields["solution_state"])}
        settings |= {"wildcards": wildcards} if wildcards else {}
    # Columns with the vaguer names may hold anything. Our own output names a puzzle as some events do.
    coded = [fields.get(each) for each in ("eventid", "event_id", "cube_type")]
    vague = ("event",) if settings.keys() >= _OURS else ("event", "puzzle")
    named = [fields[each] for each in vague if is_event(str(fields.get(each)))]
    if not fields.keys().isdisjoint(_MOVES) and (event := next(filter(None, coded + named), None)):
        settings.pop("puzzle", None)
        for record in event_records(place, str(event), position, name):
            yield replace(record, settings={**settings, **record.settings})
    else:
        yield Record(place, position, name, settings=settings)


def _as_text(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value)
