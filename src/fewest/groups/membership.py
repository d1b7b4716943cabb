"""Whether a permutation can be made from some generators, by the Schreier-Sims algorithm."""

import math
import random
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache

import numpy as np

from fewest.model.arrays import Array

IDENTITY = bytes(range(256))
PATIENCE = 30
HUGE = 1 << 64
ANY_COLOUR = 255
"""A goal of fewer than 256 points may have it in place of a colour."""


class UndecidedError(Exception):
    """Backtracking took more steps than it was allowed."""


def _padded(permutation: Iterable[int]) -> bytes:
    """As a table for `bytes.translate`, which then composes at the speed of C."""
    start = bytes(permutation)
    return start + IDENTITY[len(start) :]


def _inverse(element: bytes) -> bytes:
    return bytes.maketrans(element, IDENTITY)


class _Link:
    """The elements that fix all earlier bases."""

    def __init__(self, base: int) -> None:
        self.base = base
        self.generators: list[bytes] = []
        # For each point of the base's orbit, an element that takes it back to the base.
        self.to_base = {base: IDENTITY}

    def extend(self, generator: bytes) -> list[bytes]:
        """Widen the orbit. Return the steps that stayed within it, which fix the base once they are led back."""
        self.generators.append(generator)
        waiting, closing = [_inverse(back).translate(generator) for back in self.to_base.values()], []
        for element in waiting:
            if element[self.base] in self.to_base:
                closing.append(element)
            else:
                self.to_base[element[self.base]] = _inverse(element)
                waiting += [element.translate(each) for each in self.generators]
        return closing


