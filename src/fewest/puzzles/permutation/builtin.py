"""The puzzles that have names."""

import re
from dataclasses import replace
from functools import cache

from fewest.groups.pieces import MOST_SEARCHED
from fewest.model.errors import OptionError
from fewest.puzzles.permutation.definition import Definition
from fewest.puzzles.permutation.formats.python import define
from fewest.puzzles.permutation.solids.puzzles import big_cube, megaminx, pocket_cube, pyraminx, skewb

NAMES = (
    "2x2x2",
    "4x4x4",
    "5x5x5",
    "6x6x6",
    "7x7x7",
    "pyraminx",
    "skewb",
    "megaminx",
    "pancake:N",
    "burnt-pancake:N",
    "topspin:N,K",
)


@cache
def builtin(name: str) -> Definition | None:
    if match := re.fullmatch(r"(burnt-)?pancakes?:([0-9]{1,9})", name):
        return _pancakes(int(match[2]), 2 if match[1] else 1)
    if match := re.fullmatch(r"top-?spin:([0-9]{1,9}),([0-9]{1,9})", name):
        return _top_spin(int(match[1]), int(match[2]))
    if match := re.fullmatch(r"([4-7])x\1x\1", name):
        return big_cube(int(match[1]))
    make = {"2x2x2": pocket_cube, "pyraminx": pyraminx, "skewb": skewb, "megaminx": megaminx}.get(name)
    return make() if make else None


def _pancakes(count: int, sides: int) -> Definition:
    """A move is named for how many pancakes it flips."""
    name, least, most = "burnt-" * (sides - 1) + "pancake", 3 - sides, (MOST_SEARCHED - 1) // sides
    if not least <= count <= most:
        raise OptionError(f"There is no {name}:{count}. Use {least} to {most} pancakes.")
    flips = range(least, count + 1)
    moves = {str(flip): [*reversed(range(flip)), *range(flip, count)] for flip in flips}
    twists = {str(flip): [1] * flip + [0] * (count - flip) for flip in flips}
    stack = define(range(1, count + 1), moves, orientations=sides, twists=twists, name=f"{name}:{count}")
    return replace(stack, metric="flip")


def _top_spin(count: int, turned: int) -> Definition:
    if not 2 <= turned <= count <= MOST_SEARCHED:
        raise OptionError(
            f"There is no topspin:{count},{turned}. Use N tokens and reverse K, with 2 <= K <= N <= {MOST_SEARCHED}."
        )
    ring = list(range(count))
    moves = {
        "L": [*ring[1:], 0],
        "R": [count - 1, *ring[:-1]],
        "X": [*reversed(ring[:turned]), *ring[turned:]],
    }
    return replace(define(range(1, count + 1), moves, name=f"topspin:{count},{turned}"), metric="single-move")
