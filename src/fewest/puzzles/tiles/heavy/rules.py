"""The rules of a board with costs."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from fewest.model.arrays import Array
from fewest.model.space import Space, UncountableError
from fewest.model.traits import Trait
from fewest.puzzles.tiles.rules import TileRules


@dataclass(frozen=True)
class HeavyRules(TileRules):
    costs: tuple[int, ...] = ()  # By tile.

    @cached_property
    def identity(self) -> str:
        return f"{super().identity} costs {self.costs}"

    @property
    def traits(self) -> Trait:
        # Each tile's count of moves has the parity of its distance from home.
        return Trait.INVERSES | (Trait.NONE if self.ignored else Trait.PARITY | Trait.ONE_GOAL)

    @property
    def placed(self) -> list[int]:
        """The tiles that the goal is about."""
        return [tile for tile in self.goal if tile and tile not in self.ignored]

    @property
    def greatest_distance(self) -> float:
        return math.inf

    def action_costs(self, rows: Array) -> Array:
        return np.take(self.costs, np.take_along_axis(rows, self.leads_to[rows.argmin(axis=1)], axis=1))

    def move_cost(self, state: bytes, move: int) -> int:
        return self.costs[state[self.beside[state.index(0)][move]]]

    def path_costs(self, rows: Array, paths: Array) -> Array:
        costs = np.zeros(len(rows), np.int64)
        for number, (board, path) in enumerate(zip(rows.tolist(), paths.tolist(), strict=True)):
            blank, total = board.index(0), 0
            for move in filter(self.move_numbers.__contains__, path):
                source = self.beside[blank][move]
                board[blank], blank, total = board[source], source, total + self.costs[board[source]]
            costs[number] = total
        return costs

    def space(self) -> Space:
        """The tiles that a goal ignores still have their costs."""
        if self.ignored:
            raise UncountableError(
                "With costs, positions are counted only for a whole goal. Leave out one or the other."
            )
        return super().space()._replace(backward=self.edges)