class Group:
    """A group on at most 256 points, held as a chain of stabilisers. The chain starts with the given `bases`.

    Random elements give the chain in a moment, and nearly always all of it; the sure method can take minutes.
    What a chain holds is in the group, so a huge group is made sure only before it refuses something, and not
    even then if its order has reached a known `bound`. Until then that order is a lower bound.
    """

    def __init__(
        self, generators: Iterable[Iterable[int]], bases: Iterable[int] = (), bound: int = 0
    ) -> None:
        self._generators, self._bases = list(map(_padded, generators)), list(bases)
        self._chain = list(map(_Link, self._bases))
        self._is_sure = self._guess(self._generators, bound or math.inf)
        self._chain = [link for link in self._chain if len(link.to_base) > 1]
        if self.order < HUGE:
            self._make_sure()

    def __contains__(self, permutation: Iterable[int]) -> bool:
        element = _padded(permutation)
        return (
            _sift(self._chain, element, 0)[0] == IDENTITY
            or _sift(self._make_sure(), element, 0)[0] == IDENTITY
        )

    @property
    def order(self) -> int:
        return math.prod(len(link.to_base) for link in self._chain)

    @property
    def bases(self) -> list[int]:
        """Points whose images tell all elements apart, none of them implied by those before."""
        return [link.base for link in self._chain]

    def random_elements(self, count: int, points: int, random: "np.random.Generator") -> Array:
        """Rows of `points` images. All elements are equally likely."""
        elements = np.tile(np.arange(points, dtype=np.uint8), (count, 1))
        for link in self._chain:
            backs = np.frombuffer(b"".join(link.to_base.values()), np.uint8).reshape(-1, len(IDENTITY))
            elements = backs[random.integers(len(backs), size=(count, 1)), elements]
        return elements

    def recolouring(
        self, colours: bytes, goal: bytes, steps: int, random: "np.random.Generator | None" = None
    ) -> bytes | None:
        """An element that permutes `colours` into `goal`, if there is one. With `random` it is a random one.

        Where colours repeat, no quick method is known. This one backtracks through the chain, for at most `steps`.
        """
        found = _backtrack(self._chain, colours, goal, steps, random)
        if found is None and not self._is_sure:
            return _backtrack(self._make_sure(), colours, goal, steps, random)
        return found

    def _make_sure(self) -> list[_Link]:
        if not self._is_sure:
            chain = list(map(_Link, self._bases))
            for generator in self._generators:
                _add(chain, generator, 0)
            self._chain, self._is_sure = [link for link in chain if len(link.to_base) > 1], True
        return self._chain

    def _guess(self, generators: list[bytes], bound: float) -> bool:
        choose, mixed, idle = random.Random(0), [IDENTITY, *generators] * (10 // (len(generators) + 1) + 2), 0
        element = IDENTITY
        while idle < PATIENCE + len(mixed) and self.order < bound:
            for _ in range(10):  # Product replacement.
                one, other = choose.sample(range(len(mixed)), 2)
                mixed[one] = mixed[one].translate(mixed[other])
                element = element.translate(mixed[one])
            left, level = _sift(self._chain, element, 0)
            idle = idle + 1 if left == IDENTITY else 0
            if not idle:
                _link(self._chain, level, left).extend(left)
        return self.order == bound


def _sift(chain: list[_Link], element: bytes, start: int) -> tuple[bytes, int]:
    """What is left of an element, and the level that cannot lead it back."""
    for level in range(start, len(chain)):
        link = chain[level]
        if (back := link.to_base.get(element[link.base])) is None:
            return element, level
        element = element.translate(back)
    return element, len(chain)


def _link(chain: list[_Link], level: int, element: bytes) -> _Link:
    if level == len(chain):
        chain.append(_Link(next(point for point, image in enumerate(element) if point != image)))
    return chain[level]


def _add(chain: list[_Link], generator: bytes, level: int) -> None:
    if _sift(chain, generator, level)[0] != IDENTITY:
        link = _link(chain, level, generator)
        # Schreier's lemma: these generate the stabiliser.
        for element in link.extend(generator):
            _add(chain, element.translate(link.to_base[element[link.base]]), level + 1)


def _backtrack(
    chain: list[_Link], colours: bytes, goal: bytes, steps: int, random: "np.random.Generator | None"
) -> bytes | None:
    size, painted = len(colours), _padded(colours)
    is_open = [colour == ANY_COLOUR and size <= ANY_COLOUR for colour in goal]
    orbits, wanted = _orbit_names(tuple(chain)), _wanted_in_orbits(tuple(chain), goal, tuple(is_open))
    waiting, seen = [(0, IDENTITY)], set()
    for _ in range(steps):
        if not waiting:
            return None
        level, element = waiting.pop()
        row = element[:size].translate(painted)
        # The rest of the chain moves a point only within its orbit, so each orbit must hold the colours it needs.
        if (level, row) in seen or wanted[level] - Counter(zip(orbits[level], row, strict=False)):
            continue
        if level == len(chain) or (row == goal and random is None):
            return element[:size]
        seen.add((level, row))
        base, backs = chain[level].base, chain[level].to_base
        points = [point for point in backs if is_open[base] or row[point] == goal[base]]
        if random is not None:
            random.shuffle(points)
        waiting += [(level + 1, _inverse(backs[point]).translate(element)) for point in points]
    raise UndecidedError


@lru_cache(maxsize=32)
def _wanted_in_orbits(
    chain: tuple[_Link, ...], goal: bytes, is_open: tuple[bool, ...]
) -> list[Counter[tuple[int, int]]]:
    return [
        Counter(
            (orbit, colour) for orbit, colour, free in zip(names, goal, is_open, strict=False) if not free
        )
        for names in _orbit_names(chain)
    ]


@lru_cache(maxsize=8)
def _orbit_names(chain: tuple[_Link, ...]) -> list[bytes]:
    """For each link and then for none, a name for the orbit of each point."""
    levels = [IDENTITY]
    for link in reversed(chain):
        names = levels[-1]
        for generator in link.generators:
            for point, image in enumerate(generator):
                if names[point] != names[image]:
                    names = names.replace(names[point : point + 1], names[image : image + 1])
        levels.append(names)
    return levels[::-1]
