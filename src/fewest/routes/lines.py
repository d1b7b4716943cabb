"""The lines and words of a map's files."""

import os
from collections.abc import Iterator

from fewest.files.text import Line, lines_in, open_bytes, read_blocks


def blocks_of(path: str | os.PathLike[str]) -> Iterator[Line]:
    with open_bytes(os.fspath(path)) as file:
        yield from read_blocks(file)


def written_lines(block: Line) -> Iterator[Line]:
    """Those that are neither empty nor comments."""
    for number, whole in lines_in(block):
        text = whole.strip(" \t,;\u00a0")
        if text and not text.startswith("#") and text[:2].rstrip(" \t,;") not in ("c", "C"):
            yield Line(number, text)


def words_of(text: str) -> list[str]:
    return text.replace(",", " ").replace(";", " ").replace('"', " ").split()
