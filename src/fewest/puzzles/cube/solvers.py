"""The ways to solve the cube. All its heuristics are admissible."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from fewest.model.arrays import Position, as_rows
from fewest.model.errors import OptionError, excerpt
from fewest.model.puzzle import BasicSolvers, Resources, SuboptimalSolver
from fewest.model.table_sets import Heuristic
from fewest.model.traits import Trait
from fewest.puzzles.cube.classic.formulas import MOVED_BY_A_TURN, TABLE_BYTES, formula
from fewest.puzzles.cube.classic.table_sets import TextbookTableSet
from fewest.puzzles.cube.cubies import stickers_in
from fewest.puzzles.cube.h48.table_sets import H48TableSet, h48_table_sets
from fewest.puzzles.cube.h48.tiers import TIERS
from fewest.puzzles.cube.rules import CubeRules
from fewest.puzzles.cube.scrambles import Scrambler
from fewest.puzzles.cube.suboptimal.any_moves import AnyMoves
from fewest.tables.tiers import only_table_set

USUAL_DISTANCES = {"half-turn": 18, "quarter-turn": 21, "slice-turn": 16}
ASSUMED = Trait.INVERSES | Trait.ONE_GOAL
"""Every heuristic measures the cube as if the goal were the solved one, and some look at its inverse."""


@dataclass(frozen=True)
class CubeSolvers(BasicSolvers):
    rules: CubeRules

    @property
    def quick_heuristics(self) -> Sequence[str]:
        counts = (
            ["unsolved-cubies"]
            if self.rules.moveset.slice_turns
            else ["misplaced-cubies", "misplaced-stickers"]
        )
        return (*counts, "h48")

    @property
    def hard_distance(self) -> float:
        return USUAL_DISTANCES[self.rules.metric] if self.rules.moveset.is_whole else math.inf

    def lower_bound(self, position: Position) -> int:
        starts = self.rules.starts(as_rows([position]))[:, 0]
        return min(formula(self.rules, "unsolved-cubies", start) for start in starts.tolist())

    def heuristic(self, name: str | None, tuned: bool) -> Heuristic:
        text = ("h48" if tuned else "unsolved-cubies") if name is None else name
        return replace(
            self._named(text), audited_under=replace(self.rules, moveset=self.rules.moveset.widened)
        )

    def _named(self, text: str) -> Heuristic:
        name, rules = "".join(text.lower().split()).replace("_", "-"), self.rules
        tiers = {f"h48:{each.size}": each for each in TIERS[rules.moveset.widened.metric]}
        textbook = () if rules.moveset.slice_turns else (*MOVED_BY_A_TURN, *TABLE_BYTES)
        if name == "h48":
            return Heuristic(name, True, partial(h48_table_sets, rules), is_tuned=True, assumes=ASSUMED)
        if name in tiers:
            table_sets = partial(only_table_set, name, H48TableSet(rules, tiers[name]))
            return Heuristic(name, True, table_sets, is_tuned=True, assumes=ASSUMED)
        if name == "unsolved-cubies" and rules.moveset.slice_turns:
            return Heuristic(name, True, function=partial(formula, rules, name), assumes=ASSUMED)
        if name in textbook:
            table_sets = partial(only_table_set, name, TextbookTableSet(rules, name))
            function = partial(formula, rules, name) if name in MOVED_BY_A_TURN else None
            return Heuristic(name, True, table_sets, function, assumes=ASSUMED)
        names = ", ".join(["h48", f"h48:0 to h48:{len(tiers) - 1}", *(textbook or ["unsolved-cubies"])])
        raise OptionError(f"Unknown heuristic {excerpt(text)}. For the cube, choose from {names}.")

    def suboptimal(self, resources: Resources) -> SuboptimalSolver:
        if not self.rules.moveset.has_all_faces:
            goal = stickers_in(np.array(self.rules.goal))
            return AnyMoves(self.rules.moveset, lambda _: goal, resources)
        from fewest.puzzles.cube.suboptimal.two_phase import TwoPhase

        return TwoPhase(self.rules, resources.source, resources.threads)

    def quick_suboptimal(self, resources: Resources) -> SuboptimalSolver | None:
        return self.suboptimal(resources) if self.rules.moveset.has_all_faces else None

    def scrambler(self, resources: Resources) -> Callable[[Position], str]:
        return Scrambler(self.rules.moveset, resources)
