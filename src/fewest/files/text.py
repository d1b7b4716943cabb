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

_NARROW, _WIDE = ["utf_8", "cp1252"], ["utf_16", "utf_16_le", "utf_16_be", "utf_32"]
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
    for text in _decoded(file):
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
    """Plain ASCII reads alike in UTF-8 and Windows-1252, so the encoding is asked for at the first other byte."""
    decoder, line_ends = None, io.IncrementalNewlineDecoder(None, translate=True)
    for number, block in enumerate(_byte_blocks(file)):
        for signature, kind in () if number else _NOT_TEXT.items():
            if block.startswith(signature):
                raise FileError(f"The file is {kind}.")
        is_wide = b"\0" in block[:512] and not number
        if decoder is None and (is_wide or not block.isascii()):
            decoder = codecs.getincrementaldecoder(_encoding(block, _WIDE if is_wide else _NARROW))("replace")
        yield line_ends.decode(decoder.decode(block) if decoder else block.decode())
    yield line_ends.decode("", final=True)


def _byte_blocks(file: io.BufferedReader) -> Iterator[bytes]:
    """None ends inside a character."""
    try:
        while block := bytearray(file.read1(BLOCK_BYTES)):
            while (len(block) % 4 and 0 in block[:512]) or not block[-4:].isascii():
                if len(block) > 2 * BLOCK_BYTES or not (more := file.read(1)):
                    break
                block += more
            yield bytes(block)
    except OSError as error:
        raise FileError(f"Reading failed: {error.strerror}. Check the file.") from None


def _encoding(block: bytes, candidates: list[str]) -> str:
    from charset_normalizer import from_bytes

    # Scrambles and boards are no prose, by which it ranks. A wrong encoding makes more of them than the right one.
    matches = from_bytes(block, cp_isolation=candidates, threshold=1000, preemptive_behaviour=False)
    match = min(matches, key=lambda each: len(str(each).encode()), default=None)
    if match is None or "\0" in str(match)[:512]:
        raise FileError("The file is not text in one encoding. Save it as plain text, CSV or JSON, in UTF-8.")
    return match.encoding
