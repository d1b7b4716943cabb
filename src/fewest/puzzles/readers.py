"""Finds the kinds of puzzle that are neither plain boards nor permutation puzzles. Each is imported only once
chosen."""

import os
import re

from fewest.model.reader import HIDDEN_WALL, Reader
from fewest.puzzles.state_space import StateSpace, state_space_reader
from fewest.puzzles.twisty import means_solved

RUSH_HOUR = "rush-hour"
NAMES = (RUSH_HOUR, "klotski", "blocks", "hanoi:PEGS,DISCS", "square-1")

_GRID = re.compile(r"(rush-?hour|klotski|blocks)(?::([0-9]{1,4})x([0-9]{1,4}))?")
_CARS = re.compile(rf"(?=.*(?:AA|XX))(?=.*[.o])[A-Za-z.#{HIDDEN_WALL}]{{36}}")


def is_psvn(name: object) -> bool:
    return isinstance(name, str | os.PathLike) and str(name).lower().endswith(".psvn")


def reader_of(given: object, name: str, goal: object, metric: str | None, opens_files: bool) -> Reader | None:
    """`name` is what was given, spelled plainly."""
    if isinstance(given, StateSpace):
        return state_space_reader(given, goal, metric)
    goal = None if means_solved(goal) else goal
    if is_psvn(given) and opens_files:
        from fewest.puzzles.psvn_boards import psvn_reader

        return psvn_reader(str(given), goal, metric)
    if name in ("square-1", "square1", "sq1", "square-one"):
        from fewest.puzzles.square_one.puzzle import SquareOneReader

        return SquareOneReader(None, goal, metric)
    if grid := _GRID.fullmatch(name):
        from fewest.puzzles.blocks.puzzle import LetterReader

        size = (int(grid[2]), int(grid[3])) if grid[2] else None
        return LetterReader(None, RUSH_HOUR if name[0] == "r" else grid[1], size, goal, metric)
    if name.partition(":")[0] == "hanoi":
        from fewest.puzzles.hanoi.puzzle import hanoi_puzzle

        return Reader(hanoi_puzzle(name, goal, metric))
    return None


def numbered_reader(
    goal: object, text: str, size: tuple[int, int] | None, metric: str | None
) -> Reader | None:
    """For a board whose goal, written as `text`, has walls or repeats. Without a size, 54 numbers are a cube."""
    words = re.findall(r"[0-9]+|[#_.x]", text)
    if (len(set(words)) == len(words) and "#" not in words) or (len(words) == 54 and not size):
        return None
    from fewest.puzzles.blocks.puzzle import NumberReader

    return NumberReader.of(goal, size, metric)


def is_rush_hour(position: object) -> bool:
    """Whether text is a grid of 6x6 cells with cars, which needs no name."""
    if not isinstance(position, str) or len(position) > 200 or not ("A" in position or "X" in position):
        return False
    return bool(_CARS.fullmatch(re.sub(r"^\s*[0-9]+\s|\s[0-9]+\s*$|[\s/]", "", position)))
