"""Whether a permutation can be made from some generators, by the Schreier-Sims algorithm."""

import math
import operator
import random
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any

import numpy as np

from fewest.groups.permutations import orbits_of
from fewest.model.arrays import Array, row_type

IDENTITY = bytes(range(256))
PATIENCE = 30
HUGE = 1 << 64
ANY_COLOUR = 255
"""A goal of fewer than 256 points may have it in place of a colour."""


class UndecidedError(Exception):
    """The answer would take more work than was allowed."""


class _Wide(tuple[int, ...]):
    """An element on more points than bytes can number."""

    def translate(self, table: Sequence[int]) -> "_Wide":
        return _Wide(operator.itemgetter(*self)(table))


Element = Any
"""Bytes where they are enough, since `bytes.translate` composes at the speed of C. Otherwise it is `_Wide`."""


def as_element(permutation: Iterable[int]) -> Element:
    images = list(permutation)
    return bytes(images) + IDENTITY[len(images) :] if len(images) <= len(IDENTITY) else _Wide(images)


def inverse(element: Element) -> Element:
    if isinstance(element, bytes):
        return bytes.maketrans(element, IDENTITY)
    return _Wide(sorted(range(len(element)), key=element.__getitem__))


class _Link:
    """The elements that fix all earlier bases."""

    def __init__(self, base: int, identity: Element) -> None:
        self.base = base
        self.generators: list[Element] = []
        # For each point of the base's orbit, an element that takes it back to the base.
        self.to_base = {base: identity}

    def extend(self, generator: Element) -> list[Element]:
        """Widen the orbit. Return the steps that stayed within it, which fix the base once they are led back."""
        self.generators.append(generator)
        waiting, closing = [inverse(back).translate(generator) for back in self.to_base.values()], []
        for element in waiting:
            if element[self.base] in self.to_base:
                closing.append(element)
            else:
                self.to_base[element[self.base]] = inverse(element)
                waiting += [element.translate(each) for each in self.generators]
        return closing


