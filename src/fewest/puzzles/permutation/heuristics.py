"""The heuristics of a defined puzzle by name. All are admissible."""

import math
import re
from collections.abc import Sequence
from functools import lru_cache, partial

import numpy as np

from fewest.groups.pieces import MOST_SEARCHED
from fewest.groups.projection import Projection
from fewest.model.errors import OptionError, excerpt
from fewest.model.table_sets import Heuristic
from fewest.model.traits import Trait
from fewest.patterns.databases import LARGEST_TABLE, Database
from fewest.patterns.piece_target import PieceTarget
from fewest.patterns.problem import Problem, View
from fewest.patterns.table_sets import PatternTableSet, pattern_heuristic
from fewest.puzzles.permutation.rules import PermutationRules
from fewest.tables.tiers import only_table_set

FEW_MOVES, HOPELESS_BYTES = 12, 120_000_000
"""With more moves, a big cube's tables give only a lower bound, which larger ones would hardly raise."""


def misplaced(rules: PermutationRules, position: Sequence[int]) -> int:
    """The points of the wrong colour, divided by the most that one move can change."""
    moved = (rules.permutations != np.arange(len(rules.goal))).sum(axis=1).max()
    return math.ceil(rules.misplaced(position) / moved)


def read_heuristic(rules: PermutationRules, text: str) -> Heuristic:
    kind, colon, given = "".join(text.split()).partition(":")
    kind = kind.lower()
    if kind != "misplaced" and not rules.has_tables:
        if kind != "patterns" or colon:
            raise OptionError(
                f"The heuristic {excerpt(text)} does not serve wildcards, or a puzzle of over {MOST_SEARCHED} points. "
                "Choose misplaced."
            )
        return Heuristic("misplaced", True, function=partial(misplaced, rules), is_tuned=True)
    if kind == "patterns" and colon:
        problem = problem_of(rules)
        databases = tuple(
            Database(problem.targets[0], _read_pattern(rules, each)) for each in given.split("/")
        )
        table_set = PatternTableSet(problem, databases, f"{kind}:{given}")
        return Heuristic(
            table_set.title,
            True,
            partial(only_table_set, table_set.title, table_set),
            is_tuned=True,
            assumes=Trait.INVERSES,
        )
    if kind == "patterns":
        is_provable = rules.definition.seconds == math.inf or len(rules.moves) <= FEW_MOVES
        return pattern_heuristic(problem_of(rules), math.inf if is_provable else HOPELESS_BYTES)
    if kind == "misplaced" and not colon:
        return Heuristic(kind, True, function=partial(misplaced, rules))
    if kind == "gap" and not colon and problem_of(rules).flips.any():
        return Heuristic(
            kind,
            True,
            lambda _: [PatternTableSet(problem_of(rules), (), kind)],
            is_tuned=True,
            assumes=Trait.INVERSES,
        )
    raise OptionError(
        f"Unknown heuristic {excerpt(text)}. For {rules.name}, choose from patterns, patterns:1-4/5-8, "
        "misplaced and, for pancakes, gap."
    )


@lru_cache(maxsize=16)
def problem_of(rules: PermutationRules) -> Problem:
    pieces, goals = rules.pieces, rules.goals
    return Problem(
        "permutation",
        pieces.permutations[None],
        leads_to=np.zeros((1, len(pieces.permutations)), np.int64),
        fits=np.array([pieces.colours[:, None] == pieces.colours_of(goal) for goal in goals]),
        targets=[PieceTarget(pieces, goals=pieces.placements(goals) if len(goals) > 1 else None)],
        views=[View(0, np.arange(pieces.size))],
        encode=lambda rows: np.pad(pieces.placements(rows), ((0, 0), (0, 1))),
        move_numbers=range(len(pieces.permutations)),
    )


def _read_pattern(rules: PermutationRules, text: str) -> Projection:
    """Labels such as `1-3,5`, or with their orbits `corners=1-4+edges=1,2`."""
    names = [orbit.name.casefold() for orbit in rules.orbits]
    starts = np.cumsum([0, *(orbit.points for orbit in rules.orbits)])
    points: list[int] = []
    for part in text.split("+"):
        name, _, runs = part.rpartition("=")
        if name.casefold() not in names and (name or len(names) > 1):
            raise OptionError(
                f"Name an orbit in each part of a pattern, as in patterns:{names[0]}=1-3. They are {', '.join(names)}."
            )
        number = names.index(name.casefold()) if name else 0
        orbit = rules.orbits[number]
        labels = np.repeat([piece.label for piece in orbit.solved], orbit.orientations)
        for run in runs.split(","):
            ends = re.fullmatch(r"([0-9]{1,3})-([0-9]{1,3})", run)
            for label in (list(map(str, range(int(ends[1]), int(ends[2]) + 1))) if ends else []) or [run]:
                if label not in labels:
                    raise OptionError(
                        f"{orbit.name} has no piece {excerpt(label)}. Use the labels of the goal."
                    )
                points += (starts[number] + np.flatnonzero(labels == label)).tolist()
    pattern = Projection(rules.pieces.kinds_at(points))
    if pattern.size > LARGEST_TABLE:
        raise OptionError(f"The pattern {excerpt(text)} makes too large a table. Name fewer pieces.")
    return pattern
