"""How a message names an option: as a keyword in Python, and as a flag on the command line."""

import contextlib
from collections.abc import Iterator

_FLAGS = {"all_solutions": "--all", "start": "--from"}
_uses_flags = False


def option(keyword: str, value: object = None) -> str:
    """The option as the user would type it, with a value if one is given."""
    if not _uses_flags:
        return keyword if value is None else f"{keyword}={value!r}"
    flag = _FLAGS.get(keyword, "--" + keyword.replace("_", "-"))
    if isinstance(value, bool):
        return flag if value else "--no-" + flag.removeprefix("--")
    return flag if value is None else f"{flag} {value}"


def uses_flags() -> bool:
    return _uses_flags


@contextlib.contextmanager
def naming_flags(wanted: bool = True) -> Iterator[None]:
    """It holds for the whole process, since a command's messages may come from any of its threads."""
    global _uses_flags
    before, _uses_flags = _uses_flags, wanted
    try:
        yield
    finally:
        _uses_flags = before


def plain_name(value: object) -> str:
    """An option's value as the docs spell it."""
    return str(value).strip().lower().replace("_", "-")
