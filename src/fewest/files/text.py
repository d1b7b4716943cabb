"""Opening a file or standard input as lines of text, whatever its encoding and line ends."""

import codecs
import contextlib
import io
import itertools
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from fewest.model.errors import FileError, excerpt

STANDARD_INPUT = "-"
BLOCK_BYTES = 1 << 17
LONGEST_LINE = 200_000_000
"""One line may be a whole JSON document. The limit only keeps an endless one from filling memory."""

ENCODINGS = ("utf-8", "utf-8-sig", "cp1252", "utf-16", "utf-16-le", "utf-16-be", "utf-32")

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
    return itertools.chain.from_iterable(map(lines_in, read_blocks(file)))


def read_blocks(file: io.BufferedReader) -> Iterator[Line]:
    """Many whole lines at a time, for a reader that is quicker than a loop. Each block has its first line's number."""
    number, unended, length = 1, list[str](), 0
    line_ends = io.IncrementalNewlineDecoder(None, translate=True)
    for text in map(line_ends.decode, _decoded(_byte_blocks(file))):
        lines, end, rest = text.rpartition("\n")
        if end:
            yield Line(number, "".join([*unended, lines, end]))
            number, unended, length = number + text.count("\n"), [], 0
        unended.append(rest)
        if (length := length + len(rest)) > LONGEST_LINE:
            raise FileError(f"Line {number} has over {LONGEST_LINE:,} characters. Break it into lines.")
    if length:
        yield Line(number, "".join(unended))


def lines_in(block: Line) -> Iterator[Line]:
    return itertools.starmap(_tidied, enumerate(block.text.removesuffix("\n").split("\n"), block.number))


def _tidied(number: int, line: str) -> Line:
    line = line.rstrip("\n\x1a").lstrip("\ufeff")
    # A fence of Markdown, or a comment, in text that was pasted from elsewhere.
    return Line(number, "" if line.startswith("```") else "#" if line.startswith("//") else line)


def _decoded(blocks: Iterator[bytes]) -> Iterator[str]:
    """Plain ASCII tells no encoding from another, and a long file may show its first accent on its last line."""
    for block in blocks:
        if block.isascii() and b"\0" not in block:
            yield block.decode()
        else:
            yield from codecs.iterdecode(itertools.chain([block], blocks), _encoding(block), "replace")


def _encoding(block: bytes) -> str:
    import chardet

    encoding = chardet.detect(block, max_bytes=len(block), include_encodings=ENCODINGS)["encoding"]
    if encoding is None:
        raise FileError("The file is not text. Save it as plain text, CSV or JSON, in UTF-8.")
    return encoding


def _byte_blocks(file: io.BufferedReader) -> Iterator[bytes]:
    try:
        for signature, kind in _NOT_TEXT.items():
            if file.peek().startswith(signature):
                raise FileError(f"The file is {kind}.")
        while block := file.read1(BLOCK_BYTES):
            # Half a character would look like a whole one of another encoding.
            yield block if block[-1:].isascii() else block + file.read(4)
    except OSError as error:
        raise FileError(f"Reading failed: {error.strerror}. Check the file.") from None
