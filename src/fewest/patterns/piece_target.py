"""The target of a puzzle whose every move is possible in every position."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from fewest.groups.pieces import Pieces
from fewest.groups.projection import Projection
from fewest.groups.symmetries import find_symmetries
from fewest.model.arrays import Array
from fewest.patterns.problem import Target


class PieceTarget(Target):
    """Only the first `moves` of the pieces' permutations may be made. Any others widen where pieces can be."""

    def __init__(
        self,
        pieces: Pieces,
        moves: int | None = None,
        goals: Array | None = None,
        fits: Array | None = None,
        symmetries: list[Array] | None = None,
    ) -> None:
        self.pieces, self.inverses = pieces, pieces.inverses[None, :moves]
        self.goals, self.fits, self._symmetries = goals, fits, symmetries
        self.has_inverse = pieces.are_distinct and goals is None and fits is None

    @cached_property
    def whole(self) -> Projection:
        return Projection(self.pieces.telling_kinds)

    @property
    def positions(self) -> int:
        return self.pieces.group.order if self.fits is None else self.whole.size

    @cached_property
    def symmetries(self) -> list[Array]:
        if self._symmetries:
            return self._symmetries
        return (
            find_symmetries(self.pieces.permutations) if self.has_inverse else [np.arange(self.pieces.size)]
        )

    def random_placements(self, count: int) -> Array:
        return self.pieces.placements(self.pieces.random_rows(count, np.random.default_rng(0)))

    def pieces_at(self, points: Array) -> frozenset[int]:
        return self.pieces.slots_of(points)

    def patterns(self, growth: float, budget: int) -> Iterator[tuple[Projection, ...]]:
        from fewest.patterns.selection import choose_patterns  # It imports Numba.

        return choose_patterns(self.pieces, self, growth, budget)
