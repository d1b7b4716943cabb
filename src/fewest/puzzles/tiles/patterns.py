"""A board as `patterns` sees it. That serves partial goals and the multi-tile metric.

Neither lets tables be added up: a multi-tile move carries the tiles of several groups, and most moves toward a partial
goal shift tiles that it ignores. So a table counts every move, and the search takes the highest look-up.

A pattern follows a few tiles, or else it paints all of them in a few *colours*. Multi-tile moves use colours
where they fit.
"""

import math
from collections.abc import Iterator
from functools import cached_property, lru_cache

import numpy as np

from fewest.groups.projection import Projection, working_bytes
from fewest.model.arrays import Array
from fewest.model.space import Kind
from fewest.patterns.databases import LARGEST_TABLE
from fewest.patterns.problem import Problem, Target, View
from fewest.puzzles.tiles.rules import SINGLE_TILE, TileRules
from fewest.puzzles.tiles.shape import slides, turns

LARGEST_SEARCHED = 100
FIRST_TIER, TIER_RATIO = 200_000, 6
MOST_TABLES, FEWEST_COLOURS = 12, 3
LONGEST_WITH_AXES = 5
"""An entry that knows the axes has no room for the distances of a longer board."""


class BoardTarget(Target):
    """A point is a tile or the blank, named for its cell in the rules' own goal."""

    def __init__(self, rules: TileRules) -> None:
        self._rules, space = rules, rules.space()
        self.inverses, self.goals, self._space = space.inverses, space.placements, space
        self._blank = rules.goal.index(0)
        self._homes = [cell for cell, tile in enumerate(rules.goal) if tile and tile not in rules.ignored]
        if rules.metric != SINGLE_TILE and 1 < min(rules.shape) <= max(rules.shape) <= LONGEST_WITH_AXES:
            self.first_axis_moves = rules.shape.columns - 1

    def swaps_axes(self, symmetry: Array) -> bool:
        return bool(np.ptp(symmetry[:2] // self._rules.shape.columns))

    @cached_property
    def whole(self) -> Projection:
        return Projection(self._space.kinds)

    @property
    def positions(self) -> int:
        return self._space.positions

    @cached_property
    def symmetries(self) -> list[Array]:
        every = np.array(turns(self._rules.shape))
        return [
            symmetry
            for symmetry in np.argsort(every[0])[every]
            if symmetry[self._blank] == self._blank
            and set(symmetry[self._homes].tolist()) == set(self._homes)
        ]

    def random_placements(self, count: int) -> Array:
        return _placements(self._rules, self._rules.random_rows(count, np.random.default_rng(0)))

    def pieces_at(self, points: Array) -> object:
        return tuple(points.tolist())

    def patterns(self, growth: float, budget: int) -> Iterator[tuple[Projection, ...]]:
        budget -= min(working_bytes(budget), budget // 2)
        limit, last = FIRST_TIER, 0
        while limit <= TIER_RATIO * min(budget, LARGEST_TABLE):
            entries = min(limit, budget, LARGEST_TABLE)
            patterns = self._colourings(entries) or self._groups(entries)
            if (total := sum(each.size for each in patterns)) > 2 * last:
                last = total
                yield patterns
            limit *= TIER_RATIO

    def _colourings(self, entries: int) -> tuple[Projection, ...]:
        """As many colours as fit, and then as many ways to paint."""
        rules, best = self._rules, tuple[Projection, ...]()
        rows, columns = np.divmod(self._homes, rules.shape.columns)
        ways = [
            (rows // 2, columns // 2),
            (rows // 2, np.minimum(columns, rules.shape.columns - 1 - columns)),
            (rows,),
            (rows % 2, columns // 2),
            (rows - columns,),
        ]
        orders = [np.array(self._homes)[np.lexsort(keys[::-1])] for keys in ways]
        for count in range(FEWEST_COLOURS, len(self._homes) // 2 + 1) if rules.metric != SINGLE_TILE else ():
            # One colour lies wherever the others do not.
            painted = (np.array_split(order, count)[: None if rules.ignored else -1] for order in orders)
            patterns = tuple(
                self._pattern([sorted(each.tolist()) for each in colours]) for colours in painted
            )
            best = patterns[: entries // patterns[0].size] or best
        return best

    def _groups(self, entries: int) -> tuple[Projection, ...]:
        """Tables that follow ever more tiles each, and between them follow all, for as long as they fit."""
        best: tuple[Projection, ...] = ()
        for count in range(1, len(self._homes)):
            starts = np.linspace(
                0, len(self._homes) - count, min(math.ceil(len(self._homes) / count), MOST_TABLES)
            )
            patterns = tuple(
                self._pattern([[home] for home in self._homes[round(at) :][:count]]) for at in starts
            )
            if sum(each.size for each in patterns) <= entries:
                best = patterns
        return best

    def _pattern(self, colours: list[list[int]]) -> Projection:
        cells = np.arange(self._rules.shape.cells)
        return Projection(Kind(0, tuple(homes), cells, 1) for homes in [[self._blank], *colours])


@lru_cache(maxsize=16)
def board_problem(rules: TileRules) -> Problem:
    cells, is_open = rules.shape.cells, np.isin(rules.goal, list(rules.ignored))
    return Problem(
        f"tiles-{rules.shape}-{rules.metric}",
        slides(rules.shape, rules.leads_to),
        rules.leads_to,
        fits=(np.eye(cells, dtype=bool) | (is_open[:, None] & is_open))[None],
        targets=[BoardTarget(rules)],
        views=[View(0, np.arange(cells))],
        encode=lambda rows: np.pad(_placements(rules, rows), ((0, 0), (0, 1))),
        move_numbers=rules.move_numbers,
        blank=rules.goal.index(0),
    )


def _placements(rules: TileRules, rows: Array) -> Array:
    return np.ascontiguousarray(np.argsort(rows)[:, list(rules.goal)], np.uint8)
