"""The heuristics for boards, by name."""

import re
from dataclasses import replace
from functools import partial

from fewest.model.arrays import Position
from fewest.model.errors import OptionError, excerpt
from fewest.model.option_names import option
from fewest.model.table_sets import Heuristic, TableSet
from fewest.model.traits import Trait
from fewest.puzzles.tiles.additive.partitions import Partition
from fewest.puzzles.tiles.additive.sizes import LARGEST_BOARD, LARGEST_GROUP, MOST_PARTITIONS, table_words
from fewest.puzzles.tiles.additive.table_sets import LARGEST_TABLE, additive_table_sets, with_pruning
from fewest.puzzles.tiles.classic.formulas import Formulas
from fewest.puzzles.tiles.classic.fringe_corner.options import KINDS
from fewest.puzzles.tiles.classic.fringe_corner.table_set import FringeCornerTableSet
from fewest.puzzles.tiles.classic.table_sets import FormulaTableSet
from fewest.puzzles.tiles.goals import manhattan
from fewest.puzzles.tiles.large.table_set import LargeBoardTableSet
from fewest.puzzles.tiles.shape import Shape
from fewest.tables.tiers import only_table_set

ADMISSIBLE_FORMULAS = ("misplaced", "manhattan", "linear-conflict", "one-tile")
NAMES = (*ADMISSIBLE_FORMULAS, "reversed-pairs", "weighted:A,B,C", *KINDS, "additive", "additive:1-7/8-15")
HEAVIEST = 100


ADDITIVE = Trait.INVERSES | Trait.PARITY | Trait.ONE_GOAL
"""One bit an entry is enough only where every move changes the distance by exactly 1. Mirror images need one goal."""


def read_heuristic(shape: Shape, goal: Position, text: str) -> Heuristic:
    name = "".join(text.lower().split()).replace("_", "-")
    kind, *options = name.split(":")
    if shape.cells > LARGEST_BOARD:
        if name not in ("additive", "manhattan"):
            raise OptionError(
                f"Above {LARGEST_BOARD} cells the only heuristic is manhattan. Leave out {option('heuristic')}."
            )
        function = partial(manhattan, shape, goal)
        return Heuristic(
            "manhattan",
            True,
            lambda budget: [LargeBoardTableSet(shape, goal, budget)],
            function,
            is_tuned=True,
        )
    if name == "additive":
        return Heuristic(
            name, True, partial(additive_table_sets, shape, goal), is_tuned=True, assumes=ADDITIVE
        )
    if kind == "additive":
        partitions = tuple(dict.fromkeys(_read_partition(shape, goal, each) for each in options))
        if len(partitions) > MOST_PARTITIONS:
            raise OptionError(f"There are {len(partitions)} partitions. Give at most {MOST_PARTITIONS}.")

        def table_sets(budget: int) -> list[TableSet]:
            return only_table_set(
                name, replace(with_pruning(shape, goal, partitions, budget), chooses=False), budget
            )

        return Heuristic(name, True, table_sets, is_tuned=True, assumes=ADDITIVE)
    if kind in KINDS:
        patterns = FringeCornerTableSet.read(shape, goal, kind, options)
        return Heuristic(
            patterns.name,
            True,
            partial(only_table_set, name, patterns),
            assumes=Trait.INVERSES | Trait.ONE_GOAL,
        )
    formulas = Formulas(shape, goal)
    if name in ADMISSIBLE_FORMULAS:
        function = getattr(formulas, name.replace("-", "_"))
        return Heuristic(name, True, lambda _: [FormulaTableSet(formulas, kind, name)], function)
    if name == "reversed-pairs" or kind == "weighted":
        weights = _read_weights(":".join(options)) if kind == "weighted" else (0, 0, 1)
        return Heuristic(
            name,
            False,
            lambda _: [FormulaTableSet(formulas, kind, name, weights)],
            partial(formulas.weighted, weights),
        )
    raise OptionError(f"Unknown heuristic {excerpt(text)}. For tiles, choose from {', '.join(NAMES)}.")


def _read_weights(text: str) -> tuple[float, ...]:
    try:
        weights = tuple(map(float, text.split(",")))
    except ValueError:
        weights = ()
    if len(weights) != 3 or not all(abs(weight) <= HEAVIEST for weight in weights):
        raise OptionError(
            f"weighted takes three numbers from -{HEAVIEST} to {HEAVIEST}, for misplaced tiles, Manhattan "
            f"distance and reversed pairs, as in weighted:0,1,0.5. It was given {excerpt(text)}."
        )
    return weights


def _read_partition(shape: Shape, goal: Position, text: str) -> Partition:
    """Groups such as `1-3,5/4,6-8`, which must hold every tile once."""
    groups: list[list[int]] = []
    for group in text.split("/"):
        groups.append([])
        for run in group.split(","):
            ends = re.fullmatch(r"([0-9]{1,3})(?:-([0-9]{1,3}))?", run)
            if not ends or int(ends[1]) > int(ends[2] or ends[1]):
                raise OptionError(
                    f"Cannot read {excerpt(run)} as tiles. Write a partition like additive:1-3,5/4,6-8."
                )
            groups[-1] += range(int(ends[1]), int(ends[2] or ends[1]) + 1)
    named = [tile for group in groups for tile in group]
    for tile in sorted({*named, *goal}):
        if named.count(tile) != (0 < tile < shape.cells):
            fault = (
                "leaves out" if tile not in named else "repeats" if 0 < tile < shape.cells else "has a stray"
            )
            raise OptionError(
                f"The partition {fault} tile {tile}. Put each of 1 to {shape.cells - 1} in one group."
            )
    largest = max(map(len, groups))
    if largest > LARGEST_GROUP or table_words(shape, largest) * 8 > LARGEST_TABLE:
        raise OptionError(f"A group of {largest} tiles makes too large a table on {shape}. Divide it in two.")
    return tuple(sorted(sum(1 << goal.index(tile) for tile in group) for group in groups))
