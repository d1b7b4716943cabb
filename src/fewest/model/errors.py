"""What can go wrong, as the user sees it."""

import contextlib
import reprlib
import sys
from collections.abc import Sequence


class InputError(ValueError):
    """Something given cannot be used. The message names the cause and how to fix it.

    Catch this class to catch every kind of bad input.

    >>> import fewest
    >>> try:
    ...     fewest.solve("1 1/2 3")
    ... except fewest.InputError as error:
    ...     print(type(error).__name__)
    PositionError
    """


class PositionError(InputError):
    """A position, or a sequence of moves, cannot be read."""


class OptionError(InputError):
    """An option has a value that cannot be used, or does not go with another option."""


class FileError(InputError):
    """A file cannot be opened or written, or is not in a form that can be read."""


class WriteError(FileError):
    """The file's name was fine, but writing failed, as on a full disk."""


class DefinitionError(InputError):
    """A puzzle's definition cannot be used."""


class CacheWarning(UserWarning):
    """Tables could not be stored or had to be built again. Answers are not affected."""


def excerpt(text: object, length: int = 40) -> str:
    """Quote a user's text in a message: short, and with control characters spelled out."""
    try:
        whole = str(text)
    except ValueError:  # Python refuses to print a huge integer.
        return f"a number of over {sys.get_int_max_str_digits()} digits"
    return repr(whole if len(whole) <= length else whole[:length] + "...")


class PaintingError(PositionError):
    """The stickers show no real puzzle. It has those of each piece at fault, and what is wrong with the first."""

    def __init__(self, message: str, pieces: Sequence[Sequence[int]] = (), fault: str = "") -> None:
        super().__init__(message)
        self.pieces, self.fault = pieces, fault


def printable(text: str) -> str:
    """Spell out control characters, so that a user's text cannot steer a terminal or spoil a file."""
    if text.isprintable():
        return text
    return "".join(each if each.isprintable() else each.encode("unicode_escape").decode() for each in text)


def briefly(value: object) -> str:
    """A function by its name, and anything else on one short line."""
    shortener = reprlib.Repr()
    shortener.maxstring = shortener.maxother = shortener.maxlist = 100
    with contextlib.suppress(ValueError):  # Python refuses to print a huge integer.
        return getattr(value, "__name__", None) or " ".join(shortener.repr(value).split())
    return "..."
