"""The ways to solve a cube under `MaskRules`. All its heuristics are admissible."""

import itertools
import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from typing import ClassVar

import numpy as np

from fewest.engine.suboptimal.until_goal import until_goal
from fewest.model.arrays import Array, Path, Position, as_rows
from fewest.model.errors import OptionError, excerpt
from fewest.model.option_names import plain_name
from fewest.model.puzzle import BasicSolvers, Resources, SuboptimalSolver
from fewest.model.table_sets import Heuristic
from fewest.patterns.problem import FEW_SEQUENCES, Problem, View
from fewest.patterns.table_sets import pattern_heuristic
from fewest.puzzles.cube.facelets import CENTRES, STICKERS
from fewest.puzzles.cube.moveset import MoveSet
from fewest.puzzles.cube.partial.mask import as_array
from fewest.puzzles.cube.partial.reaching import find_cube
from fewest.puzzles.cube.partial.rules import MaskRules
from fewest.puzzles.cube.partial.targets import Abstraction
from fewest.puzzles.cube.rules import CubeRules
from fewest.puzzles.cube.scrambles import Scrambler
from fewest.puzzles.cube.solvers import CubeSolvers
from fewest.puzzles.cube.suboptimal.any_moves import AnyMoves

MOST_IMPROVEMENTS = 20
"""Solving the whole cube is seldom a short way to a step, so the time soon goes to beams instead."""


@dataclass(frozen=True)
class MaskSolvers(BasicSolvers):
    rules: MaskRules
    quick_heuristics: ClassVar[Sequence[str]] = ("misplaced", "patterns")

    def lower_bound(self, position: Position) -> int:
        return min(
            _misplaced(self.rules, start) for start in self.rules.starts(as_rows([position]))[:, 0].tolist()
        )

    def heuristic(self, name: str | None, tuned: bool) -> Heuristic:
        kind = ("patterns" if tuned else "misplaced") if name is None else plain_name(name)
        if kind == "patterns":
            return pattern_heuristic(problem_of(self.rules))
        if kind == "misplaced":
            return Heuristic(kind, True, function=partial(_misplaced, self.rules))
        raise OptionError(
            f"The heuristic {excerpt(name)} does not serve a partial goal, or slice and wide moves. Choose patterns or "
            "misplaced."
        )

    def suboptimal(self, resources: Resources) -> SuboptimalSolver:
        rules = self.rules
        in_any_moves = AnyMoves(rules.moveset, partial(_target, rules), resources)
        if not rules.moveset.has_all_faces:
            return _ByWholeCube(rules, in_any_moves.improve)
        whole = self._whole
        two_phase = CubeSolvers(whole).suboptimal(resources)

        def improve(position: Position) -> Iterator[Path | None]:
            row = as_rows([position])
            is_upright = (row[0, CENTRES] == np.array(rules.goal)[CENTRES]).all()
            return (two_phase if is_upright and whole.solvable(row)[0] else in_any_moves).improve(position)

        return _ByWholeCube(rules, improve)

    def quick_suboptimal(self, resources: Resources) -> SuboptimalSolver | None:
        return self.suboptimal(resources) if self.rules.moveset.has_all_faces else None

    def scrambler(self, resources: Resources) -> Callable[[Position], str]:
        return Scrambler(self.rules.moveset, resources)

    @property
    def _whole(self) -> CubeRules:
        moveset = self.rules.moveset
        faces = MoveSet(moveset.metric, moveset.layers & MoveSet().layers)
        return CubeRules(faces if moveset.moves_centres else moveset, self.rules.goal)


@dataclass(frozen=True)
class _ByWholeCube:
    """Heads for one cube that meets the goal, and stops at the first that does."""

    rules: MaskRules
    to_whole_cube: Callable[[Position], Iterator[Path | None]]

    def improve(self, position: Position) -> Iterator[Path | None]:
        paths = self.to_whole_cube(position)
        first = itertools.islice(itertools.dropwhile(lambda path: path is None, paths), MOST_IMPROVEMENTS)
        for path in first if self.rules.is_partial and self.rules.moveset.has_all_faces else paths:
            yield path and until_goal(self.rules, position, path)


def _target(rules: MaskRules, position: Position) -> Array | None:
    stickers = rules.stickers(np.array(position))
    found = (find_cube(mask, rules.moveset, stickers) for masks in rules.alternatives for mask in masks)
    return next((as_array(each)[:STICKERS] for each in found if each), None)


def _misplaced(rules: MaskRules, position: Sequence[int]) -> int:
    """The stickers that must leave their places, divided by the most that one move shifts."""
    stickers = rules.stickers(np.array(list(position)))
    moves = rules.moveset.permutations[rules.moveset.moves]
    places = np.arange(moves.shape[1])
    wrong = min(
        (~mask.places[stickers[places], places]).sum() for masks in rules.alternatives for mask in masks
    )
    return math.ceil(wrong / (moves != places).sum(axis=1).max())


@lru_cache(maxsize=16)
def problem_of(rules: MaskRules, shares_tables: bool = True) -> Problem:
    abstractions = rules.abstractions
    owners, views = list[Abstraction](), list[View]()
    for each in abstractions:
        shared = (
            View(number, owner.pieces.renaming[symmetry])
            for number, owner in enumerate(owners)
            for symmetry, image in each.images
            if shares_tables and image == owner.images[0][1]
        )
        views.append(next(shared, None) or View(len(owners), each.pieces.renaming))
        owners += [each] * (views[-1].target == len(owners))
    example, moves = as_array(rules.masks[0].example), abstractions[0].moves

    def encode(rows: Array) -> Array:
        placements = np.empty((len(rows), rules.points), np.uint8)
        np.put_along_axis(
            placements, np.argsort(example)[rules.stickers(rows)], np.arange(rules.points), axis=1
        )
        return np.hstack([placements, ~rules.within_reach(rows)])

    return Problem(
        "cube-patterns",
        moves[None],
        leads_to=np.zeros((1, len(moves)), np.int64),
        fits=np.concatenate([each.fits for each in abstractions]),
        targets=[each.target() for each in owners],
        views=views,
        encode=encode,
        move_numbers=rules.moveset.moves,
        most_sequences=FEW_SEQUENCES,  # Nearly all that is redundant on a cube is in the turns of one axis.
    )
