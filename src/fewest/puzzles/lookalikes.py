"""Scrambles of other puzzles that the 3x3x3 could play too."""

import re

from fewest.model.errors import PositionError
from fewest.model.option_names import option
from fewest.puzzles.sequences import PRIMES, without_comments

_PYRAMINX = re.compile(r"(?:\s*+[ULRB]['-]?){8,}+(?:\s*+[ulrb]['-]?){1,4}\s*")
FEWEST_MOVES, FEWEST_WIDE = 30, 3


def refuse_a_lookalike(scramble: str) -> None:
    text = without_comments(scramble[:5000]).translate(PRIMES)
    if _PYRAMINX.fullmatch(text):
        kind, name = "a Pyraminx with its tips", "pyraminx"
    elif text.count("w") >= FEWEST_WIDE and len(re.findall(r"[URFDLB]", text)) >= FEWEST_MOVES:
        kind, name = "a 4x4x4 or a larger cube", "4x4x4"
    else:
        return
    raise PositionError(
        f"This scramble could be for {kind}, or for a 3x3x3 with wide moves. Say which, as in "
        f"{option('puzzle', name)} or {option('puzzle', '3x3x3')}."
    )
