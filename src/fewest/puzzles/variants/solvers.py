"""The ways to solve a variant."""

import contextlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, ClassVar

from fewest.engine.frontier.breadth_first import layers_from
from fewest.model.arrays import Array, Position, as_rows
from fewest.model.errors import OptionError, excerpt
from fewest.model.option_names import plain_name
from fewest.model.puzzle import BasicSolvers, NoSolutions, Puzzle, Resources, Solvers, SuboptimalSolver
from fewest.model.rules import BasicRules
from fewest.model.table_sets import Heuristic
from fewest.model.traits import Trait
from fewest.patterns.conditions import PointConditions
from fewest.patterns.problem import Problem
from fewest.patterns.table_sets import pattern_heuristic
from fewest.patterns.variant import vary
from fewest.puzzles.variants.costs import HIGHEST_FOR_IDA
from fewest.puzzles.variants.notation import VariantNotation
from fewest.puzzles.variants.rules import VariantRules
from fewest.states.store import OutOfRoomError

FEW_POSITIONS, MANY_LAYERS = 20_000, 8
"""Where so few positions fill so many layers, the conditions are so tight that tables which ignore them say little."""

Patterns = Callable[[], tuple[Problem, Array, Array]]
"""Gives the base's problem, each place's number in it or -1, and each place's label in the problem's own goal."""


def variant_puzzle(base: Puzzle, rules: VariantRules, patterns: Patterns | None, **notation: Any) -> Puzzle:
    whole: Any = rules  # What it lacks of `Rules`, it takes from its base.
    written: Any = VariantNotation(base.notation, whole, **notation)
    return Puzzle(whole, written, VariantSolvers(base.solvers, rules, patterns), shows_cost=bool(rules.costs))


@dataclass(frozen=True)
class VariantSolvers(BasicSolvers):
    base: Solvers
    rules: VariantRules
    patterns: Patterns | None
    quick_heuristics: ClassVar[Sequence[str]] = ("misplaced", "patterns")

    __getstate__ = BasicRules.__getstate__

    @property
    def runs_anywhere(self) -> bool:
        return False

    @property
    def default_seconds(self) -> float:
        return self.base.default_seconds

    @property
    def paths_meet(self) -> bool:
        prices = self.rules.prices
        return not self.patterns or not 0 < prices.min() <= prices.max() <= HIGHEST_FOR_IDA or self._is_tight

    def lower_bound(self, position: Position) -> int:
        return self.base.lower_bound(position) * int(self.rules.prices.min())

    def heuristic(self, name: str | None, tuned: bool) -> Heuristic:
        kind = self.quick_heuristics[tuned] if name is None else plain_name(name)
        if kind not in self.quick_heuristics:
            raise OptionError(
                f"The heuristic {excerpt(name)} does not serve moves that have costs or conditions or go one way. "
                "Choose patterns or misplaced."
            )
        simple = Heuristic("misplaced", True, function=lambda state: self.lower_bound(tuple(state)))
        if name is None and tuned and not self.rules.costs and (self._is_tight or not self.patterns):
            return replace(simple, search="both-ends")
        return pattern_heuristic(self._problem) if kind == "patterns" and self.patterns else simple

    def suboptimal(self, resources: Resources) -> SuboptimalSolver:
        return self.base.suboptimal(resources) if self._allows_any_way else NoSolutions()

    def quick_suboptimal(self, resources: Resources) -> SuboptimalSolver | None:
        return self.base.quick_suboptimal(resources) if self._allows_any_way else None

    def scrambler(self, resources: Resources) -> Callable[[Position], str] | None:
        return None if self.rules.conditions else self.base.scrambler(resources)

    @property
    def _allows_any_way(self) -> bool:
        return not self.rules.conditions and Trait.INVERSES in self.rules.base.traits

    @cached_property
    def _is_tight(self) -> bool:
        layers: list[Array] = []
        if self.rules.conditions:
            with contextlib.suppress(OutOfRoomError):
                layers.extend(
                    layers_from(as_rows([self.rules.base.goal]), self.rules.children, FEW_POSITIONS)
                )
                return True
        return len(layers) >= MANY_LAYERS

    @cached_property
    def _problem(self) -> Problem:
        assert self.patterns
        (problem, renaming, labels), conditions = self.patterns(), self.rules.conditions
        points = (
            conditions.of_points(renaming, labels, problem.points) if conditions else PointConditions.none()
        )
        return vary(problem, self.rules.prices, Trait.INVERSES in self.rules.traits, conditions, points)
