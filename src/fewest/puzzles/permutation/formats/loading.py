"""Opens a definition file, telling its format from its content."""

import re
from pathlib import Path

from fewest.files.text import open_bytes, read_lines
from fewest.model.errors import DefinitionError, excerpt
from fewest.puzzles.permutation.definition import Definition
from fewest.puzzles.permutation.formats.gap import read_gap
from fewest.puzzles.permutation.formats.kpuzzle import read_kpuzzle
from fewest.puzzles.permutation.formats.twsearch import read_twsearch

LONGEST_FILE = 10_000_000


def load_definition(path: str) -> Definition:
    lines, length = [], 0
    with open_bytes(path) as file:
        for _, line in read_lines(file):
            lines.append(line)
            length += len(line) + 1
            if length > LONGEST_FILE:
                raise DefinitionError(
                    f"{excerpt(path, 200)} is over {LONGEST_FILE:,} characters long. Give a definition."
                )
    text = "\n".join(lines)
    code = re.sub(r"#.*", "", text).lstrip()
    read = read_kpuzzle if code.startswith("{") else read_gap if ":=" in code else read_twsearch
    try:
        return read(re.sub(r"(?m)^#.*", "", text), Path(path).name)
    except DefinitionError as error:
        raise DefinitionError(f"Cannot use {excerpt(path, 200)} as a puzzle. {error}") from None
