"""Opening a file or standard input as lines of text, whatever its encoding and line ends."""

import codecs
import contextlib
import io
import itertools
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from fewest.model.errors import FileError, excerpt

STANDARD_INPUT = "-"
BLOCK_CHARACTERS = 1 << 17
LONGEST_LINE = 200_000_000
"""One line may be a whole JSON document. The limit only keeps an endless one from filling memory."""

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_NOT_TEXT = {
    b"PK\x03\x04": "a workbook or a zip archive. Unpack it, or save the sheet as CSV",
    b"\xd0\xcf\x11\xe0": "an Office document. Save it as CSV or plain text",
    b"\x1f\x8b": "compressed with gzip. Unpack it first",
    b"%PDF": "a PDF. Copy its text into a plain file",
    b"{\\rtf": "rich text. Save it as plain text",
}


class Line(NamedTuple):
    number: int
    text: str


def _as_windows_text(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    return bytes(error.object[error.start : error.end]).decode("cp1252", "replace"), error.end


codecs.register_error("fewest-windows", _as_windows_text)


@contextlib.contextmanager
def open_bytes(path: str) -> Iterator[io.BufferedReader]:
    if path == STANDARD_INPUT:
        if sys.stdin is None:
            raise FileError("Standard input is closed. Give the name of a file.")
        piped: Any = sys.stdin.buffer
        yield piped if isinstance(piped, io.BufferedReader) else io.BufferedReader(piped)
        return
    try:
        file = Path(path).expanduser().open("rb")
    except (OSError, ValueError, RuntimeError) as error:
        cause = getattr(error, "strerror", None) or error
        raise FileError(f"Cannot open {excerpt(path, 200)}: {cause}. Check the file's name.") from None
    with file:
        yield file


def read_lines(file: io.BufferedReader) -> Iterator[Line]:
    """Lines without their ends."""
    with _decoded(file) as text:
        for number, line in enumerate(iter(partial(text.readline, LONGEST_LINE), ""), 1):
            if len(line) == LONGEST_LINE:
                raise FileError(f"Line {number} has over {LONGEST_LINE:,} characters. Break it into lines.")
            yield _tidied(number, line)


def read_blocks(file: io.BufferedReader) -> Iterator[Line]:
    """Many whole lines at a time, for a reader that is quicker than a loop. Each block has its first line's number."""
    with _decoded(file) as text:
        number = 1
        while block := text.read(BLOCK_CHARACTERS) + text.readline(LONGEST_LINE):
            yield Line(number, block)
            number += block.count("\n")


def lines_in(block: Line) -> Iterator[Line]:
    return itertools.starmap(_tidied, enumerate(block.text.removesuffix("\n").split("\n"), block.number))


def _tidied(number: int, line: str) -> Line:
    line = line.rstrip("\n\x1a").lstrip("\ufeff")
    # A fence of Markdown, or a comment, in text that was pasted from elsewhere.
    return Line(number, "" if line.startswith("```") else "#" if line.startswith("//") else line)


@contextlib.contextmanager
def _decoded(file: io.BufferedReader) -> Iterator[io.TextIOWrapper]:
    """Bytes that are not UTF-8 are read as Windows wrote them."""
    try:
        yield io.TextIOWrapper(file, _encoding(file.peek(512)[:512]), errors="fewest-windows")
    except OSError as error:
        raise FileError(f"Reading failed: {error.strerror}. Check the file.") from None


def _encoding(start: bytes) -> str:
    for signature, kind in _NOT_TEXT.items():
        if start.startswith(signature):
            raise FileError(f"The file is {kind}.")
    for mark, encoding in _MARKS:
        if start.startswith(mark):
            return encoding
    if b"\0" not in start:
        return "utf-8"
    for half, other, encoding in (
        (start[1::2], start[::2], "utf-16-le"),
        (start[::2], start[1::2], "utf-16-be"),
    ):
        if half.count(0) > len(half) / 2 and other.count(0) < len(other) / 8:
            return encoding
    raise FileError("The file is not text. Save it as plain text, CSV or JSON.")
