"""csTimer's export: a JSON object with a list of solves for each session, whose options name its puzzle."""

import contextlib
import re
from collections.abc import Iterator
from typing import Any

from fewest.files.events import event_records
from fewest.files.records import Record
from fewest.files.source import Source, parse_json

_SESSION = re.compile(r"session([0-9]+)")


def fits(source: Source) -> bool:
    return any(_is_solve(solves[0]) for _, solves in _sessions(source) if solves)


def read(source: Source) -> Iterator[Record]:
    for session, solves in _sessions(source):
        about = _inside(source.document, "properties", "sessionData", session)
        event = str(_inside(about, "opt", "scrType") or _inside(about, "scr") or "")
        for number, solve in enumerate(solves, 1):
            place = f"Session {session}, solve {number}"
            if not _is_solve(solve):
                yield Record(place, str(solve), fault="This is no solve. Export the file again.")
            elif event and event != "input":
                yield from event_records(place, event, solve[1])
            else:
                yield Record(place, solve[1])


def _sessions(source: Source) -> Iterator[tuple[str, list[Any]]]:
    for key in source.document if isinstance(source.document, dict) else ():
        if (name := _SESSION.fullmatch(key)) and isinstance(solves := _inside(source.document, key), list):
            yield name[1], solves


def _is_solve(item: Any) -> bool:
    """Times, then a scramble, and then a comment and a date."""
    return isinstance(item, list) and len(item) > 1 and isinstance(item[0], list) and isinstance(item[1], str)


def _inside(value: Any, *keys: str) -> Any:
    """Some parts are JSON again, inside a string."""
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
        if isinstance(value, str) and value.startswith(("{", "[")):
            with contextlib.suppress(ValueError):
                value = parse_json(value)
    return value
