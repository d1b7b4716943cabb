"""A chain of stabilisers with a short word in each slot (Minkwitz, 1998). It writes any element of a group."""

import random
from collections.abc import Iterable
from typing import NamedTuple

from fewest.groups.membership import Element, Group, as_element, inverse
from fewest.model.arrays import END, Array

FIRST_LIMIT, LIMIT_GROWTH, LONGEST_WORD = 12.0, 1.25, 2_000_000
TRIES_PER_SLOT, MOST_TRIES = 6, 4000


class _Entry(NamedTuple):
    element: Element
    word: bytes


class Chain:
    """Products of short entries are sifted, under a limit on length that grows until every slot is filled.

    An element here says where each point goes. `macros` are words with their elements, the moves among them.
    """

    def __init__(
        self, group: Group, points: int, inverses: Array, macros: Iterable[tuple[Array, Array]]
    ) -> None:
        self._bases, self._inverses = group.bases, inverses.tobytes()
        self._nothing = _Entry(as_element(range(points)), b"")
        # For each point of a base's orbit, an entry that takes it back to the base.
        self._levels = [{base: self._nothing} for base in self._bases]
        given = [_Entry(as_element(row.tolist()), word[word != END].tobytes()) for word, row in macros]
        given.sort(key=lambda each: len(each.word))
        moves, limit, choose = [each for each in given if len(each.word) == 1], FIRST_LIMIT, random.Random(0)
        tries = min(TRIES_PER_SLOT * group.slots, MOST_TRIES)
        for each in given:
            self._sift(each, 0, limit + len(each.word))
        while sum(map(len, self._levels)) < group.slots and limit < LONGEST_WORD:
            for _ in range(tries // 2):
                walk = self._nothing
                for move in choose.choices(moves, k=choose.randint(1, 5)):
                    walk = _then(walk, move)
                self._sift(walk, 0, limit)
            self._combine(choose, tries, limit)
            limit *= LIMIT_GROWTH
        self._combine(choose, tries, limit)

    def undoing(self, permutation: Iterable[int]) -> bytes | None:
        """A word that takes every point back from where this element has put it."""
        element, parts = as_element(permutation), []
        for base, level in zip(self._bases, self._levels, strict=True):
            if (back := level.get(element[base])) is None:
                return None
            element = element.translate(back.element)
            parts.append(back.word)
        return b"".join(parts) if element == self._nothing.element else None

    def _combine(self, choose: random.Random, tries: int, limit: float) -> None:
        """Products of entries fill the slots that their orbits reach, and those of the levels below."""
        deeper: list[_Entry] = []
        for number in reversed(range(len(self._levels))):
            own = [each for each in self._levels[number].values() if each.word]
            deeper = sorted([*deeper, *own], key=lambda each: len(each.word))
            for _ in range(tries // len(self._levels) + 1 if own else 0):
                one, other = choose.choice(own), deeper[int(len(deeper) * choose.random() ** 3)]
                other = choose.choice(own) if choose.random() < 0.3 else other
                one, other = (self._undone(each) if choose.random() < 0.5 else each for each in (one, other))
                self._sift(_then(one, other), number, limit)

    def _sift(self, entry: _Entry, first: int, limit: float) -> None:
        for number in range(first, len(self._bases)):
            base, level = self._bases[number], self._levels[number]
            if (point := entry.element[base]) == base:
                continue
            if len(entry.word) > limit:
                return
            back = level.get(point)
            if back is None or len(back.word) > len(entry.word):
                level[point] = undone = self._undone(entry)
                other = level.get(undone.element[base])
                if other is None or len(other.word) > len(entry.word):
                    level[undone.element[base]] = entry
            if back is None:
                return
            entry = _then(entry, back)

    def _undone(self, entry: _Entry) -> _Entry:
        return _Entry(inverse(entry.element), entry.word[::-1].translate(self._inverses))


def _then(one: _Entry, other: _Entry) -> _Entry:
    return _Entry(one.element.translate(other.element), one.word + other.word)
