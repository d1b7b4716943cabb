"""Renamings of the points that turn the moves into one another. A position and its image are equally far."""

import functools
from collections.abc import Iterator

import numpy as np

from fewest.groups.permutations import carry_over, generators_among
from fewest.model.arrays import Array

MOST_SYMMETRIES = 120
MOST_TRIES = 3000


def find_symmetries(moves: Array) -> list[Array]:
    """As many as a short search finds, the identity first. Each is checked, so missing some does no harm."""
    identity, known = np.arange(moves.shape[1]), {move.tobytes() for move in moves}
    found = {identity.tobytes(): identity}
    for symmetry in _Search(moves).extend([]):
        if {each.tobytes() for each in symmetry[moves[:, np.argsort(symmetry)]]} == known:
            found.setdefault(symmetry.tobytes(), symmetry)
        if len(found) == MOST_SYMMETRIES:
            break
    return list(found.values())


class _Search:
    """Gives one generator after another an image, for as long as some renaming does the same."""

    def __init__(self, moves: Array) -> None:
        self._generators, self._moves, self._tries = generators_among(moves), moves.tolist(), 0
        still = np.arange(moves.shape[1])
        # By two moves: how many points their product fixes, which a renaming keeps.
        self._fixed = functools.cache(lambda one: (moves[one][moves] == still).sum(axis=1))

    def extend(self, images: list[int]) -> Iterator[Array]:
        renaming = self._renaming(images)
        if renaming is None:
            return
        if len(images) == len(self._generators):
            yield renaming
            return
        generator, fitting = self._generators[len(images)], np.ones(len(self._moves), bool)
        for one, other in zip(self._generators, images, strict=False):
            fitting &= self._fixed(other) == self._fixed(one)[generator]
        for image in np.flatnonzero(fitting).tolist():
            self._tries += 1
            if self._tries <= MOST_TRIES:
                yield from self.extend([*images, image])

    def _renaming(self, images: list[int]) -> Array | None:
        before, after = (
            [self._moves[move] for move in each[: len(images)]] for each in (self._generators, images)
        )
        points, renaming = range(len(self._moves[0])), dict[int, int]()
        free = dict.fromkeys(points)
        for point in points:
            if point not in renaming:
                found = next(filter(None, (carry_over(before, after, point, image) for image in free)), None)
                if found is None:
                    return None
                renaming |= found
                for image in found.values():
                    del free[image]
        return np.array([renaming[point] for point in points], np.int64)
