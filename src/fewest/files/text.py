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
HEAD_BYTES, BLOCK_BYTES = 1 << 22, 1 << 17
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
    for text in map(line_ends.decode, _decoded(file)):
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


def _decoded(file: io.BufferedReader) -> Iterator[str]:
    import chardet  # charset-normalizer takes short texts in UTF-8, such as moves in curly quotes, for UTF-16.

    try:
        head = file.read(HEAD_BYTES)
        for signature, kind in _NOT_TEXT.items():
            if head.startswith(signature):
                raise FileError(f"The file is {kind}.")
        encoding = chardet.detect(head, max_bytes=HEAD_BYTES, include_encodings=ENCODINGS)["encoding"]
        parts = (iter(partial(each.read1, BLOCK_BYTES), b"") for each in (io.BytesIO(head), file))
        yield from codecs.iterdecode(itertools.chain.from_iterable(parts), encoding or "utf-8")
    except UnicodeError:
        raise FileError(
            "The file is not text, or mixes encodings. Save it as plain text, CSV or JSON, in UTF-8."
        ) from None
    except OSError as error:
        raise FileError(f"Reading failed: {error.strerror}. Check the file.") from None
