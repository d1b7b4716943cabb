"""Scrambles of other puzzles that the 3x3x3 could play too."""

import re

from fewest.model.errors import PositionError
from fewest.model.option_names import option
from fewest.puzzles.sequences import PRIMES, without_comments

_PYRAMINX = re.compile(r"(?:\s*+[ULRB]['-]?){8,}+(?:\s*+[ulrb]['-]?){1,4}\s*")
FEWEST_MOVES, FEWEST_WIDE = 30, 3


def likely_puzzle(scramble: str) -> str | None:
    """The puzzle whose competition scrambles look like this, if that is not the 3x3x3."""
    text = without_comments(scramble[:5000]).translate(PRIMES)
    if _PYRAMINX.fullmatch(text):
        return "pyraminx"
    if re.search(r"R(\+\+|--)", text):
        return "megaminx"
    if re.search(r"\(\s*-?\d\s*,\s*-?\d\s*\)\s*/", text) and text.count("(") > 2:
        return "square-1"
    if text.count("w") < FEWEST_WIDE or len(re.findall(r"[URFDLB]", text)) < FEWEST_MOVES:
        return None
    # An even cube turns its halves from only three sides.
    depth = "3" if re.search(r"\b3[URFDLB]w", text) else ""
    size = (6 if depth else 4) + bool(re.search(rf"\b{depth}[DLB]w", text))
    return f"{size}x{size}x{size}"


def refuse_a_lookalike(scramble: str) -> None:
    if (name := likely_puzzle(scramble)) in (None, "megaminx", "square-1"):
        return
    kind = "a Pyraminx with its tips" if name == "pyraminx" else "a 4x4x4 or a larger cube"
    raise PositionError(
        f"This scramble could be for {kind}, or for a 3x3x3 with wide moves. Say which, as in "
        f"{option('puzzle', name)} or {option('puzzle', '3x3x3')}."
    )