class Group:
    """A group, held as a chain of stabilisers. The chain starts with the given `bases`.

    Random elements give the chain in a moment, and nearly always all of it; the sure method can take minutes.
    What a chain holds is in the group, so a huge group is made sure only before it refuses something, and not
    even then if its order has reached a known `bound`. Until then that order is a lower bound.
    """

    def __init__(
        self, generators: Iterable[Iterable[int]], bases: Iterable[int] = (), bound: int = 0
    ) -> None:
        self._generators, self._bases = list(map(as_element, generators)), list(bases)
        self._identity = _identity(max(map(len, self._generators), default=0))
        self._chain = [_Link(base, self._identity) for base in self._bases]
        self._is_sure = self._guess(self._generators, bound or math.inf)
        self._chain = [link for link in self._chain if len(link.to_base) > 1]
        if self.order < HUGE:
            self._make_sure()

    def __contains__(self, permutation: Iterable[int]) -> bool:
        return self.has(permutation)

    def has(self, permutation: Iterable[int], is_patient: bool = True) -> bool:
        """Unless it `is_patient`, it raises `UndecidedError` where it would have to make the chain sure."""
        element = as_element(permutation)
        return (
            _sift(self._chain, element, 0)[0] == self._identity
            or _sift(self._make_sure(is_patient), element, 0)[0] == self._identity
        )

    @property
    def slots(self) -> int:
        """The sizes of all orbits of the chain, added up."""
        return sum(len(link.to_base) for link in self._chain)

    @property
    def order(self) -> int:
        return math.prod(len(link.to_base) for link in self._chain)

    @property
    def bases(self) -> list[int]:
        """Points whose images tell all elements apart, none of them implied by those before."""
        return [link.base for link in self._chain]

    def random_elements(self, count: int, points: int, random: "np.random.Generator") -> Array:
        """Rows of `points` images. All elements are equally likely."""
        elements = np.tile(np.arange(points, dtype=row_type(points)), (count, 1))
        for link in self._chain:
            backs = np.array([list(back[:points]) for back in link.to_base.values()], row_type(points))
            elements = backs[random.integers(len(backs), size=(count, 1)), elements]
        return elements

    def recolouring(
        self,
        colours: Sequence[int],
        goal: Sequence[int],
        steps: int,
        random: "np.random.Generator | None" = None,
        is_patient: bool = True,
    ) -> Element | None:
        """An element that permutes `colours` into `goal`, if there is one. With `random` it is a random one.

        Where colours repeat, no quick method is known. This one backtracks through the chain, for at most `steps`.
        """
        found = _backtrack(self._chain, colours, goal, steps, random)
        if found is None and not self._is_sure:
            return _backtrack(self._make_sure(is_patient), colours, goal, steps, random)
        return found

    def _make_sure(self, is_patient: bool = True) -> list[_Link]:
        if not self._is_sure:
            if not is_patient:
                raise UndecidedError
            chain = [_Link(base, self._identity) for base in self._bases]
            for generator in self._generators:
                _add(chain, generator, 0)
            self._chain, self._is_sure = [link for link in chain if len(link.to_base) > 1], True
        return self._chain

    def _guess(self, generators: list[Element], bound: float) -> bool:
        choose, element, idle = random.Random(0), self._identity, 0
        mixed = [element, *generators] * (10 // (len(generators) + 1) + 2)
        while idle < PATIENCE + len(mixed) and self.order < bound:
            for _ in range(10):  # Product replacement.
                one, other = choose.sample(range(len(mixed)), 2)
                mixed[one] = mixed[one].translate(mixed[other])
                element = element.translate(mixed[one])
            left, level = _sift(self._chain, element, 0)
            idle = idle + 1 if left == self._identity else 0
            if not idle:
                _link(self._chain, level, left).extend(left)
        return self.order == bound


@lru_cache(maxsize=8)
def _identity(points: int) -> Element:
    return as_element(range(points))


def _sift(chain: list[_Link], element: Element, start: int) -> tuple[Element, int]:
    """What is left of an element, and the level that cannot lead it back."""
    for level in range(start, len(chain)):
        link = chain[level]
        if (back := link.to_base.get(element[link.base])) is None:
            return element, level
        element = element.translate(back)
    return element, len(chain)


def _link(chain: list[_Link], level: int, element: Element) -> _Link:
    if level == len(chain):
        base = next(point for point, image in enumerate(element) if point != image)
        chain.append(_Link(base, _identity(len(element))))
    return chain[level]


def _add(chain: list[_Link], generator: Element, level: int) -> None:
    if _sift(chain, generator, level)[0] != _identity(len(generator)):
        link = _link(chain, level, generator)
        # Schreier's lemma: these generate the stabiliser.
        for element in link.extend(generator):
            _add(chain, element.translate(link.to_base[element[link.base]]), level + 1)


def _backtrack(
    chain: list[_Link],
    colours: Sequence[int],
    goal: Sequence[int],
    steps: int,
    random: "np.random.Generator | None",
) -> Element | None:
    size, painted, goal = len(colours), as_element(colours), as_element(goal)[: len(goal)]
    is_open = [colour == ANY_COLOUR and size <= ANY_COLOUR for colour in goal]
    orbits, wanted = _orbit_names(tuple(chain), size), _wanted_in_orbits(tuple(chain), goal, tuple(is_open))
    waiting, seen = [(0, _identity(size))], set()
    for _ in range(steps):
        if not waiting:
            return None
        level, element = waiting.pop()
        row = element.translate(painted)[:size]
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
        waiting += [(level + 1, inverse(backs[point]).translate(element)) for point in points]
    raise UndecidedError


@lru_cache(maxsize=32)
def _wanted_in_orbits(
    chain: tuple[_Link, ...], goal: Element, is_open: tuple[bool, ...]
) -> list[Counter[tuple[int, int]]]:
    return [
        Counter(
            (orbit, colour) for orbit, colour, free in zip(names, goal, is_open, strict=False) if not free
        )
        for names in _orbit_names(chain, len(goal))
    ]


@lru_cache(maxsize=8)
def _orbit_names(chain: tuple[_Link, ...], points: int) -> list[list[int]]:
    """For each link and then for none, a name for the orbit of each point."""
    generators, levels = np.zeros((0, points), np.int64), [list(range(points))]
    for link in reversed(chain):
        generators = np.vstack([generators, *(list(each[:points]) for each in link.generators)])
        levels.append(orbits_of(generators).tolist())
    return levels[::-1]
