"""The heuristics of a defined puzzle by name. All are admissible."""

import math
import re
from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from fewest.groups.projection import Projection
from fewest.model.errors import OptionError, excerpt
from fewest.model.puzzle import Heuristic
from fewest.puzzles.permutation.patterns.table_sets import LARGEST_TABLE, PatternTableSet, flip_lengths
from fewest.tables.tiers import only_table_set

if TYPE_CHECKING:
    from fewest.puzzles.permutation.puzzle import PermutationPuzzle


def misplaced(puzzle: "PermutationPuzzle", position: Sequence[int]) -> int:
    """The points of the wrong colour, divided by the most that one move can change."""
    moved = (puzzle.permutations != np.arange(len(puzzle.goal))).sum(axis=1).max()
    return math.ceil(sum(map(int.__ne__, position, puzzle.goal)) / moved)


def read_heuristic(puzzle: "PermutationPuzzle", text: str) -> Heuristic:
    kind, colon, given = "".join(text.split()).partition(":")
    kind = kind.lower()
    if kind == "patterns" and colon:
        table_set = PatternTableSet(
            puzzle.pieces, tuple(_read_pattern(puzzle, each) for each in given.split("/")), f"{kind}:{given}"
        )
        return Heuristic(
            table_set.title, True, partial(only_table_set, table_set.title, table_set), is_tuned=True
        )
    if kind == "patterns":
        return Heuristic(kind, True, puzzle.table_sets, is_tuned=True)
    if kind == "misplaced" and not colon:
        return Heuristic(kind, True, function=partial(misplaced, puzzle))
    if kind == "gap" and not colon and flip_lengths(puzzle.pieces).any():
        return Heuristic(kind, True, lambda _: [PatternTableSet(puzzle.pieces, (), kind)], is_tuned=True)
    raise OptionError(
        f"Unknown heuristic {excerpt(text)}. For {puzzle.name}, choose from patterns, patterns:1-4/5-8, "
        "misplaced and, for pancakes, gap."
    )


def _read_pattern(puzzle: "PermutationPuzzle", text: str) -> Projection:
    """Labels such as `1-3,5`, or with their orbits `corners=1-4+edges=1,2`."""
    names = [orbit.name.casefold() for orbit in puzzle.orbits]
    starts = np.cumsum([0, *(len(orbit.solved) * orbit.orientations for orbit in puzzle.orbits)])
    points: list[int] = []
    for part in text.split("+"):
        name, _, runs = part.rpartition("=")
        if name.casefold() not in names and (name or len(names) > 1):
            raise OptionError(
                f"Name an orbit in each part of a pattern, as in patterns:{names[0]}=1-3. They are {', '.join(names)}."
            )
        number = names.index(name.casefold()) if name else 0
        orbit = puzzle.orbits[number]
        labels = np.repeat([piece.label for piece in orbit.solved], orbit.orientations)
        for run in runs.split(","):
            ends = re.fullmatch(r"([0-9]{1,3})-([0-9]{1,3})", run)
            for label in (list(map(str, range(int(ends[1]), int(ends[2]) + 1))) if ends else []) or [run]:
                if label not in labels:
                    raise OptionError(
                        f"{orbit.name} has no piece {excerpt(label)}. Use the labels of the goal."
                    )
                points += (starts[number] + np.flatnonzero(labels == label)).tolist()
    pattern = Projection(puzzle.pieces.kinds_at(points))
    if pattern.size > LARGEST_TABLE:
        raise OptionError(f"The pattern {excerpt(text)} makes too large a table. Name fewer pieces.")
    return pattern
