"""The ways to solve a board for a partial goal, or in the multi-tile metric."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import ClassVar

import numpy as np

from fewest.model.arrays import Path, Position, as_rows
from fewest.model.errors import OptionError, excerpt
from fewest.model.option_names import plain_name
from fewest.model.puzzle import BasicSolvers, Resources, SuboptimalSolver
from fewest.model.table_sets import Heuristic
from fewest.patterns.table_sets import pattern_heuristic
from fewest.puzzles.tiles.goals import manhattan_by_axis, reachable_goal
from fewest.puzzles.tiles.multi_tile import MultiTileRules
from fewest.puzzles.tiles.patterns import LARGEST_SEARCHED, board_problem
from fewest.puzzles.tiles.peeler import Peeler
from fewest.puzzles.tiles.rules import TileRules
from fewest.puzzles.tiles.shape import neighbours
from fewest.puzzles.tiles.solvers import DEFAULT_SECONDS, LARGEST_INSTANT
from fewest.puzzles.tiles.suboptimal.line_beams import WHOLE_CELLS, by_line_beams
from fewest.puzzles.tiles.suboptimal.shortening import LineSolver

MOST_UNTIMED_POSITIONS = 10**14


@dataclass(frozen=True)
class PatternSolvers(BasicSolvers):
    rules: TileRules
    quick_heuristics: ClassVar[Sequence[str]] = ("manhattan", "patterns")

    @property
    def default_seconds(self) -> float:
        cells, ignored = self.rules.shape.cells, len(self.rules.ignored - {0})
        is_small = cells <= LARGEST_SEARCHED and math.perm(cells, cells - ignored) <= MOST_UNTIMED_POSITIONS
        return math.inf if is_small else DEFAULT_SECONDS

    def lower_bound(self, position: Position) -> int:
        return _manhattan(self.rules, position)

    def heuristic(self, name: str | None, tuned: bool) -> Heuristic:
        kind = ("patterns" if tuned else "manhattan") if name is None else plain_name(name)
        if kind not in self.quick_heuristics:
            raise OptionError(
                f"The heuristic {excerpt(name)} does not serve a partial goal or the multi-tile metric. Choose "
                "patterns or manhattan."
            )
        if kind == "patterns" and self.rules.shape.cells <= LARGEST_SEARCHED:
            return pattern_heuristic(board_problem(self.rules))
        return Heuristic(
            "manhattan",
            True,
            function=partial(_manhattan, self.rules),
            is_tuned=kind == "patterns",
            search="none" if kind == "patterns" else None,
        )

    def suboptimal(self, resources: Resources) -> SuboptimalSolver:
        return _ByWholeBoard(self.rules, resources)

    def quick_suboptimal(self, resources: Resources) -> SuboptimalSolver:
        return self.suboptimal(resources)

    def instant_solution(self, position: Position) -> Path | None:
        rules = self.rules
        if rules.shape.cells > LARGEST_INSTANT:
            return None
        return _converted(
            rules, position, Peeler(rules.shape, _whole_goal(rules, position), position).solve()
        )


@dataclass(frozen=True)
class _ByWholeBoard:
    """Heads in single moves for one board that meets the goal, and stops at the first that does."""

    rules: TileRules
    resources: Resources

    def improve(self, position: Position) -> Iterator[Path | None]:
        rules = self.rules
        paths = LineSolver(rules.shape, _whole_goal(rules, position), self.resources).improve(position)
        for path in paths:
            yield path and _converted(rules, position, path)
            if path is not None:
                yield from (
                    each and _converted(rules, position, each) for each in self._better(position, paths)
                )
                return

    def _better(self, position: Position, shortened: Iterator[Path | None]) -> Iterator[Path | None]:
        rules = self.rules
        if rules.ignored:
            # Shortening the way to the whole board would only keep the search's own beams waiting.
            return shortened if rules.shape.cells > LARGEST_SEARCHED else iter(())
        if isinstance(rules, MultiTileRules) and rules.shape.cells > WHOLE_CELLS and min(rules.shape) > 1:
            return by_line_beams(rules, position, self.resources)
        return shortened


def _whole_goal(rules: TileRules, position: Position) -> Position:
    goal = reachable_goal(rules.shape, rules.goal, rules.ignored, as_rows([position])[0])
    assert goal is not None
    return goal


def _converted(rules: TileRules, position: Position, path: Path) -> Path:
    """The moves of the rules that make the same slides, as far as the goal."""
    if rules.ignored:
        homes = {tile: cell for cell, tile in enumerate(rules.goal) if tile not in rules.ignored}
        board, blank, beside = list(position), position.index(0), neighbours(rules.shape).tolist()
        away, made = sum(board[cell] != tile for tile, cell in homes.items()), 0
        while away:
            source = beside[blank][path[made]]
            for tile, old, new in ((board[source], source, blank), (0, blank, source)):
                away += (homes.get(tile) == old) - (homes.get(tile) == new)
            board[blank], blank, made = board[source], source, made + 1
        path = path[:made]
    return rules.from_single_tiles(position.index(0), path) if isinstance(rules, MultiTileRules) else path


def _manhattan(rules: TileRules, position: Sequence[int]) -> int:
    """One multi-tile move takes at most all the tiles of a line one step."""
    steps = manhattan_by_axis(rules.shape, rules.goal, position, rules.ignored)
    most = np.maximum(np.subtract(rules.shape, 1), 1) if isinstance(rules, MultiTileRules) else 1
    return int(np.ceil(steps / most).sum())
