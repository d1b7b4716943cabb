"""The steps of a board: its first row, its fringe, and all of it."""

from collections.abc import Sequence

import numpy as np

from fewest.model.arrays import Array, Path
from fewest.model.errors import OptionError, excerpt
from fewest.model.option_names import option
from fewest.model.steps import Stage
from fewest.puzzles.tiles.goals import can_reach, named_parts
from fewest.puzzles.tiles.puzzle import puzzle_of
from fewest.puzzles.tiles.rules import TileRules
from fewest.puzzles.tiles.shape import DIRECTIONS

LAST_MOVE = len(DIRECTIONS) - 1
"""Opposite directions add up to this."""


class TileSteps:
    def __init__(self, rules: TileRules) -> None:
        self._rules, self._stages = rules, dict[tuple[str, ...], list[Stage]]()
        # In the usual goal a tile's number tells its cell, and the blank's is the last.
        self._ignored = {
            name: frozenset(rules.goal[tile - 1] for tile in tiles)
            for name, tiles in named_parts(rules.shape).items()
        } | {"solved": rules.ignored}

    def stages(self, before: tuple[Stage, ...], step: str) -> Sequence[Stage]:
        if step not in self._ignored:
            raise OptionError(f"A board has no step {excerpt(step)}. Choose from {', '.join(self._ignored)}.")
        names = (*(each.name for each in before), step)
        if names not in self._stages:
            ignored = frozenset.intersection(*map(self._ignored.__getitem__, names))
            puzzle = puzzle_of(
                TileRules(self._rules.shape, self._rules.goal, ignored if len(ignored) > 1 else frozenset())
            )
            self._stages[names] = [Stage(step, None, puzzle, np.asarray, range(len(DIRECTIONS)))]
        return self._stages[names]

    def preludes(self, before: Sequence[str], step: str) -> Sequence[str]:
        return ()

    def check(self, row: Array) -> None:
        if not can_reach(self._rules.shape, self._rules.goal, row[None])[0]:
            raise OptionError(f"Steps need a board that can be solved whole. Use {option('goal')} instead.")

    def join(self, first: Path, second: Path) -> Path:
        while first and second and first[-1] + second[0] == LAST_MOVE:
            first, second = first[:-1], second[1:]
        return first + second

    def undo(self, path: Path) -> Path:
        return tuple(LAST_MOVE - move for move in reversed(path))

    def invert(self, rows: Array) -> Array:
        raise OptionError(f"{option('niss')} is for the cube. Leave it out for a board.")
