"""Finds the pieces of a puzzle that is given only as permutations of coloured points."""

import math
from functools import cached_property

import numpy as np

from fewest.groups.membership import Group, UndecidedError
from fewest.groups.permutations import carry_over, cycle_lengths, generators_among, orbits_of
from fewest.model.arrays import Array
from fewest.model.space import Kind, Space

BACKTRACKING_STEPS = 20_000
MOST_SEARCHED = 256
"""Placements are bytes, so a puzzle with more points that matter has no pattern databases."""


class Pieces:
    """Search works on a smaller puzzle, without the points that never change or that always look like another.

    There a position is a *placement*: for each point of the goal, where it is now.
    """

    def __init__(self, permutations: Array, goal: Array) -> None:
        self._permutations, self._goal = permutations, goal
        self._twin = _twins(permutations, goal)
        self._kept = np.flatnonzero(
            (self._twin[permutations] != self._twin).any(axis=0) & (self._twin == np.arange(len(goal)))
        )
        self.permutations = np.searchsorted(self._kept, self._twin[permutations[:, self._kept]])
        self.inverses = np.argsort(self.permutations, axis=1)
        self.size = len(self._kept)
        self.renaming = np.where(np.isin(self._twin, self._kept), np.searchsorted(self._kept, self._twin), -1)
        """Each point's number in the smaller puzzle, or -1."""

        self._orbits = orbits_of(self.permutations)
        self.colours = np.unique(self._keys(goal), return_inverse=True)[1]
        self.are_distinct = len(set(self.colours.tolist())) == self.size

    @cached_property
    def kinds(self) -> list[Kind]:
        """Those of families without identical pieces come first."""
        kinds = []
        for family, (points, mates) in enumerate(self._families):
            # The mates of a point are its whole piece. The lowest names the slot, and the lowest colour the kind.
            slots = mates.min(axis=0)
            for colour in np.unique(self.colours[mates[:, points]].min(axis=0)):
                coloured = np.flatnonzero(self.colours == colour)
                homes = coloured[np.unique(slots[coloured], return_index=True)[1]]
                alike = mates[self.colours[mates[:, homes[0]]] == colour]
                digits = np.full(self.size, -1)
                digits[points] = np.unique(
                    (slots * self.size + alike.min(axis=0))[points], return_inverse=True
                )[1]
                kinds.append(Kind(family, tuple(sorted(homes.tolist())), digits, len(mates) // len(alike)))
        repeating = {kind.family for kind in kinds if len(kind.homes) > 1}
        return sorted(
            kinds, key=lambda kind: (kind.family in repeating, kind.family, len(kind.homes), kind.homes)
        )

    @cached_property
    def group(self) -> Group:
        bases = [home for kind in self.kinds for home in kind.homes]
        return Group(self.permutations.tolist(), bases, self._order_bound())

    @cached_property
    def telling_kinds(self) -> list[Kind]:
        """Enough to tell all positions apart."""
        if self.are_distinct:
            bases = self.group.bases
            return [kind for kind in self.kinds if kind.homes[0] in bases]
        last = {kind.family: kind for kind in self.kinds}
        return [kind for kind in self.kinds if kind.twists > 1 or kind is not last[kind.family]]

    def kinds_at(self, points: list[int]) -> list[Kind]:
        """Those of the pieces that have these points in the goal."""
        slots = self.slots_of(np.flatnonzero(np.isin(self._kept, self._twin[points])))
        return [kind for kind in self.kinds if slots & self.slots_of(np.array(kind.homes))]

    def slots_of(self, points: Array) -> frozenset[int]:
        """A name for each piece that has one of these points."""
        return frozenset(self._slots[points].tolist())

    @cached_property
    def _slots(self) -> Array:
        return np.vstack([np.arange(self.size), *(mates for _, mates in self._families)]).min(axis=0)

    def space(self) -> Space:
        return Space(
            self._goal[None],
            self._permutations[None],
            self.group.order,
            self.telling_kinds,
            self.inverses[None],
        )

    def placements(self, rows: Array) -> Array:
        """Identical pieces are matched in any way, but a followed point always to one on another piece."""
        placements = np.empty((len(rows), self.size), np.uint8)
        placements[:, self._sorted_points(self._goal[None])[0]] = self._sorted_points(rows)
        return placements

    def colours_of(self, row: Array) -> Array:
        """The row in the smaller puzzle, if it `has_the_colours`."""
        return np.searchsorted(np.unique(self._keys(self._goal)), self._keys(row))

    def has_the_colours(self, row: Array) -> bool:
        """Whether each orbit has the goal's colours, and all points that are left out look as they must."""
        still = ~np.isin(self._twin, self._kept)
        if (row != row[self._twin]).any() or (row != self._goal)[still].any():
            return False
        return bool((np.sort(self._keys(row)) == np.sort(self._keys(self._goal))).all())

    def are_whole(self, rows: Array) -> Array:
        """For many rows: whether each has the colours, and the goal's pieces. No move changes that."""
        still = ~np.isin(self._twin, self._kept)
        whole = (rows == rows[:, self._twin]).all(axis=1) & (rows == self._goal)[:, still].all(axis=1)
        weights = np.random.default_rng(0).integers(1 << 62, size=len(self._goal))
        for points, mates in self._families:
            pieces = self._kept[mates[:, points].T]
            ours, wanted = (np.sort(each[..., pieces] @ weights[: len(mates)]) for each in (rows, self._goal))
            whole &= (ours == wanted).all(axis=1)
        return whole

    def reachable(self, row: Array) -> bool | None:
        """None if identical pieces leave it open, or if the group is too large to refuse a row quickly."""
        if not self.has_the_colours(row):
            return False
        if self.size > MOST_SEARCHED:
            return None
        try:
            if self.are_distinct:
                return self.group.has(np.argsort(self._keys(row))[self.colours].tolist(), is_patient=False)
            colours = self.colours_of(row)
            if any(_kinds_in(colours, *each) != _kinds_in(self.colours, *each) for each in self._families):
                return False
            found = self.group.recolouring(
                colours.tolist(), self.colours.tolist(), BACKTRACKING_STEPS, is_patient=False
            )
        except UndecidedError:
            return None
        return found is not None

    def rows_with(self, colours: Array) -> Array:
        """Whole rows from those of the smaller puzzle."""
        rows, given = np.tile(self._goal, (len(colours), 1)), np.zeros(self.size, self._goal.dtype)
        given[self.colours] = self._goal[self._kept]
        rows[:, self._kept] = given[colours]
        return rows[:, self._twin]

    def random_rows(self, count: int, random: "np.random.Generator") -> Array:
        """Positions that can reach the goal, all equally likely."""
        return self.rows_with(self.colours[self.group.random_elements(count, self.size, random)])

    def _keys(self, rows: Array) -> Array:
        """Like colours are alike only where the moves can exchange them."""
        return self._orbits * len(self._goal) + rows[..., self._kept]

    def _sorted_points(self, rows: Array) -> Array:
        keys = 2 * self._keys(rows)
        for points, mates in () if self.are_distinct else self._families:
            ours = keys[:, points]
            keys[:, points] += (
                (keys[:, mates[:, points]] == ours[:, None]) & (mates[:, points] < points)
            ).any(axis=1)
        return np.argsort(keys, axis=1, kind="stable")

    @cached_property
    def _families(self) -> list[tuple[Array, Array]]:
        """The points of each orbit, and `mates[k, point]`: the k-th point that is joined rigidly to that one."""
        moves, families = self.permutations[generators_among(self.permutations)].tolist(), []
        for first in np.unique(self._orbits).tolist():
            points = np.flatnonzero(self._orbits == first)
            maps = [found for point in points.tolist() if (found := carry_over(moves, moves, first, point))]
            mates = np.tile(np.arange(self.size), (len(maps), 1))
            mates[:, points] = [[each[point] for point in points.tolist()] for each in maps]
            # Joined points make a piece only if the colour of one tells the colours of the rest.
            if len(set(_kinds_in(self.colours, points, mates))) > len(set(self.colours[points].tolist())):
                mates = mates[:1]
            families.append((points, mates))
        return families

    def _order_bound(self) -> int:
        """Every arrangement and twist of the pieces, or half of them if all moves are even."""
        bound = math.prod(
            math.factorial(len(points) // len(mates)) * len(mates) ** (len(points) // len(mates))
            for points, mates in self._families
        )
        is_even = all((self.size - len(cycle_lengths(move))) % 2 == 0 for move in self.permutations)
        all_plain = all(len(mates) == 1 for _, mates in self._families)
        return (bound // 2 if is_even and all_plain else bound) if self.size else 0


def _kinds_in(colours: Array, points: Array, mates: Array) -> list[tuple[int, ...]]:
    return sorted(map(tuple, colours[mates[:, points]].T.tolist()))


def _twins(permutations: Array, goal: Array) -> Array:
    """For each point, the first that has its colour in every position. This is Moore's algorithm."""
    classes = np.unique(goal, return_inverse=True)[1]
    while True:
        _, firsts, refined = np.unique(
            np.vstack([classes, classes[permutations]]), axis=1, return_index=True, return_inverse=True
        )
        if refined.max() == classes.max():
            return firsts[refined.ravel()]
        classes = refined.ravel()
