"""Turns a problem into one whose moves have costs or conditions, or go one way.

Each shortcut of the search is kept only as far as it still holds:

| Shortcut | Needs |
| Tables built outward from the goal | Nothing: they are built over predecessors, by cost, and ignore conditions |
| Looking up the inverse | Each move's inverse, at the same cost |
| Looking up an image | A symmetry that keeps the costs |
| Ruling out siblings, gaps | Plain moves, so they are off |
| Learned pruning of sequences | Equal costs and no conditions. Otherwise only pairs of moves are pruned |
"""

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

import numpy as np

from fewest.engine.ida.pruning import REFUSED
from fewest.groups.projection import Projection
from fewest.model.arrays import Array
from fewest.patterns.conditions import Conditions, PointConditions
from fewest.patterns.problem import Problem, Target, Variant

USUAL_STEP = 10
"""Tables hold costs in units so coarse that a move takes about this many at most, since an entry is a byte."""


def vary(
    problem: Problem, costs: Array, has_inverses: bool, conditions: Conditions | None, points: PointConditions
) -> Problem:
    """Its views must share no target, unless all moves cost alike."""
    unit = max(math.gcd(*costs.tolist()), 1)
    unit *= max(math.ceil(costs.mean() / unit / USUAL_STEP), 1)
    is_learned = conditions is None and np.ptp(costs) == 0
    pairs = [
        _pair_automaton(problem.permutations[0], costs, conditions, keeps_ties)
        for keeps_ties in (False, True)
    ]
    targets = [_VariedTarget(each, costs // unit, has_inverses) for each in problem.targets]
    variant = Variant(costs, unit, points, None if is_learned else pairs[0], pairs[1])
    return replace(problem, targets=targets, variant=variant)


class _VariedTarget(Target):
    def __init__(self, base: Target, steps: Array, has_inverses: bool) -> None:
        self._base, self.inverses, self.goals, self.fits = base, base.inverses, base.goals, base.fits
        self.has_inverse = base.has_inverse and has_inverses
        self._steps = steps
        self.steps = None if has_inverses and (steps == 1).all() else steps

    @property
    def whole(self) -> Projection:
        return self._base.whole

    @property
    def positions(self) -> int:
        return self._base.positions

    @cached_property
    def symmetries(self) -> list[Array]:
        def priced(moves: Array) -> set[tuple[bytes, int]]:
            return set(zip(map(bytes, moves.astype(np.uint8)), self._steps.tolist(), strict=True))

        moves = self.inverses[0]
        return [
            each
            for each in self._base.symmetries
            if priced(each[moves[:, np.argsort(each)]]) == priced(moves)
        ]

    def random_placements(self, count: int) -> Array:
        return self._base.random_placements(count)

    def pieces_at(self, points: Array) -> object:
        return self._base.pieces_at(points)

    def patterns(self, growth: float, budget: int) -> Iterator[tuple[Projection, ...]]:
        return self._base.patterns(growth, budget)


def _pair_automaton(moves: Array, costs: Array, conditions: Conditions | None, keeps_ties: bool) -> Array:
    """It refuses a pair if another way does the same, costs no more, and is possible wherever the pair is."""
    products, count = moves[:, moves], len(moves)
    layers = conditions.layers if conditions and conditions.blocks.any() else np.zeros((count, 1), bool)
    is_same = (layers[:, None] == layers).all(axis=2)
    may_swap = (is_same | ~(layers[:, None] & layers).any(axis=2)) & (
        conditions is None or not conditions.illegal.any()
    )
    refused = np.tril((products == products.transpose(1, 0, 2)).all(axis=2) & may_swap, -1)
    refused |= (products == np.arange(moves.shape[1])).all(axis=2)
    for move in range(count):
        saves = costs[move] + keeps_ties <= costs[:, None] + costs
        refused |= (products == moves[move]).all(axis=2) & saves & is_same & is_same[move]
    states = np.arange(count) + 1
    return np.vstack([states, np.where(refused, REFUSED, states)]).astype(np.int32)
