"""The ways to look a position up in a table, and which of them are worth their time.

Where all pieces differ (`Trait.ONE_GOAL`), a position's inverse is as far from the goal as it is, and so is its
image under any symmetry of the moves. So one table gives many estimates.
"""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from fewest.compiled.intrinsics import raw
from fewest.compiled.policy import entry
from fewest.groups.projection import POINTS, Projection, Ranking
from fewest.groups.ranking import rank
from fewest.model.arrays import Array
from fewest.patterns.problem import Target

SAMPLES = 1000
MOST_IMAGES = 48


class Lookup(NamedTuple):
    table: int
    symmetry: Array
    is_inverse: bool
    values: Array  # On the sample.


class Sampler:
    """Judges tables on the same random positions."""

    def __init__(self, target: Target) -> None:
        self._target, placements = target, target.random_placements(SAMPLES)
        self._sides = [placements, np.argsort(placements, axis=1).astype(np.uint8)][: 1 + target.has_inverse]

    def lookups(self, number: int, pattern: Projection, table: Array) -> list[Lookup]:
        lookups = []
        for symmetry in self._telling_symmetries(pattern):
            ranking = pattern.ranking(symmetry)
            for is_inverse, placements in enumerate(self._sides):
                lookups.append(
                    Lookup(number, symmetry, bool(is_inverse), look_up(ranking, table, placements))
                )
        return lookups

    def _telling_symmetries(self, pattern: Projection) -> list[Array]:
        """Those under which the pattern covers different pieces."""
        target = self._target
        by_pieces = {
            target.pieces_at(np.argsort(each)[pattern.homes]): each for each in reversed(target.symmetries)
        }
        return list(by_pieces.values())[::-1][:MOST_IMAGES]


sampler_of = lru_cache(maxsize=8)(Sampler)


def tree_share(values: Array, growth: float) -> Array:
    """What part of a blind search is left by estimates that are spread like these, after Korf, Reid and Edelkamp."""
    return (growth ** -np.arange(256.0))[values].mean(axis=-1)


def best_lookups(lookups: Sequence[Lookup], growth: float, most: int) -> list[Lookup]:
    """The look-ups that together prune most, the best first, for as long as each helps."""
    values, chosen = np.array([lookup.values for lookup in lookups]), list[Lookup]()
    # A position at the very goal would outweigh all the others.
    highest = np.full(SAMPLES, max(int(np.quantile(values, 0.02)) - 1, 0), np.uint8)
    while len(chosen) < most:
        shares = tree_share(np.maximum(values, highest), growth)
        if chosen and shares.min() > 0.99 * tree_share(highest, growth):
            break
        chosen.append(lookups[int(shares.argmin())])
        highest = np.maximum(highest, chosen[-1].values)
    return chosen


def look_up(ranking: Ranking, table: Array, placements: Array) -> Array:
    values = np.empty(len(placements), np.uint8)
    _look_up(
        ranking, table, np.ascontiguousarray(placements, np.uint8), np.arange(POINTS, dtype=np.uint8), values
    )
    return values


@entry
def _look_up(ranking: Ranking, table: Array, placements: Array, unmoved: Array, values: Array) -> None:
    for row in range(len(placements)):
        values[row] = table[rank(ranking, 0, raw(placements[row]), 0, raw(unmoved), 0)]
