"""The line `# fewest: goal=blank-first`, by which plain text states its options for the lines below it."""

import re
import shlex
from collections.abc import Iterator, Mapping

from fewest.files.text import Line
from fewest.model.errors import FileError, excerpt
from fewest.model.puzzle import SETTINGS

_PREAMBLE = re.compile(r"""[\s"]*#\s*fewest:\s*(\w[\w-]*=.*?|)[\s,;]*""")
_NAMES = {"moves": "allowed_moves"}


def write_preamble(settings: Mapping[str, str]) -> str:
    pairs = (f"{name}={shlex.quote(' '.join(value.splitlines()))}" for name, value in settings.items())
    return " ".join(["# fewest:", *pairs])


def sections(lines: Iterator[Line]) -> Iterator[tuple[dict[str, str], Iterator[Line]]]:
    """Each run of lines with what is stated for it. Files that were joined have several."""
    stated: list[dict[str, str]] = [{}]

    def until_next() -> Iterator[Line]:
        for line in lines:
            if "fewest:" in line.text and (match := _PREAMBLE.fullmatch(line.text)):
                stated.append(_read(match[1].removesuffix('"' * line.text.startswith('"')), line.number))
                return
            yield line

    while stated:
        yield stated.pop(), until_next()


def _read(text: str, number: int) -> dict[str, str]:
    try:
        pairs = [word.partition("=")[::2] for word in shlex.split(text)]
    except ValueError:
        pairs = [(text, "")]
    settings = {_NAMES.get(name, name.replace("-", "_")): value for name, value in pairs}
    for name, value in settings.items():
        if name not in SETTINGS or not value:
            raise FileError(
                f"Line {number}: cannot use {excerpt(name)}. Write NAME=VALUE with one of {', '.join(SETTINGS)}, and "
                "quotes around a value that has spaces."
            )
    return settings
