"""Sorts a puzzle's points into orbits of pieces. An orbit that only follows another is left out."""

from typing import NamedTuple

import numpy as np

from fewest.groups.permutations import carry_over, orbits_of
from fewest.model.arrays import Array


class Orbit(NamedTuple):
    """Its points are numbered piece by piece, from `start`."""

    start: int
    pieces: int
    sums: Array  # By two twists: the twist that they make together.

    @property
    def ways(self) -> int:
        return len(self.sums)

    @property
    def size(self) -> int:
        return self.pieces * self.ways

    @property
    def span(self) -> slice:
        return slice(self.start, self.start + self.size)

    def completed(self, sources: Array) -> Array:
        """The permutation of the orbit's own points in which each piece's first point takes from `sources`."""
        return (sources[:, None] // self.ways * self.ways + self.sums[sources % self.ways]).ravel()


class Anatomy:
    """A point's colour here tells the colours of all that move rigidly with it."""

    def __init__(self, permutations: Array, goal: Array) -> None:
        moves, names = permutations.tolist(), orbits_of(permutations)
        sizes, is_still = np.bincount(names)[names], permutations == np.arange(len(goal))
        likeness = np.unique(np.vstack([sizes, is_still]), axis=1, return_inverse=True)[1].ravel()
        self.orbits: list[Orbit] = []
        self._followers: list[
            Array
        ] = []  # By orbit, map and point: a given point that moves as this one does.
        taken, start = np.zeros(len(goal), bool), 0
        for first in np.unique(names).tolist():
            if not taken[first]:
                points, alike = np.flatnonzero(names == first).tolist(), likeness == likeness[first]
                found = (carry_over(moves, moves, first, other) for other in np.flatnonzero(alike).tolist())
                maps = np.array([list(map(each.__getitem__, points)) for each in found if each])
                order, sums = _by_pieces(np.searchsorted(points, maps[names[maps[:, 0]] == first]))
                self.orbits.append(Orbit(start, len(points) // len(sums), sums))
                self._followers.append(maps[:, order])
                taken[maps], start = True, start + len(points)
        given, numbers = np.concatenate([maps[0] for maps in self._followers]), np.zeros(len(goal), int)
        numbers[given] = np.arange(len(given))
        self.permutations = numbers[permutations[:, given]]
        self.firsts = np.concatenate([np.arange(len(given))[each.span][:: each.ways] for each in self.orbits])
        """The first point of each piece."""

        self._given_goal = goal
        self._numbers = {look: number for number, look in enumerate(dict.fromkeys(self._looks(goal)))}
        self.goal = np.array([self._numbers[look] for look in self._looks(goal)])

    def colours(self, given: Array) -> Array | None:
        """None unless the position has the goal's pieces."""
        row = np.array([self._numbers.get(look, -1) for look in self._looks(given)])
        return row if (np.sort(row) == np.sort(self.goal)).all() else None

    def goal_after(self, permutation: Array) -> Array:
        """The goal as it was given, after a permutation of the points here."""
        row = self._given_goal.copy()
        for orbit, maps in zip(self.orbits, self._followers, strict=True):
            row[maps] = self._given_goal[maps[:, permutation[orbit.span] - orbit.start]]
        return row

    def _looks(self, given: Array) -> list[tuple[int, ...]]:
        by_orbit = enumerate(self._followers)
        return [(number, *look) for number, maps in by_orbit for look in given[maps].T.tolist()]


def _by_pieces(mates: Array) -> tuple[Array, Array]:
    """An orbit's points in the order of its pieces, and the sums of their twists, if the order of those is free."""
    by_two = mates[:, mates[:, 0]]
    if (by_two != by_two.T).any():
        return np.arange(mates.shape[1]), np.zeros((1, 1), np.int64)
    return mates[:, np.unique(mates.min(axis=0))].T.ravel(), np.searchsorted(mates[:, 0], by_two)
