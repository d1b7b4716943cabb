"""Opens a definition file, telling its format from its content."""

import json
import re
from pathlib import Path
from typing import Any

from fewest.files.text import open_bytes, read_lines
from fewest.model.errors import DefinitionError, excerpt
from fewest.puzzles.permutation.definition import Definition
from fewest.puzzles.permutation.formats.gap import read_gap
from fewest.puzzles.permutation.formats.kaggle import SANTA_HEADER, is_cayleypy, read_cayleypy, read_santa
from fewest.puzzles.permutation.formats.kpuzzle import read_kpuzzle
from fewest.puzzles.permutation.formats.twsearch import read_twsearch

LONGEST_FILE = 30_000_000


def load_definition(path: str) -> Definition:
    """A file with several puzzles is followed by a colon and the name of one."""
    lines, length = [], 0
    path, kind = match.groups() if (match := re.fullmatch(r"(?i)(.*\.csv):(.+)", path)) else (path, "")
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
    text, name = re.sub(r"(?m)^#.*", "", text), Path(path).name
    try:
        if SANTA_HEADER.match(code):
            return read_santa(text, name, kind)
        if code.startswith("{"):
            whole = _json(text)
            return (read_cayleypy if is_cayleypy(whole) else read_kpuzzle)(whole, name)
        return (read_gap if ":=" in code else read_twsearch)(text, name)
    except DefinitionError as error:
        raise DefinitionError(f"Cannot use {excerpt(path, 200)} as a puzzle. {error}") from None


def _json(text: str) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        raise DefinitionError(f"It is not valid JSON: {error}. Fix it there.") from None
