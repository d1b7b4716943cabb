"""The positions that a command is given, as an argument or in a file."""

import os.path
import sys
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Annotated

from fewest.cli import options
from fewest.files.formats.lines import read_line
from fewest.files.positions import read_positions
from fewest.files.records import Record
from fewest.files.text import STANDARD_INPUT, Line
from fewest.model.errors import OptionError, excerpt
from fewest.puzzles.catalog import PuzzleChoice


@dataclass(frozen=True)
class Input:
    position: options.Position = None
    file: options.File = None
    column: options.Column = None
    input_format: options.InputFormat = None

    def records(self, choice: PuzzleChoice) -> Iterator[Record]:
        """An unquoted position arrives as several words. With neither it nor a file, piped input is read."""
        words, file, column, form = self.position, self.file, self.column, self.input_format
        if words and file is not None:
            raise OptionError("Give a position or --file, not both.")
        text = " ".join(words or [])
        if (
            file is not None
            or text == STANDARD_INPUT
            or not (words or sys.stdin is None or sys.stdin.isatty())
        ):
            yield from read_positions(file if file is not None else STANDARD_INPUT, column, choice, form)
        elif column is not None or form is not None:
            raise OptionError(
                f"{'--input-format' if column is None else '--column'} is for a file. Give --file too, or leave it out."
            )
        elif os.path.isfile(text) and not choice.is_position(text):  # noqa: PTH113 - this one never raises
            raise OptionError(f"{excerpt(text, 200)} is a file. Read it with --file.")
        else:
            yield replace(read_line(Line(1, text), choice), place="")


Given = Annotated[Input, Input]
