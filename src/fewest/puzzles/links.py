"""The position in a link to Twizzle or to alg.cubing.net."""

import re
from typing import NamedTuple
from urllib.parse import parse_qsl

from fewest.model.errors import PositionError

_LINK = re.compile(r"(?i)\s*(?:https?://)?(?:\w+\.)?(twizzle\.net|alg\.cubing\.net)/[^?\s]*\?(\S*)\s*")


class Link(NamedTuple):
    puzzle: str
    scramble: str


def read_link(text: object) -> Link | None:
    """The puzzle as the page shows it before its algorithm. Without a setup, the algorithm is the scramble."""
    if not (isinstance(text, str) and (match := _LINK.fullmatch(text))):
        return None
    fields = dict(parse_qsl(match[2]))
    if match[1].lower() != "twizzle.net":
        fields |= {name: _unescaped(fields[name]) for name in ("setup", "alg") if name in fields}
    if "puzzle-description" in fields:
        raise PositionError(
            "This link describes a puzzle of its own. Give its definition as a file, and its moves as text."
        )
    setup, alg = fields.get("setup-alg", fields.get("setup", "")), fields.get("alg", "")
    # Such a page shows the case that the algorithm solves.
    if fields.get("setup-anchor") == "end" or fields.get("type") in ("alg", "reconstruction-end-with-setup"):
        setup += f"\n(\n{alg}\n)'"
    return Link(fields.get("puzzle", "3x3x3"), setup if setup.strip() else alg)


def _unescaped(text: str) -> str:
    return (
        text.replace("_", " ")
        .replace("-", "'")
        .replace("&#45;", "-")
        .replace("&#95;", "_")
        .replace("&#2b;", "+")
    )
