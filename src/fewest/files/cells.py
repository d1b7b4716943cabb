"""The cells of CSV and its relatives."""

import csv
import re
from collections.abc import Iterable, Iterator

from fewest.files.text import Line
from fewest.model.errors import FileError, printable

DELIMITERS = "\t;,|"
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]")
_FORMULAS = ("=", "+", "-", "@")


def delimiter_of(line: str, otherwise: str = ",") -> str:
    """The one that the line has most of, outside quotes. A comma may be a decimal one, so it loses a tie."""
    bare = re.sub(r'"[^"]*"', "", line)
    best = max(DELIMITERS, key=bare.count)
    return best if best in bare else otherwise


def rows_of(lines: Iterable[Line], delimiter: str) -> Iterator[tuple[int, list[str]]]:
    """The cells of each row, with the number of its first line."""
    numbers: list[int] = []

    def texts() -> Iterator[str]:
        for number, text in lines:
            numbers.append(number)
            yield text + "\n" if text.strip() else "\n"

    try:
        for cells in csv.reader(texts(), delimiter=delimiter, skipinitialspace=delimiter != "\t"):
            yield numbers[0], cells
            numbers.clear()
    except csv.Error as error:
        raise FileError(
            f"Line {numbers[0]}: {error}. Look there for a quotation mark that is not closed."
        ) from None


def spreadsheet_safe(text: str) -> str:
    """A spreadsheet would run a cell that starts like a formula. An apostrophe keeps it text.

    Control characters are spelled out, line ends too, so that a row stays one line.
    """
    text = _CONTROL.sub(lambda each: printable(each[0]), text)
    return "'" + text if text.lstrip("'").startswith(_FORMULAS) else text


def without_guard(cell: str) -> str:
    return (
        cell[1:] if cell.startswith("'") and cell.lstrip("'").startswith((*_FORMULAS, "\t", "\r")) else cell
    )
